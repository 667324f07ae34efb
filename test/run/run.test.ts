import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, openSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { CLI, FIXED_CART, project } from "../support/project.ts";

const HOOK = `printf '{"conversationId":"c1","cwd":"%s","lastUserInput":"Fix"}' "$PWD" | gravitas hook antigravity PreInvocation >/dev/null`;
const FIX = `cat > src/cart.js <<'END'\n${FIXED_CART}END`;
const beforeCall = (name: string, args: object) => {
  const payload = { conversationId: "c1", cwd: "%s", lastUserInput: "Fix", toolCall: { id: "1", name, args } };
  return `printf '${JSON.stringify(payload)}' "$PWD" | gravitas hook antigravity PreToolUse >/dev/null`;
};
const RUNS_CODE = beforeCall("run_command", { CommandLine: "node script.js" });
const PROVE = "gravitas prove >/dev/null";
const answer = (response = "Done.") =>
  `printf %s '${JSON.stringify({ conversation_id: "c1", status: "SUCCESS", response, usage: { input_tokens: 9 } })}'`;

/** A project with hooks, whose `agy` is a shell script. */
const withHost = (...lines: string[]) => {
  const shop = project();
  writeFileSync(join(shop.base, "agy"), ["#!/bin/sh", "touch ../started", ...lines].join("\n"), { mode: 0o755 });
  symlinkSync(CLI, join(shop.base, "gravitas"));
  shop.env.PATH = [shop.base, shop.env.PATH].join(delimiter);
  shop.write(".agents/hooks.json", '{"gravitas":{"Stop":[{"command":"gravitas hook antigravity Stop"}]}}');
  const run = (...flags: string[]) => shop.gravitas(["run", "--host", "antigravity", ...flags, "Fix the total"]);
  return { shop, run, beside: (file: string) => join(shop.base, file) };
};

const SCOPE = ["--scope", "src"];

test.each([
  ["proven work", [HOOK, FIX, PROVE, answer()], SCOPE, "verified", undefined],
  ["a criterion with no scope", [HOOK, FIX, PROVE, answer()], ["--criterion", "It rounds"], "verified", undefined],
  ["an answer to a question", [HOOK, answer()], [], "idle", undefined],
  ["an answer that took running code", [HOOK, RUNS_CODE, answer()], [], "idle", undefined],
  ["proven work with no declared task", [HOOK, RUNS_CODE, FIX, PROVE, answer()], [], "verified", undefined],
  ["unproven work with no declared task", [HOOK, RUNS_CODE, FIX, answer()], [], "unverified", "unverified"],
  ["a review that changed nothing", [HOOK, answer()], ["--mode", "review"], "idle", undefined],
  ["unproven work", [HOOK, FIX, answer()], SCOPE, "unverified", "unverified"],
  ["no work", [HOOK, answer()], SCOPE, "idle", "unchanged"],
  ["proven work with no answer", [HOOK, FIX, PROVE, answer("")], SCOPE, "verified", "empty"],
  ["proven work that no hook saw", [FIX, PROVE, answer()], SCOPE, "unverified", "no-hooks"],
  ["an answer that no hook saw", [answer()], [], "unverified", "no-hooks"],
  ["a deleted ledger", [HOOK, "rm -r .gravitas/sessions", answer()], [], "unverified", "unverified"],
])("%s", (_name, script, flags, verdict, failure) => {
  const { code, json } = withHost(...script).run("--json", ...flags);
  const result = json();
  expect([code, result.ok, result.verdict, result.failure?.class]).toEqual([
    failure ? 1 : 0,
    !failure,
    verdict,
    failure,
  ]);
  expect(result).toMatchObject({ sessionId: "c1", usage: { inputTokens: 9 } });
});

test("the answer alone goes to stdout, as text", () => {
  const { stdout, stderr } = withHost(HOOK, answer("One\n\u001b[2JTwo")).run();
  expect(stdout).toBe("One\n\\u001b[2JTwo\n");
  expect(stderr).toContain("gravitas replay --session c1");
});

test("the host is unattended, keeps the caller's keys, and does not inherit the caller's session", () => {
  const { shop, run, beside } = withHost("env > ../env");
  Object.assign(shop.env, {
    GRAVITAS_SESSION: "outer",
    CLAUDECODE: "1",
    CODEX_THREAD_ID: "t",
    GEMINI_API_KEY: "dummy",
  });
  run();
  const variables = readFileSync(beside("env"), "utf8").split("\n");
  expect(variables.filter((line) => /^(GRAVITAS_(?!SERVICE)|CLAUDE|CODEX|GEMINI)/.test(line)).sort()).toEqual([
    "GEMINI_API_KEY=dummy",
    "GRAVITAS_UNATTENDED=1",
  ]);
});

test.each([
  [["--effort", "ultra"], "low, medium, high"],
  [["--timeout", "0"], "timeout cannot be 0"],
  [["--model=--sandbox"], "model cannot be"],
  [["--file", "missing.json"], "missing.json"],
])("%j is refused before anything starts", (flags, message) => {
  const { shop, run, beside } = withHost(answer());
  expect(run(...SCOPE, ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect([existsSync(beside("started")), shop.exists(".gravitas/sessions")]).toEqual([false, false]);
});

test("with no hooks installed, the host is given no extra permission", () => {
  const { shop, run, beside } = withHost(answer());
  shop.write(".agents/hooks.json", "{}");
  expect(run("--allow-changes")).toMatchObject({ code: 2, stderr: expect.stringContaining("gravitas init --host") });
  expect(existsSync(beside("started"))).toBe(false);
});

test("a missing host is the environment's failure, with a way to install it", () => {
  const { shop, run } = withHost();
  shop.env.PATH = shop.temp;
  expect(run()).toMatchObject({ code: 2, stderr: expect.stringMatching(/agy is not on PATH[^]*antigravity\.google/) });
});

describe("all that the host started ends", () => {
  // One child ignores SIGTERM and one has left the group. Both hold a FIFO open, so end of file shows that they are gone.
  const STUBBORN = [
    "mkfifo ../alive; exec 3<>../alive",
    "(trap '' TERM; exec sleep 600) &",
    `node -e 'child_process.spawn("sleep", ["600"], { detached: true, stdio: [0, 1, 2, 3] }); fs.writeFileSync("../ready", "")' &`,
    answer(),
    "wait",
  ];

  const start = async (...flags: string[]) => {
    const { shop, beside } = withHost(...STUBBORN);
    const args = [CLI, "run", "--host", "antigravity", ...flags, "Fix"];
    const cli = spawn(process.execPath, args, { cwd: shop.root, env: shop.env, stdio: "ignore" });
    const exited = once(cli, "exit");
    await vi.waitUntil(() => existsSync(beside("ready")), 60_000);
    const reader = createReadStream("", { fd: openSync(beside("alive"), "r") }).resume();
    return { cli, exited, childGone: once(reader, "end") };
  };

  test("on a timeout", async () => {
    const { exited, childGone } = await start("--timeout", "5");
    expect((await exited)[0]).toBe(1);
    await childGone;
  });

  test("on Ctrl-C", async () => {
    const { cli, exited, childGone } = await start();
    cli.kill("SIGINT");
    expect((await exited)[0]).toBe(130);
    await childGone;
  });
});
