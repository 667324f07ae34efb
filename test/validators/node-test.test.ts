import { expect, test } from "vitest";
import { runIn } from "../support/runs.ts";
import { describeRunner, javaScriptCase } from "../support/runner-contract.ts";
import { project } from "../support/project.ts";

const HEADER = 'const { after, describe, it } = require("node:test");';

describeRunner("node --test", project, {
  ...javaScriptCase("node:test", "", HEADER),
  command: "node --test test/*.test.js",
});

const FAILING = `${HEADER}\nit("fails", () => { throw new Error("no"); });`;
const PASSING = `${HEADER}\nit("passes", () => {});`;

test.each([
  ["a plain script that passes", "require('node:assert').ok(true);", "passed a.test.js > a.test.js", true],
  ["a plain script that exits by itself", "process.exit(0);", "passed a.test.js > a.test.js", true],
  ["a plain script that fails", "require('node:assert').ok(false);", "failed a.test.js > a.test.js", false],
  ["a plain script that cannot load", "require('./gone.js');", "unloaded a.test.js", false],
  ["a plain script whose source exits", "require('./quit.js');", undefined, false],
  ["a file with no tests", HEADER, undefined, false],
  ["a file with no code", "// To do.", undefined, false],
  [
    "a plain script that mocks",
    `const { mock } = require("node:test"), assert = require("node:assert");\nassert.ok(mock.fn());`,
    "passed a.test.js > a.test.js",
    true,
  ],
  ["a file that exits before its tests", `${FAILING}\nprocess.exit(0);`, undefined, false],
  [
    "a file that exits after its tests",
    `${HEADER}\ndescribe("db", () => { after(() => process.exit(0)); it("reads", () => {}); });`,
    "passed a.test.js > db > reads",
    true,
  ],
  ["a file that is killed", "process.kill(process.pid, 'SIGKILL');", "failed a.test.js > a.test.js", false],
  [
    "subtests",
    `${HEADER}\nit("outer", async (t) => { await t.test("inner", () => {}); });`,
    "passed a.test.js > outer > inner",
    true,
  ],
])("node --test on %s", async (_, text, result, passed) => {
  const run = await runIn(project({ "a.test.js": text, "quit.js": "process.exit(0);" }), "node --test");
  expect(run, run.tail).toMatchObject({ results: result ? [result] : [], passed });
});

test("files that are run directly are recorded and narrowed", async () => {
  const shop = project({ "a.test.js": FAILING, "b.test.js": PASSING });
  const command = "node b.test.js && node a.test.js";
  expect((await runIn(shop, command)).results).toEqual(["failed a.test.js > fails", "passed b.test.js > passes"]);
  expect(await runIn(shop, command, { only: ["b.test.js"] })).toMatchObject({ passed: true, narrowed: true });
});

test("a file that is run directly does not pass when its source exits", async () => {
  const shop = project({ "a.test.mjs": 'import "./quit.js";\nimport "node:test";', "quit.js": "process.exit(0);" });
  expect((await runIn(shop, "node a.test.mjs")).note).toBe(
    "a.test.mjs exited with success before its tests had finished",
  );
});

test("a test sees its own environment, and a runner that it starts is left alone", async () => {
  const outer = `${HEADER}
it("starts another", () => {
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  require("node:assert").doesNotMatch(JSON.stringify(env), /gravitas-run/);
  require("node:assert").equal(require("node:child_process").spawnSync("node", ["--test", "inner.js"], { env }).status, 1);
});`;
  const run = await runIn(project({ "a.test.js": outer, "inner.js": FAILING }), "node --test", { only: ["a.test.js"] });
  expect(run.results, run.tail).toEqual(["passed a.test.js > starts another"]);
});

test("a narrowed run's output leaves out the other files", async () => {
  const shop = project({ "a.test.js": FAILING, "b.test.js": PASSING });
  const { tail } = await runIn(shop, "node --test", { only: ["b.test.js"] });
  expect(tail).toMatch(/tests 1\n.*\n.* pass 1\n/);
  expect(tail).not.toContain("a.test.js");
});

test("a script that sets NODE_OPTIONS anew still gives results, and its launch keeps them", async () => {
  const run = await runIn(project({ "a.test.js": PASSING }), "NODE_OPTIONS=--no-warnings node --test");
  expect(run.launches).toMatchObject([{ env: { NODE_OPTIONS: "--no-warnings" } }]);
});

test("with no temp folder, the run goes by its exit code", async () => {
  const shop = project({ "a.test.js": PASSING });
  shop.env.TMPDIR = shop.path("../gone");
  expect(await runIn(shop, "node --test")).toMatchObject({ passed: true, tests: undefined, launches: [] });
});

test("failures that are known by a JUnit report's names stay known, beside others", async () => {
  const shop = project({ "a.test.js": FAILING, "b.test.js": FAILING.replace("fails", "breaks") });
  const command = ["node", "--test", "--test-reporter=junit", "--test-reporter-destination=report.xml"];
  const passesWith = async (...knownFailures) =>
    (await runIn(shop, { command, report: "report.xml", knownFailures })).passed;
  expect(await passesWith("fails", "breaks")).toBe(true);
  expect(await passesWith("fails", "b.test.js > breaks")).toBe(true);
  expect(await passesWith("fails")).toBe(false);
});
