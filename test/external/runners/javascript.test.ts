import { expect, test } from "vitest";
import { runIn } from "../../support/runs.ts";
import { describeRunner, javaScriptCase } from "../../support/runner-contract.ts";
import { runnerProject } from "./support.ts";

describeRunner("Vitest", runnerProject, javaScriptCase("vitest", "vitest run --globals --bail 1 --dir test"));
describeRunner("Jest", runnerProject, javaScriptCase("jest", "jest --bail -i --roots test"));
describeRunner("Mocha", runnerProject, javaScriptCase("mocha", "mocha --bail"));

const manifest = (script: string, more = {}) =>
  JSON.stringify({ version: "1.0.0", scripts: { test: script }, ...more });
const PASSING = 'it("passes", () => {});';

test.each(["npm test --workspaces", "node_modules/.bin/pnpm -r test"])("a monorepo under `%s`", async (command) => {
  const shop = runnerProject({
    "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    "packages/api/package.json": manifest("NODE_OPTIONS=--no-warnings jest", { name: "api" }),
    "packages/api/a.test.js": PASSING,
    "packages/cli/package.json": manifest("mocha --no-warnings a.test.js", { name: "cli" }),
    "packages/cli/a.test.js": 'it("is old", () => { throw new Error("old"); });',
    "packages/web/package.json": manifest("vitest run --globals", { name: "web" }),
    "packages/web/a.test.js": PASSING,
  });
  const knownFailures = ["packages/cli/a.test.js > is old"];
  const whole = await runIn(shop, { command: command.split(" "), knownFailures });
  expect(whole, whole.tail).toMatchObject({ passed: true, report: { ran: 3, failed: knownFailures } });
  expect(whole.launches.map(({ cwd }) => cwd).sort()).toEqual(["packages/api", "packages/cli", "packages/web"]);

  const narrowed = await runIn(shop, command, { only: ["packages/api/a.test.js"] });
  expect(narrowed, narrowed.tail).toMatchObject({ passed: true, results: ["passed packages/api/a.test.js > passes"] });
});

test.each([
  "vitest run --globals --coverage --coverage.include=tax.js --coverage.thresholds.lines=100",
  `jest --coverage --collectCoverageFrom=tax.js --coverageThreshold='{"global":{"lines":100}}'`,
  "c8 --all --include=tax.js --100 mocha a.test.js",
  "c8 --all --include=tax.js mocha a.test.js && c8 check-coverage --all --include=tax.js --lines 100",
])("only a whole run fails for coverage: %s", async (script) => {
  const shop = runnerProject({ "package.json": manifest(script), "tax.js": "console.log(1);\n", "a.test.js": PASSING });
  expect(await runIn(shop, "npm test")).toMatchObject({ passed: false, report: { ran: 1, failed: [] } });
  const narrowed = await runIn(shop, "npm test", { only: ["a.test.js"] });
  expect(narrowed.passed, narrowed.tail).toBe(true);
});

test.each(["vitest run --globals -u", "jest -u"])("`%s` writes no snapshot in a trial", async (script) => {
  const shop = runnerProject({
    "package.json": manifest(script),
    "a.test.js":
      'it("draws", () => { expect(1).toMatchInlineSnapshot(`2`); });\nit("is new", () => { expect(1).toMatchSnapshot(); });',
  });
  expect((await runIn(shop, "npm test", { isTrial: true })).report.failed).toHaveLength(2);
  expect(shop.git("status", "--porcelain")).toBe("");
});

test("a snapshot that no test uses does not fail a narrowed run of Vitest", async () => {
  const shop = runnerProject({
    "package.json": manifest("vitest run --globals"),
    "a.test.js": 'it("draws", () => { expect(1).toMatchSnapshot(); });',
    "__snapshots__/a.test.js.snap": "// Vitest Snapshot v1\n\nexports[`draws 1`] = `1`;\n\nexports[`gone 1`] = `1`;\n",
  });
  expect((await runIn(shop, "npm test", { only: ["a.test.js"] })).passed).toBe(true);
});

test("a known failure does not excuse an error outside Vitest's tests", async () => {
  const shop = runnerProject({
    "package.json": manifest("vitest run --globals"),
    "a.test.js":
      'it("is old", () => { throw new Error("old"); });\nit("leaks", () => { Promise.reject(new Error("new")); });',
  });
  expect((await runIn(shop, { command: ["npm", "test"], knownFailures: ["a.test.js > is old"] })).passed).toBe(false);
});

test("a narrowed run of Mocha keeps the files that set it up", async () => {
  const shop = runnerProject({
    "package.json": manifest("mocha"),
    "test/_setup.js": "before(() => { global.rate = 2; });",
    "test/a.js": 'it("taxes", () => { rate.toFixed(); });',
  });
  expect((await runIn(shop, "npm test", { only: ["test/a.js"] })).results).toEqual(["passed test/a.js > taxes"]);
});

test("node:test under tsx and c8 can be launched again", async () => {
  const file = 'import { it } from "node:test";\nconst name: string = "passes";\nit(name, () => {});';
  const shop = runnerProject({
    "package.json": manifest("c8 tsx --test *.test.ts"),
    "a.test.ts": file,
    "b.test.ts": file,
  });
  const { launches, report } = await runIn(shop, "npm test");
  expect([launches.length, report.ran]).toEqual([1, 2]);
  expect((await runIn(shop, launches[0], { only: ["b.test.ts"] })).results).toEqual(["passed b.test.ts > passes"]);
});
