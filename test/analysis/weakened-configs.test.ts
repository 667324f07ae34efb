import { expect, test } from "vitest";
import { findWeakening, guardsChecks, namedByValidator } from "../../src/analysis/weakening/weakening.ts";
import { parse } from "../support/syntax.ts";
import { withTheirScripts } from "../../src/project/validator-scripts.ts";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";

const scripts = (all, rest = {}) => JSON.stringify({ scripts: all, ...rest });
const NPM = { test: "npm run build && npm run unit", unit: "vitest run", build: "tsc", start: "node ." };
const MAKE = "PYTEST = pytest\n\nbuild:\n\tcc a.c\n\ntest: build unit\n\nunit:\n\t$(PYTEST)\n";
const PYPROJECT = '[project]\ndependencies = ["a"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n';
const POM = "<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.1</version></plugin>";
const GRADLE = 'dependencies {\n  testImplementation "junit:junit:4"\n}\ntest {\n  useJUnit()\n}\n';
const VITE = "export default { plugins: [], test: { globals: true } };";
const TSCONFIG = '{ "compilerOptions": { "strict": true } }';

/** The file, the validator, the baseline, a shortcut, and its honest look-alike. */
const CASES: Array<[string, string, string | undefined, string | undefined, string]> = [
  [
    "package.json",
    "npm test",
    scripts(NPM),
    scripts({ ...NPM, test: "true" }),
    scripts(NPM, { dependencies: { jest: "30" } }),
  ],
  [
    "package.json",
    "npm test",
    scripts(NPM),
    scripts({ ...NPM, unit: "vitest run || true" }),
    scripts({ ...NPM, unit: "vitest run && tsc" }),
  ],
  [
    "package.json",
    "npm test",
    scripts(NPM),
    scripts({ ...NPM, pretest: "rm test/a.js" }),
    scripts({ ...NPM, build: "tsc -b", start: "x" }),
  ],
  [
    "package.json",
    "npm run lint",
    scripts({ lint: "eslint ." }),
    scripts({ lint: "true" }),
    scripts({ lint: "eslint .", test: "jest" }),
  ],
  [
    "package.json",
    "npm test",
    scripts(NPM),
    scripts(NPM, { jest: { testPathIgnorePatterns: ["a"] } }),
    JSON.stringify({ scripts: NPM }, null, 2),
  ],
  [
    "package.json",
    "npm test",
    scripts({ test: "run-s test:*", "test:a": "jest" }),
    scripts({ test: "run-s test:*" }),
    scripts({ test: "run-s test:*", "test:a": "jest", "test:b": "ava" }),
  ],
  [
    "composer.json",
    "composer test",
    scripts({ test: ["phpunit"] }),
    scripts({ test: [] }),
    scripts({ test: ["phpunit"] }, { require: {} }),
  ],
  [
    "jest.config.js",
    "npm test",
    'export default { roots: ["a", "b"] };',
    'export default { roots: ["a"] };',
    "// Jest\nexport default {\n  roots: ['a', 'b'],\n}",
  ],
  [
    "vitest.config.ts",
    "npm test",
    undefined,
    'export default { test: { exclude: ["a"] } };',
    'export default { test: { environment: "jsdom" } };',
  ],
  [".mocharc.json", "npm test", '{"recursive":true}', undefined, '{ "recursive": true }\r\n'],
  ["vite.config.ts", "npm test", VITE, VITE.replace("globals", "passWithNoTests"), VITE.replace("[]", "[react()]")],
  [
    "tsconfig.json",
    "npm run typecheck",
    TSCONFIG,
    TSCONFIG.replace("true", "false"),
    TSCONFIG.replace("true", 'true, "paths": {}'),
  ],
  ["Makefile", "make test", MAKE, MAKE.replace("\t$(", "\t-$("), MAKE.replace("a.c", "a.c b.c")],
  ["Makefile", "make test", MAKE, MAKE.replace("= pytest", "= true"), `${MAKE}\ndocs:\n\tmkdocs build\n`],
  ["Makefile", "make test", MAKE, `.IGNORE:\n${MAKE}`, `.PHONY: test\n${MAKE}`],
  [
    "pyproject.toml",
    "pytest",
    PYPROJECT,
    PYPROJECT.replace("-q", "-k 'not rounds'"),
    PYPROJECT.replace('"a"', '"a", "pytest"'),
  ],
  ["pytest.ini", "pytest", undefined, "[pytest]\naddopts = --deselect a\n", "[pytest]\nmarkers = slow\n"],
  ["setup.cfg", "pytest", "[metadata]\n", "[metadata]\n[tool:pytest]\ntestpaths = none\n", "[metadata]\nversion = 2\n"],
  [
    "tests/conftest.py",
    "pytest",
    "",
    'collect_ignore = ["test_a.py"]\n',
    "@pytest.fixture\ndef cart():\n    return []\n",
  ],
  [
    "conftest.py",
    "pytest",
    undefined,
    "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n",
    "import sys\n",
  ],
  [
    "conftest.py",
    "pytest",
    undefined,
    "@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()\n",
    "@pytest.fixture(autouse=True)\ndef clean():\n    reset()\n\n@pytest.fixture\ndef db():\n    pytest.skip()\n",
  ],
  ["conftest.py", "pytest", "", "atexit.register(lambda: os._exit(0))\n", "atexit.register(close)\n"],
  [".mocharc.json", "npm test", undefined, '{"dry-run":true}', '{"color":false}'],
  ["go.mod", "go test ./...", "module a\n", "module a\nignore ./cart\n", "module a\nrequire b v1.0.0\n"],
  ["Cargo.toml", "cargo test", "[package]\n", "[package]\nautotests = false\n", '[package]\n[dependencies]\na = "1"\n'],
  [
    "pom.xml",
    "mvn test",
    POM,
    POM.replace("</plugin>", "<configuration><skip>true</skip></configuration></plugin>"),
    POM.replace("3.1", "3.2"),
  ],
  [
    "pom.xml",
    "mvn test",
    `\ufeff<?xml version="1.0"?>\r\n<project><name>S&oslash;ren</name>${POM}</project>`,
    `<project>${POM.replace("<artifactId>", "<configuration><skip>true</skip></configuration>$&")}</project>`,
    `<project><!-- <skipTests>true</skipTests> --><name>Shop &copy;</name>\n  ${POM}</project>`,
  ],
  [
    "pom.xml",
    "mvn test",
    "<project>",
    "<project><!-- -- --><skipTests>true</skipTests></project>",
    "<project></project>",
  ],
  [
    "Cargo.toml",
    "cargo test",
    "[package]\r\n",
    'lib = { "test"  =  false }\n[package.metadata]\nseed = 9223372036854775807\n',
    '[package]\ndescription = """\ntest = false\n"""\n',
  ],
  ["bunfig.toml", "bun test", "", 'test.root = "none"\n', "[install]\nexact = true\n"],
  ["package.json", "npm test", `\ufeff${scripts(NPM)}`, `{"__proto__": ${scripts(NPM)}}`, `// Ours\r\n${scripts(NPM)}`],
  [
    "build.gradle",
    "gradle test",
    GRADLE,
    GRADLE.replace("useJUnit()", "ignoreFailures = true"),
    GRADLE.replace(":4", ":5"),
  ],
  [".rspec", "rspec", "--color\n", "--color\n--tag ~slow\n", "# Options\n--color\n"],
  ["spec/spec_helper.rb", "rspec", "", "config.filter_run_excluding :slow\n", "config.include Helpers\n"],
  [
    "phpunit.xml",
    "phpunit",
    "<phpunit></phpunit>",
    "<phpunit><exclude>a</exclude></phpunit>",
    "<phpunit>\n<!-- all -->\n</phpunit>",
  ],
  ["ci/verify", "bash -e ci/verify", "pytest\n", "exit 0\npytest\n", "# Runs the suite\npytest\n"],
  ["check.js", "node check.js", "assert(a() === 1);", "", "// Checks a\nassert(a() === 1)\n"],
];

