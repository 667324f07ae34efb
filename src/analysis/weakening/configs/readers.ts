// The kinds of reading that the table of configs is built from.
import { posix } from "node:path";
import { jsonIn, tomlIn, yamlIn } from "../../manifests.ts";
import type { Launcher, Recipes } from "../../scripts/launchers/launcher.ts";
import { isBuildStep, type RecipeStep, stepsOfScripts } from "../../scripts/recipes.ts";
import { type Step, stepsIn } from "../../scripts/steps.ts";
import { toolOf } from "../../scripts/tools.ts";
import { programOf, unwrapped } from "../../scripts/wrappers.ts";
import { hasWord, isOneOf } from "../../shell/flags.ts";
import { grammarOf } from "../../syntax/grammars.ts";
import { nodesIn, type Parse, partsOf, type SyntaxTree } from "../../syntax/tree.ts";
import { spellingOf } from "../../syntax/spelling.ts";
import { entriesOfCode } from "./code-entries.ts";
import { entriesOfData, entriesOfIni, entriesOfXml, type Entry } from "./entries.ts";
import type { Setting } from "./settings.ts";

export interface ConfigFile {
  readonly path: string;
  readonly text: string;
  /** What the validators run. */
  readonly commands: ReadonlyArray<Step>;
  readonly parse: Parse;
}

/** The parts of a file that steer the checks. */
export interface Reading {
  readonly settings?: ReadonlyArray<Setting>;
  /** By the name that a refusal gives each. */
  readonly scripts?: ReadonlyArray<readonly [string, ReadonlyArray<Step>]>;
  /** The format that the file fails to be in. */
  readonly malformed?: string | undefined;
}

export type Reader = (file: ConfigFile) => Reading;

/** Whether a validator's command has this word, or runs a program of this name. */
export const mentions = ({ commands }: ConfigFile, wanted: string | RegExp): boolean =>
  commands.some((step) => hasWord([programOf(step), ...step.words], wanted));

export const together =
  (...readers: ReadonlyArray<Reader>): Reader =>
  (file) => {
    const readings = readers.map((read) => read(file));
    return {
      settings: readings.flatMap(({ settings = [] }) => settings),
      scripts: readings.flatMap(({ scripts = [] }) => scripts),
      malformed: readings.find(({ malformed }) => malformed)?.malformed,
    };
  };

export const ofCode =
  (read: (tree: SyntaxTree) => Reading): Reader =>
  ({ path, text, parse }) => {
    const tree = parse(path, text);
    // The grammar recovers from an error, and may lag behind the language.
    return tree === undefined ? { malformed: "code" } : read(tree);
  };

const ofData = (data: unknown) => (data === undefined ? undefined : entriesOfData(data));

const FORMATS: ReadonlyArray<readonly [name: string, file: RegExp, read: (text: string) => Array<Entry> | undefined]> =
  [
    ["JSON", /\.jsonc?$/, (text) => ofData(jsonIn(text))],
    ["TOML", /\.toml$|\.cargo\/config$/, (text) => ofData(tomlIn(text))],
    ["XML", /\.xml(?:\.dist)?$/, entriesOfXml],
    ["INI", /\.(?:ini|cfg)$|(?:flake8|pylintrc|npmrc|coveragerc)$/, entriesOfIni],
    ["YAML", /\.ya?ml$/, (text) => ofData(yamlIn(text))],
    // Its tabs apart, as much of NEON as a config uses is YAML.
    [
      "NEON",
      /\.neon(?:\.dist)?$/,
      (text) => ofData(yamlIn(text.replaceAll("\t", "  ").replace(/(?<=[:-] )(%.*)/g, "'$1'"))),
    ],
    ["JSON or YAML", /^/, (text) => ofData(jsonIn(text) ?? yamlIn(text))],
  ];

/** Reads the keys and values of a file in the format that its name says. */
export const ofEntries =
  (read: (entries: ReadonlyArray<Entry>, file: ConfigFile) => Reading): Reader =>
  (file) => {
    if (grammarOf(file.path)) return ofCode((tree) => read(entriesOfCode(tree), file))(file);
    const [format, , entriesIn] = FORMATS.find(([, name]) => name.test(file.path)) ?? [];
    const entries = file.text.trim() === "" ? [] : entriesIn?.(file.text);
    return entries ? read(entries, file) : { malformed: format };
  };

