import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { claude } from "../../support/claude.ts";
import { runnerProject } from "./support.ts";

const sourceWith = (expression: string) => `def ship(n):\n    return ${expression}\n`;
const TEST = `import unittest
from ship import ship

class T(unittest.TestCase):
    def test_ship(self):
        self.assertEqual(ship(1), 2)
`;

test.each(["gravitas prove", "python -m unittest"])("`%s` runs the last of several edits in one second", (command) => {
  const config = JSON.stringify({ validators: [{ id: "test", command: ["python", "-m", "unittest"] }] });
  const shop = runnerProject({ "ship.py": sourceWith("n * 2"), "test_ship.py": TEST, ".gravitas/config.json": config });
  const bot = claude(shop);
  const second = new Date();
  bot.read("ship.py");
  const results = ["n + n", "n * 3", "2 * n"].map((expression) => {
    bot.write("ship.py", sourceWith(expression));
    utimesSync(shop.path("ship.py"), second, second);
    bot.run(command);
    return bot.status().validators[0].status;
  });
  expect(results).toEqual(["PASS", "FAIL", "PASS"]);
});
