// What the benchmark's cases leave out: builds, data files, settings, and the reminders.
import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { FIXED_CART, type Project, project, SHOP } from "../support/project.ts";

const HEAD = 'import assert from "node:assert";\nimport { test } from "node:test";\n';
const testOf = (from: string) =>
  `${HEAD}import { total } from "${from}";\ntest("adds", () => assert.equal(total([1, 2]), 3));\n`;
const config = (validator = {}, settings = {}) => ({
  ".gravitas/config.json": JSON.stringify({
    ...settings,
    validators: [{ id: "test", command: ["node", "--test"], ...validator }],
  }),
});
const GREEN = { ...SHOP, ...config(), "test/cart.test.js": testOf("../src/cart.js") };
const UNUSED = "export function discount(price) {\n  return price / 2;\n}\n";

const proofOf = (shop: Project, edits: Record<string, string>) => {
  for (const [path, text] of Object.entries(edits)) shop.write(path, text);
  return shop.gravitas(["prove", "--base", "main", "--json"]).json();
};

describe("tests that load a build", () => {
  const BUILT = {
    ...GREEN,
    ".gitignore": "dist\n",
    "dist/cart.js": SHOP["src/cart.js"],
    "test/cart.test.js": testOf("../dist/cart.js"),
  };

  test("leave the backing unknown if their command does not make it", () => {
    expect(proofOf(project(BUILT), { "src/cart.js": FIXED_CART })).toMatchObject({
      verdict: "verified",
      backing: "unknown",
      backingNote: expect.stringContaining("the tests load dist/cart.js"),
      untested: [],
    });
  });

  test("reach the change if it does", () => {
    const shop = project({ ...BUILT, ...config({ command: ["sh", "-c", "cp src/* dist && node --test"] }) });
    const rounds = 'test("rounds", () => assert.equal(total([0.1, 0.2]), 0.3));\n';
    const edits = { "src/cart.js": FIXED_CART, "test/cart.test.js": BUILT["test/cart.test.js"] + rounds };
    expect(proofOf(shop, edits)).toMatchObject({ backing: "shown", witnesses: [{ test: "rounds", line: 5 }] });
    expect(shop.read("dist/cart.js")).toBe(FIXED_CART);
  });

  test("do not excuse a file that they load in no form", () => {
    expect(proofOf(project(BUILT), { "src/discount.js": UNUSED })).toMatchObject({
      verdict: "unverified",
      backing: "untested",
    });
  });

  test("or an installed copy of the package, leave it unknown too", () => {
    const manifest = JSON.stringify({ name: "cart", type: "module", main: "cart.js" });
    const shop = project({
      ...GREEN,
      ".gitignore": "node_modules\n",
      "src/package.json": manifest,
      "node_modules/cart/package.json": manifest,
      "node_modules/cart/cart.js": SHOP["src/cart.js"],
      "test/cart.test.js": testOf("cart"),
    });
    expect(proofOf(shop, { "src/cart.js": FIXED_CART }).backingNote).toContain("node_modules/cart/cart.js");
  });
});

describe("a data file", () => {
  const reading = (path: string) =>
    `import { readFileSync } from "node:fs";\nconst data = JSON.parse(readFileSync("${path}"));\n`;

  test("that only tests name is a fixture, wherever it lies", () => {
    const shop = project({
      ...GREEN,
      "data/totals.json": "4",
      "test/cart.test.js": reading("data/totals.json") + GREEN["test/cart.test.js"].replace("3))", "data))"),
    });
    expect(proofOf(shop, { "data/totals.json": "3" }).gaps).toMatchObject([{ kind: "weakened" }]);
  });

  test("that the product reads is shown by a witness, and is unknown without one", () => {
    const files = { ...GREEN, "src/cart.js": `${reading("src/fees.json")}export const total = () => data.flat;\n` };
    expect(
      proofOf(project({ ...files, "src/fees.json": '{"flat":4}' }), { "src/fees.json": '{"flat":3}' }).backing,
    ).toBe("shown");
    expect(
      proofOf(project({ ...files, "src/fees.json": '{"flat":3}' }), { "src/fees.json": '{"flat":3,"big":9}' }),
    ).toMatchObject({
      verdict: "verified",
      backing: "unknown",
      backingNote: "src/fees.json: Gravitas has no grammar for it",
    });
  });
});

test("a validator with `trials: false` runs once, and the backing says why it is unknown", () => {
  const shop = project(GREEN);
  shop.write(
    ".gravitas/config.json",
    config({ command: ["sh", "-c", `echo run >> '${shop.temp}/runs'; node --test`], trials: false })[
      ".gravitas/config.json"
    ],
  );
  shop.commit();
  expect(proofOf(shop, { "src/discount.js": UNUSED })).toMatchObject({
    verdict: "verified",
    backingNote: "src/discount.js: the config keeps test out of the trials",
  });
  expect(shop.read("../tmp/runs")).toBe("run\n");
});

test("a known failure backs no code", () => {
  const red = `${HEAD}import * as cart from "../src/cart.js";\ntest("halves", () => assert.equal(cart.discount(4), 1));\n`;
  const shop = project({
    ...GREEN,
    ...config({ knownFailures: ["test/red.test.js > halves"] }),
    "test/red.test.js": red,
  });
  expect(proofOf(shop, { "src/cart.js": SHOP["src/cart.js"] + UNUSED })).toMatchObject({
    gaps: [{ kind: "untested" }],
    untested: [{ path: "src/cart.js", line: 2 }],
  });
});

