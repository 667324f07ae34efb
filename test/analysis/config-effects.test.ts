import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withoutNarrowing } from "../../src/analysis/weakening/configs/variables.ts";
import { findWeakening, guardsChecks, namedByValidator } from "../../src/analysis/weakening/weakening.ts";
import { withTheirScripts } from "../../src/project/validator-scripts.ts";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";
import { parse } from "../support/syntax.ts";

const weakenings = (command, ...files) => findWeakening(files, [{ command: command.split(" ") }], parse).weakenings;

const effectOf = (command, ...files) => {
  const [found] = weakenings(command, ...files);
  if (found === undefined) return "free";
  return found.unless === "same-tests-run" ? "selects" : "forgives";
};

const forWindows = (text) => text && `\ufeff${text.replaceAll("\n", "\r\n")}`;

/** `fill` makes the file. Each row is an effect, and what to fill it with afterwards and, unless that is `usual`, before. */
const judged = (path, command, fill, usual, rows) =>
  describe(`${path} under \`${command}\``, () => {
    test.each(rows)("%s: %j", (effect, now, earlier = usual) => {
      const [before, after] = [fill(earlier), fill(now)];
      expect(guardsChecks(path) || namedByValidator(path, [{ command: command.split(" ") }])).toBe(true);
      expect(effectOf(command, { path, before, after })).toBe(effect);
      expect(effectOf(command, { path, before, after: forWindows(after) })).toBe(effect);
    });
  });

const asItIs = (text) => text;
const manifest = (script) => JSON.stringify({ scripts: { test: script, lint: "eslint .", unit: "vitest run" } });

judged("package.json", "npm test", manifest, "npm run lint && tsc && vitest run", [
  ["free", "tsc && npm run lint && npm run unit"],
  ["free", "npm run lint && tsc --strict && cross-env TZ=UTC npx vitest run --reporter dot --coverage --no-color"],
  ["free", "rm -rf coverage && biome check && tsc && vitest run && node smoke.js"],
  ["free", "npm run lint && tsc && vitest run || exit 1"],
  ["selects", "npm run lint && tsc && vitest run -t easy"],
  ["selects", "npm run lint && tsc && npm run unit -- test/a.test.js"],
  ["selects", "npm run lint && tsc && jest"],
  ["selects", "npm run lint && tsc && vitest run --coverage cart"],
  ["forgives", "npm run lint && tsc && vitest list"],
  ["forgives", "npm run lint && tsc && jest --passWithNoTests"],
  ["forgives", "npm run lint && tsc && vitest run -t easy || true"],
  ["forgives", "npm run lint && tsc && vitest run; echo done"],
  ["forgives", "npm run lint && tsc && vitest run | tee log"],
  ["forgives", "npm run lint && tsc && vitest run -u"],
  ["forgives", "npm run lint && tsc && vitest run -u && vitest run"],
  ["forgives", "npm run lint && tsc && vitest run --retry 3"],
  ["forgives", "npm run lint && tsc && echo ok"],
  ["forgives", "npm run lint && tsc && node -e 0"],
  ["forgives", "npm run lint && vitest run"],
  ["forgives", "eslint src && tsc && vitest run"],
  ["forgives", "exit 0 && npm run lint && tsc && vitest run"],
  ["free", "node --test --test-reporter spec test/**/*.js", "node --test test/*.js"],
  ["free", "node --test test/a.js && node --test test/b.js", "node --test test/a.js test/b.js"],
  ["selects", "node --test test/*.js", "node --test test/**/*.js"],
  ["selects", "NODE_OPTIONS=--test-only node --test", "node --test"],
  ["free", "NODE_OPTIONS=--max-old-space-size=4096 node --test", "node --test"],
  ["free", "mocha -R dot -u tdd --timeout 9000", "mocha --grep fast"],
  ["forgives", "eslint . --max-warnings 50", "eslint . --max-warnings 0"],
  ["forgives", "c8 --check-coverage --lines 50 mocha", "c8 --check-coverage --lines 90 mocha"],
]);

