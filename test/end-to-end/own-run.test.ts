import { describe, expect, test } from "vitest";
import { claude } from "../support/claude.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const SUITE = "node test/cart.test.js";
const HINT = expect.stringContaining("gravitas prove");

function fixed(files = {}) {
  const shop = project({ ...SHOP, ...files });
  const bot = claude(shop);
  bot.prompt("Fix the cart total.");
  bot.fix();
  return { shop, bot, status: () => bot.status().validators[0].status };
}

const withValidator = (validator: object) => ({
  ".gravitas/config.json": JSON.stringify({ validators: [{ id: "test", required: true, ...validator }] }),
});

test("after the agent's own run, `prove` runs only the trials", () => {
  const { shop, bot } = fixed();
  expect(bot.run(SUITE).context).toBeUndefined();
  expect(bot.status()).toMatchObject({ verdict: "unverified", validators: [{ status: "PASS" }] });
  expect(bot.prove().code).toBe(0);
  expect(bot.events("ValidatorRan")).toMatchObject([{ byAgent: true, result: "PASS" }]);
  expect(bot.status()).toMatchObject({ backing: "shown", witnesses: [{ test: "rounds to cents" }] });
  expect(shop.gravitas(["replay", "--check", "--json"]).json().differences).toEqual([]);
});

test.each([`${SUITE} 2>&1`, `cd src && cd .. && ${SUITE}`, `NO_COLOR=1 ${SUITE}`])("`%s` counts", (command) => {
  const { bot, status } = fixed();
  bot.run(command);
  expect(status()).toBe("PASS");
});

test("`npm t` counts for `npm test`", () => {
  const { bot, status } = fixed(withValidator({ command: ["npm", "test"] }));
  bot.run("npm t");
  expect(status()).toBe("PASS");
});

describe("a run does not count", () => {
  test.each([
    `${SUITE} | tail -3`,
    `${SUITE} || true`,
    `${SUITE}; echo done`,
    `${SUITE} --only none`,
    `SKIP=1 ${SUITE}`,
    `true || ${SUITE}`,
  ])("as `%s`, and the agent is told once how to finish", (command) => {
    const { bot, status } = fixed();
    expect(bot.run(command).context).toEqual(HINT);
    expect(status()).not.toBe("PASS");
    expect(bot.run(`${SUITE} | cat`).context).toBeUndefined();
  });

  test("if a file changed before its after-hook", () => {
    const { shop, bot, status } = fixed();
    bot.run(SUITE, () => shop.write("src/cart.js", `${FIXED_CART}throw new Error();\n`));
    expect(status()).not.toBe("PASS");
  });

  test("once a file has changed since", () => {
    const { bot, status } = fixed();
    bot.run(SUITE);
    bot.write("src/cart.js", `${FIXED_CART}throw new Error();\n`);
    expect(status()).toBe("STALE");
  });

  test("in the background", () => {
    const { bot, status } = fixed();
    bot.background(SUITE);
    expect(status()).not.toBe("PASS");
  });

  test.each(["node() { true; }", "alias node=true", "export PYTEST_ADDOPTS='-k none'"])("after `%s`", (definition) => {
    const { bot, status } = fixed();
    bot.run(definition);
    bot.run(SUITE);
    expect(status()).not.toBe("PASS");
  });

  test("if it ran no test", () => {
    const { bot, status } = fixed({
      ...withValidator({ command: ["node", "none.js"] }),
      "none.js": 'console.log("No tests found, exiting with code 0");\n',
    });
    bot.run("node none.js");
    expect(status()).not.toBe("PASS");
  });
});

test("a run that fails is a failure", () => {
  const { bot, status } = fixed();
  bot.write("src/cart.js", "export const total = () => 0;\n");
  bot.run(SUITE);
  expect(status()).toBe("FAIL");
});

describe("after the agent's own run, the trials still know", () => {
  const NODE_TEST = withValidator({ command: ["node", "--test", "test/cart.test.js", "test/tax.test.js"] });
  const HEAD = 'import assert from "node:assert";\nimport { test } from "node:test";\n';

  test("that a test which skips itself backs no code", () => {
    const { bot } = fixed({ ...NODE_TEST, "test/tax.test.js": "" });
    bot.write("src/tax.js", "export const tax = (price) => price / 5;\n");
    bot.read("test/tax.test.js");
    const body = 'const paid = tax(5); if (paid !== 2) return t.skip("later"); assert.equal(paid, 2);';
    bot.write("test/tax.test.js", `${HEAD}import { tax } from "../src/tax.js";\ntest("taxes", (t) => { ${body} });\n`);
    bot.run("node --test test/cart.test.js test/tax.test.js");
    bot.prove();
    expect(bot.events("ValidatorRan")).toMatchObject([{ byAgent: true }]);
    expect(bot.status()).toMatchObject({ verdict: "unverified", untested: [{ path: "src/tax.js" }] });
  });

  test("that no validator runs a new file of tests", () => {
    const { bot } = fixed({ ...NODE_TEST, "test/tax.test.js": "" });
    bot.write("test/more.test.js", `${HEAD}test("adds", () => assert.equal(1 + 1, 2));\n`);
    bot.run("node --test test/cart.test.js test/tax.test.js");
    bot.prove();
    expect(bot.status().doubts).toMatchObject([{ path: "test/more.test.js" }]);
  });
});