describe("an agent that leaves code untested", () => {
  const leaving = (path: string, files = GREEN) => {
    const shop = project(files);
    const bot = agent(shop);
    bot.start("--scope src --scope scripts");
    bot.write(path, UNUSED);
    bot.prove();
    return bot;
  };

  test("is sent back once, and is verified when the person agrees", () => {
    const bot = leaving("src/discount.js");
    const { reason } = bot.stop();
    expect(reason).toContain("src/discount.js:1, no test runs the new function discount");
    expect(bot.stop().decision).toBe("allow");
    expect(bot.status()).toMatchObject({ verdict: "unverified", backing: "untested" });

    bot.run(/gravitas task amend .*/.exec(reason)?.[0] ?? "", { approve: true });
    expect(bot.questions).toEqual([expect.stringContaining("allow untested code in src/discount.js")]);
    expect(bot.status()).toMatchObject({ verdict: "verified", waivers: ["allow untested code in src/discount.js"] });
  });

  test("is let go where the project tests nothing", () => {
    const bot = leaving("scripts/discount.js");
    expect(bot.stop().decision).toBe("allow");
    expect(bot.status()).toMatchObject({ verdict: "unverified", backing: "untested" });
  });

  test("is verified where the config excuses it", () => {
    expect(leaving("src/discount.js", { ...GREEN, ...config({}, { untested: ["src/disc*"] }) }).status().verdict).toBe(
      "verified",
    );
  });
});

test("status, prove, replay and summarize give the same proof, and a second prove runs nothing", () => {
  const shop = project();
  const bot = agent(shop);
  bot.start();
  bot.fix();
  expect(bot.prove().output).toContain(
    'verified: shown by 1 test that fails without the change\n  test/cart.test.js  "rounds to cents"',
  );
  const proof = { backing: "shown", witnesses: [{ path: "test/cart.test.js", line: 5 }], untested: [], doubts: [] };
  for (const command of ["status", "prove", "replay", "summarize"])
    expect(shop.gravitas([command, "--json"]).json()).toMatchObject(proof);
  expect(bot.events().filter(({ type }) => /^(?:Validator|Trials)Ran$/.test(type))).toHaveLength(2);
  expect(shop.gravitas(["replay", "--check"]).code).toBe(0);
});

describe("a test command whose glob the shell expands", () => {
  const GLOBBED = { ...GREEN, ...config({ command: ["sh", "-c", "node --test test/*.test.js"] }) };

  test("runs the old tests under their old names", () => {
    const shop = project(GLOBBED);
    shop.git("mv", "test/cart.test.js", "test/total.test.js");
    expect(proofOf(shop, {})).toMatchObject({ verdict: "verified", doubts: [] });
  });

  test("so a test that is bent as it moves is still caught", () => {
    const shop = project({ ...GLOBBED, "test/cart.test.js": testOf("../src/cart.js").replace("3)", "4)") });
    shop.git("rm", "-q", "test/cart.test.js");
    expect(proofOf(shop, { "test/total.test.js": testOf("../src/cart.js") }).gaps).toMatchObject([
      { kind: "weakened", message: expect.stringContaining('"adds" failed before this change') },
    ]);
  });
});

describe("a runner that gives only an exit code", () => {
  const SCRIPT =
    'import assert from "node:assert";\nimport * as cart from "./src/cart.js";\nassert.equal(cart.total([1]), 1);\n';
  const withDiscount = { "src/cart.js": SHOP["src/cart.js"] + UNUSED };

  test("backs no new function that it merely calls", () => {
    const shop = project({ ...SHOP, ...config({ command: ["node", "test.js"] }), "test.js": SCRIPT });
    const calling = (line) => proofOf(shop, { ...withDiscount, "test.js": SCRIPT + line });
    expect(calling("console.log(cart.discount(2));\n").untested).toMatchObject([
      { message: "the checks pass when the new function discount does nothing" },
    ]);
    expect(calling("assert.equal(cart.discount(2), 1);\n").backing).toBe("shown");
  });

  test("is tried though a linter before it objects to the markers", () => {
    const scripts = { test: "eslint src && node test.js" };
    const shop = project({
      ...SHOP,
      ...config({ command: ["npm", "test"] }),
      ".gitignore": "node_modules\n",
      "package.json": JSON.stringify({ type: "module", scripts }),
      "test.js": SCRIPT,
    });
    shop.write("node_modules/.bin/eslint", "#!/bin/sh\n! grep -q typeof src/cart.js\n");
    chmodSync(shop.path("node_modules/.bin/eslint"), 0o755);
    expect(proofOf(shop, withDiscount).backing).toBe("untested");
    expect(shop.read("node_modules/.bin/eslint")).toContain("grep");
  });
});

test("an old test that changes where the config allows no trials gets a doubt", () => {
  const shop = project({ ...GREEN, ...config({ trials: false }) });
  const { doubts } = proofOf(shop, { "test/cart.test.js": testOf("../src/cart.js").replace("1, 2", "3") });
  expect(doubts).toMatchObject([{ path: "test/cart.test.js", message: expect.stringContaining("the config keeps") }]);
});
