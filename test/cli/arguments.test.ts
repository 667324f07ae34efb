import * as Effect from "effect/Effect";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { certainToggles, possibleFlags } from "../../src/analysis/shell/programs/gravitas.ts";
import { helpLines, inputOf } from "../../src/cli/usage.ts";
import { parseArgv } from "../../src/domain/argv.ts";

const wordsOf = (line: string | string[]) => (Array.isArray(line) ? line : line.split(" "));
const outcomeOf = (argv: string[]) => Effect.runSync(Effect.result(inputOf(parseArgv(argv))));

test.each([
  ["status", { session: undefined, json: false }],
  ["status --session=a=b --json", { session: "a=b", json: true }],
  ["status --session=", { session: "" }],
  ["status --session=--json", { session: "--json", json: false }],
  ["status --json=false", { json: false }],
  ["status --json off", { json: false }],
  ["status --no-json", { json: false }],
  ["prove --force y a -- --json", { force: true, id: ["a", "--json"], json: false }],
  ["prove a --force b", { force: true, id: ["a", "b"] }],
  ["task start Fix --scope a --scope=b --mode debug", { objective: "Fix", scope: ["a", "b"], mode: "debug" }],
  [["task", "start", "- item", "--check", "--a b"], { objective: "- item", check: ["--a b"] }],
  ["task start - --criterion -1.5", { objective: "-", criterion: ["-1.5"] }],
  ["panel submit -c Go -u=nats://here", { content: "Go", url: "nats://here", panel: "default" }],
  ["gc --older-than-days 0.5", { olderThanDays: 0.5 }],
  ["run Go --host codex --host-arg=--max-turns=20", { hostArg: ["--max-turns=20"], timeout: 1800 }],
  ["repro -- npm test -- -h", { command: ["npm", "test", "--", "-h"] }],
])("%s gives %j", (line, input) => {
  expect(outcomeOf(wordsOf(line)).success).toMatchObject(input);
});

test.each([
  ["stats", 'There is no command "stats". Did you mean status?', "gravitas"],
  ["task strt", 'There is no command "task strt". Did you mean start?', "gravitas task"],
  [["task start"], 'There is no command "task start".', "gravitas task"],
  ["constructor", 'There is no command "constructor".', "gravitas"],
  ["status --jsn=secret", "`gravitas status` has no flag --jsn. Did you mean --json?", "gravitas status"],
  ["status -json", "has no flag -json", "gravitas status"],
  ["panel submit -uhttp://there", "has no flag -uhttp://there", "gravitas panel submit"],
  ["--json status", "--json must come after `gravitas status`.", "gravitas status"],
  ["status --session --json", "--session has no value.", "gravitas status"],
  ["status --json --no-json", "--json may be given only once.", "gravitas status"],
  ["status --json=maybe", '--json cannot be "maybe". Expected true or false.', "gravitas status"],
  ["status x", 'The argument "x" is one too many.', "gravitas status"],
  ["task pause", "--reason is required.", "gravitas task pause"],
  ["adapter show", "The argument <host> is required.", "gravitas adapter show"],
  ["probe --max-trials 0x1", "Expected a whole number above 0.", "gravitas probe"],
  ["replay --at -1", "Expected a whole number, 0 or more.", "gravitas replay"],
  ["context --depth far", "Expected one of target, dependency, subsystem.", "gravitas context"],
])("%s is refused: %s", (line, message, command) => {
  expect(outcomeOf(wordsOf(line)).failure).toMatchObject({
    message: expect.stringContaining(message),
    next: `Run \`${command} --help\` to see how it is used.`,
  });
});

test.each([
  ["uninstall -h", "help"],
  ["uninstall -vh", "help"],
  ["uninstall --host --help", "help"],
  ["--help=false uninstall", "help"],
  ["uninstall --version", "version"],
  ["uninstall -- --help", undefined],
  ["uninstall --host=-h", undefined],
  [["uninstall", "--host", "-h x"], undefined],
])("%s asks for %s", (line, asked) => {
  expect(parseArgv(wordsOf(line)).asksFor).toBe(asked);
});

test("the help lists the commands for every day first", () => {
  const headings = helpLines("").filter((line) => /^[A-Z]/.test(line));
  expect(headings).toEqual(["DESCRIPTION", "USAGE", "EVERY DAY", "REVIEW AND CI", "OTHER COMMANDS", "GLOBAL FLAGS"]);
});

describe("a word that only a run would reveal", () => {
  const WORDS = ["--dry-run", "--no-dry-run", "--dry-run=no", "--runtime", "--host", "--host=a", "a", "off", "1", "--"];
  const word = fc.record({ text: fc.constantFrom(...WORDS), isHidden: fc.boolean() });

  test("never lets the hook be sure of a toggle that is off, or miss a flag that is given", () => {
    let accepted = 0;
    const holds = (words: Array<{ text: string; isHidden: boolean }>) => {
      const input = outcomeOf(["uninstall", ...words.map(({ text }) => text)]).success;
      if (input === undefined) return;
      accepted += 1;
      const seen = parseArgv(["uninstall", ...words.map(({ text, isHidden }) => (isHidden ? "…" : text))]);
      if (certainToggles(seen).includes("dry-run")) expect(input.dryRun).toBe(true);
      if (input.runtime) expect(possibleFlags(seen)).toContain("runtime");
    };
    fc.assert(fc.property(fc.array(word, { maxLength: 4 }), holds), { seed: 1, numRuns: 5000 });
    expect(accepted).toBeGreaterThan(1000);
  });

  test("is no flag where it is another flag's value", () => {
    expect(possibleFlags(parseArgv(["seal", "--session", "…"]))).toEqual(["session"]);
    expect(possibleFlags(parseArgv(["seal", "--json", "…"]))).toContain("base");
    expect(possibleFlags(parseArgv(["seal", "--b…"]))).toContain("base");
  });
});
