import {
  changes,
  executes,
  generates,
  outputs,
  type Program,
  type ProgramTable,
  RUNS_CODE,
  when,
  writes,
} from "../findings.ts";
import { hasWord } from "../flags.ts";
import { WILDCARD } from "../holes.ts";
import { projectScripts, WIPES_DATABASE } from "./packages.ts";
import { always, asksForVersion, program, tool } from "./shapes.ts";

const FORMATS = changes("it rewrites source files");

/** A folder or a quoted pattern stands for files that the tool picks itself. */
const sourceFiles = (operands: ReadonlyArray<string>) =>
  operands.filter((word) => /[^./]\.[A-Za-z]\w*$/.test(word) && (word.includes(WILDCARD) || !/[*{]/.test(word)));

const CONFIG_FLAGS = "--config --config-path --ignore-path --line-length --ext --rule --parser --plugin --exclude";

/** A formatter's files need no reading first, so they count as touched: only their layout changes. */
const formatting = (operands: ReadonlyArray<string>) => [FORMATS, ...writes(sourceFiles(operands), "touch")];

const fixesWith = (flags: string): Program =>
  program(CONFIG_FLAGS, (args) => (args.has(flags) ? formatting(args.operands) : [RUNS_CODE]));

const formatsUnless = (flags: string): Program =>
  program(CONFIG_FLAGS, (args) => (args.has(flags) ? [RUNS_CODE] : formatting(args.operands)));

const compiler = program("-o -I -L -D -l", (args, invocation) =>
  asksForVersion(invocation.args) ? [] : [RUNS_CODE, ...outputs(args.values("-o"))],
);

export const development: ProgramTable = {
  [`pytest py.test unittest tox nox nose2 coverage jest vitest mocha ava tap playwright cypress karma rspec phpunit pest
    bats ctest gotestsum ginkgo behave`]: always(changes("it runs tests, which may change any file")),
  [`mypy pyright pylint pyreverse flake8 pyflakes pycodestyle bandit staticcheck govulncheck shellcheck hadolint yamllint
    actionlint tflint golangci-lint pre-commit lint-staged dupl knip semgrep`]: always(
    changes("it runs a checker, which may write caches or fixes"),
  ),
  [`cmake ninja meson bazel gradle gradlew mvnw ant sbt xcodebuild swift zig vite webpack rollup esbuild tsup parcel
    next nuxt astro ng turbo nx lerna mkdocs hugo jekyll protoc buf goreleaser kotlinc scala
    dart flutter elixir cabal stack msbuild configure autoreconf cython venv virtualenv jupyter uvicorn gunicorn
    nodemon pm2 gopls dlv gdb lldb pandoc ffmpeg convert magick twine`]: always(RUNS_CODE),
  "sphinx-build sphinx sphinx.cmd.build": program("-b -M -c -d -D -A -t -j -w", (args, invocation) =>
    asksForVersion(invocation.args) ? [] : [RUNS_CODE, ...generates(args.operands.slice(1, 2))],
  ),
  "java javac mvn tsc": ({ args }) => when(!asksForVersion(args), RUNS_CODE),
  "make gmake just task": ({ args }) => projectScripts(args),
  "gcc g++ cc c++ clang clang++ rustc ld": compiler,
  prettier: fixesWith("-w --write"),
  "eslint oxlint stylelint biome markdownlint": fixesWith("--fix --write --apply"),
  "clang-format autopep8 yapf autoflake": fixesWith("-i --in-place"),
  "rubocop standardrb": fixesWith("-a -A --autocorrect --fix"),
  "black isort rustfmt oxfmt dprint": formatsUnless("--check --check-only --diff"),
  ruff: tool({ verbs: { format: formatsUnless("--check --diff"), check: fixesWith("--fix") }, otherwise: RUNS_CODE }),
  "gofmt gofumpt goimports shfmt": program({ valued: "-r -i -local", unbundled: true }, (args) =>
    args.has("-w --write -cpuprofile") ? formatting(args.operands) : [],
  ),
  go: tool({
    valued: "-C",
    reads: "version, doc, help, mod graph, mod why",
    verbs: {
      run: ({ args }) => [RUNS_CODE, ...executes(args.filter((word) => word.endsWith(".go")).slice(0, 1))],
      env: ({ args }) => when(hasWord(args, "-w -u"), changes("it changes Go's settings")),
      list: ({ args }) => when(hasWord(args, /^--?(mod=mod|toolexec|export)/), RUNS_CODE),
    },
    otherwise: RUNS_CODE,
  }),
  cargo: tool({
    reads: "version, search, help, locate-project, pkgid",
    loses: { "it withdraws a published package": "yank", [WIPES_DATABASE]: "sqlx database drop, sqlx database reset" },
    otherwise: RUNS_CODE,
  }),
  dotnet: tool({
    reads: "list",
    loses: { [WIPES_DATABASE]: "ef database drop", "it withdraws a published package": "nuget delete" },
    otherwise: RUNS_CODE,
  }),
};
