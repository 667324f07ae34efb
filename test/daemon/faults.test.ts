import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { hookedAgent } from "../../benchmarks/speed/harness/agent.js";
import { CLI, removeScratches } from "../../benchmarks/speed/harness/scratch.js";
import { samples } from "../support/project.ts";
import { runKills } from "./faults/kills.js";

const HOUR = 3_600_000;
const NOBODY = 65_534;

afterEach(removeScratches);

/** An agent with a task open. `hook` delivers one call to a new process, which `wrap` may start in its own way. */
function working() {
  const agent = hookedAgent("antigravity");
  agent.gravitas(["service", "stop"]);
  let calls = 0;
  const hook = (call: unknown, { wrap = (argv: string[]) => argv, uid = undefined as number | undefined } = {}) => {
    const [program, ...args] = wrap(agent.argv("PreToolUse"));
    const input = agent.payload("PreToolUse", `call-${calls++}`, call);
    const env = { ...agent.env, GRAVITAS_SERVICE: "off" };
    const { status, stdout, stderr } = spawnSync(program, args, { env, input, uid, cwd: "/", encoding: "utf8" });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout === "" ? "allowed" : JSON.parse(stdout).reason;
  };
  const [read, edit] = [agent.host.read(agent.cart), agent.host.edit(agent.cart, "sum", "total")];
  /** The session goes on, on a chain that is intact and has lost nothing of what it held. */
  const expectRecovery = (earlier: string) => {
    expect(hook(edit)).toBe("allowed");
    expect(fs.readFileSync(agent.ledger, "utf8").startsWith(earlier)).toBe(true);
    agent.gravitas(["verify-chain"]);
  };
  return { ...agent, hook, read, edit, expectRecovery, earlier: fs.readFileSync(agent.ledger, "utf8") };
}

describe.skipIf(process.platform === "win32")("faults", () => {
  test("kills at random moments lose nothing and change no verdict", async () => {
    const kills = samples(4, 10);
    const { faults, acknowledged } = await runKills({ kills, seed: 7 });
    expect(faults).toEqual([]);
    expect(acknowledged).toBeGreaterThan(kills);
  });

  test("a disk that fills in the middle of a line denies changes, allows reads, and heals", () => {
    const { hook, host, read, ledger, earlier, expectRecovery } = working();
    // sh counts in blocks of 512 bytes, and this call's line is longer than one.
    const blocks = Math.floor(Buffer.byteLength(earlier) / 512) + 1;
    const wrap = (argv: string[]) => ["/bin/sh", "-c", `ulimit -f ${blocks}; exec "$@"`, "sh", ...argv];
    expect(hook(host.shell(`touch src/${"a".repeat(200)}`), { wrap })).toMatch(/cannot be recorded.*disk has room/);
    expect(fs.statSync(ledger).size).toBeGreaterThan(Buffer.byteLength(earlier));
    expect(hook(read, { wrap })).toBe("allowed");
    expectRecovery(earlier);
  });

  test("a read-only ledger denies changes, allows reads, and heals", ({ skip }) => {
    const { hook, read, edit, base, ledger, earlier, expectRecovery } = working();
    // No mode keeps root out.
    const uid = process.getuid() === 0 ? NOBODY : undefined;
    skip(spawnSync(process.execPath, ["--version"], { uid, cwd: "/" }).status !== 0, "Only root can run this Node.");
    if (uid !== undefined) execFileSync("chown", ["-R", String(uid), base]);
    fs.chmodSync(ledger, 0o400);
    expect(hook(edit, { uid })).toMatch(/cannot be recorded.*events\.jsonl/);
    expect(hook(read, { uid })).toBe("allowed");
    fs.chmodSync(ledger, 0o600);
    expectRecovery(earlier);
  });

  test("a clock that steps back holds up no hook, even behind a dead holder's lock", () => {
    const { hook, edit, base, ledger, earlier, expectRecovery } = working();
    const clock = join(base, "clock.cjs");
    const stepBack = `const now = Date.now; Date.now = () => now() - ${HOUR};
      globalThis.Date = class extends Date { constructor(...given) { super(...(given.length ? given : [Date.now()])); } };`;
    fs.writeFileSync(clock, stepBack);
    const wrap = () => [process.execPath, "--require", clock, CLI, "hook", "antigravity", "PreToolUse"];
    expect(hook(edit, { wrap })).toBe("allowed");
    fs.writeFileSync(`${ledger}.lock`, "");
    expect(hook(edit, { wrap })).toBe("allowed");
    expectRecovery(earlier);
  });
});
