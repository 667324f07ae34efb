import { expect, test } from "vitest";
import { importsOn, moduleOf, refersTo } from "../../src/related/imports.ts";
import { relatedFiles } from "../../src/related/related.ts";
import { runPromise } from "../support/platform.ts";
import { project } from "../support/project.ts";

test.each([
  ["src/a.ts", 'import total from "./cart";', "src/cart.ts", "lib/cart.ts"],
  ["test/a.js", "} from '../src/cart.js';\r", "src/cart.ts", "test/cart.js"],
  ["src/a.js", 'const cart = require("./cart/");', "src/cart/index.js", "src/cart/line.js"],
  ["app/a.tsx", 'const cart = await import("@/shop/cart");', "src/shop/cart.tsx", "src/cart.tsx"],
  ["tests/test_a.py", "from shop.cart import total", "src/shop/cart.py", "src/workshop/cart.py"],
  ["shop/api/a.py", "from .. import tax, cart as basket", "shop/cart.py", "shop/api/cart.py"],
  ["a.py", "import shop.cart", "shop/cart/__init__.py", "cart.py"],
  ["cmd/a.go", '\t"example.com/shop/internal/cart"', "internal/cart/total.go", "other/cart/total.go"],
  ["src/a.rs", "use crate::cart::{Line, Total};", "src/cart/mod.rs", "src/tax.rs"],
  ["A.java", "import com.shop.cart.Total;", "src/main/java/com/shop/cart/Total.java", "src/tax/Total.java"],
  ["spec/a.rb", 'require_relative "../lib/cart"', "lib/cart.rb", "app/cart.rb"],
  ["a.php", "use App\\Shop\\Cart;", "src/Shop/Cart.php", "src/Old/Cart.php"],
])("in %s, `%s` imports %s and not %s", (importer, line, imported, namesake) => {
  const imports = (path) => importsOn(line, importer).some((each) => refersTo(each, moduleOf(path)));
  expect([imports(imported), imports(namesake)]).toEqual([true, false]);
});

const FILES = {
  "package.json": "{}",
  "docs/prices.md": "The cart rounds.\n",
  "lib/money.js": "export const cents = 100;\n",
  "src/cart.js": 'import { cents } from "../lib/money.js";\nexport const cartTotal = () => cents;\n',
  "web/checkout page.js": 'import { cartTotal } from "../src/cart.js";\n',
  "web/receipt.js": 'import { cartTotal } from "shop";\n',
  "web/cart.js": "export const icon = 1;\n",
  "web/menu.js": 'import { icon } from "./cart.js";\n',
  "test/checkout.test.js": 'import "../web/checkout page.js";\n',
  "test/totals.test.js": 'import { cartTotal } from "../src/cart.js";\n',
};

const ranked = async (root, depth) =>
  (await runPromise(relatedFiles(root, ["src/cart.js"], depth))).map(
    ({ path, reasons }) => `${path}: ${reasons.join(" ")}`,
  );

const USERS = [
  "test/totals.test.js: covers-target imports-target",
  "web/checkout page.js: imports-target",
  "web/receipt.js: references-symbol",
];

test("each depth reaches further, and a namesake's users are never related", async () => {
  const shop = project(FILES);
  shop.write("docs/prices.md", "The cart rounds up.\n");
  shop.write("src/cart.js", `${FILES["src/cart.js"]}\n`);
  shop.commit();

  expect(await ranked(shop.root, "target")).toEqual(USERS);
  const dependency = await ranked(shop.root, "dependency");
  expect(dependency.filter((line) => !USERS.includes(line))).toEqual([
    "docs/prices.md: co-changed",
    "lib/money.js: imported-by-target",
    "package.json: configures-target",
  ]);
  expect(await ranked(shop.root, "subsystem")).toEqual([...dependency, "test/checkout.test.js: second-hop"]);
});

test("it works without git, and sees a new test by its name alone", async () => {
  const shop = project({ ...FILES, "src/cart.test.js": "", "node_modules/a/a.js": "cartTotal" }, { git: false });
  expect((await ranked(shop.root, "target")).sort()).toEqual(["src/cart.test.js: covers-target", ...USERS]);
});
