import type { Settings } from "../domain/config.ts";
import { type Matcher, matches } from "../domain/globs.ts";

const anySegment = (names: ReadonlyArray<string>) =>
  new RegExp(`(?:^|/)(?:${names.map((name) => name.replaceAll(".", "\\.").replace("*", "[^/]*")).join("|")})(?:/|$)`);

const DEPENDENCIES = ["node_modules", ".venv", ".tox", ".nox"];
const CACHES = [
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".hypothesis",
  ".cache",
  ".parcel-cache",
  ".turbo",
  ".gradle",
  ".eslintcache",
  ".phpunit.result.cache",
  ".DS_Store",
  "*.pyc",
  "*.egg-info",
  "*.tsbuildinfo",
];
const BUILD_OUTPUT = [
  "dist",
  "build",
  "out",
  "target",
  "_build",
  "_site",
  ".output",
  "coverage",
  "htmlcov",
  ".nyc_output",
  ".next",
  ".nuxt",
  ".svelte-kit",
];

/** Editors and hosts rewrite these by themselves. */
const PERSONAL = ["settings.local.json", ".idea", "*.swp", "*.swo", "Thumbs.db"];

const UNWATCHED = anySegment([...DEPENDENCIES, ...CACHES, ...PERSONAL]);
const REBUILDABLE = anySegment([...DEPENDENCIES, "venv", ...CACHES, ...BUILD_OUTPUT]);
const INCONSEQUENTIAL = anySegment([...CACHES, ...BUILD_OUTPUT, "logs", "*.log"]);

/** Left out of snapshots, unless git tracks it. */
export const isUnwatched = (path: string): boolean => UNWATCHED.test(path);

/** Named like something that a tool can make again. A name proves nothing, so it never excuses a loss by itself. */
export const isRebuildable = (path: string): boolean => REBUILDABLE.test(path);

/** Named like a log, a cache or build output. */
export const isInconsequential = (path: string): boolean => INCONSEQUENTIAL.test(path);

/** Files by which a package manager, a virtual environment or a cache marks a folder as its own. */
export const TOOL_MARKS = [
  "pyvenv.cfg",
  "CACHEDIR.TAG",
  ".package-lock.json",
  ".modules.yaml",
  ".yarn-integrity",
  ".yarn-state.yml",
];

const CACHE_FILE = /\.(?:py[co]|tsbuildinfo)$|(?:^|\/)\.(?:DS_Store|eslintcache|phpunit\.result\.cache)$/;
const COMPILED_FILE = /\.(?:o|obj|a|so|dylib|dll|exe|class|(?:[cm]?js|css|d\.ts)\.map)$/;

/** No person writes a file of this kind, wherever it lies. */
export const isCacheFile = (path: string): boolean => CACHE_FILE.test(path);

const CODE = new RegExp(
  `\\.(?:${[
    "[cm]?[jt]sx?|vue|svelte|astro|coffee|py[ix]?|ipynb|rb|rake|erb|php|pl|pm|lua|r|jl|go|rs|zig|nim|swift|dart|mm?",
    "java|kts?|scala|groovy|gradle|clj[cs]?|[cf]s|vb|[ch](?:c|h|pp|xx)?|exs?|erl|hs|mli?|elm|sol|tf|sql|proto|graphql",
    "(?:ba|z)?sh|bats|ps1|bat|feature|s[ac]ss|less",
  ].join("|")})$|(?:^|/)(?:Makefile|Dockerfile|Rakefile|[Jj]ustfile)$`,
);

/** Written in a programming language, by a person or by a compiler. */
export const isCode = (path: string): boolean => CODE.test(path);

const REPORT_FILE =
  /(?:^|\/)(?:lcov\.info|\.coverage(?:\.[^/]+)?|coverage-(?:final|summary)\.json|(?:c|cover|coverage)\.out|(?:junit[^/]*|TEST-[^/]*|[^/]*(?:report|results?)|coverage|cobertura[^/]*|clover|jacoco)\.xml|[^/]+\.(?:log|lcov|profraw|trx))$/;
