// Which files steer the checks, and how each is read.
import { posix } from "node:path";
import { just } from "../scripts/launchers/just.ts";
import { make } from "../scripts/launchers/make.ts";
import { mise } from "../scripts/launchers/mise.ts";
import { composer, npm } from "../scripts/launchers/packages.ts";
import { taskfile } from "../scripts/launchers/taskfile.ts";
import { wordsIn } from "../scripts/steps.ts";
import { entriesBelow, type Entry } from "./configs/entries.ts";
import { settingsOfFlags } from "./configs/flags.ts";
import { goModSettings, gradleSettings, rubySettings } from "./configs/lines.ts";
import { linterSettings } from "./configs/linter-keys.ts";
import { conftestSettings, noxSteps, toxScripts } from "./configs/python.ts";
import {
  type ConfigFile,
  mentions,
  ofCode,
  ofEntries,
  ofLauncher,
  ownScript,
  type Reader,
  together,
} from "./configs/readers.ts";
import * as Keys from "./configs/runner-keys.ts";
import type { Setting } from "./configs/settings.ts";
import { settingsOfVariables } from "./configs/variables.ts";

/** Gives the settings among a file's entries. */
type Part = (entries: ReadonlyArray<Entry>, file: ConfigFile) => ReadonlyArray<Setting>;

const ofParts = (...parts: ReadonlyArray<Part>): Reader =>
  ofEntries((entries, file) => ({ settings: parts.flatMap((part) => part(entries, file)) }));

const below =
  (start: RegExp, part: Part): Part =>
  (entries, file) =>
    part(entriesBelow(entries, start), file);

const runner =
  (keys: Keys.RunnerKeys): Part =>
  (entries) =>
    Keys.runnerSettings(keys, entries);

const variables =
  (prefix = ""): Part =>
  (entries) =>
    settingsOfVariables(
      Object.fromEntries(entries.map(({ keys, values }) => [prefix + keys[0], values.join(" ")]).reverse()),
    );

/** A script of one of these names may run any such tool, where its commands are not known. */
const MAY_RUN_TOOL = { lint: /^lint(?::|$)|^pre-commit$/, types: /^(?:vue-tsc|tsgo|type-?check|check[:-]types)$/ };

const runs = (tool: string, file: ConfigFile) => {
  const standsFor = /^(?:tsc|mypy|pyright)$/.test(tool) ? MAY_RUN_TOOL.types : MAY_RUN_TOOL.lint;
  return mentions(file, tool) || mentions(file, standsFor);
};

/** A linter's settings matter only where a validator runs it. */
const linter =
  (tool: string): Part =>
  (entries, file) =>
    runs(tool, file) ? linterSettings(tool, entries) : [];

const ofLinter =
  (tool: string, part: Part = linter(tool)): Reader =>
  (file) =>
    runs(tool, file) ? ofParts(part)(file) : {};

