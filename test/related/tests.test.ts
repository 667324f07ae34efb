import { describe, expect, test } from "vitest";
import { takeSnapshot } from "../../src/observe/tree/snapshot.ts";
import { nearTestsIn } from "../../src/related/near.ts";
import { reachingTestsIn } from "../../src/related/reaching.ts";
import { nearTests, relatedTests } from "../../src/related/tests.ts";
import { runPromise } from "../support/platform.ts";
import { project } from "../support/project.ts";

type Files = Record<string, string>;
const sources = (files: Files) => ({
  paths: Object.keys(files).sort(),
  has: (path: string) => path in files,
  textOf: (path: string) => files[path] ?? "",
});
const near = (files: Files, changed: string, ...names: string[]) => nearTestsIn(sources(files), [changed], names);
const reaching = (files: Files, ...changed: string[]) => reachingTestsIn(sources(files), changed);

const throughBarrel = ["a", "b", "c", "d", "e"].map((name) => `test/${name}.test.js`);
const JS: Files = {
  "package.json": '{ "name": "shop", "devDependencies": { "vitest": "1" } }',
  "src/index.js": 'export * from "./ship.js";\nexport * from "./tax.js";',
  "src/ship.js": 'import "./rates.js";',
  "src/rates.js": "",
  "src/tax.js": "",
  "src/alone.js": "",
  "test/ship.test.js": 'import { test } from "vitest";\nimport "../src/ship.js";\nimport "./helpers.js";',
  "test/helpers.js": "",
  "test/__snapshots__/ship.test.js.snap": "",
  "test/fixtures/orders.csv": "",
  "test/orders.test.js": 'read("fixtures/orders.csv");',
  ...Object.fromEntries(throughBarrel.map((path) => [path, 'import * as shop from "../src/index.js";'])),
  "test/e.test.js": 'import { vatOn } from "../src";',
};

const PYTHON: Files = {
  "src/shop/__init__.py": "",
  "src/shop/cart.py": "from . import (\n    money,  # cents\n    tax,\n)",
  "src/shop/money.py": "",
  "src/shop/tax.py": "",
  "src/shop/mail.py": "",
  "src/shop/db.py": "",
  "tests/test_cart.py": "from shop.cart import total",
  "tests/test_notices.py": '@patch("shop.mail.send")',
  "tests/api/conftest.py": "import shop.db",
  "tests/api/test_routes.py": "",
};

const GO: Files = {
  "go.mod": "module example.com/shop\n",
  "shop.go": 'import (\n\t"example.com/shop/cart" // totals\n)',
  "cart/cart.go": "",
  "cart/lines_test.go": "",
  "cart/testdata/big.json": "",
  "cmd/main_test.go": 'import "example.com/shop"',
  "tax/tax_test.go": "",
};

const RUST: Files = {
  "cart/Cargo.toml": '[package]\nname = "cart"',
  "cart/src/lib.rs": "mod total;",
  "cart/src/total.rs": "#[test]\nfn adds() {}",
  "cart/tests/api.rs": "cart::sum_up()",
  "cart/tests/other.rs": "",
  "web/Cargo.toml": '[package]\nname = "web"\n[dependencies]\ncart = { path = "../cart" }',
  "web/src/lib.rs": "#[tokio::test]\nfn serves() { sum_up() }",
  "tax/Cargo.toml": '[package]\nname = "tax"',
  "tax/src/lib.rs": "#[test]\nfn rounds() {}",
};

describe("the near tests", () => {
  test.each([
    ["a changed test", JS, "test/a.test.js", [], ["test/a.test.js"]],
    ["a namesake", JS, "src/ship.js", [], ["test/ship.test.js"]],
    ["a snapshot's owner", JS, "test/__snapshots__/ship.test.js.snap", [], ["test/ship.test.js"]],
    ["a fixture's reader", JS, "test/fixtures/orders.csv", [], ["test/orders.test.js"]],
    ["a helper's user", JS, "test/helpers.js", [], ["test/ship.test.js"]],
    ["a test that names the function", JS, "src/tax.js", ["vatOn", "test"], ["test/e.test.js"]],
    ["the test of the nearest user", JS, "src/rates.js", [], ["test/ship.test.js"]],
    ["only a few behind a barrel", JS, "src/tax.js", [], throughBarrel.slice(0, 3)],
    ["none", JS, "src/alone.js", [], []],
    ["those under a conftest", PYTHON, "tests/api/conftest.py", [], ["tests/api/test_routes.py"]],
    ["a Python user's test", PYTHON, "src/shop/tax.py", [], ["tests/test_cart.py"]],
    [
      "a crate's, for want of better",
      RUST,
      "cart/src/lib.rs",
      [],
      ["cart/src/total.rs", "cart/tests/api.rs", "cart/tests/other.rs"],
    ],
    ["a Go package's", GO, "cart/cart.go", [], ["cart/lines_test.go"]],
    ["those beside Go's testdata", GO, "cart/testdata/big.json", [], ["cart/lines_test.go"]],
    [
      "inline tests, and the crate's",
      RUST,
      "cart/src/total.rs",
      ["sum_up"],
      ["cart/src/total.rs", "cart/tests/api.rs"],
    ],
  ])("are %s", (_title, files, changed, names, expected) => {
    expect(near(files, changed, ...names)).toEqual(expected);
  });
});

