// Related tests first, and old failures, on the real runners.
import { expect, test } from "vitest";
import { runnerProject } from "./support.ts";

const NAMES = ["pay", "ship", "tax", "zone"];
/** The test of `tax` is red from the start. */
const expected = (name: string) => (name === "tax" ? 5 : 2);
const each = (path: (name: string) => string, text: (name: string) => string) =>
  Object.fromEntries(NAMES.map((name) => [path(name), text(name)]));

const javascript = (script: string, head: string, check: (name: string) => string) => ({
  source: "src/ship.js",
  files: {
    "package.json": JSON.stringify({ scripts: { test: script } }),
    ...each(
      (name) => `src/${name}.js`,
      (name) => `exports.${name} = (n) => n * 2;\n`,
    ),
    ...each(
      (name) => `test/${name}.test.js`,
      (name) =>
        `${head}const { ${name} } = require("../src/${name}.js");\nit("${name}", () => {\n  ${check(name)};\n});\n`,
    ),
  },
  command: ["npm", "test"],
});
const expecting = (name: string) => `expect(${name}(1)).toBe(${expected(name)})`;

const python = (command: Array<string>) => ({
  source: "ship.py",
  files: {
    ...each(
      (name) => `${name}.py`,
      (name) => `def ${name}(n):\n    return n * 2\n`,
    ),
    ...each(
      (name) => `test_${name}.py`,
      (name) =>
        `import unittest\nfrom ${name} import ${name}\n\nclass T(unittest.TestCase):\n    def test_${name}(self):\n        self.assertEqual(${name}(1), ${expected(name)})\n`,
    ),
  },
  command,
});

const PROJECTS = {
  vitest: javascript("vitest run --globals", "", expecting),
  jest: javascript("jest", "", expecting),
  mocha: javascript(
    "mocha",
    'const assert = require("assert");\n',
    (name) => `assert.equal(${name}(1), ${expected(name)})`,
  ),
  pytest: python(["python", "-m", "pytest"]),
  unittest: python(["python", "-m", "unittest"]),
  go: {
    source: "ship/ship.go",
    files: {
      "go.mod": "module shop\n\ngo 1.21\n",
      ...each(
        (name) => `${name}/${name}.go`,
        (name) => `package ${name}\n\nfunc Of(n int) int {\n\treturn n * 2\n}\n`,
      ),
      ...each(
        (name) => `${name}/${name}_test.go`,
        (name) =>
          `package ${name}\n\nimport "testing"\n\nfunc TestOf(t *testing.T) {\n\tif Of(1) != ${expected(name)} {\n\t\tt.Fatal("wrong")\n\t}\n}\n`,
      ),
    },
    command: ["go", "test", "./..."],
  },
  cargo: {
    source: "src/ship.rs",
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      ".gitignore": "target\nCargo.lock\n",
      "src/lib.rs": NAMES.map((name) => `pub mod ${name};\n`).join(""),
      ...each(
        (name) => `src/${name}.rs`,
        (name) => `pub fn ${name}(n: i32) -> i32 {\n    n * 2\n}\n`,
      ),
      ...each(
        (name) => `tests/${name}.rs`,
        (name) => `#[test]\nfn ${name}() {\n    assert_eq!(shop::${name}::${name}(1), ${expected(name)});\n}\n`,
      ),
    },
    command: ["cargo", "test"],
  },
};

test.each(Object.entries(PROJECTS))("%s", (_runner, { files, source, command }) => {
  const config = JSON.stringify({ validators: [{ id: "test", command }] });
  const shop = runnerProject({ ...files, ".gravitas/config.json": config });
  const original = shop.read(source);
  const prove = () => shop.gravitas(["prove", "--json"]).json();
  shop.gravitas(["task", "start", "Change the rate", "--scope", "**"]);

  shop.write(source, original.replace("n * 2", "n * 3"));
  const failures = { new: [expect.stringContaining("ship")], old: [] };
  expect(prove().runs).toMatchObject([{ result: "FAIL", selection: { by: "near" }, failures }]);

  shop.write(source, original.replace("n * 2", "n + n"));
  const oldFailures = [expect.stringContaining("tax")];
  expect(prove()).toMatchObject({ oldFailures, gaps: [{ kind: "old-failures" }] });

  expect(shop.gravitas(["validators", "--record-known-failures"]).stdout).not.toContain("Running");
  expect(shop.gravitas(["status", "--json"]).json()).toMatchObject({ verdict: "verified", knownFailures: oldFailures });
  expect(shop.gravitas(["prove", "--force", "--json"]).json()).toMatchObject({ verdict: "verified", doubts: [] });
});