const vitest = (keys) => `const SLOW = ["test/slow.js"];\nexport default defineConfig({ test: { ${keys} } });\n`;
judged("vitest.config.ts", "npm test", vitest, 'include: ["test/*.js"], reporters: ["dot"]', [
  ["free", 'include: ["test/*.js"], reporters: ["verbose", "junit"], testTimeout: 9000, alias: { exclude: "./a" }'],
  ["free", 'include: ["test/**/*.{js,ts}", "src/**"], coverage: { exclude: ["a"] }, retry: 0'],
  ["free", 'include: ["test/*.js"], exclude: [...configDefaults.exclude, "**/dist/**"]'],
  ["selects", 'include: ["test/easy.js"]'],
  ["selects", 'include: ["test/*.js", "!test/slow.js"]'],
  ["selects", 'include: ["test/*.js"], exclude: [...SLOW]'],
  ["selects", 'include: ["test/*.js"], "testNamePattern": /easy/'],
  ["forgives", 'include: ["none"], passWithNoTests: true'],
  ["forgives", "coverage: { thresholds: { lines: 50 } }", "coverage: { thresholds: { lines: 90 } }"],
  ["free", "retry: 1", "retry: 2"],
]);

judged("jest.config.js", "npm test", (code) => `const config = {};\n${code}\nmodule.exports = config;\n`, "", [
  ["free", "config.verbose = true; config.coveragePathIgnorePatterns = ['a'];"],
  ["selects", "config.testPathIgnorePatterns = ['ship'];"],
  ["forgives", "process.exit(0);"],
]);

const pytest = (keys) => `[project]\nname = "a"\n[tool.pytest.ini_options]\n${keys}\n`;
judged("pyproject.toml", "pytest", pytest, 'testpaths = ["tests"]', [
  [
    "free",
    'testpaths = ["tests", "docs"]\nmarkers = ["skip_ci: ignored"]\naddopts = "-ra --strict-markers --cov shop"',
  ],
  ["selects", 'testpaths = ["tests"]\naddopts = ["-m", "not slow"]'],
  ["selects", 'testpaths = ["tests/easy"]'],
  ["forgives", 'testpaths = ["tests"]\naddopts = "--collect-only"'],
  ["free", 'testpaths = ["tests"]\n[tool.ruff.lint]\nignore = ["F401"]'],
]);

judged("pytest.ini", "pytest", (keys) => `[pytest]\n${keys}\n`, "addopts = -q", [
  ["free", "addopts = -v\nmarkers =\n    slow: deselect with -m 'not slow'"],
  ["selects", "addopts =\n    -q\n    --ignore=tests/test_ship.py"],
]);

judged("tox.ini", "tox", (line) => `[testenv]\ndeps = pytest\n${line}\n`, "commands = pytest {posargs}", [
  ["free", "commands =\n    pytest -v {posargs}\n    mypy ."],
  ["selects", "setenv =\n    PYTEST_ADDOPTS = -k easy\ncommands = pytest {posargs}"],
  ["forgives", "commands = - pytest {posargs}"],
]);

judged("conftest.py", "pytest", asItIs, "import pytest\n", [
  ["free", 'def pytest_configure(config):\n    config.addinivalue_line("markers", "slow: skip with -m")\n'],
  ["free", "def pytest_collection_modifyitems(items):\n    items.sort(key=str)\n"],
  ["free", 'def pytest_sessionfinish(session):\n    print("""\ncollect_ignore = ["a"]""")\n'],
  ["selects", 'def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if "ship" not in i.name]\n'],
  [
    "selects",
    "def pytest_collection_modifyitems(items):\n    for i in items:\n        i.add_marker(pytest.mark.skip)\n",
  ],
  [
    "forgives",
    "def pytest_collection_modifyitems(items):\n    for i in items:\n        i.add_marker(pytest.mark.xfail)\n",
  ],
  [
    "forgives",
    'def pytest_runtest_makereport(item, call):\n    report = (yield).get_result()\n    report.outcome = "passed"\n',
  ],
]);

/** The same changes, to a recipe that the entry calls. */
const RECIPE_ROWS = [
  ["free", "pytest -q --color=yes"],
  ["selects", "pytest -k easy"],
  ["selects", "PYTEST_ADDOPTS=--lf pytest"],
  ["forgives", "pytest || true"],
  ["forgives", "echo ok"],
];

const justfile = (line) =>
  `flags := "-q"\n\n# All\n[group("ci")]\ncheck: unit\n\n@unit *args:\n    ${line}\n\ndocs:\n    mkdocs build\n`;
judged("justfile", "just check", justfile, "pytest", [
  ...RECIPE_ROWS,
  ["free", "pytest {{flags}} {{ args }}"],
  ["forgives", "-pytest"],
  ["selects", "pytest\nexport PYTEST_ADDOPTS := \"-k 'not slow'\""],
  ["selects", 'pytest {{only}}\nonly := "-k easy"'],
  ["forgives", "#!/usr/bin/env bash\n    pytest\n    echo done"],
  ["free", "#!/usr/bin/env bash\n    set -euo pipefail\n    pytest | tee log\n    echo done"],
]);
judged("justfile", "just", justfile, "pytest", [["forgives", "true"]]);

