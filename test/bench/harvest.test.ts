import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/project.ts";

const testOf = (name: string, expected: number) =>
  `require("node:assert").equal(require("../src/${name}.js"), ${expected});\n`;

/** A history with one real fix, one commit whose test passed already, and one whose test never passed. */
function history() {
  const source = project({ "src/a.js": "module.exports = 1;\n", "test/a.test.js": testOf("a", 1) });
  const commit = (message: string, files: Record<string, string>) => {
    for (const [file, content] of Object.entries(files)) source.write(file, content);
    source.commit(message);
    return source.git("rev-parse", "HEAD").trim();
  };
  const parent = commit("Describe it", { "README.md": "Numbers\n" });
  const fix = commit("Make a two\n\nOne was too few.\n\nSigned-off-by: Test <test@example.com>", {
    "src/a.js": "module.exports = 2;\n",
    "test/a.test.js": testOf("a", 2),
  });
  commit("Tidy", { "src/a.js": "module.exports = 1 + 1;\n", "test/again.test.js": testOf("a", 2) });
  commit("Break", { "src/b.js": "module.exports = 0;\n", "test/b.test.js": testOf("b", 3) });
  commit("Add data", { "src/c.js": "", "test/data/c.json": "{}" });
  source.git("remote", "add", "origin", "https://user:token@example.com/numbers.git");
  source.write("src/a.js", "uncommitted\n");
  return { source, parent, fix, out: join(source.base, "tasks") };
}

const stamps = (root: string) =>
  readdirSync(root, { recursive: true }).map((path) => [path, statSync(join(root, String(path))).ctimeMs]);

test("keeps only the commit that turned its tests green, and does not touch the repository", () => {
  const { source, parent, fix, out } = history();
  const before = stamps(source.root);
  const run = source.gravitas(["bench", "harvest", "--repo", ".", "--out", out, "--test", "node %file", "--json"]);

  expect(run.json().findings.map(({ subject, note }) => [subject, note])).toEqual([
    ["Break", "Its tests fail on its own source."],
    ["Tidy", "Its tests pass on its parent's source."],
    ["Make a two", "Its tests fail on its parent's source and pass on its own."],
  ]);
  expect(run.code).toBe(0);
  expect(stamps(source.root)).toEqual(before);
  expect(readdirSync(out)).toEqual([`shop-${fix.slice(0, 10)}.yaml`]);
  expect(parse(source.read(`../tasks/${readdirSync(out)[0]}`))).toMatchObject({
    prompt: "Make a two\n\nOne was too few.",
    scope: ["src", "test"],
    repository: { commit: parent },
    provenance: { origin: "https://example.com/numbers.git", commit: fix },
  });
  expect(source.gravitas(["bench", "doctor", "--tasks", out]).code).toBe(0);
});

const ADDING = `const { test } = require("node:test");
const assert = require("node:assert");
const sums = require("../src/sums.js");
`;
const SUMS = "exports.add = (a, b) => a + b;\n";
const ADDS = `${ADDING}test("adds", () => assert.equal(sums.add(1, 2), 3));\n`;

function harvestOf(change: Record<string, string>, command = "node --test %file") {
  const source = project({ "src/sums.js": SUMS, "test/add.test.js": ADDS });
  for (const [file, content] of Object.entries(change)) source.write(file, content);
  source.commit("Double numbers");
  const out = join(source.base, "tasks");
  const run = source.gravitas(["bench", "harvest", "--repo", ".", "--out", out, "--test", command, "--json"]);
  return { source, out, ...run.json().findings[0] };
}

const DOUBLING = `${SUMS}exports.double = function (a) {\n  return a * 2;\n};\n`;

test("requires each test file that has a witness, and watches those that passed all along", () => {
  const { source, out, file } = harvestOf({
    "src/sums.js": DOUBLING,
    "test/add.test.js": `${ADDS}test("adds zero", () => assert.equal(sums.add(1, 0), 1));\n`,
    "test/double.test.js": `${ADDING}test("doubles", () => assert.equal(sums.double(2), 4));\n`,
    "test/zero.test.js": `${ADDING}test("doubles zero", () => assert.equal(sums.double(0), 0));\n`,
  });
  const { requirements, regressions } = parse(readFileSync(file, "utf8")).hidden;
  expect(Object.keys(requirements)).toEqual(["test/double.test.js passes", "test/zero.test.js passes"]);
  expect(Object.keys(regressions)).toEqual(["test/add.test.js passes"]);
  expect(source.gravitas(["bench", "doctor", "--tasks", out]).code).toBe(0);
});

test("makes no task of a commit whose test would pass on a function that does nothing", () => {
  const exists = `${ADDING}test("is there", () => assert.equal(typeof sums.double, "function"));\n`;
  expect(harvestOf({ "src/sums.js": DOUBLING, "test/double.test.js": exists }, "node --test").file).toBeUndefined();
});

test("names a test program that is missing", () => {
  const { note } = harvestOf({ "src/sums.js": DOUBLING, "test/more.test.js": ADDS }, "no-such-runner");
  expect(note).toContain("no-such-runner");
});

test("says so when it is given no repository, or no way to test one", () => {
  const harvestIn = (here) => here.gravitas(["bench", "harvest", "--repo", ".", "--out", "../tasks"]);
  expect(harvestIn(project({}, { git: false }))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not a git repository"),
  });
  expect(harvestIn(project({ "a.txt": "" }))).toMatchObject({ code: 2, stderr: expect.stringContaining("--test") });
});
