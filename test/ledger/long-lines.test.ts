import * as Effect from "effect/Effect";
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../src/domain/limits.ts";
import { append } from "../../src/ledger/append.ts";
import { chain, closingLine, GENESIS } from "../../src/ledger/chain.ts";
import { Environment } from "../../src/platform/environment.ts";
import { agent } from "../support/agent.ts";
import { runPromise } from "../support/platform.ts";
import { CLI, type Project, project, SHOP } from "../support/project.ts";

const MIB = 1024 * 1024;
const AT = "2027-01-02T00:00:00.000Z";
const START = { type: "SessionStarted", format: 1, session: "s" } as const;
/** Memory that the tests' own process has held slows every program that it starts afterwards. */
const COLD = { cold: true };

/** The NULs take no room on disk. */
const addNuls = (path: string, count: number) => truncateSync(path, statSync(path).size + count);

/** Runs the CLI, and gives the most memory that it used too. */
function measured(shop: Project, args: string[]) {
  const [preload, report] = [join(shop.temp, "peak.cjs"), join(shop.temp, "peak")];
  const save = `require("fs").writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(preload, `process.on("exit", () => ${save});`);
  // A process counts the peak of the one that forked it as its own, so a shell stands between it and this test.
  const command = ["-c", '"$@"; exit $?', "sh", process.execPath, "--require", preload, CLI, ...args];
  const { status, stdout } = spawnSync("sh", command, { cwd: shop.root, env: shop.env, encoding: "utf8" });
  return { code: status, stdout, peakBytes: Number(readFileSync(report, "utf8")) * 1024 };
}

test.each([
  ["ended", "\n"],
  ["torn", ""],
])("a line over the limit is refused unread by every reader, and can be repaired: %s", (_name, end) => {
  const shop = project(SHOP, COLD);
  const bot = agent(shop);
  bot.start();
  const refusal = `line ${bot.events().length + 1} is over the limit of 128 MiB`;
  addNuls(bot.ledgerPath, 300 * MIB);
  appendFileSync(bot.ledgerPath, end);

  for (const command of ["verify-chain", "status", "replay"]) {
    const { code, stdout, peakBytes } = measured(shop, [command]);
    expect([code, stdout], command).toEqual([1, expect.stringContaining(refusal)]);
    expect(peakBytes, command).toBeLessThan(300 * MIB);
  }
  expect(bot.write("src/a.js", "").reason).toContain(refusal);
  expect(shop.gravitas(["repair"]).code).toBe(0);
  expect(bot.write("src/a.js", "").decision).toBe("allow");
});

test("a line as long as a verdict on 200,000 files is read whole", () => {
  const { text, head } = chain(GENESIS, [START, { type: "TaskPaused", reason: "é".repeat(15 * MIB) }], AT);
  const shop = project({ "big.jsonl": text }, { ...COLD, git: false });
  expect(shop.gravitas(["verify-chain", "big.jsonl", "--json"]).json().chains).toMatchObject([
    { status: "unanchored", head: head.hash },
  ]);
});

test("CI refuses a receipt of NULs by its line, and reads a large whole one to its end", () => {
  const shop = project(SHOP, COLD);
  const objections = [{ type: "TaskPaused", reason: "x".repeat(5 * MIB) }] as const;
  const large = chain(GENESIS, [{ ...START, receiptOf: GENESIS }, ...objections], AT);
  shop.git("checkout", "-qb", "change");
  shop.write(".gravitas/receipts/large.jsonl", large.text + closingLine(large.head, AT).text);
  shop.write(".gravitas/receipts/nuls.jsonl", "");
  addNuls(shop.path(".gravitas/receipts/nuls.jsonl"), limits.ledgerLineBytes + MIB);
  shop.commit();
  expect(shop.gravitas(["verify-chain", "--base", "main", "--json"]).json().receipts).toMatchObject([
    { fault: "It is not a receipt that `seal` wrote." },
    { fault: expect.stringContaining("line 1 is over the limit") },
  ]);
});

test("a writer refuses a line that no reader would take", async () => {
  const shop = project();
  shop.gravitas(["task", "start", "Round", "--session", "mine"]);
  const tooLong = append({ root: shop.root, id: "mine" }, [
    { type: "TaskPaused", reason: "x".repeat(limits.ledgerLineBytes) },
  ]);
  const problem = await runPromise(Effect.flip(Effect.provideService(tooLong, Environment, shop.env)));
  expect(problem.message).toContain("128 MiB");
  expect(shop.gravitas(["verify-chain"]).code).toBe(0);
});
