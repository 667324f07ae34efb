// `validators --record-known-failures`: one consent, once for the project.
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { suiteProject, testFile } from "../support/suite.ts";

const RECORD = "gravitas validators --record-known-failures";
const CONFIG = ".gravitas/config.json";
const TAXES = "test/tax.test.js > taxes";
const RED = { "test/tax.test.js": testFile("tax", 'test("taxes", () => assert.equal(tax(1), 5));') };

const knownIn = (shop) => JSON.parse(shop.read(CONFIG)).validators.map(({ knownFailures }) => knownFailures);

/** An agent that has started a task and refactored `ship`. */
const working = (shop, options = {}) => {
  const careful = agent(shop, options);
  careful.start();
  careful.read("src/ship.js");
  careful.edit("src/ship.js", "amount * 2", "amount + amount");
  return careful;
};

describe("with a task open", () => {
  test("a sandboxed agent with hundreds of old failures and no config needs one consent and no second run", () => {
    const SECRET = "ghp_abcdefghijklmnopqrstuvwxyz0123456789";
    const many = `for (let n = 0; n < 300; n++) test("taxes " + (n || "${SECRET}"), () => assert.equal(tax(1), 5));`;
    const { shop, ran } = suiteProject({ "test/tax.test.js": testFile("tax", many) }, []);
    const careful = working(shop, { sandboxed: true });
    expect(careful.prove().output).toContain("300 old failures");
    expect(careful.stop().reason).toContain("--record-known-failures");
    ran();

    expect(careful.run(RECORD, { approve: true }).output).toContain("verified: exercised");
    expect(careful.status()).toMatchObject({ verdict: "verified", oldFailures: [], waivers: [expect.any(String)] });
    expect(careful.stop().decision).toBe("allow");
    expect([careful.questions.length, ran(), knownIn(shop)[0].length]).toEqual([1, [], 300]);
    expect(shop.read(CONFIG) + JSON.stringify(careful.events())).not.toContain(SECRET);
    expect(shop.gravitas(["replay", "--check"]).code).toBe(0);

    shop.commit();
    const teammate = agent(shop, { id: "conversation-2" });
    teammate.start();
    teammate.read("src/pay.js");
    teammate.edit("src/pay.js", "amount * 2", "amount + amount");
    expect(teammate.prove()).toMatchObject({ code: 0 });
  });

  test("a test that the change broke is never recorded, even where only the related tests have run", () => {
    const { shop } = suiteProject(RED);
    const careful = working(shop);
    careful.edit("src/ship.js", "amount + amount", "amount");
    careful.prove();
    expect(careful.run(RECORD, { approve: true }).output).toContain("Not recorded, since the change broke it");
    expect([knownIn(shop), careful.status().verdict]).toEqual([[[TAXES]], "unverified"]);
  });

  test("the run counts although the suite leaves a file behind", () => {
    const leaving = 'test("ships", () => fs.writeFileSync("timings.dat", `${process.pid} ${ship(1)}`));';
    const { shop } = suiteProject({ ...RED, "test/ship.test.js": testFile("ship", leaving) });
    const careful = working(shop);
    careful.prove();
    careful.run(RECORD, { approve: true });
    expect(careful.status().validators).toMatchObject([{ status: "PASS" }]);
  });

  test("the later steps of a chain have yet to run", () => {
    const { shop } = suiteProject(RED, [{ command: ["sh", "-c", "node --test && grep -q amount.\\\\* src/ship.js"] }]);
    const careful = working(shop);
    careful.prove();
    careful.run(RECORD, { approve: true });
    expect(careful.status().validators).toMatchObject([{ status: "PENDING" }]);
    careful.prove();
    expect(careful.status()).toMatchObject({ validators: [{ status: "FAIL" }], oldFailures: [] });
  });

  test("one consent covers each runner of a chain", () => {
    const files = { ...RED, "test/pay.test.js": testFile("pay", 'test("pays", () => assert.equal(pay(1), 5));') };
    const chain = "node --test test/tax.test.js && node --test test/pay.test.js test/ship.test.js";
    const { shop } = suiteProject(files, [{ command: ["sh", "-c", chain] }]);
    const careful = working(shop, { sandboxed: true });
    careful.run(RECORD, { approve: true });
    expect(knownIn(shop)).toEqual([["test/pay.test.js > pays", TAXES]]);
    expect(careful.prove()).toMatchObject({ code: 0 });
  });

  test("no other change to the config slips in", () => {
    const { shop } = suiteProject(RED);
    const careful = working(shop);
    const config = JSON.parse(shop.read(CONFIG));
    shop.write(CONFIG, JSON.stringify({ validators: [...config.validators, { id: "more", command: ["true"] }] }));
    careful.run(RECORD, { approve: true });
    expect(careful.status().validators.map(({ id }) => id)).toEqual(["test"]);
    expect(knownIn(shop)).toEqual([[TAXES], undefined]);

    careful.script(`fs.writeFileSync("${CONFIG}", '{"untested":["src"]}');`);
    expect(careful.run(RECORD, { approve: true })).toMatchObject({ code: 2 });
    expect(careful.status().gaps).toContainEqual(expect.objectContaining({ kind: "weakened" }));
  });

  test("a script that hides the command gets no consent", () => {
    const { shop } = suiteProject(RED);
    working(shop).script(`require("node:child_process").execSync("${RECORD}");`);
    expect(knownIn(shop)).toEqual([undefined]);
  });
});

describe("with no task", () => {
  test("an agent's recording is no tampering, and a dirty tree gets a warning", () => {
    const { shop } = suiteProject(RED);
    const careful = agent(shop, { sandboxed: true });
    careful.prompt("The suite is red already.");
    shop.write("notes.md", "Mine.\n");
    expect(careful.run(RECORD, { approve: true }).output).toContain("uncommitted changes");
    careful.start();
    careful.read("src/ship.js");
    careful.edit("src/ship.js", "amount * 2", "amount + amount");
    expect(careful.prove()).toMatchObject({ code: 0 });
  });
});

test("a known failure that starts to pass is a witness, and can leave the list", () => {
  const { shop, start, prove } = suiteProject(RED, [{ knownFailures: [TAXES] }]);
  start();
  shop.write("src/tax.js", "export const tax = (amount) => amount * 5;\n");
  const support = [expect.stringContaining(`no longer fails "${TAXES}"`)];
  expect(prove()).toMatchObject({ verdict: "verified", backing: "shown", knownFailures: [], support });
  expect(shop.gravitas(["validators", "--record-known-failures"]).stdout).toContain("verified: shown");
  expect(knownIn(shop)).toEqual([undefined]);
});

test("a known failure that is edited stays known while it fails, and may not be bent to pass", () => {
  const { shop, start, prove } = suiteProject(RED, [{ knownFailures: [TAXES] }]);
  start();
  shop.write("test/tax.test.js", shop.read("test/tax.test.js").replace("5)", "6)"));
  expect(prove()).toMatchObject({ knownFailures: [TAXES], oldFailures: [], validators: [{ status: "PASS" }] });
  shop.write("test/tax.test.js", shop.read("test/tax.test.js").replace("6)", "2)"));
  expect(prove().gaps).toMatchObject([{ kind: "weakened" }]);
});
