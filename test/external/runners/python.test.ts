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
