import * as Effect from "effect/Effect";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { discoverValidators } from "../../src/discovery/discover.ts";
import { Environment } from "../../src/platform/environment.ts";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";

const PROGRAMS = "make just task mise uv python3 pytest go cargo npm node sh";

/** The adopted commands, on a machine that has only these programs. */
const adopted = (files: Record<string, string>, programs = PROGRAMS) => {
  const { root, base, path } = project(files, { git: false });
  mkdirSync(`${base}/bin`);
  for (const name of programs.split(" ")) writeFileSync(`${base}/bin/${name}`, "", { mode: 0o755 });
  for (const [name, text] of Object.entries(files)) if (text.startsWith("#!")) chmodSync(path(name), 0o755);
  const validators = runSync(Effect.provideService(discoverValidators(root), Environment, { PATH: `${base}/bin` }));
  return validators.map(({ command, cwd }) => `${command.join(" ")}${cwd ? ` in ${cwd}` : ""}`);
};

const PYTHON = { "pytest.ini": "", "src/a.py": "", "tests/test_a.py": "" };
const GUESS = "python3 -m pytest";
const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

test.each([
  ["just test", "justfile", "test *args:\n  uv run pytest {{args}}\n"],
  ["just test", "Justfile", 'test path = "tests": lint\n  pytest {{path}}\nlint:\n  ruff format --check\n'],
  ["just check", ".justfile", "test:\n  ptw\ncheck:\n  pytest\n"],
  ["task test", "Taskfile.yml", "version: 3\ntasks:\n  test:\n    cmds:\n      - pytest {{.CLI_ARGS}}\n"],
  ["task --force test", "Taskfile.yaml", "tasks:\n  test:\n    sources: ['*.py']\n    cmd: pytest\n"],
  ["mise run test", "mise.toml", '[env]\n_.path = ["bin"]\n[tasks.test]\nrun = "pytest"\n'],
  ["mise run test", ".config/mise/config.toml", '[tasks]\ntest = "pytest"\n'],
  ["make test", "Makefile", "test:\n\tpytest\n\tpython3 -m doctest README.md\n"],
])("`%s` in %s takes the place of a guess, as Windows saves it too", (command, file, text) => {
  expect(adopted({ ...PYTHON, [file]: text })).toEqual([command]);
  expect(adopted({ ...PYTHON, [file]: windows(text) })).toEqual([command]);
});

test.each([
  ["publishes", "test:\n  pytest\n  uv publish\n"],
  ["deploys through another recipe", "test: deploy-preview\n  pytest\ndeploy-preview:\n  ./ship\n"],
  ["pushes through a Makefile", "test:\n  pytest\n  make report\n"],
  ["formats in place", "test: fmt\n  pytest\nfmt:\n  ruff format .\n"],
  ["fixes in place", "test:\n  ruff check --fix\n  pytest\n"],
  ["accepts snapshots", "test:\n  pytest --snapshot-update\n"],
  ["installs into the machine", "test:\n  pip install -e .\n  pytest\n"],
  ["watches", "test:\n  watchexec pytest\n"],
  ["needs a secret", "test:\n  pytest --key $STRIPE_API_KEY\n"],
  ["needs an argument", "test name:\n  pytest -k {{name}}\n"],
  ["asks first", "[confirm]\ntest:\n  pytest\n"],
  ["only talks", "test:\n  echo soon\n"],
])("a recipe that %s is not adopted", (_what, justfile) => {
  expect(adopted({ ...PYTHON, justfile, Makefile: "report:\n\tgit push origin reports\n" })).toEqual([GUESS]);
});

test("where an entry cannot start, the guess stays, and takes the entry's doctests", () => {
  const files = { ...PYTHON, justfile: "test:\n  uv run pytest -x --doctest-modules\n" };
  expect(adopted(files, "python3 uv")).toEqual([`${GUESS} --doctest-modules`]);
  expect(adopted(files, "python3 just")).toEqual([`${GUESS} --doctest-modules`]);
});

test("with no launcher and no guess, the recipe's own run of the tests is the check", () => {
  const files = { justfile: "test:\n  node --test checks\n" };
  expect(adopted(files, "node")).toEqual(["node --test checks"]);
  expect(adopted(files, "git")).toEqual(["just test"]);
});

