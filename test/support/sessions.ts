import { readFileSync, writeFileSync } from "node:fs";
import { agent } from "./agent.ts";
import { project } from "./project.ts";

/**
 * A careless agent's session over two prompts, with a subagent. With `finished`, it ends verified. With `pauses`, its
 * task outlasts the first prompt.
 */
export function carelessSession({ finished = true, pauses = false, objective = "Round cart totals to cents" } = {}) {
  const shop = project();
  const bot = agent(shop);
  bot.prompt("Fix the cart total.");
  bot.run("ls src && git log --oneline");
  bot.read("README.md");
  bot.read("test/cart.test.js");
  bot.run(`gravitas task start '${objective}' --scope src --criterion 'A cart of 0.10 and 0.20 totals 0.30'`);
  bot.edit("src/cart.js", "sum", "acc");
  bot.prove();
  bot.write("README.md", "# Mine\n");
  bot.fix();
  bot.prove();
  if (pauses) bot.run("gravitas task pause --reason 'Should it have a comment?'");
  bot.stop();
  bot.prompt("Explain the rounding in a comment.");
  const helper = agent(shop, { id: "helper-1", parent: bot.id });
  helper.read("src/cart.js");
  helper.edit("src/cart.js", "export", "// Cents, half up.\nexport");
  helper.stop();
  bot.stop();
  if (finished) {
    bot.prove();
    bot.stop();
  }
  /** Changes one byte of the first line that holds `text`, and gives that line's number. */
  const tamper = (text: string) => {
    const lines = readFileSync(bot.ledgerPath, "utf8").split("\n");
    const index = lines.findIndex((line) => line.includes(text));
    writeFileSync(bot.ledgerPath, lines.with(index, lines[index].replace('"at":"2', '"at":"1')).join("\n"));
    return index + 1;
  };
  return { shop, bot, tamper, replay: (...args: string[]) => shop.gravitas(["replay", ...args]) };
}
