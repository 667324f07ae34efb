import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

/** Notes each grammar that a process reads. */
const watcher = (log: string) => `const fs = require("node:fs");
const read = fs.readFileSync;
fs.readFileSync = (path, ...rest) => {
  const grammar = /wasm.(\\w+)\\.br$/.exec(String(path));
  if (grammar) fs.appendFileSync(${JSON.stringify(log)}, grammar[1] + "\\n");
  return read(path, ...rest);
};`;

test("only a Stop with a changed test loads a grammar, and only that test's", () => {
  const shop = project({ ...SHOP, "src/lib.rs": "fn total() {}\n", "tools/rates.py": "" }, { cold: true });
  const [log, script] = [join(shop.base, "grammars.log"), join(shop.base, "watcher.cjs")];
  writeFileSync(script, watcher(log));
  shop.env.NODE_OPTIONS = `--require ${JSON.stringify(script)}`;
  const loaded = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  const bot = agent(shop);

  bot.start("--scope .");
  shop.write("src/lib.rs", "fn sum() {}\n");
  shop.write("tools/rates.py", "RATE = 1\n");
  bot.write("src/tax.js", "export const tax = 1;\n");
  bot.stop();
  expect(loaded()).toEqual([]);

  bot.read("test/cart.test.js");
  bot.edit("test/cart.test.js", "test(", "test.skip(");
  bot.begin("run_command", { CommandLine: "git stash" }).finish();
  bot.prompt("Go on.");
  expect(loaded()).toEqual([]);

  bot.stop();
  expect(loaded()).toEqual(["javascript"]);
});
