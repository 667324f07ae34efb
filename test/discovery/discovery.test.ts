import { expect, test } from "vitest";
import { discoverChecks, discoverValidators } from "../../src/discovery/discover.ts";
import { runPromise, runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";

const manifest = (scripts, rest = {}) => ({ "package.json": JSON.stringify({ scripts, ...rest }) });
const validatorsOf = (files) => runSync(discoverValidators(project(files, { git: false }).root));
const inRepository = (files) => runPromise(discoverValidators(project(files).root));
const PLAIN_CLASS = "class TestPlain:\n    size = 1\n\n    def test_size(self): pass\n";
const UNITTEST = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n";

test.each([
  ["npm test", manifest({ test: "jest" })],
  ["npm test", { "package.json": '\uFEFF{\r\n"scripts": { "test": "jest" }, "name": 1 }' }],
  ["pnpm test", { ...manifest({ test: "jest" }), "pnpm-lock.yaml": "" }],
  ["yarn test", manifest({ test: "jest" }, { packageManager: "yarn@4.0.0" })],
  ["bun run test", { ...manifest({ test: "bun test" }), "bun.lock": "" }],
  ["npm test -- --run", manifest({ test: "vitest" })],
  ["npm test", manifest({ test: "vitest run" })],
  ["npm test", manifest({ test: "mocha --ui qunit" })],
  ["npm test -- --single-run", manifest({ test: "karma start" })],
  ["npm test", manifest({ test: "jest --watchAll=false" })],
  ["npm run test:ci", manifest({ test: "jest --watch", "test:ci": "jest --ci" })],
  ["npm test -- --no-watch --no-watchAll", manifest({ test: "jest --watchAll", "test:unit": "jest unit" })],
  ["npm test -- --run", manifest({ pretest: "tsc", test: "vitest --watch", "test:ci": "vitest run" })],
  ["npm test", manifest({ test: "eslint --fix . && jest", "test:unit": "jest" })],
  ["npm test", manifest({ test: "echo done", pretest: "node check.js" })],
  ["npm test", manifest({ test: "start-server-and-test dev 3000 e2e", dev: "nodemon", e2e: "cypress run" })],
  ["npm test", { ...manifest({ test: "tsc && make test" }), Makefile: "test:\n\tjest\n" }],
  ["make test", { ...manifest({ test: "jest" }), Makefile: "test: build\n\tnpm test\nbuild:\n\ttsc\n" }],
  ["make test", { "go.mod": "", Makefile: "test:\n\t$(GO) test -race ./...\n" }],
  ["make test", { "go.mod": "", Makefile: "export DB=1\ntest:\n\tgo test ./...\n" }],
  ["go test ./...", { "go.mod": "", Makefile: "check:\n\tgolangci-lint run\n" }],
  ["go test ./... ./tools/...", { "go.work": "go 1.22\nuse .\nuse (\n\t./tools // ours\n\t../other\n)\n" }],
  ["uv run pytest", { "pytest.ini": "", "uv.lock": "", Makefile: "test:\n\tpython -m pytest -v\n" }],
  ["uv run --all-packages pytest", { "pyproject.toml": "[tool.uv.workspace]\n[tool.pytest]\n" }],
  ["composer test", { "phpunit.xml": "", "composer.json": '{"scripts": {"test": ["phpstan", "phpunit"]}}' }],
  ["deno task test", { "deno.json": '{"tasks": {"test": "deno test -A"}}' }],
  ["python3 -m pytest", { "pyproject.toml": "[tool.pytest.ini_options]\n" }],
  ["python3 -m pytest", { "tests/test_a.py": "def test_a(): pass\n" }],
  ["python3 -m pytest", { "tests/unit/test_a.py": "def test_a(): pass\n" }],
  ["uv run pytest", { "pytest.ini": "", "uv.lock": "" }],
  ["poetry run pytest", { "pyproject.toml": '[tool.poetry.group.dev.dependencies]\npytest = "8"\n' }],
  [".venv/bin/python -m pytest", { "requirements-dev.txt": "pytest==8\n", ".venv/bin/python": "" }],
  ["python3 -m unittest discover -s tests", { "tests/test_a.py": UNITTEST }],
  ["python3 -m unittest discover", { "tests/test_a.py": UNITTEST, "tests/__init__.py": "" }],
  ["python3 -m unittest discover", { "test_a.py": `class MissingFile:\n    path = ""\n\n${UNITTEST}` }],
  ["python3 -m unittest discover", { "test_a.py": `class TestServer:\n    port = 1\n\n${UNITTEST}` }],
  ["python3 -m unittest discover", { "test_a.py": `${PLAIN_CLASS}class B(TestPlain, unittest.TestCase): pass\n` }],
  ["python3 -m pytest", { "test_a.py": UNITTEST + PLAIN_CLASS }],
  ["python3 -m pytest", { "test_a.py": `\uFEFF${PLAIN_CLASS.replaceAll("\n", "\r\n")}` }],
  ["python3 -m pytest", { "test_a.py": `${PLAIN_CLASS}class TestMore(TestPlain): pass\n` }],
  ["python3 manage.py test", { "manage.py": "" }],
  ["go test ./...", { "go.mod": "", Makefile: "test:\n\tgo test ./...\n" }],
  ["cargo test --workspace", { "Cargo.toml": "[workspace]\n" }],
  ["cargo test --workspace", { "Cargo.toml": '\ufeffworkspace.members = ["a"] # all\r\n' }],
  ["cargo test", { "Cargo.toml": "[dependencies.a]\nworkspace = true\n" }],
  ["uv run pytest", { "pytest.ini": "", "pyproject.toml": "[tool]\nuv = { managed = true }\n" }],
  ["./mvnw -B test", { "pom.xml": "", mvnw: "" }],
  ["gradle test", { "build.gradle.kts": "" }],
  ["bundle exec rspec", { Gemfile: 'gem "rspec"\n' }],
  ["vendor/bin/phpunit", { "phpunit.xml.dist": "" }],
  ["make check", { Makefile: "all:\r\n\tcc a.c\r\ncheck: all\r\n\t./a.out\r\n" }],
])("finds `%s` (%#)", (command, files) => {
  expect(validatorsOf(files)).toEqual([{ id: "test", command: command.split(" "), required: true }]);
});

test.each([
  ["a bare package.json", manifest({})],
  ["npm's placeholder", manifest({ test: 'echo "Error: no test specified" && exit 1' })],
  ["a script that cannot fail", manifest({ test: "echo none yet && exit 0" })],
  ["a watcher", manifest({ test: "npm run dev", dev: "node --test --watch" })],
  ["a linter that rewrites files", manifest({ lint: "eslint --fix ." })],
  ["a broken package.json", { "package.json": "{" }],
  ["Python without tests", { "pyproject.toml": "[project]\n" }],
  ["a Makefile that only lists the target", { Makefile: ".PHONY: test\ntest := 1\n" }],
  ["an example", { "examples/go.mod": "" }],
])("finds nothing in %s (original fault 18)", (_name, files) => {
  expect(validatorsOf(files)).toEqual([]);
});

test("a declared linter is a validator for code, and one that is only configured is a suggestion", () => {
  const files = {
    ...manifest({ test: "jest", lint: "eslint ." }, { devDependencies: { typescript: "5" } }),
    "tsconfig.json": "{}",
  };
  expect(validatorsOf(files)[1]).toEqual({
    id: "lint",
    command: ["npm", "run", "lint"],
    inputs: ["**", "!**/*.md"],
  });
  const checks = runSync(discoverChecks(project(files, { git: false }).root));
  expect(checks.filter(({ adopted }) => !adopted).map(({ id }) => id)).toEqual(["typecheck"]);
});

test.each([
  ["pnpm lint && vitest run", ["test"]],
  ["npm run lint && jest", ["test"]],
  ["npm run lint || true && jest", ["test", "lint"]],
  ["npm run lint; jest", ["test", "lint"]],
  ["jest lint", ["test", "lint"]],
])("a linter is no check of its own where the tests fail with it: %s", (script, ids) => {
  expect(validatorsOf(manifest({ test: script, lint: "eslint ." })).map(({ id }) => id)).toEqual(ids);
});

test("a linter that reads prose applies to every file", () => {
  expect(validatorsOf(manifest({ lint: "prettier --check ." }))).toEqual([
    { id: "lint", command: ["npm", "run", "lint"] },
  ]);
});

test("a script that updates snapshots runs after the runner has compared them", () => {
  const commands = validatorsOf(manifest({ test: "tsc && jest -u" })).map(({ command }) => command.join(" "));
  expect(commands).toEqual(["npx --no-install jest", "npm test"]);
});

const member = (name, uses = [], scripts: object = { test: "jest" }) =>
  JSON.stringify({ name, scripts, dependencies: Object.fromEntries(uses.map((each) => [each, "*"])) });
const PACKAGES = {
  "packages/money/package.json": member("@shop/money", ["@shop/cart"], {}),
  "packages/cart/package.json": member("@shop/cart", ["@shop/money", "left-pad"]),
  "packages/mail/package.json": member("@shop/mail"),
  "apps/web/package.json": member("web", ["@shop/cart"]),
  "apps/web/node_modules/a/package.json": member("a"),
};

const WORKSPACES = { workspaces: ["./packages/*", "apps/**"] };
const EVERY_PACKAGE = ["test-web", "test-cart", "test-mail"];

test.each([
  ["npm test --workspaces --if-present", []],
  ["pnpm build && pnpm -r test", []],
  ["yarn workspaces foreach -A run test", []],
  ["bun run --filter '*' test", []],
  ["turbo run lint test", []],
  ["jest --coverage", []],
  ["pnpm --filter './packages/*' test", ["test-web"]],
  ["npm test -w @shop/cart && cd apps/web && npm test", ["test-mail"]],
  ["turbo run build && node test.js", EVERY_PACKAGE],
  ["nx affected -t test", EVERY_PACKAGE],
  ["jest test/", EVERY_PACKAGE],
])("a monorepo adopts its root's `%s` for every file, and then the packages that it leaves out", async (test, left) => {
  const [own, ...others] = await inRepository({ ...manifest({ test }, WORKSPACES), ...PACKAGES });
  expect(own).toEqual({ id: "test", command: ["npm", "test"], required: true });
  expect(others.map(({ id }) => id)).toEqual(left);
});

test("Turborepo's task stands in for a root script", async () => {
  const root = manifest({}, { ...WORKSPACES, devDependencies: { turbo: "2" } });
  const validators = await inRepository({ ...root, ...PACKAGES, "turbo.json": '{"tasks": {"test": {}}}' });
  expect(validators.map(({ command }) => command.join(" "))).toEqual(["npx --no-install turbo run test"]);
});

test("with no root script, a package's inputs leave out only the packages that it does not reach", async () => {
  const files = { ...manifest({}, WORKSPACES), ...PACKAGES, "packages/mail/a.js": 'import "../money/a.js";\n' };
  expect((await inRepository(files)).map(({ cwd, inputs }) => [cwd, inputs])).toEqual([
    ["apps/web", ["**", "!packages/mail"]],
    ["packages/cart", ["**", "!apps/web", "!packages/mail"]],
    ["packages/mail", ["**", "!apps/web"]],
  ]);
});

test("pnpm's workspace file names the packages, and may leave some out", async () => {
  const files = {
    ...manifest({}),
    ...PACKAGES,
    "pnpm-workspace.yaml": "packages:\r\n  - packages/*\r\n  - '!packages/mail'\r\n",
  };
  expect(await inRepository(files)).toMatchObject([{ id: "test-cart", command: ["pnpm", "test"], required: true }]);
});

test("projects one folder down are found when the root has no tests", async () => {
  expect(await inRepository({ "api/go.mod": "", "web/package.json": member("web"), "shared/a.json": "" })).toEqual([
    { id: "test-api", command: ["go", "test", "./..."], required: true, cwd: "api", inputs: ["**", "!web"] },
    { id: "test-web", command: ["npm", "test"], required: true, cwd: "web", inputs: ["**", "!api"] },
  ]);
});
