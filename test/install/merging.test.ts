import * as Effect from "effect/Effect";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { hookEntries, protocolHookFile } from "../../src/hosts/common/hook-file.ts";
import type { InstallSite } from "../../src/hosts/installer.ts";
import { permissionsFile } from "../../src/hosts/opencode/permissions.ts";
import { editJson } from "../../src/managed-files/json-file.ts";
import { type ManagedFile, markdownBlock } from "../../src/managed-files/managed-file.ts";
import { runSync } from "../support/platform.ts";
import { pretty } from "./support.ts";

const add = (file: ManagedFile, text: string) => runSync(file.withOurs(text));
const remove = (file: ManagedFile, text: string) => runSync(file.withoutOurs(text));
const refusal = (file: ManagedFile, text: string) => runSync(Effect.flip(file.withOurs(text))).message;
const seeded = { seed: 4, numRuns: 300 };

describe("editing JSON", () => {
  const key = fc.constantFrom("a", "b", "c", "d e", "http://f");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, "x", "// y"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  const object = fc.dictionary(key, value, { noNullPrototype: true });
  const styles = fc.constantFrom(
    (json: unknown) => JSON.stringify(json),
    (json: unknown) => pretty(json, "\t"),
    (json: unknown) => pretty(json).replaceAll("\n", " // note, }\n"),
    (json: unknown) => pretty(json).replace(/\n(\s*[}\]])/g, ", /* last */\n$1"),
  );

  test("any text can be brought to any value", () => {
    const property = fc.property(object, object, styles, (from, to, style) => {
      const errors: [] = [];
      expect(parse(editJson(style(from), to), errors, { allowTrailingComma: true })).toEqual(to);
      expect(errors).toEqual([]);
    });
    fc.assert(property, seeded);
  });

  test("adding a key and removing it again restores every byte", () => {
    const property = fc.property(object, value, styles, (theirs, ours, style) => {
      const original = { first: 1, ...theirs };
      expect(editJson(editJson(style(original), { ...original, ours }), original)).toBe(style(original));
    });
    fc.assert(property, seeded);
  });

  test("comments beside a removed key stay", () => {
    const text = '{\n  // ours\n  "ours": 1,\n  // theirs\n  "theirs": 2 // end\n}\n';
    expect(editJson(text, { theirs: 2 })).toBe('{\n  // ours\n  // theirs\n  "theirs": 2 // end\n}\n');
  });
});

describe("hook entries", () => {
  const hookCommand = (event: string) => `gravitas hook codex ${event}`;
  const site = { events: ["PreToolUse", "Stop"], hookCommand } as unknown as InstallSite;
  const file = hookEntries(protocolHookFile("hooks.json", site), site);
  const handler = (command: string) => ({ type: "command", command });
  const commands = (text: string, event: string) =>
    JSON.parse(text).hooks[event]?.map((group) => group.hooks.map(({ command }) => command));

  test("outdated, repeated and misplaced entries are mended, and other tools' stay", () => {
    const old = handler("npx gravitas hook codex old");
    const before = {
      hooks: {
        PreToolUse: [{ hooks: [old] }, { matcher: "Bash", hooks: [handler("lint"), old] }, { hooks: [old] }],
        SessionEnd: [{ hooks: [old] }],
        Notification: [],
      },
    };
    const after = add(file, pretty(before));
    expect(commands(after, "PreToolUse")).toEqual([[hookCommand("PreToolUse")], ["lint"]]);
    expect(commands(after, "Stop")).toEqual([[hookCommand("Stop")]]);
    expect(Object.keys(JSON.parse(after).hooks)).toEqual(["PreToolUse", "Notification", "Stop"]);
    expect(add(file, after)).toBe(after);
  });

  test("only the before-hook blocks on a failure", () => {
    const { hooks } = JSON.parse(add(file, ""));
    expect([hooks.PreToolUse[0].hooks[0].onFailure, hooks.Stop[0].hooks[0].onFailure]).toEqual(["block", undefined]);
  });

  test("a command that only mentions Gravitas is the person's", () => {
    const theirs = pretty({ hooks: { Stop: [{ hooks: [handler("gravitas seal")] }] } });
    expect(remove(file, add(file, theirs))).toBe(theirs);
  });

  test.each([
    ['{\n  "hooks": {,}\n}', "hooks.json:2 is not valid JSON"],
    ["[]", "Expected object"],
    ['{"hooks": []}', '["hooks"]'],
    ['{"hooks": {"Stop": "x"}}', '["Stop"]'],
    ['{ // mine\n"a": 1}', "a comment or a trailing comma"],
  ])("%j is refused", (text, cause) => expect(refusal(file, text)).toContain(cause));
});

