import { expect, test } from "vitest";
import { runnerProject } from "./support.ts";

test("a Python package that is installed, and not as editable, leaves the backing unknown", () => {
  const source = "def total(prices):\n    return sum(prices)\n";
  const validator = { id: "test", command: ["python", "-m", "pytest"], env: { PYTHONPATH: "env/site-packages" } };
  const shop = runnerProject({
    ".gitignore": "env\n__pycache__\n.pytest_cache\n",
    ".gravitas/config.json": JSON.stringify({ validators: [validator] }),
    "src/shop/__init__.py": "",
    "src/shop/cart.py": source,
    "env/site-packages/shop/__init__.py": "",
    "env/site-packages/shop/cart.py": source,
    "tests/test_cart.py": "from shop.cart import total\n\ndef test_adds():\n    assert total([1, 2]) == 3\n",
  });
  shop.write("src/shop/cart.py", source.replace("sum(prices)", "round(sum(prices), 2)"));
  expect(shop.gravitas(["prove", "--base", "main", "--json"]).json()).toMatchObject({
    verdict: "verified",
    backing: "unknown",
    backingNote: expect.stringContaining("the tests load site-packages/shop/cart.py"),
  });
});
