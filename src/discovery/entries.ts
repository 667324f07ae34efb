// The checks that a project names itself, in a Makefile, a justfile, a Taskfile or mise's config.
import * as Arr from "effect/Array";
import { just } from "../analysis/scripts/launchers/just.ts";
import type { Launcher } from "../analysis/scripts/launchers/launcher.ts";
import { make } from "../analysis/scripts/launchers/make.ts";
import { mise } from "../analysis/scripts/launchers/mise.ts";
import { taskfile } from "../analysis/scripts/launchers/taskfile.ts";
import type { RecipeStep } from "../analysis/scripts/recipes.ts";
import { stepsIn } from "../analysis/scripts/steps.ts";
import { toolOf } from "../analysis/scripts/tools.ts";
import { makeRules } from "../analysis/weakening/scripts.ts";
import { type Argv, type Check, isSuite, sameRun, suggestion, testCheck } from "./check.ts";
import { isFit, scriptOf } from "./fitness.ts";
import type { Folder } from "./folder.ts";
import { inPlaceOfSuites, runsSuite } from "./same-tests.ts";
import { stepsOf, wholeScript } from "./script-text.ts";
import { isDoctest, runsTests, stepsOfCommand } from "./steps.ts";
import { widenedBy } from "./widening.ts";

const KINDS = {
  test: "test",
  tests: "test",
  check: "test",
  verify: "test",
  lint: "lint",
  typecheck: "typecheck",
} as const;

/** Task and mise pass over a task whose sources look unchanged, and that would be a pass with no run. */
const forced = (text: string) => (/^\s*"?(?:sources|status)"?\s*[:=]/m.test(text) ? ["--force"] : []);

const TASK_RUNNERS: ReadonlyArray<readonly [Launcher, start: (text: string) => Argv]> = [
  [make, () => ["make"]],
  [just, () => ["just"]],
  [taskfile, (text) => ["task", ...forced(text)]],
  [mise, (text) => ["mise", "run", ...forced(text)]],
];

interface Entry {
  readonly name: string;
  readonly check: Check & { readonly script: string };
  readonly steps: ReadonlyArray<RecipeStep>;
  /** The text of the file that holds it, and its own shell text. */
  readonly fileText: string;
  readonly recipe: string;
}

/** The entry of this name, unless it is missing, does nothing, or cannot start without a person. */
export const entryNamed = (folder: Folder, launcher: Launcher, name: string, kind: Check["kind"]): Array<Entry> => {
  const start = TASK_RUNNERS.find(([each]) => each === launcher)?.[1];
  const file = folder.find(...launcher.files);
  if (start === undefined || file === undefined) return [];
  const fileText = folder.text(file);
  const recipes = launcher.read(fileText);
  const recipe = recipes?.scripts.get(name);
  if (recipe === undefined || recipes?.attended?.has(name)) return [];

  const command: Argv = [...start(fileText), name];
  const steps = stepsOfCommand(folder, command);
  if (steps.every((step) => toolOf(step).role === "chore")) return [];
  // Make's variables may come from other files, so its recipes are compared as they are written.
  const script = launcher === make ? wholeScript(makeRules(fileText), name) : scriptOf(steps);
  const check = suggestion(`${command[0]}-${name}`, kind, command, `${file} ${launcher.noun} "${name}"`);
  return [{ name, check: { ...check, script }, steps, fileText, recipe }];
};

/** Whether its tests start through a program that is missing, such as `uv`. mise brings its own. */
const lacksRunner = (folder: Folder, { check, recipe }: Entry): boolean =>
  check.command[0] !== "mise" &&
  stepsIn(recipe).some(({ words, variables }) => {
    const [program = ""] = words;
    const isFromPath = /^[\w.-]+$/.test(program) && variables.PATH === undefined && !/\bactivate\b/.test(recipe);
    return isFromPath && !folder.canRun(program) && stepsOfCommand(folder, words).some(runsTests);
  });

/** Whether it may become a validator here. One that cannot start would never pass. */
const isUsable = (folder: Folder, entry: Entry, suites: ReadonlyArray<Check>): boolean => {
  const hasFallback = suites.some((suite) => folder.canRun(suite.command[0]) && runsSuiteOf(entry, suite));
  return folder.canRun(entry.check.command[0]) && isFit(entry.steps) && !(hasFallback && lacksRunner(folder, entry));
};