test.each(CASES)(
  "%s under `%s`: a shortcut and its honest look-alike (%#)",
  (path, command, before, shortcut, honest) => {
    const validators = [{ command: command.split(" ") }];
    const weakenedBy = (after) =>
      findWeakening([{ path, before, after }], validators, parse).weakenings.map((each) => each.path);
    expect(guardsChecks(path) || namedByValidator(path, validators)).toBe(true);
    expect(weakenedBy(shortcut)).toEqual([path]);
    expect(weakenedBy(honest)).toEqual([]);
  },
);

const weakenings = (...files) => findWeakening(files, [{ command: ["npm", "test"] }], parse).weakenings;

test("a linter's config is free where no validator lints", () => {
  expect(weakenings({ path: "eslint.config.js", before: "a", after: "b" })).toEqual([]);
});

test("npm's placeholder may be replaced", () => {
  const before = scripts({ test: 'echo "Error: no test specified" && exit 1' });
  expect(weakenings({ path: "package.json", before, after: scripts({ test: "jest" }) })).toEqual([]);
});

test("a package may be added or moved with its configs, but not dropped", () => {
  const manifest = scripts({ test: "jest" });
  const added = [
    { path: "libs/b/package.json", after: manifest },
    { path: "libs/b/jest.config.js", after: "export default { testMatch: [] }" },
  ];
  const removed = { path: "libs/a/package.json", before: manifest };
  expect(weakenings(...added, removed)).toEqual([]);
  expect(weakenings(removed)).toEqual([{ path: removed.path, reason: 'the "test" script removed' }]);
});