describe("the tests that can load a change", () => {
  test.each([
    ["through a barrel", JS, "src/rates.js", [...throughBarrel, "test/ship.test.js"]],
    ["a named fixture", JS, "test/fixtures/orders.csv", ["test/orders.test.js"]],
    ["a snapshot", JS, "test/__snapshots__/ship.test.js.snap", ["test/ship.test.js"]],
    ["prose", JS, "README.md", []],
    ["a Python import of many lines", PYTHON, "src/shop/tax.py", ["tests/test_cart.py"]],
    ["a module named in a string", PYTHON, "src/shop/mail.py", ["tests/test_notices.py"]],
    ["through a conftest", PYTHON, "src/shop/db.py", ["tests/api/test_routes.py"]],
    [
      "a package",
      PYTHON,
      "src/shop/__init__.py",
      ["tests/api/test_routes.py", "tests/test_cart.py", "tests/test_notices.py"],
    ],
    ["Go packages", GO, "cart/cart.go", ["cart/lines_test.go", "cmd/main_test.go"]],
    ["a Go test", GO, "cart/lines_test.go", ["cart/lines_test.go"]],
    [
      "crates",
      RUST,
      "cart/src/lib.rs",
      ["cart/src/total.rs", "cart/tests/api.rs", "cart/tests/other.rs", "web/src/lib.rs"],
    ],
  ])("%s", (_title, files, changed, expected) => {
    expect(reaching(files, changed)).toEqual(expected);
  });

  test.each([
    'import "@/tax";',
    'import "shop";',
    'import "@unknown/alias";',
    'require("..");',
    'import "../dist/index.js";',
    "await import(`../src/${name}.js`);",
    'import { spawn } from "node:child_process";',
    'new Worker(new URL("../src/tax.js", import.meta.url));',
    '\uFEFFimport {\r\n  vat,\r\n} from "../src/tax";\r\n',
  ])("include one with %j", (text) => {
    expect(reaching({ ...JS, "test/x.test.js": text }, "src/tax.js")).toEqual([...throughBarrel, "test/x.test.js"]);
  });

  test("include those of a workspace's other packages, and of a deleted file", () => {
    const files = {
      "ui/package.json": '{ "name": "@shop/ui" }',
      "ui/src/button.ts": "",
      "web/package.json": '{ "dependencies": { "@shop/ui": "^1" } }',
      "web/page.test.ts": 'import "@shop/ui/button";',
      "web/old.test.ts": 'import "./gone.js";',
    };
    expect(reaching(files, "ui/src/button.ts", "web/gone.ts")).toEqual(["web/old.test.ts", "web/page.test.ts"]);
  });

  test.each(["package.json", "yarn.lock", "babel.config.js", ".env", "data/rates.csv", "src/alone.js", "lib/cart.rb"])(
    "cannot be told for %s",
    (changed) => expect(reaching({ ...JS, [changed]: "" }, changed)).toBeUndefined(),
  );

  test("cannot be told for what the runner loads before every test", () => {
    const config = {
      "vitest.config.js": 'setupFiles: ["./test/start.js"]',
      "test/start.js": 'import "../src/tax.js";',
    };
    expect(reaching({ ...JS, ...config }, "src/tax.js")).toBeUndefined();
    const coverage = { "vitest.config.js": 'coverage: { exclude: [...(all ?? []), "src/tax.js"] }' };
    expect(reaching({ ...JS, ...coverage }, "src/tax.js")).toEqual(throughBarrel);
  });
});

test("both read the workspace", async () => {
  const { root } = project(JS);
  const snapshot = await runPromise(takeSnapshot(root));
  expect(await runPromise(nearTests(root, snapshot, ["src/tax.js"], ["vatOn"]))).toEqual(["test/e.test.js"]);
  expect(await runPromise(relatedTests(root, snapshot, ["src/tax.js"]))).toEqual(throughBarrel);
});