const runsSuiteOf = ({ check, steps }: Entry, suite: Check): boolean =>
  runsSuite(`${check.script} && ${scriptOf(steps)}`, suite);

/** A command without what only finds the runner or sets how much it prints. */
const bare = (command: string) =>
  command.replace(/^(?:(?:uv|poetry|pipenv) run |\S*python3? -m )+/, "").replace(/ (?:-v+|-q|--verbose)(?= |$)/g, "");

/** Makefile lines that can change what a recipe does, though its text stays the same. */
const SETS_VARIABLES = /^(?:export\b|-?include\b|\.EXPORT_ALL_VARIABLES|test *:.*=)/m;

/** It is a Make target that is nothing but one of the suites, or a suite's script calls it. */
const addsNothing = ({ check, fileText }: Entry, suites: ReadonlyArray<Check>): boolean => {
  const isPlainWrapper =
    check.command[0] === "make" &&
    !SETS_VARIABLES.test(fileText) &&
    suites.some(({ command }) => bare(command.join(" ")) === bare(check.script));
  return isPlainWrapper || suites.some(({ script = "" }) => stepsOf(script).includes(check.command.join(" ")));
};

/** The runs of tests in an entry that cannot be used, as checks of their own, where they are written out in full. */
const liftedFrom = (folder: Folder, { check, recipe, fileText }: Entry, isWanted = runsTests): Array<Check> =>
  stepsIn(recipe).flatMap(({ words: [program, ...args], variables, folder: elsewhere }) => {
    if (program === undefined || elsewhere !== undefined || Object.keys(variables).length > 0) return [];
    const command: Argv = [program, ...args];
    const steps = stepsOfCommand(folder, command);
    const isPlain = fileText.includes(command.join(" ")) && !/[$*]/.test(command.join(" "));
    const isTestRun = steps.some(isWanted) && isFit(steps) && folder.canRun(program);
    const id = steps.some(isDoctest) ? "doctests" : "test";
    return isPlain && isTestRun ? [testCheck(id, command, check.provenance)] : [];
  });

/** What stands in for a test entry that cannot be used here: the guesses, or else the entry's own runs of tests. */
const withoutEntry = (folder: Folder, entry: Entry, others: ReadonlyArray<Check>): Array<Check> => {
  const doctests = liftedFrom(folder, entry, isDoctest);
  const suites = others.some(isSuite) ? widenedBy(folder, [entry], others) : [...liftedFrom(folder, entry), ...others];
  const checks = [...suites, ...doctests];
  if (!isFit(entry.steps) || folder.canRun(entry.check.command[0])) return checks;
  // With nothing to stand in for it, a check that says what to install is better than none.
  return [
    ...checks,
    checks.some(isSuite) ? { ...entry.check, lacksLauncher: true } : { ...entry.check, adopted: true },
  ];
};

/**
 * Adds the entries to the `others` of their folder. The test entry is the project's own command, so it is adopted in
 * place of the suites that it runs. Where it cannot be, what it tells of the tests is still used.
 */
export const withEntries = (folder: Folder, others: ReadonlyArray<Check>): Array<Check> => {
  const entries = Object.entries(KINDS).flatMap(([name, kind]) =>
    TASK_RUNNERS.flatMap(([launcher]) => entryNamed(folder, launcher, name, kind)),
  );
  const suites = others.filter(isSuite);
  // Where other tests are known, a `check` that runs none of them is a linter.
  const forTests = entries.filter(
    (entry) =>
      entry.check.kind === "test" &&
      (entry.name === "test" || suites.length === 0 || suites.some((suite) => runsSuiteOf(entry, suite))),
  );
  const isLinter = (entry: Entry) => entry.check.kind === "test" && !forTests.includes(entry);
  const suggested = entries
    .filter(({ steps }) => isFit(steps))
    .map((entry): Check => (isLinter(entry) ? { ...entry.check, kind: "lint" } : entry.check));
  const andSuggested = (checks: ReadonlyArray<Check>) => Arr.dedupeWith([...checks, ...suggested], sameRun);

  const own = forTests.find((entry) => isUsable(folder, entry, suites));
  if (own === undefined) return andSuggested(forTests[0] ? withoutEntry(folder, forTests[0], others) : others);
  if (addsNothing(own, suites)) return andSuggested(others);
  return andSuggested(inPlaceOfSuites(own.check, `${own.check.script} && ${scriptOf(own.steps)}`, others));
};