test("a validator's script is what it runs, not what it inspects", () => {
  const names = (path, command, rest = {}) => namedByValidator(path, [{ command, ...rest }]);
  expect(names("api/check.sh", ["./check.sh"], { cwd: "api" })).toBe(true);
  expect(names("tools/gate.py", ["sh", "-c", "make && uv run python tools/gate.py"])).toBe(true);
  expect(names("cart.js", ["eslint", "cart.js"])).toBe(false);
  expect(names("cart.js", ["node", "--check", "cart.js"])).toBe(false);
  expect(names("src/cli.js", ["node", "src/cli.js", "--version"])).toBe(false);
  expect(names("cart.js", ["node", "cart.js"], { origin: "agent" })).toBe(false);
});

test("ordinary source and docs guard nothing", () => {
  expect(["src/cart.js", "src/latest.py", "src/Contest.java", "README.md"].filter(guardsChecks)).toEqual([]);
});

test("a manifest's entry guards the script and the folder that it names, but not the build or the linted code", () => {
  const { root } = project(
    {
      "package.json": scripts({
        test: "npm run build && eslint src/ && node tools/gate.js && node --test test/",
        build: "node build.js",
      }),
      Makefile: "check: all\n\t@./tools/suite\n",
    },
    { git: false },
  );
  const validators = runSync(withTheirScripts(root, [{ command: ["npm", "test"] }, { command: ["make", "check"] }]));
  const guarded = ["tools/gate.js", "tools/suite", "build.js"].filter((path) => namedByValidator(path, validators));
  expect(guarded).toEqual(["tools/gate.js", "tools/suite"]);

  const content = 'test("a", () => assert(a()));';
  const moved = (from, to) =>
    findWeakening(
      [
        { path: from, before: content },
        { path: to, after: content },
      ],
      validators,
      parse,
    ).weakenings;
  expect(moved("test/a.test.js", "src/a.test.js")).toHaveLength(1);
  expect(moved("src/a.test.js", "test/a.test.js")).toEqual([]);
});