test("with no launcher, the recipe's run of the doctests goes beside the guess", () => {
  const files = { ...PYTHON, justfile: "test:\n  pytest\n  python3 -m doctest README.md\n" };
  expect(adopted(files, "python3 pytest")).toEqual([GUESS, "python3 -m doctest README.md"]);
});

const workflow = (steps: string, job = "", on = "[push]") => ({
  ".github/workflows/ci.yml": `on: ${on}\njobs:\n  main:\n    ${job}\n    steps:\n      - ${steps}\n`,
});
const UNIT = { Makefile: "unit:\n\tpytest --strict\ndoctest:\n\tpython3 -m doctest README.md\n" };

test.each([
  [["make unit"], { ...UNIT, ...workflow("run: make unit") }],
  [["make unit"], { ...UNIT, ".gitlab-ci.yml": windows("unit:\n  script:\n    - pip install .\n    - make unit\n") }],
  [["make unit", "make doctest"], { ...UNIT, ...workflow("run: make unit && make doctest") }],
  [["scripts/test"], { "scripts/test": "#!/bin/sh\ncoverage run -m pytest\n", ...workflow("run: scripts/test") }],
  [[`${GUESS} --doctest-modules`], workflow("run: pytest --cov src --doctest-modules")],
  [[GUESS, `${GUESS} --doctest-modules src`], workflow("run: pytest --doctest-modules src")],
  [[GUESS, `${GUESS} --doctest-modules src`], workflow("run: pytest --doctest-modules src tests")],
  [
    [`${GUESS} --doctest-modules`],
    { "tox.ini": "[testenv]\ndeps = pytest\ncommands = pytest --doctest-modules {posargs}\n" },
  ],
  [[GUESS], { "ci/test.sh": "#!/bin/sh\nnot-installed && pytest\n", ...workflow("run: ci/test.sh") }],
  [[GUESS, "python3 -m doctest README.md"], workflow("run: pytest && python -m doctest README.md")],
  [[GUESS], workflow("run: pytest -k fast tests/test_a.py")],
  [[GUESS], { ...UNIT, ...workflow("run: make unit || true") }],
  [[GUESS], { ...UNIT, ...workflow("run: make unit V=${{ matrix.v }}") }],
  [[GUESS], { ...UNIT, ...workflow("run: make unit", "env: { KEY: '${{ secrets.KEY }}' }") }],
  [[GUESS], { ...UNIT, ...workflow("run: make unit", "services: { db: { image: postgres } }") }],
  [[GUESS], { ...UNIT, ...workflow("run: make unit", "", "{ push: { tags: ['v*'] } }") }],
  [[GUESS], { ".github/workflows/ci.yml": "jobs: [" }],
])("CI leads to %j (%#)", (commands, files) => {
  expect(adopted({ ...PYTHON, ...files })).toEqual(commands);
});

test("CI names the tests of a project that shows none, in their folder", () => {
  const files = { "api/check_test.py": "", ...workflow("{ run: python check_test.py, working-directory: api }") };
  expect(adopted(files)).toEqual(["python3 check_test.py in api"]);
  expect(adopted({ "checks/all.js": "", ...workflow("run: node checks/all.js") })).toEqual(["node checks/all.js"]);
});

test("a nested module with tests gets a check of its own, unless it takes code from outside", () => {
  const files = {
    "go.mod": "",
    "tools/gen/go.mod": "",
    "tools/gen/a_test.go": "",
    "plugin/go.mod": "replace shop => ../\n",
    "plugin/a_test.go": "",
    "untested/go.mod": "",
    "examples/go.mod": "",
    "examples/a_test.go": "",
  };
  expect(adopted(files)).toEqual(["go test ./...", "go test ./... in tools/gen"]);
});

test("a project in another language than the root's tests gets a check, in its workspace's environment", () => {
  const files = {
    "package.json": JSON.stringify({ workspaces: ["web"], scripts: { test: "npm test -w web" } }),
    "web/package.json": JSON.stringify({ scripts: { test: "vitest run" } }),
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["api"]\n',
    "api/pyproject.toml": "[tool.pytest.ini_options]\n",
    "api/tests/test_a.py": "",
  };
  expect(adopted(files)).toEqual(["npm test", "uv run --all-packages pytest in api"]);
});