const linesOf = (text: string) => text.match(/^[ \t]*[^#\s].*/gm)?.map((line) => line.trim()) ?? [];

const flagsFor =
  (tool: string): Reader =>
  ({ text }) => ({ settings: settingsOfFlags(tool, linesOf(text).flatMap(wordsIn)) });

const eslintIgnore: Reader = (file) => ({
  settings: linter("eslint")([{ keys: ["ignores"], values: linesOf(file.text) }], file),
});

const python = together(
  ofParts(
    below(/^(?:tool[.:])?pytest(?:\.ini_options)?$/, Keys.pytestSettings),
    below(/^(?:(?:tool\.)?coverage[.:])?report$/, runner(Keys.COVERAGE)),
    below(/^(?:tool\.)?mypy$/, linter("mypy")),
    ...["ruff", "pyright", "pylint", "flake8"].map((tool) =>
      below(new RegExp(String.raw`^(?:tool\.)?${tool}$`), linter(tool)),
    ),
    // `[mypy-shop.cart]` is an override for that module.
    (entries, file) =>
      linter("mypy")(
        entries.filter(({ keys }) => keys[0]?.startsWith("mypy-")),
        file,
      ),
  ),
  ofEntries((entries, file) => {
    if (!mentions(file, "tox")) return {};
    const own = entries.filter(({ keys }) => /^(?:testenv|env|tool\.tox\.)/.test(keys.join(".")));
    const isRun = (name: string) =>
      /^(?:testenv|.*env_run_base)$/.test(name) || mentions(file, name.replace(/.*[:.]/, ""));
    return {
      scripts: toxScripts(own).flatMap(([name, steps]) => (isRun(name) ? [[`tox's "${name}"`, steps] as const] : [])),
    };
  }),
);

const manifest = ofParts(
  below(/^jest$/, runner(Keys.JEST)),
  below(/^mocha$/, runner(Keys.MOCHA)),
  below(/^(?:ava|tap)$/, runner(Keys.OTHER_RUNNER)),
  below(/^(?:c8|nyc)$/, runner(Keys.COVERAGE)),
  below(/^eslintConfig$/, linter("eslint")),
  below(/^xo$/, linter("xo")),
);

const miseTask: Reader = (file) => {
  const name = file.path
    .replace(/^.*?tasks\//, "")
    .replace(/\.\w+$/, "")
    .replaceAll("/", ":");
  return /^test\b/.test(name) || mentions(file, name) ? ownScript(file) : {};
};

const cargoLints: Part = (entries, file) =>
  linter("clippy")(
    entries.filter(({ keys }) => keys.includes("lints") && keys.at(-1) !== "priority"),
    file,
  );

/** Another file may extend this one's options, but its list of files counts only where the compiler is given it. */
const tsconfig: Part = (entries, file) => {
  const name = posix.basename(file.path);
  const isGiven = name === "tsconfig.json" || mentions(file, `-b --build ${name} ./${name} ${file.path}`);
  return linterSettings(
    "tsc",
    entries.filter(({ keys }) => isGiven || keys[0] === "compilerOptions"),
  );
};

const cargoRunners: Part = (entries) =>
  entries
    .filter(({ keys }) => keys[0] === "target" && keys.at(-1) === "runner")
    .flatMap(({ values }) => settingsOfVariables({ CARGO_TARGET_ANY_RUNNER: values.join(" ") }));

/** Tests in a browser are seldom among the validators, as shows where those name another runner only. */
const browserRunner: Reader = (file) => {
  const isLeftOut =
    mentions(file, "jest vitest mocha ava --test") && !mentions(file, /playwright|cypress|karma|wdio|e2e/);
  return isLeftOut ? {} : ofParts(runner(Keys.OTHER_RUNNER))(file);
};

/** By the end of the path. */
const READERS: ReadonlyArray<readonly [RegExp, Reader]> = [
  [/package\.json/, together(ofLauncher(npm), manifest)],
  [/composer\.json/, ofLauncher(composer)],
  [/(?:GNUm|M|m)akefile/, ofLauncher(make)],
  [/\.?[jJ]ustfile|JUSTFILE/, ofLauncher(just)],
  [/[tT]askfile(?:\.dist)?\.ya?ml/, ofLauncher(taskfile)],
  [/\.?mise(?:\.\w+|\/config)?\.toml/, together(ofLauncher(mise), ofParts(below(/^env$/, variables())))],
  [/\.?mise[-/]tasks\/.+/, miseTask],
  [/(?:run[_-]?tests?|tests?)\.(?:sh|bash|bat|cmd|ps1)/, ownScript],

  [/jest\.(?:\w+\.)?config\.\w+/, ofParts(runner(Keys.JEST))],
  [/vitest\.(?:\w+\.)?(?:config|workspace|projects)(?:\.\w+){1,2}/, ofParts(runner(Keys.VITEST))],
  [/vite\.config\.\w+/, ofParts(below(/(?:^|\.)test$/, runner(Keys.VITEST)))],
  [/\.mocharc(?:\.\w+)?/, ofParts(runner(Keys.MOCHA))],
  [/mocha\.opts/, flagsFor("mocha")],
  [/(?:playwright|cypress|karma|wdio)\.(?:\w+\.)?(?:config|conf)\.\w+/, browserRunner],
  [/ava\.config\.\w+|jasmine\.json|\.taprc/, ofParts(runner(Keys.OTHER_RUNNER))],
  [/\.(?:nyc|c8)rc(?:\.\w+)?/, ofParts(runner(Keys.COVERAGE))],
  [/node\.config\.json/, ofParts(runner(Keys.NODE))],
  [/bunfig\.toml/, ofParts(below(/^test$/, runner(Keys.OTHER_RUNNER)))],
  [/\.npmrc/, ofParts(variables("npm_config_"))],

  [/\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.(?:ini|toml)|\.coveragerc/, python],
  [/conftest\.py/, ofCode((tree) => ({ settings: conftestSettings(tree) }))],
  [
    /noxfile\.py/,
    (file) =>
      mentions(file, "nox") ? ofCode((tree) => ({ scripts: [["nox's sessions", noxSteps(tree)]] }))(file) : {},
  ],

  [/Cargo\.toml/, ofParts(runner(Keys.CARGO), cargoLints)],
  [/\.cargo\/config(?:\.toml)?/, ofParts(runner(Keys.CARGO), below(/^env$/, variables()), cargoRunners)],
  [/nextest\.toml/, ofParts(runner(Keys.NEXTEST))],
  [/go\.mod/, ({ text }) => ({ settings: goModSettings(text) })],
  [/pom\.xml/, ofParts(runner(Keys.MAVEN))],
  [/maven\.config/, flagsFor("mvn")],
  [/testng\.xml/, ofParts(runner(Keys.TESTNG))],
  [/build\.gradle(?:\.kts)?/, ({ text }) => ({ settings: gradleSettings(text) })],
  [/\.rspec/, flagsFor("rspec")],
  [/Rakefile|(?:spec|rails)_helper\.rb/, ({ text }) => ({ settings: rubySettings(text) })],
  [/phpunit(?:\.dist)?\.xml(?:\.dist)?/, ofParts(runner(Keys.PHPUNIT))],

  [/tsconfig(?:\.[\w-]+)?\.json/, ofLinter("tsc", tsconfig)],
  [/eslint\.config\.\w+|\.eslintrc(?:\.\w+)?/, ofLinter("eslint")],
  [/\.eslintignore/, eslintIgnore],
  [/\.oxlintrc\.json/, ofLinter("oxlint")],
  [/biome\.jsonc?/, ofLinter("biome")],
  [/\.?ruff\.toml/, ofLinter("ruff")],
  [/\.?mypy\.ini|\.flake8/, python],
  [/\.?pylintrc/, ofLinter("pylint")],
  [/pyrightconfig\.json/, ofLinter("pyright")],
  [/\.golangci\.\w+/, ofLinter("golangci-lint")],
  [/\.rubocop(?:_todo)?\.yml/, ofLinter("rubocop")],
  [/phpstan(?:-baseline)?\.neon(?:\.dist)?/, ofLinter("phpstan")],
];

const atEndOfPath = (names: string) => new RegExp(`(?:^|/)(?:${names})$`);
const ANY_CONFIG = atEndOfPath(READERS.map(([{ source }]) => source).join("|"));

export const isRunnerConfig = (path: string): boolean => ANY_CONFIG.test(path);

/** A file that is no known config is a validator's own script. */
export const readerOf = (path: string): Reader =>
  READERS.find(([{ source }]) => atEndOfPath(source).test(path))?.[1] ?? ownScript;