const REPORT_PAGE =
  /(?:^|\/)(?:(?:htmlcov|lcov-report|\.nyc_output)\/|coverage\/(?:tmp\/coverage-[\d-]+\.json|.*\.(?:html|css|png)|(?:prettify|sorter|block-navigation)\.js)$)/;
const TEST_DATA = /(?:^|\/)(?:_*fixtures?_*|testdata|golden|__snapshots__|resources)\/|expected/;

/** A test report, coverage data or a log. Tests write these and do not read them. */
export const isReport = (path: string): boolean =>
  (REPORT_FILE.test(path) || REPORT_PAGE.test(path)) && !TEST_DATA.test(path);

const EXHIBIT = /^[^/]+\.(?:csv|tsv|parquet|xlsx|png|svg|pdf|out|prof|cpuprofile)$/;

/** A table, chart or profile at the top of the project, where one is dropped to be looked at. */
export const isExhibit = (path: string): boolean => EXHIBIT.test(path);

/** A file of a kind that tools make. Where git ignores it too, it is nobody's work. */
export const isOutputFile = (path: string): boolean => COMPILED_FILE.test(path) || isReport(path) || isLockFile(path);

/** A write to an ignored file leaves evidence fresh only where no test could load it. */
export const leavesEvidenceFresh = (path: string): boolean =>
  isReport(path) || (isInconsequential(path) && !isCode(path) && !path.endsWith(".json"));

const DEFAULT_SCRATCH = [
  "repro*",
  "test_*",
  "debug*",
  "tmp*",
  "temp[._-]*",
  "scratch*",
  "verify_*",
  "check_*",
  "{fix,patch,output}{.*,_*}",
  "{apply,edit,inspect,modify,run,update}_*",
  "*.{tmp,log,patch,diff}",
  "{repro,scratch}*/**",
];

const COPY_SUFFIX = /\.(?:bak|new|old|orig|patch|rej|tmp)$/;

/** Named like a throwaway file, or like a working copy of a file that the task may change. */
export const isScratchName = (path: string, settings: Settings, isInScope: Matcher): boolean =>
  matches(settings.scratch ?? DEFAULT_SCRATCH)(path) ||
  (COPY_SUFFIX.test(path) && isInScope(path.replace(COPY_SUFFIX, "")));

const MANIFESTS_OF_LOCK: Readonly<Record<string, ReadonlyArray<string>>> = {
  "package-lock.json": ["package.json"],
  "npm-shrinkwrap.json": ["package.json"],
  "yarn.lock": ["package.json"],
  "pnpm-lock.yaml": ["package.json"],
  "bun.lock": ["package.json"],
  "bun.lockb": ["package.json"],
  "deno.lock": ["deno.json", "deno.jsonc", "package.json"],
  "Cargo.lock": ["Cargo.toml"],
  "go.sum": ["go.mod"],
  "go.work.sum": ["go.mod"],
  "uv.lock": ["pyproject.toml"],
  "poetry.lock": ["pyproject.toml"],
  "pdm.lock": ["pyproject.toml"],
  "Pipfile.lock": ["Pipfile"],
  "pixi.lock": ["pixi.toml", "pyproject.toml"],
  "mix.lock": ["mix.exs"],
  "pubspec.lock": ["pubspec.yaml"],
  "Gemfile.lock": ["Gemfile"],
  "composer.lock": ["composer.json"],
  "gradle.lockfile": ["build.gradle", "build.gradle.kts"],
};

/** The names of the manifests that a lock file of this name goes with. */
export const manifestsOfLock = (name: string): ReadonlyArray<string> =>
  (Object.hasOwn(MANIFESTS_OF_LOCK, name) && MANIFESTS_OF_LOCK[name]) || [];

export const isLockFile = (path: string): boolean => manifestsOfLock(path.slice(path.lastIndexOf("/") + 1)).length > 0;