describe("the instructions block", () => {
  const file = markdownBlock("AGENTS.md", "Use $& well.");

  test("it is added once, and its removal restores every byte", () => {
    const texts = fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r\n", "<!-- x -->", "\uFEFF"), minLength: 1 });
    const property = fc.property(texts, (text) => {
      const added = add(file, text);
      expect(added).toContain("Use $& well.");
      expect(add(file, added)).toBe(added);
      expect(remove(file, added)).toBe(text);
    });
    fc.assert(property, seeded);
  });

  test("it is replaced where it stands, and a second copy goes", () => {
    const old = add(markdownBlock("AGENTS.md", "Old."), "");
    expect(add(file, `Top\n\n${old}\nMiddle\n\n${old}`)).toBe(`Top\n\n${add(file, "")}\nMiddle\n`);
  });

  test("a marker without its partner is refused", () => {
    expect(refusal(file, "<!-- gravitas:begin -->\nMy own notes.\n")).toContain("without its partner");
  });
});

describe("OpenCode's permissions", () => {
  const PROFILES = ["eco", "balanced", "team", "deep"] as const;
  const action = fc.constantFrom("allow", "ask", "deny");
  const rules = fc.oneof(action, fc.dictionary(fc.constantFrom("*", "git *", "git push *", "curl *"), action));
  const permission = fc.oneof(action, fc.dictionary(fc.constantFrom("*", "bash", "bash*", "edit"), rules));

  /** OpenCode's reading: names and patterns are wildcards, a final ` *` is optional, and the last match wins. */
  const actionFor = (text: string, command: string) => {
    const spelled = (value) => Object.entries(typeof value === "string" ? { "*": value } : (value ?? {}));
    const fits = (pattern: string, word: string) =>
      new RegExp(`^${pattern.replaceAll("*", ".*").replace(/ \.\*$/, "( .*)?")}$`).test(word);
    const forBash = spelled(parse(text).permission).filter(([name]) => fits(name, "bash"));
    return (
      forBash.flatMap(([, value]) => spelled(value)).findLast(([pattern]) => fits(pattern, command))?.[1] ?? "allow"
    );
  };

  test("no profile loosens a rule, adds a prompt or touches the workflow's commands", () => {
    const property = fc.property(permission, fc.constantFrom(...PROFILES), (permission, profile) => {
      const file = permissionsFile("opencode.json", profile);
      const before = pretty({ permission });
      const after = add(file, before);
      for (const command of ["git push", "git push --force", "git status", "curl x", "npm publish"]) {
        expect([actionFor(before, command), "deny"]).toContain(actionFor(after, command));
      }
      for (const command of ["gravitas prove", '.gravitas/bin/gravitas task start "git push -f"', "npm test"]) {
        expect(actionFor(after, command)).toBe(actionFor(before, command));
      }
      expect(add(file, after)).toBe(after);
    });
    fc.assert(property, seeded);
  });

  test("each profile denies more than the one before, and the default allows a lease", () => {
    const commands = ["git push origin -f", "npm publish", "gh pr merge 1", "git push --force-with-lease"];
    const denied = PROFILES.map((profile) => {
      const text = add(permissionsFile("opencode.json", profile), "");
      return commands.filter((command) => actionFor(text, command) === "deny");
    });
    expect(denied).toEqual([1, 2, 3, 4].map((count) => commands.slice(0, count)));
  });

  test("a file that we made has its schema and goes again, and the person's stays", () => {
    const file = permissionsFile("opencode.json", "balanced");
    const theirs = pretty({ $schema: "https://opencode.ai/config.json" });
    expect(parse(add(file, ""))).toMatchObject(parse(theirs));
    expect(remove(file, add(file, ""))).toBe("");
    expect(remove(file, add(file, theirs))).toBe(theirs);
  });

  test("a change of profile takes back the old rules, and no profile keeps them", () => {
    const under = (profile, text: string) => add(permissionsFile("opencode.json", profile), text);
    expect(under("eco", under("deep", ""))).toBe(under("eco", ""));
    expect(under(undefined, under("deep", ""))).toBe(under("deep", ""));
  });
});
