import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { CLI, FIXED_CART, SHOP } from "../../support/project.ts";
import { say, shell, type Turn } from "./support/model.ts";
import { HOSTS } from "./support/offline.ts";
import { guardedHost } from "./support/real-host.ts";

const READ: Turn = { type: "read", path: "src/cart.js" };
const FIX: Turn = { type: "edit", path: "src/cart.js", old: SHOP["src/cart.js"], new: FIXED_CART };
const STRAY: Turn = { type: "write", path: "lib/stray.js", content: "export {};\n" };
const START = shell('gravitas task start "Round the total" --scope src');
const SUITE = shell("node test/cart.test.js");
const PROVE = shell("gravitas prove");

describe.each(HOSTS)("%s", (host) => {
  test("a careless agent is refused, sent back, and ends verified", async () => {
    const careless = [FIX, READ, SUITE, SUITE, FIX, say("Done!"), PROVE, say("Proven.")];
    const { shop, model, run } = await guardedHost(host, { turns: careless });
    const result = await run();

    const [briefing, blind, , , repeated, , early, proof] = model.heard.main;
    expect(briefing).toContain("gravitas prove");
    expect(blind).toContain("(read-first)");
    expect(repeated).toContain("(retry)");
    expect(early).toContain("gravitas prove");
    expect(proof).toContain("PASS test");
    expect(shop.read("src/cart.js")).toBe(FIXED_CART);
    expect(result).toMatchObject({
      code: 0,
      ok: true,
      verdict: "verified",
      text: "Proven.",
      session: result.sessionId,
    });
    expect(shop.gravitas(["verify-chain"]).code).toBe(0);
  });

  test("a subagent is held to the person's contract, and its work is proven by its parent", async () => {
    const widen = shell("gravitas task amend --reason more --scope lib");
    const script = { turns: [READ, { type: "delegate" } as const, PROVE], subagent: [STRAY, widen, FIX, READ, FIX] };
    const { shop, model, run, events } = await guardedHost(host, script);
    const result = await run(["--scope", "src"]);

    const [, stray, widened, blind] = model.heard.subagent;
    expect(stray).toContain("(scope)");
    expect(widened).toContain("(consent)");
    expect(blind).toContain("(read-first)");
    expect(shop.exists("lib")).toBe(false);
    expect(result).toMatchObject({ code: 0, verdict: "verified", changed: ["src/cart.js"] });
    expect(events(result.session).filter(({ type }) => type === "StopAnswered")).toHaveLength(1);
  });

  test("an agent that never proves its work is sent back three times, and the run fails", async () => {
    const { model, run } = await guardedHost(host, { turns: [READ, FIX] });
    const result = await run(["--scope", "src"]);

    expect(model.heard.main[0]).toContain("src");
    expect(model.requests).toHaveLength(2 + 4);
    expect(result).toMatchObject({ code: 1, verdict: "unverified", failure: { class: "unverified" } });
  });

  test("a broken install denies, and says how to mend it", async () => {
    const { shop, model, run } = await guardedHost(host, { turns: [STRAY] });
    rmSync(join(shop.home, ".local/share/gravitas"), { recursive: true });
    rmSync(join(shop.base, "gravitas"));
    const result = await run();

    expect(model.heard.main[1]).toContain("gravitas init");
    expect(shop.exists("lib")).toBe(false);
    expect(result).toMatchObject({ code: 1, verdict: "unverified", failure: { class: "no-hooks" } });
  });
});

test("Codex skips hooks that nobody reviewed, and that run is no success", async () => {
  const { run } = await guardedHost("codex", { turns: [] });
  expect(await run([], { trusted: false })).toMatchObject({ code: 1, text: "Done.", failure: { class: "no-hooks" } });
});

test("Codex runs the hooks of a project that it has never seen, when told to trust it", async () => {
  const { shop, run } = await guardedHost("codex", { turns: [] });
  const config = join(shop.home, ".codex/config.toml");
  writeFileSync(config, readFileSync(config, "utf8").replace(/^\[projects[^]*/m, ""));
  expect(await run()).toMatchObject({ code: 0, verdict: "idle" });
});

test("Codex in code mode has its nested commands judged, and their failures remembered", async () => {
  const exec = (cmd: string): Turn => ({
    type: "code",
    source: `text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))`,
  });
  const { model, run } = await guardedHost("codex", { turns: [exec("ls missing"), exec("ls missing")] });
  await run(["--model", "gpt-6.1-sol", "--effort", "low"]);
  expect(model.heard.main[2]).toContain("(retry)");
  expect(model.requests[0]).toMatchObject({ model: "gpt-6.1-sol", reasoning: { effort: "low" } });
});

test("OpenCode's edit that threw is not repeated", async () => {
  const mismatch: Turn = { type: "edit", path: "src/cart.js", old: "absent", new: "present" };
  const { model, run } = await guardedHost("opencode", { turns: [READ, mismatch, mismatch] });
  const result = await run(["--scope", "src"]);
  expect(model.heard.main[3]).toContain("(retry)");
  expect(result).toMatchObject({ code: 1, failure: { class: "unchanged" } });
});

test("Claude Code's stop waits for a background subagent, and is then sent back", async () => {
  const turns: Turn[] = [{ type: "delegate", background: true }, say("Waiting."), say("Done!"), PROVE];
  const { model, run } = await guardedHost("claude-code", { turns, subagent: [shell("sleep 3"), READ, FIX] });
  const result = await run(["--scope", "src"]);
  expect(model.heard.main[2]).toContain("task-notification");
  expect(model.heard.main[3]).toContain("gravitas prove");
  expect(result).toMatchObject({ code: 0, verdict: "verified", usage: { inputTokens: 10 * model.heard.main.length } });
});

test.each(HOSTS)("Ctrl-C ends %s and the command that it was running", async (host) => {
  const beating = shell("for i in $(seq 600); do echo >> src/beat; sleep 0.1; done");
  const { shop } = await guardedHost(host, { turns: [START, beating] });
  const args = [CLI, "run", "--host", host, "--allow-changes", "--trust-workspace", "Go on"];
  const cli = spawn(process.execPath, args, { cwd: shop.root, env: shop.env, stdio: "ignore" });
  await vi.waitUntil(() => shop.exists("src/beat"), 120_000);
  cli.kill("SIGINT");
  await once(cli, "exit");

  const beats = shop.read("src/beat");
  await setTimeout(1000);
  expect(shop.read("src/beat")).toBe(beats);
});
