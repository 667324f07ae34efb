import { expect, test } from "vitest";
import { describeRunner } from "../../support/runner-contract.ts";
import { runIn } from "../../support/runs.ts";
import { runnerProject } from "./support.ts";

const testFile = (name: string, body: string, imports = "") =>
  `package ${name}\nimport ("testing"${imports})\n${body}\n`;

const SHOP = {
  "go.mod": "module shop\ngo 1.21\n",
  "pkg/cart/cart_test.go": testFile(
    "cart",
    `func TestCart(t *testing.T) {
  t.Run("rounds up", func(t *testing.T) { t.Fatal("off by one") })
  t.Run("adds", func(t *testing.T) { t.Log("chatter") })
}
func TestShips(t *testing.T) { t.Skip() }`,
  ),
  "pkg/tax/tax.go": "package tax\nfunc Tax() int { return 2 }\n",
  "pkg/tax/tax_test.go": testFile("tax", "func TestTaxes(t *testing.T) { if Tax() != 2 { t.Fail() } }"),
  "pkg/bare/bare.go": "package bare\n",
  "drafts/new_test.go": testFile("drafts", "func TestDraft(t *testing.T) {}"),
  Makefile: "test:\n\tgo version && go test -failfast ./pkg/... -count 1\n",
};

describeRunner("go test", runnerProject, {
  runner: "go",
  command: "make test",
  files: SHOP,
  mixed: {
    path: "pkg/cart/cart_test.go",
    results: [
      "failed pkg/cart/cart_test.go > TestCart > rounds_up",
      "passed pkg/cart/cart_test.go > TestCart > adds",
      "skipped pkg/cart/cart_test.go > TestShips",
    ],
  },
  green: { path: "pkg/tax/tax_test.go", results: ["passed pkg/tax/tax_test.go > TestTaxes"] },
  uncollected: "drafts/new_test.go",
  source: {
    path: "pkg/tax/tax.go",
    broken: "package tax\n",
    exiting: 'package tax\nimport "os"\nfunc init() { os.Exit(0) }\nfunc Tax() int { return 0 }\n',
  },
});

test.each(["go test ./pkg/...", "go test -v ./pkg/tax"])("`%s` prints what it does by itself", async (command) => {
  const shop = runnerProject(SHOP);
  const timeless = (text: string) => text.replace(/\d\.\d+s|\(cached\)/g, "").replace(/^FAIL\n$/m, "");
  const bare = await runIn({ ...shop, env: { ...shop.env, TMPDIR: "/nowhere", GOTMPDIR: shop.temp } }, command);
  expect(bare.tests).toBeUndefined();
  expect(timeless((await runIn(shop, command)).tail)).toBe(timeless(bare.tail));
});

test("a package whose tests are all skipped, or whose TestMain opts out, ran none", async () => {
  const shop = runnerProject({
    ...SHOP,
    "db/db_test.go": testFile(
      "db",
      "func TestMain(m *testing.M) {\n  os.Exit(0)\n}\nfunc TestDb(t *testing.T) {}",
      ';"os"',
    ),
  });
  expect((await runIn(shop, "go test -run Ships ./pkg/... ./db")).note).toBe("no tests ran");
  expect((await runIn(shop, "go test ./pkg/tax ./db")).passed).toBe(true);
});

test("a known failure that panics does not excuse the tests that it kept from running", async () => {
  const panics = testFile("tax", 'func TestOld(t *testing.T) { panic("old") }\nfunc TestLater(t *testing.T) {}');
  const shop = runnerProject({ ...SHOP, "pkg/tax/tax_test.go": panics });
  const knownFailures = ["pkg/tax/tax_test.go > TestOld"];
  const run = await runIn(shop, { command: ["go", "test", "./pkg/tax"], knownFailures });
  expect(run).toMatchObject({
    passed: false,
    report: { failed: knownFailures },
    tail: expect.stringContaining("panic: old"),
  });
});

test("in a go.work, with `go` named by its path, a file selects its package", async () => {
  const module = (name: string) => ({
    [`${name}/go.mod`]: `module example.com/${name}\ngo 1.21\n`,
    [`${name}/a_test.go`]: testFile(name, "func TestSame(t *testing.T) {}"),
    [`${name}/b_test.go`]: testFile(`${name}_test`, "func TestOutside(t *testing.T) {}"),
  });
  const shop = runnerProject({ "go.work": "go 1.21\nuse (\n./api\n./web\n)\n", ...module("api"), ...module("web") });
  const go = `${(await runIn(shop, "go env GOROOT")).tail.trim()}/bin/go`;
  const run = await runIn(shop, { command: [go, "test", "./api/...", "./web/..."] }, { only: ["web/a_test.go"] });
  expect(run.results).toEqual(["passed web/a_test.go > TestSame", "passed web/b_test.go > TestOutside"]);
});
