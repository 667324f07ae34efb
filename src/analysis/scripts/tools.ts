// What a step's program is for.
import { isOneOf, lookupIn } from "../shell/flags.ts";
import type { Step } from "./steps.ts";
import { COVERAGE_THRESHOLDS, programOf } from "./wrappers.ts";

/** A `chore` checks nothing. A `script` is any program that is not known, and so may be a test. */
export type Role = "tests" | "lint" | "types" | "format" | "build" | "text" | "chore" | "script";

/** A subcommand follows its program, after a colon. */
const roleOf = lookupIn<Role>([
  {
    "jest vitest mocha _mocha ava tap tape uvu jasmine karma borp playwright:test cypress:run react-scripts:test ng:test":
      "tests",
    "node:test bun:test deno:test pytest unittest nose2 tox nox go:test gotestsum ginkgo cargo:test": "tests",
    "cargo:nextest cargo:llvm-cov rspec phpunit pest dotnet:test mvn gradle": "tests",
    "eslint oxlint biome xo standard tslint stylelint markdownlint markdownlint-cli2 knip publint deno:lint next:lint":
      "lint",
    "ruff flake8 pylint pyflakes pycodestyle bandit codespell go:vet golangci-lint staticcheck revive cargo:clippy":
      "lint",
    "rubocop standardrb phpcs shellcheck actionlint yamllint hadolint": "lint",
    "tsc tsgo vue-tsc svelte-check tsd tstyche attw flow deno:check mypy pyright basedpyright pyrefly ty cargo:check":
      "types",
    "phpstan psalm srb node:check py_compile compileall": "types",
    "prettier oxfmt dprint deno:fmt biome:format black isort yapf ruff:format gofmt gofumpt goimports go:fmt cargo:fmt":
      "format",
    "rustfmt php-cs-fixer": "format",
    "tsup tsdown unbuild esbuild rollup webpack swc babel vite:build next:build ng:build go:build cargo:build cargo:doc":
      "build",
    "javac cc gcc g++ clang dotnet:build build": "build",
    "grep egrep fgrep rg ag test [ [[ diff cmp cat head tail wc ls find stat sed awk jq yq sort uniq cut tr file":
      "text",
    "sha256sum md5sum git:grep git:diff git:status git:ls-files git:log git:show findstr": "text",
    "echo printf true false : exit return sleep pwd which trap unset shift local wait read tee date git dirname basename mktemp uname nproc":
      "chore",
    "mkdir rm rimraf del-cli del shx cp mv touch ln chmod pushd popd open coverage codecov coveralls c8 nyc": "chore",
    "vitest:list pip pip3 uv poetry bundle go:mod go:generate go:install go:clean go:get go:env go:list cover cargo:clean cargo:install":
      "chore",
    "npm:ci npm:install npm:i pnpm:install pnpm:i yarn:install bun:install composer:install playwright:install rustup":
      "chore",
  },
]);

export interface Tool {
  /** Such as `jest` or `go:test`. For a script, the program and the file that it runs. */
  readonly name: string;
  readonly role: Role;
  readonly args: ReadonlyArray<string>;
}

const RUNS_NO_TESTS =
  /^(?:clean|(?:test-)?compile|validate|classes|assemble|compile\w+|(?:checkstyle|spotless|pmd)\S*)$/;

const nameAndArguments = (step: Pick<Step, "words">): readonly [string, ReadonlyArray<string>] => {
  const program = programOf(step)
    .replace(/^(mvn|gradle)w$/, "$1")
    .replace("py.test", "pytest")
    .replace(/^(jest|vitest|mocha)\.m?js$/, "$1");
  const args = step.words.slice(1).filter((word) => program !== "cargo" || !word.startsWith("+"));
  if (isOneOf(program, "node tsx") && args.includes("--test")) return ["node:test", args];
  if (program === "node" && isOneOf(args[0], "--check -c")) return ["node:check", args.slice(1)];
  return roleOf(`${program}:${args[0]}`) ? [`${program}:${args[0]}`, args.slice(1)] : [program, args];
};

export const toolOf = (step: Pick<Step, "words">): Tool => {
  const [name, args] = nameAndArguments(step);
  const goals = args.filter((word) => !word.startsWith("-"));
  const onlyCompiles =
    isOneOf(name, "mvn gradle") && goals.length > 0 && goals.every((goal) => RUNS_NO_TESTS.test(goal));
  if (onlyCompiles) return { name: `${name}:compile`, role: "build", args };
  const hasThreshold =
    isOneOf(name, "c8 nyc coverage") && args.some((word) => isOneOf(word.split("=")[0], COVERAGE_THRESHOLDS));
  if (hasThreshold) return { name: "coverage:check", role: "lint", args };
  // `./test` is anybody's script, and these start other programs.
  const isOwnFile = /^(?!\/(?:usr|bin)\/).*\//.test(step.words[0] ?? "") && isOneOf(roleOf(name), "text chore build");
  const startsMore = args.some((word) => /^-exec|system\(/.test(word));
  const role = isOwnFile || startsMore ? undefined : roleOf(name);
  const onlyTalks = roleOf(name) !== undefined && isOneOf(args.join(" "), "--version --help version");
  if (onlyTalks || args[0]?.endsWith("/activate")) return { name: `${name} ${args[0]}`, role: "chore", args };
  return role ? { name, role, args } : { name: [step.words[0], ...goals.slice(0, 1)].join(" "), role: "script", args };
};
