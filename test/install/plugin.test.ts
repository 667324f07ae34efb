import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { BUNDLE_FILES } from "../../src/platform/bundle.ts";
import { parse as parseYaml } from "yaml";
import { script } from "../../src/hosts/antigravity/kit.ts";
import type { ScriptStep } from "../../src/hosts/script.ts";
import { CLI, type Project, project, SHOP } from "../support/project.ts";
import { tree } from "./support.ts";

const BUNDLE = join(dirname(CLI), "gravitas-native");

describe("the gravitas-native bundle keeps Antigravity's layout rules", () => {
  const files = tree(BUNDLE);
  const frontMatter = (name: string) => parseYaml(files[name].split(/^---$/m)[1]);

  test("the manifest", () => {
    const manifest = JSON.parse(files["plugin.json"]);
    const known = ["$schema", "name", "displayName", "description", "version", "license", "keywords"];
    expect(known).toEqual(expect.arrayContaining(Object.keys(manifest)));
    expect(manifest.name).toBe("gravitas-native");
  });

  test("the hooks: groups for tool events, bare handlers for the rest, and relative commands with no quotes", () => {
    const handler = (event: string) => ({ type: "command", command: `sh ./hook ${event}`, timeout: 120 });
    const group = (event: string) => ({ matcher: "*", hooks: [handler(event)] });
    expect(JSON.parse(files["hooks.json"])).toEqual({
      gravitas: {
        PreInvocation: [handler("PreInvocation")],
        PreToolUse: [group("PreToolUse")],
        PostToolUse: [group("PostToolUse")],
        PostInvocation: [handler("PostInvocation")],
        Stop: [handler("Stop")],
      },
    });
  });

  test.each(["gravitas", "gravitas-highstakes"])("the skill %s", (skill) => {
    const { name, description } = frontMatter(`skills/${skill}/SKILL.md`);
    expect(name).toBe(skill);
    expect(description.length).toBeLessThanOrEqual(1024);
    expect(files[`skills/${skill}/SKILL.md`].length).toBeLessThan(24_000);
  });

  test.each(["investigator", "impact-auditor", "verifier", "reviewer", "test-adversary"])("the agent %s", (agent) => {
    expect(frontMatter(`agents/${agent}.md`)).toMatchObject({
      name: agent,
      description: expect.any(String),
      subagent: true,
    });
  });

  test("the always-on rule", () => expect(files["rules/AGENTS.md"]).toContain("gravitas prove"));
});

/** Installs the bundle as `agy plugin install` does, and gives a way to fire the hooks of the given folders in turn. */
function withPlugin(shop: Project, ...others: string[]) {
  const plugin = join(shop.home, ".gemini/config/plugins/gravitas-native");
  cpSync(BUNDLE, plugin, { recursive: true });
  const conversation = { session: "one", root: shop.root, hostFolder: join(shop.home, "host"), prompt: "Fix it." };
  return (step: ScriptStep, env = {}) => {
    const { event, payload } = script.delivery(conversation, step);
    return [plugin, ...others].map((cwd) => {
      const [entry] = JSON.parse(readFileSync(join(cwd, "hooks.json"), "utf8")).gravitas[event];
      const options = { cwd, env: { ...shop.env, ...env }, input: JSON.stringify(payload), encoding: "utf8" } as const;
      const { status, stdout } = spawnSync("/bin/sh", ["-c", (entry.hooks?.[0] ?? entry).command], options);
      expect(status).toBe(0);
      return script.replyIn(event, stdout);
    });
  };
}

/** A write is then refused, where it would otherwise open a task. */
const STRICT = { ...SHOP, ".gravitas/config.json": '{ "requireTask": true }' };
const write = { type: "write", path: "src/new.js", content: "" } as const;
const read = { type: "read", path: "src/cart.js" } as const;

test("the plugin works with nothing else installed, and its refusal names a command that runs", () => {
  const shop = project(STRICT);
  const fire = withPlugin(shop);
  const [unable] = fire({ type: "before", call: 1, action: read }, { XDG_DATA_HOME: "/dev/null/data" });
  expect(unable).toEqual({ type: "deny", text: expect.stringContaining("cannot run") });

  expect(fire({ type: "before", call: 2, action: read })).toEqual([{ type: "silent" }]);
  const [refusal] = fire({ type: "before", call: 3, action: write });
  expect(refusal).toEqual({ type: "deny", text: expect.stringContaining(".gravitas/bin/gravitas task start") });
  expect(existsSync(shop.path(".gravitas/bin/gravitas"))).toBe(true);
  expect(shop.gravitas(["init", "--global", "--check"]).code).toBe(0);
});

test("the plugin's runtime has every byte of the bundle, whose grammars are no text", () => {
  const differs = (name) => !readFileSync(join(BUNDLE, "runtime", name)).equals(readFileSync(join(BUNDLE, "..", name)));
  expect(BUNDLE_FILES.filter(differs)).toEqual([]);
});

test("beside a project's own init, it records nothing twice", () => {
  const eventsWith = (own: boolean) => {
    const shop = project(STRICT);
    if (own) shop.gravitas(["init", "--host", "antigravity"]);
    const fire = withPlugin(shop, ...(own ? [shop.path(".agents")] : []));
    fire({ type: "prompt" });
    fire({ type: "before", call: 1, action: write });
    fire({ type: "before", call: 2, action: read });
    fire({ type: "after", call: 2, action: read });
    fire({ type: "stop" });
    const lines = shop.read(".gravitas/sessions/one/events.jsonl").trim().split("\n");
    return lines.map((line) => JSON.parse(line).type);
  };
  const alone = eventsWith(false);
  expect(alone).toEqual(expect.arrayContaining(["CallDenied", "FileRead"]));
  expect(eventsWith(true)).toEqual(alone);
});
