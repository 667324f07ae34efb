import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { CLI, project } from "../support/project.ts";

/** No mode keeps root out, so these faults are of other kinds. */
const FULL_DISK = "ulimit -f 0";

const replace = (path: string, make: (path: string) => void) => {
  fs.rmSync(path, { recursive: true, force: true });
  make(path);
};
const asFile = (path: string) => fs.writeFileSync(path, "");

/** A session with a task open. Its later hooks are Codex's, which would send an agent back for ever. */
function working() {
  const shop = project();
  const bot = agent(shop, { id: "s" });
  bot.start();
  const hook = (event: string, fields: object, limit = "true") => {
    const input = JSON.stringify({ session_id: "s", cwd: shop.root, ...fields });
    const argv = ["-c", `${limit}; exec "$@"`, "sh", process.execPath, CLI, "hook", "codex", event];
    return spawnSync("/bin/sh", argv, { env: shop.env, input, encoding: "utf8" }).stdout;
  };
  /** The number of the reminder that each of so many Stops gets, or 0. */
  const stops = (count: number, limit?: string) =>
    Array.from({ length: count }, (_, index) => hook("Stop", { stop_hook_active: index > 0 }, limit)).map((stdout) =>
      Number(/reminder (\d) of 3/.exec(stdout)?.[1] ?? 0),
    );
  const blockState = () => replace(join(shop.home, ".local/state/gravitas"), asFile);
  /** A lock that is a link to itself can be neither taken nor found stale. */
  const blockLedger = () => fs.symlinkSync("events.jsonl.lock", `${bot.ledgerPath}.lock`);
  return { shop, bot, hook, stops, blockState, blockLedger };
}

describe.skipIf(process.platform === "win32")("a Stop that cannot be recorded", () => {
  test("sends unverified work back three times for each prompt, on a full disk", () => {
    const { bot, hook, stops } = working();
    bot.fix();
    expect(stops(1)).toEqual([1]);
    expect(hook("Stop", {}, FULL_DISK)).toMatch(/reminder 2 of 3.*Could not write.*gravitas prove/);
    expect(stops(2, FULL_DISK)).toEqual([3, 0]);
    hook("UserPromptSubmit", { prompt: "Go on." }, FULL_DISK);
    expect(stops(2, FULL_DISK)).toEqual([1, 2]);
    // The disk has room again.
    expect(stops(1)).toEqual([3]);
    hook("UserPromptSubmit", { prompt: "Go on." });
    expect(stops(1)).toEqual([1]);
  });

  test("sends it back when neither the state folder nor the ledger can be written", () => {
    const { bot, stops, blockState, blockLedger } = working();
    bot.fix();
    blockState();
    blockLedger();
    expect(stops(5)).toEqual([1, 2, 3, 0, 0]);
  });

  test("sends it back once, on the host's word, when no folder can hold a count", () => {
    const { shop, bot, stops, blockState, blockLedger } = working();
    bot.fix();
    blockState();
    replace(shop.temp, asFile);
    blockLedger();
    expect(stops(1)).toEqual([1]);
    // The ledger's own folder is the last that takes a mark. A dangling link in the mark's place ends that.
    const folder = dirname(bot.ledgerPath);
    for (const name of fs.readdirSync(folder).filter((each) => each.startsWith("stops-"))) {
      replace(join(folder, name), (path) => fs.symlinkSync("nowhere", path));
    }
    expect(stops(3)).toEqual([1, 0, 0]);
  });

  test("sends it back when the ledger cannot be read", () => {
    const { bot, stops } = working();
    bot.fix();
    replace(bot.ledgerPath, (path) => fs.mkdirSync(path));
    expect(stops(4)).toEqual([1, 2, 3, 0]);
  });

  test("lets idle and verified work go", () => {
    const { bot, stops } = working();
    expect(stops(1, FULL_DISK)).toEqual([0]);
    bot.fix();
    bot.prove();
    expect(stops(1, FULL_DISK)).toEqual([0]);
  });
});