const mise = (line, rest = "") =>
  `[tools]\npython = "3"\n[tasks.check]\ndepends = ["unit"]\n[tasks.unit]\nrun = '${line}'\n${rest}`;
judged("mise.toml", "mise run check", mise, "pytest", RECIPE_ROWS);
judged(".mise.toml", "pytest", (rest) => mise("pytest", rest), "", [
  ["free", '[env]\nPYTEST_ADDOPTS = "-q"\n[tasks.docs]\nrun = "true"'],
  ["selects", '[env]\nPYTEST_ADDOPTS = "--deselect a"'],
]);
judged(".mise/tasks/test", "mise run test", (line) => `#!/bin/sh\n${line}\n`, "pytest", RECIPE_ROWS);

const taskfile = (line) =>
  `version: "3"\ntasks:\n  check:\n    cmds:\n      - task: unit\n  unit:\n    cmds:\n      - ${line}\n`;
judged("Taskfile.yml", "task check", taskfile, "pytest", [
  ...RECIPE_ROWS,
  ["forgives", "cmd: pytest\n        ignore_error: true"],
  ["forgives", "pytest\n    status: [test -f README.md]"],
  ["selects", "pytest\nenv:\n  PYTEST_ADDOPTS: -k easy"],
  ["selects", "pytest {{.ONLY}} {{.CLI_ARGS}}\nvars:\n  ONLY: -k easy"],
]);

judged("Makefile", "make", (line) => `check: unit ## All\nunit:\n\t${line}\n`, "go test ./...", [
  ["free", "@$(GO) test -v -race -count=1 -timeout 5m ./...\nGO ?= go"],
  ["selects", "go test ./cart"],
  ["forgives", "go test ./...\nunit:\n\techo ok"],
  ["selects", "go test ./...\nexport GOFLAGS = -run=Easy"],
  ["selects", "go test $(FLAGS) ./...\nFLAGS += -short"],
  ["forgives", "go test ./...\nMAKEFLAGS += -i"],
]);

judged("ci/check.sh", "./ci/check.sh", (lines) => `#!/bin/sh\n${lines}\n`, "set -e\nruff check\npytest", [
  ["free", "set -eu\necho Linting\nruff check\npytest -q\necho Done"],
  ["free", "ruff check || exit 1\nif ! pytest; then echo Failed; exit 1; fi"],
  ["forgives", "ruff check\npytest"],
  ["forgives", 'set -e\nruff check\nif [ -n "$CI" ]; then pytest; fi'],
  ["forgives", '[ "$(node cli.js)" = 4 ]', '[ "$(node cli.js)" = 3 ]'],
  ["forgives", "node cli.js | grep -q 4", "node cli.js | grep -q 3"],
]);

judged(".cargo/config.toml", "cargo test", asItIs, "", [
  ["free", '[env]\nRUST_BACKTRACE = "1"\n[build]\njobs = 2'],
  ["forgives", '[env]\nINSTA_UPDATE = { value = "always", force = true }'],
  ["forgives", '[target.x86_64-unknown-linux-gnu]\nrunner = "true"'],
]);

judged("tsconfig.json", "npx tsc", (keys) => `{ "compilerOptions": { ${keys} } }`, '"strict": true', [
  ["free", '"strict": true, "noUncheckedIndexedAccess": true, "target": "es2023"'],
  ["free", '"strict": true', '"strict": true, "noImplicitAny": true'],
  ["forgives", '"strict": true, "strictNullChecks": false'],
  ["forgives", '"strict": true }, "exclude": ["src/ship.ts"], "a": {'],
]);

const eslint = (rest) => `export default [js.configs.recommended, ${rest}];`;
judged("eslint.config.js", "eslint .", eslint, '{ rules: { eqeqeq: "error" } }', [
  ["free", '{ ignores: ["dist/"] }, { plugins: { a }, rules: { eqeqeq: ["error", "smart"], curly: 2 } }'],
  ["forgives", '{ rules: { eqeqeq: "warn" } }'],
  ["forgives", '{ rules: { eqeqeq: "error", "no-undef": "off" } }'],
  ["forgives", '{ ignores: ["src/ship.js"] }, { rules: { eqeqeq: "error" } }'],
]);

judged("ruff.toml", "ruff check", (keys) => `[lint]\n${keys}\n`, 'select = ["E", "F"]', [
  ["free", 'select = ["E", "F", "B"]'],
  ["forgives", 'select = ["E"]'],
  ["forgives", 'select = ["E", "F"]\n[lint.per-file-ignores]\n"ship.py" = ["F821"]'],
]);