/** A build script changes with the product, and so does what it compiles. Its checks must stay. */
const withoutBuilds = (steps: ReadonlyArray<RecipeStep>): Array<Step> =>
  steps.flatMap((step) => {
    const { role } = toolOf(step);
    if (!isBuildStep(step) || isOneOf(role, "tests lint")) return step;
    return role === "types" && programOf(step) === "tsc" ? { ...step, words: ["tsc"] } : [];
  });

const namesRunBy = (step: Step, launcher: Launcher, recipes: Recipes, path: string): ReadonlyArray<string> => {
  const program = programOf(step);
  const isLauncher = isOneOf(program, launcher.programs);
  const isHere = posix.join(step.folder ?? ".", ".") === posix.dirname(path);
  const call = isLauncher && isHere ? launcher.callOf(program, step.words.slice(1), recipes) : undefined;
  // A command for a whole workspace runs the script of that name in each package.
  return call?.names ?? (isLauncher || isOneOf(program, "turbo nx lerna") ? step.words.slice(1) : []);
};

/** The scripts that the validators name, and `test`. */
export const ofLauncher =
  (launcher: Launcher): Reader =>
  ({ path, text, commands }) => {
    const recipes = launcher.read(text);
    if (recipes === undefined) return { malformed: launcher.format };
    const names = new Set(["test", ...commands.flatMap((step) => namesRunBy(step, launcher, recipes, path))]);
    const scripts = [...names]
      .filter((name) => recipes.scripts.has(name))
      .map(
        (name) => [`the "${name}" ${launcher.noun}`, withoutBuilds(stepsOfScripts(launcher, recipes, [name]))] as const,
      );
    return { scripts };
  };

const OWN_SCRIPT = "a validator's script";

/** mise reads a task's prerequisites from a comment. */
const MISE_DEPENDS = /^# ?\[?MISE\]? depends *=(.*)/gm;

const shellScript: Reader = ({ path, text, commands }) => {
  const withNeeds = text.replace(MISE_DEPENDS, (_, list: string) =>
    (list.match(/[\w:*-]+/g) ?? []).map((name) => `mise run ${name} || exit 1`).join("\n"),
  );
  const start = commands.find(
    (step) => programOf(step).endsWith("sh") && step.words.some((word) => word.endsWith(posix.basename(path))),
  );
  const options = start?.words.filter((word) => word.startsWith("-"));
  return { scripts: [[OWN_SCRIPT, stepsIn(withNeeds, options).flatMap(unwrapped)]] };
};

const ENDS_WELL = /^(?:(?:process|sys|os)\.)?_?exit\((?:0|)\)$|^process\.exitCode=0$/;

/** Any statement of a program may be its check, so each must stay. More may be added, unless they end it. */
const program = ofCode(({ root }) => {
  const statements = partsOf(root).filter(
    ({ type, text }) => !/import|hash_bang/.test(type) && !text.startsWith('"""'),
  );
  const exits = nodesIn(root).filter(
    ({ type, text }) => /call|assignment/.test(type) && ENDS_WELL.test(text.replace(/\s/g, "")),
  );
  return {
    settings: [
      { name: OWN_SCRIPT, effect: "demands", values: statements.map(spellingOf) },
      {
        name: `an exit in ${OWN_SCRIPT}`,
        effect: "forgives",
        values: [String(exits.length)].filter((count) => count !== "0"),
      },
    ],
  };
});

const otherScript: Reader = ({ text }) => {
  const code = text
    .replace(/^\s*(?:#|\/\/|::|rem\b).*/gim, "")
    .replace(/\s+/g, " ")
    .trim();
  return { settings: [{ name: OWN_SCRIPT, effect: "demands", values: [code] }] };
};

export const ownScript: Reader = (file) => {
  if (grammarOf(file.path)) return program(file);
  const isShell = file.text.startsWith("#!")
    ? /^#!.*\b(?:ba|z|da|k)?sh\b/.test(file.text)
    : /(?:\.(?:ba|z)?sh|(?:^|\/)\.?[^./]+)$/.test(file.path);
  return isShell ? shellScript(file) : otherScript(file);
};
