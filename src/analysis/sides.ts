import { isCode, isLockFile, isReport } from "./file-names.ts";
import { isTestSide } from "./tests/paths.ts";

/**
 * - `source`: code or data of the product.
 * - `test`: tests, and what serves them.
 * - `project`: manifests, and the settings of tools.
 * - `prose`: documents and pictures.
 */
export type Side = "source" | "test" | "project" | "prose";

const PROSE =
  /\.(?:md|mdx|markdown|rst|adoc|org|tex|pdf|png|jpe?g|gif|svg|ico|webp|[1-8])$|(?:^|\/)(?:licen[cs]e|copying|notice|authors|contributors|change(?:log|s)|history|news|readme|codeowners)(?:[-.][\w.-]*)?$/i;

const PROJECT_FILES = [
  String.raw`package\.json|(?:deno|jsr|composer|[jt]sconfig[\w.-]*|biome|turbo|nx|lerna|renovate|typedoc|knip)\.jsonc?|pnpm-workspace\.yaml`,
  String.raw`pyproject\.toml|setup\.(?:py|cfg)|(?:tox|pytest|mypy)\.ini|noxfile\.py|MANIFEST\.in|Pipfile|py\.typed|[\w-]*requirements[\w/.-]*\.(?:txt|in)`,
  String.raw`go\.(?:mod|work)|(?:Cargo|rustfmt|clippy|deny|rust-toolchain|ruff|mise|netlify)\.toml|pom\.xml|[\w.-]*\.gradle(?:\.kts)?|gradle\.properties`,
  String.raw`Gemfile|Rakefile|[\w-]+\.gemspec|phpunit\.xml(?:\.dist)?|(?:GNU)?[Mm]akefile|[Jj]ustfile|(?:Taskfile|mkdocs|codecov|appveyor)\.ya?ml|CITATION\.cff`,
  String.raw`(?:vite(?:st)?|jest|babel|eslint|prettier|rollup|webpack|tsup|tsdown|build|playwright|karma|ava|commitlint|lint-staged|postcss|tailwind|stryker|xo|release)\.(?:conf(?:ig)?|workspace)(?:\.[\w-]+)*\.[cm]?[jt]s`,
];
const PROJECT = new RegExp(`(?:^|/)(?:(?:${PROJECT_FILES.join("|")})$|\\.[^/]+$)|^\\.|^docs?/(?:[\\w-]+/)?conf\\.py$`);

const IN_DOCS = /(?:^|\/)docs?\//;

export const sideOf = (path: string): Side => {
  if (isTestSide(path)) return "test";
  if (PROJECT.test(path) || isLockFile(path) || isReport(path)) return "project";
  return !isCode(path) && (PROSE.test(path) || IN_DOCS.test(path)) ? "prose" : "source";
};

const RUNNER_SETUP = /(?:^|\/)(?:(?:vitest|jest)\.config\.[\w.]+|\.mocharc\.\w+)$/;

/** A runner's own config, which can put a mock in place of any module. */
export const isRunnerSetup = (path: string): boolean => RUNNER_SETUP.test(path);

const ASIDE =
  /(?:^|\/)(?:docs?|_?examples?|samples?|demos?|bench(?:es|marks?)?|fuzz|playground|dist)\/|\.min\.js$|\.(?:bench|stories)\.\w+$/;
const GENERATED = /@generated\b|\bCode generated .*DO NOT EDIT\b/;
const HEADER_LENGTH = 500;

/** An example, a benchmark or generated code. A package of that name inside `src` is the product's own. */
export const isAside = (path: string, text = ""): boolean =>
  ASIDE.test(path.replace(/(^|\/)src\/.*\//, "$1")) || GENERATED.test(text.slice(0, HEADER_LENGTH));