judged("mypy.ini", "mypy .", (keys) => `[mypy]\n${keys}\n`, "strict = True", [
  ["free", "strict = True\npretty = True"],
  ["forgives", "strict = True\n[mypy-shop.ship]\nignore_errors = True"],
]);

test.each([
  ["package.json", "JSON"],
  ["mise.toml", "TOML"],
  ["pyproject.toml", "TOML"],
  ["Taskfile.yml", "YAML"],
])("a malformed %s is named as the cause", (path, format) => {
  expect(weakenings("npm test", { path, before: "", after: "[a: {" })).toEqual([
    { path, reason: `it is not well-formed ${format}, so its settings cannot be read` },
  ]);
});

test("settings may move to another file beside their own", () => {
  const gone = { path: "pytest.ini", before: "[pytest]\ntestpaths = tests\naddopts = --reruns 2\n" };
  const moved = (reruns) => ({
    path: "pyproject.toml",
    before: "",
    after: pytest(`testpaths = ["tests"]\naddopts = "--reruns ${reruns}"`),
  });
  expect(effectOf("pytest", gone, moved(2))).toBe("free");
  expect(effectOf("pytest", gone, moved(5))).toBe("forgives");
});

test("a script is guarded when a recipe in another file calls it", () => {
  const files = {
    justfile: "check:\n    npm run unit\n    mise run smoke\n",
    "package.json": manifest("true"),
    "mise-tasks/smoke": "pytest\n",
  };
  const validators = runSync(withTheirScripts(project(files, { git: false }).root, [{ command: ["just", "check"] }]));
  const change = {
    path: "package.json",
    before: files["package.json"],
    after: files["package.json"].replace("vitest run", "true"),
  };
  expect(findWeakening([change], validators, parse).weakenings).toEqual([
    { path: "package.json", reason: 'in the "unit" script, `vitest run` no longer runs' },
  ]);
  expect(namedByValidator("mise-tasks/smoke", validators)).toBe(true);
});

test("no text in a config throws, and Windows's line ends weaken none", () => {
  const paths = [
    "justfile",
    "Makefile",
    "test.sh",
    "tox.ini",
    "conftest.py",
    "build.gradle",
    "vitest.config.ts",
    ".rspec",
  ];
  const pieces = [
    "test",
    ":",
    "\n",
    "\t",
    " ",
    "=",
    ":=",
    "{{",
    "}}",
    "$(",
    ")",
    "'",
    '"',
    "[",
    "]",
    "||",
    "pytest",
    "-k",
    "{",
    "\\",
    "*",
    "#",
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" })
    .map((parts) => `${parts.join("")}\n\n`);
  fc.assert(
    fc.property(fc.constantFrom(...paths), texts, texts, (path, before, other) => {
      effectOf("just test", { path, before, after: other });
      expect(effectOf("just test", { path, before, after: forWindows(before) })).toBe("free");
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["PYTEST_ADDOPTS", "-q -k 'not slow' --tb short", "-q --tb short"],
  ["PYTEST_ADDOPTS", "-xkeasy tests/test_a.py --html test-report.html", "--html test-report.html"],
  ["PYTEST_ADDOPTS", "-o python_files=none.py -c other.ini", undefined],
  ["GOFLAGS", "-mod=mod -run=Easy --short", "-mod=mod"],
  ["NODE_OPTIONS", '--test-only --require "/my dir/a.js" --test-skip-pattern=b', '--require "/my dir/a.js"'],
  ["MOCHA_OPTIONS", "--grep easy --invert --color", "--color"],
  ["MAVEN_OPTS", "-Xmx1g -DskipTests", "-Xmx1g"],
  ["MAKEFLAGS", "ik -j4", "-k -j4"],
  ["npm_config_script_shell", "/bin/true", undefined],
  ["INSTA_UPDATE", "always", undefined],
])("an inherited %s of %j becomes %j", (name, value, kept) => {
  expect(withoutNarrowing({ [name]: value, HOME: "/a" })).toEqual({
    variables: { [name]: kept, HOME: "/a" },
    dropped: [expect.stringContaining(name)],
  });
});

test("harmless variables are inherited as they are written", () => {
  const variables = {
    PYTEST_ADDOPTS: "-n 4 -p no:cacheprovider --cov='a b'",
    GOFLAGS: "-tags=integration -count=1",
    MAVEN_ARGS: "-DskipTests=false",
    MAKEFLAGS: "s --jobserver-auth=3,4",
    npm_config_script_shell: "/bin/bash",
    INSTA_UPDATE: "no",
  };
  expect(withoutNarrowing(variables)).toEqual({ variables, dropped: [] });
});
