// What every known runner has to do. Each is given the same small project, in its own language.
import { describe, expect, test } from "vitest";
import { runIn } from "./runs.ts";

export interface RunnerCase {
  readonly runner: string;
  /** It has the runner stop at the first failure, where the runner can. */
  readonly command: string;
  readonly files: Record<string, string>;
  /** A file with a test that passes, one that fails and one that is skipped, and the lines for them. */
  readonly mixed: { path: string; results: Array<string> };
  /** A file whose tests pass, and that loads `source`. */
  readonly green: { path: string; results: Array<string> };
  /** A test file that the command does not run. */
  readonly uncollected: string;
  readonly source: { path: string; broken: string; exiting: string };
}

export const describeRunner = (title: string, make, { runner, command, files, mixed, green, ...rest }: RunnerCase) =>
  describe(title, () => {
    const { uncollected, source } = rest;
    const all = [...mixed.results, ...green.results].sort();
    const knownFailures = all.filter((line) => line.startsWith("failed ")).map((line) => line.slice("failed ".length));

    test("gives each test's result, and a launch that runs one file in a copy", async () => {
      const shop = make(files);
      const run = await runIn(shop, command);
      expect(run.results, run.tail).toEqual(all);
      expect(run).toMatchObject({ passed: false, narrowed: false, report: { failed: knownFailures } });
      expect(run.launches.map((launch) => launch.runner)).toEqual([runner]);
      expect(JSON.stringify(run.launches)).not.toContain(shop.root);
      expect(shop.git("status", "--porcelain")).toBe("");

      const again = await runIn(make(files, { name: "a copy" }), run.launches[0], { only: [green.path, uncollected] });
      expect(again, again.tail).toMatchObject({ results: green.results, passed: true, narrowed: true });
    });

    test("passes quietly when it is left with no file", async () => {
      const run = await runIn(make(files), command, { only: [uncollected] });
      expect(run, run.tail).toMatchObject({ exitCode: 0, results: [], narrowed: true, note: "no tests ran" });
    });

    test("lets the steps after it run and count, when its failures are known", async () => {
      const shop = make(files);
      const followedBy = (step) => runIn(shop, { command: ["sh", "-c", `${command} && ${step}`], knownFailures });
      expect(await followedBy("true")).toMatchObject({ passed: true, knownFailures });
      expect(await followedBy("exit 7")).toMatchObject({ passed: false, exitCode: 7 });
    });

    test("reports a file that does not load, and goes on", async () => {
      const shop = make({ ...files, [source.path]: source.broken });
      const run = await runIn(shop, command, { only: [green.path, mixed.path] });
      expect(run.results, run.tail).toEqual([...mixed.results, `unloaded ${green.path}`].sort());
      expect(run.passed).toBe(false);
    });

    test("does not pass when the source exits with success", async () => {
      const shop = make({ ...files, [source.path]: source.exiting });
      const run = await runIn(shop, command, { only: [green.path] });
      expect(run.passed, run.tail).toBe(false);
      if (run.exitCode === 0) expect(run.note).toMatch(/exited with success before its tests had finished$/);
    });
  });

/** The project in JavaScript. `header` brings `describe` and `it` into a test file. */
export const javaScriptCase = (runner: string, script: string, header = "", more = {}): RunnerCase => ({
  runner,
  command: "npm test",
  files: {
    "package.json": JSON.stringify({ name: "shop", scripts: { test: `node --version && ${script}` } }),
    "src/tax.js": "exports.tax = () => 2;\n",
    "test/cart.test.js": `${header}
describe("cart", () => {
  it("rounds", () => { throw new Error("off by one"); });
  it("adds", () => {});
  it.skip("ships", () => {});
});`,
    "test/tax.test.js": `${header}
const { tax } = require("../src/tax.js");
it("taxes", () => { if (tax() !== 2) throw new Error("wrong"); });`,
    "drafts/new.test.js": `${header}\nit("is a draft", () => {});`,
    ...more,
  },
  mixed: {
    path: "test/cart.test.js",
    results: [
      "failed test/cart.test.js > cart > rounds",
      "passed test/cart.test.js > cart > adds",
      "skipped test/cart.test.js > cart > ships",
    ],
  },
  green: { path: "test/tax.test.js", results: ["passed test/tax.test.js > taxes"] },
  uncollected: "drafts/new.test.js",
  source: { path: "src/tax.js", broken: "exports.tax = (;\n", exiting: "process.exit(0);\n" },
});
