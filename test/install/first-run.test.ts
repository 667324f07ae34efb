import { spawnSync } from "node:child_process";
import { quote } from "shell-quote";
import { expect, test } from "vitest";
import { CLI, FIXED_CART, type Project, project, SHOP } from "../support/project.ts";

const INIT = ["init", "--host", "codex"];
const MARKING = {
  "package.json": JSON.stringify({ scripts: { test: "node t.js" } }),
  "t.js": 'require("node:fs").writeFileSync("ran", "");\n',
};
const validatorsOf = (shop: Project) => JSON.parse(shop.read(".gravitas/config.json")).validators;

const inTerminal = (shop: Project, args: string[], input: string) => {
  const options = { cwd: shop.root, env: shop.env, input, encoding: "utf8", timeout: 100_000 } as const;
  const { stdout, error } = spawnSync(
    "script",
    ["-qec", quote([process.execPath, CLI, ...args]), "/dev/null"],
    options,
  );
  expect(error).toBeUndefined();
  return stdout;
};
const onLinux = test.runIf(process.platform === "linux");

test("init and doctor run no check unless they are told to", () => {
  const shop = project(MARKING);
  expect(shop.gravitas(INIT).stdout).toContain('Check "test": npm test (in the root)');
  shop.gravitas(["doctor"]);
  expect(shop.gravitas([...INIT, "--run-checks", "--dry-run"]).code).toBe(2);
  expect(shop.exists("ran")).toBe(false);
  expect(shop.gravitas([...INIT, "--run-checks"]).stdout).toMatch(/npm test \(in the root\) passes in \d+\.\d s/);
  expect(shop.exists("ran")).toBe(true);
});

test("a dry run shows the checks, and the project's own entry that this machine cannot start", () => {
  const shop = project({ ...MARKING, "mise.toml": '[tasks]\ntest = "npm test && node more.js"\n' });
  const { stdout } = shop.gravitas([...INIT, "--dry-run"], { env: { PATH: "/usr/bin:/bin" } });
  expect(stdout).toContain('Check "test": npm test (in the root)');
  expect(stdout).toContain("mise run test (in the root), but mise is not installed");
});

onLinux.each([
  [INIT, "y\n", true],
  [INIT, "\n", false],
  [["doctor"], "y\n", true],
  [["doctor"], "", false],
])("in a terminal, %j offers to run them (%j)", (args, answer, runs) => {
  const shop = project(MARKING);
  expect(inTerminal(shop, args, answer)).toContain("Run the checks once now");
  expect(shop.exists("ran")).toBe(runs);
});

test("doctor names the tests that are red already, and how to accept them", () => {
  const { checks } = project().gravitas(["doctor", "--run-checks", "--json"]).json();
  expect(checks.find(({ name }) => name === "check test")).toMatchObject({
    severity: "fail",
    detail: expect.stringMatching(/red already \(.*rounds to cents; \d+\.\d s\)/),
    fix: expect.stringContaining("--record-known-failures"),
  });
});

onLinux.each([
  [["doctor"], "y\ny\n"],
  [[...INIT, "--run-checks"], "y\n"],
])("%j offers `select` for a slow suite, and a yes writes it", (args, answers) => {
  const slow = `${SHOP["test/cart.test.js"]}test("waits", () => new Promise((done) => setTimeout(done, 10_000)));\n`;
  const shop = project({ ...SHOP, "src/cart.js": FIXED_CART, "test/cart.test.js": slow });
  expect(inTerminal(shop, args, answers)).toContain("That is slow.");
  expect(validatorsOf(shop)).toMatchObject([{ id: "test", select: "related" }]);
});

test.each([
  ["smoke_test.py", "assert 1 + 1 == 2\n", "python3 smoke_test.py"],
  ["Smoke_Test.py", "\uFEFFdef test_sum():\r\n    assert True\r\n", "python3 -m pytest Smoke_Test.py"],
  ["scripts/run-tests.sh", "cmp a b\n", "bash scripts/run-tests.sh"],
  ["test/run.sh", "bats test\n", "bash test/run.sh"],
  ["test.js", "require('./index.js');\n", "node test.js"],
])("a lone %s is suggested, and --add-checks adopts it", (file, text, command) => {
  const shop = project({ [file]: text });
  expect(shop.gravitas(INIT).stdout).toContain(`${command} (in the root).\nRun \`gravitas init --add-checks\`.`);
  expect(validatorsOf(shop)).toBeUndefined();
  shop.gravitas(["init", "--add-checks"]);
  expect(validatorsOf(shop)).toMatchObject([{ command: command.split(" "), required: true }]);
});
