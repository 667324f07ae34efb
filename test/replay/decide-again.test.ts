import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP, STRICT_SHOP } from "../support/project.ts";

const FILES = { ...SHOP, ".gitignore": "out\n", "db/1.sql": "one\n", "src/keys/a.txt": "key\n" };
const ANSWERS = { CallAllowed: "allow", CallAsked: "ask", CallDenied: "deny" };

const answerOf = ({ type, objection }) => (objection ? `${ANSWERS[type]} (${objection.rule})` : ANSWERS[type]);

/** Calls that are decided and never run, so that the history is the same under every config. */
const COMMANDS = [
  "echo a > notes/a.md",
  "echo a > repro.py",
  "echo a >> made.txt",
  "echo a >> debug.txt",
  "rm made.txt",
  "rm -r db",
  "git checkout -- db/1.sql",
  "rm -r src",
  "mv src/keys src/other",
  "rm out/kept.bin",
  "make wipe",
  "git push --force",
];

function sessionUnder(settings: object) {
  const shop = project({ ...FILES, ".gravitas/config.json": JSON.stringify(settings) });
  shop.write("out/kept.bin", "kept");
  const bot = agent(shop);
  bot.start();
  bot.script('for (const file of ["made.txt", "debug.txt", "db/1.sql"]) fs.appendFileSync(file, "more")');
  for (const command of COMMANDS) bot.begin("run_command", { CommandLine: command });
  const decided = bot.events().filter(({ type }) => type in ANSWERS);
  return { shop, decided: decided.slice(-COMMANDS.length) };
}

test("replay --with a config gives what the live hook gives under it, in both directions", () => {
  const changed = {
    protected: ["db", "src/keys", "out", "made.txt"],
    scratch: ["notes/**", "made.*"],
    commands: { destructive: ["make wipe"] },
    unattended: true,
  };
  const sessions = [{}, changed].map((settings) => ({ settings, ...sessionUnder(settings) }));
  expect(sessions[0].decided.map(answerOf)).not.toEqual(sessions[1].decided.map(answerOf));

  for (const [recorded, live] of [sessions, sessions.toReversed()]) {
    expect(recorded.shop.gravitas(["replay", "--check"]).code).toBe(0);
    recorded.shop.write("other.json", JSON.stringify(live.settings));
    const { differences } = recorded.shop.gravitas(["replay", "--with", "other.json", "--json"]).json();
    const again = recorded.decided.map(
      (event) => differences.find(({ seq }) => seq === event.seq)?.now ?? answerOf(event),
    );
    expect(again).toEqual(live.decided.map(answerOf));
  }
});

test("guard gives the hook's answer where nobody can be asked", () => {
  const shop = project();
  agent(shop).start();
  const guard = (...args: string[]) =>
    shop.gravitas(["guard", "--command", "git push --force", "--json", ...args]).json();
  expect(guard()).toMatchObject({ decision: "ask", rule: "destructive" });
  expect(guard("--host", "codex")).toMatchObject({ decision: "deny", rule: "destructive" });
  const unattended = shop.gravitas(["guard", "--command", "git push -f"], { env: { GRAVITAS_UNATTENDED: "1" } });
  expect(unattended.stdout).toMatch(/^deny: .* Nobody can be asked here\./);
  shop.write(".gravitas/config.json", '{ "unattended": true }');
  expect(guard()).toMatchObject({ decision: "deny", rule: "destructive" });
});

test("guard reads a piped payload as its session's host sent it", () => {
  const shop = project();
  const payload = (command: string) =>
    JSON.stringify({
      session_id: "s",
      cwd: shop.root,
      tool_name: "Bash",
      tool_input: { command },
      tool_use_id: command,
    });
  shop.hook("codex", "PreToolUse", payload("ls"));
  expect(shop.hook("codex", "PreToolUse", payload("gravitas repair"))).toContain('"deny"');
  const { decision } = shop.gravitas(["guard", "--json"], { input: payload("gravitas repair") }).json();
  expect(decision).toBe("deny");
});

/** A copy of a ledger with its events changed, and chained again. */
function rewritten(events, change) {
  let prev = "0".repeat(64);
  const lines = events.map((event) => {
    const line = JSON.stringify({ ...change(event), prev });
    prev = createHash("sha256").update(line).digest("hex");
    return line;
  });
  return `${lines.join("\n")}\n`;
}

test("a rule that this release lacks is no damage, and is drift only if this release recorded it", () => {
  const shop = project(STRICT_SHOP);
  const bot = agent(shop);
  bot.write("src/a.js", "");
  bot.read("README.md");
  const check = (release?: string) => {
    const change = (event) => {
      const objection = { ...event.objection, rule: "of-tomorrow" };
      return event.objection ? { ...event, objection, release: release ?? event.release } : event;
    };
    shop.write("copy.jsonl", rewritten(bot.events(), change));
    return shop.gravitas(["replay", "copy.jsonl", "--check", "--json"]);
  };

  const differing = [{ recorded: "deny (of-tomorrow)", now: "deny (task)" }];
  expect(check().code).toBe(1);
  expect(check().json()).toMatchObject({ differences: differing });
  expect(check("9.0.0").code).toBe(0);
  expect(check("9.0.0").json()).toMatchObject({ differences: [], byOtherRelease: differing });
  expect(shop.gravitas(["verify-chain", "copy.jsonl"]).code).toBe(0);
  expect(shop.gravitas(["replay", "copy.jsonl"]).stdout).toContain("(of-tomorrow)");
});

test.each(["events.jsonl", "conclusions.jsonl"])(
  "the decisions in %s, of an earlier release, are reached again",
  (name) => {
    const shop = project();
    shop.write("old.jsonl", readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url)));
    const checked = shop.gravitas(["replay", "old.jsonl", "--check", "--json"]).json();
    expect(checked).toMatchObject({ differences: [], byOtherRelease: [] });
    expect(checked.decisions).toBeGreaterThan(10);
  },
);
