import { expect, test } from "vitest";
import { runIn } from "../../support/runs.ts";
import { describeRunner } from "../../support/runner-contract.ts";
import { runnerProject } from "./support.ts";

const SHOP = {
  files: {
    "tax.py": "def tax():\n    return 2\n",
    "tests/__init__.py": "",
    "tests/test_cart.py": `import unittest
class TestCart(unittest.TestCase):
    def test_1_rounds(self):
        for cents in (1, 2):
            with self.subTest(cents):
                self.assertEqual(cents, 2)
    def test_2_adds(self): pass
    @unittest.skip("later")
    def test_3_ships(self): pass
`,
    "tests/test_tax.py": `import unittest
from tax import tax
class TestTax(unittest.TestCase):
    def test_taxes(self): self.assertEqual(tax(), 2)
if __name__ == "__main__":
    unittest.main()
`,
    "drafts/test_new.py": "import unittest\nclass TestNew(unittest.TestCase):\n    def test_draft(self): pass\n",
  },
  mixed: {
    path: "tests/test_cart.py",
    results: [
      "failed tests/test_cart.py > TestCart > test_1_rounds",
      "passed tests/test_cart.py > TestCart > test_2_adds",
      "skipped tests/test_cart.py > TestCart > test_3_ships",
    ],
  },
  green: { path: "tests/test_tax.py", results: ["passed tests/test_tax.py > TestTax > test_taxes"] },
  uncollected: "drafts/test_new.py",
  source: { path: "tax.py", broken: "def tax(:\n", exiting: "import os\nos._exit(0)\n" },
};

describeRunner("pytest", runnerProject, { ...SHOP, runner: "pytest", command: "pytest -x tests" });
describeRunner("unittest", runnerProject, { ...SHOP, runner: "unittest", command: "python -m unittest discover -f" });

const SRC_LAYOUT = {
  "pyproject.toml": "",
  justfile: "test:\n    PYTHONPATH=src pytest -q\n",
  Makefile: "export PYTHONPATH ?= src\ntest:\n\tpytest -q\n",
  "ci/check.sh": "export PYTHONPATH=src\npython -m pytest -q\n",
  "src/tax.py": "RATE = 2\n",
  "tests/test_tax.py": `import pytest, tax
@pytest.mark.parametrize("text", ["a::b", __file__])
def test_reads(text): assert tax.RATE
@pytest.mark.xfail
def test_later(): assert False
`,
};

test.each([
  "just test",
  "make test",
  "sh ci/check.sh",
  "PYTHONPATH=src uv run --no-project --offline python -m pytest",
])("pytest under `%s`, which sets PYTHONPATH anew", async (command) => {
  const shop = runnerProject(SRC_LAYOUT);
  const run = await runIn(shop, command);
  expect(run.results, run.tail).toEqual([
    "passed tests/test_tax.py > test_reads[./tests/test_tax.py]",
    "passed tests/test_tax.py > test_reads[a::b]",
    "skipped tests/test_tax.py > test_later",
  ]);
  expect((await runIn(shop, run.launches[0])).results).toEqual(run.results);
});

test("in a monorepo, each package's pytest is narrowed, and one with no file passes", async () => {
  const passing = "def test_same(): pass\n";
  const shop = runnerProject({ "api/test_a.py": passing, "web/test_a.py": passing });
  const run = await runIn(shop, "(cd api && pytest test_a.py::test_same) && cd web && pytest", {
    only: ["web/test_a.py"],
  });
  expect(run, run.tail).toMatchObject({ passed: true, results: ["passed web/test_a.py > test_same"] });
});

test("a pytest that a test starts, in its own process or another, is left alone", async () => {
  const shop = runnerProject({
    "inner.py": "def test_inner(): assert False\n",
    "test_a.py": `import pytest, subprocess
def test_outer():
    assert subprocess.call(["pytest", "inner.py"]) == 1
    assert pytest.main(["inner.py"]) == 1
`,
  });
  expect((await runIn(shop, "pytest", { only: ["test_a.py"] })).results).toEqual(["passed test_a.py > test_outer"]);
});

test.each([
  ["conftest.py", "import gone", "unloaded tests/test_a.py"],
  ["tests/conftest.py", "import gone", "unloaded tests/test_a.py"],
  ["conftest.py", "import sys; sys.exit(0)", undefined],
  ["tests/test_a.py", "import pytest\ndef test_a(): pytest.exit('bye', 0)", undefined],
])("pytest does not pass when %s holds `%s`", async (path, text, result) => {
  const shop = runnerProject({ "tests/test_a.py": "def test_a(): pass\n", [path]: text });
  const run = await runIn(shop, "pytest", { only: ["tests/test_a.py"] });
  expect(run, run.tail).toMatchObject({ passed: false, results: result ? [result] : [] });
});

test("a unittest file that is run directly", async () => {
  const running = (files) => runIn(runnerProject({ ...SHOP.files, ...files }), "PYTHONPATH=. python tests/test_tax.py");
  expect((await running({})).results).toEqual(SHOP.green.results);
  expect((await running({ "tax.py": "import gone" })).results).toEqual(["unloaded tests/test_tax.py"]);
  expect((await running({ "tax.py": "raise SystemExit" })).note).toMatch(/^unittest exited with success/);
});

test("the project's own sitecustomize still runs", async () => {
  const shop = runnerProject({ "site/sitecustomize.py": "print('theirs')\n" });
  const run = await runIn(shop, { command: ["python", "-c", "pass"], env: { PYTHONPATH: "site" } });
  expect(run).toMatchObject({ tail: "theirs\n", tests: undefined });
});
