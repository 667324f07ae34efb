// What a project's CI runs says more of its tests than a guess from its manifests does.
import * as Arr from "effect/Array";
import { posix } from "node:path";
import { launcherOf, type RecipeStep } from "../analysis/scripts/recipes.ts";
import { toolOf } from "../analysis/scripts/tools.ts";
import { programOf, unwrapped } from "../analysis/scripts/wrappers.ts";
import { isOneOf } from "../analysis/shell/flags.ts";
import { type Argv, type Check, isGuess, isSuite, sameRun, suggestion } from "./check.ts";
import { entryNamed } from "./entries.ts";
import { isFit, scriptOf } from "./fitness.ts";
import type { Folder } from "./folder.ts";
import { inPlaceOfSuites, runsSuite } from "./same-tests.ts";
import { isDoctest, mayRunTests, runsTests, stepsOfCommand } from "./steps.ts";
import { toxRun, widenedBy } from "./widening.ts";
import type { CiCommand } from "./workflows.ts";

interface CiRun {
  readonly check: Check;
  readonly steps: ReadonlyArray<RecipeStep>;
  /** It is a recipe or a script of the project's, and not a runner with CI's flags. */
  readonly isOwn: boolean;
}

const NAMES_TESTS = /(?<![a-z])(?:(?:doc|unit|smoke|run)?tests?|specs?|smoke|checks?|verify)(?![a-z])/i;

const commandOf = (folder: Folder, step: CiCommand): Argv | undefined => {
  const [program, ...args] = step.words;
  const launcher = launcherOf(step);
  const name = args.at(-1) ?? "";
  const isPlainCall = args.slice(0, -1).every((word) => isOneOf(word, "run r"));
  const [entry] = launcher && isPlainCall ? entryNamed(folder, launcher, name, "test") : [];
  if (entry !== undefined || program === undefined) return entry?.check.command;
  // CI's set-up gives `python`, where many machines have only `python3`.
  return [program === "python" && !folder.canRun(program) ? "python3" : program, ...args];
};

const testRunOf = (folder: Folder, step: CiCommand): Array<CiRun> => {
  const command = commandOf(folder, step);
  if (command === undefined) return [];
  const steps = stepsOfCommand(folder, command);
  const [started = step] = unwrapped(step);
  const file = posix.normalize(started.words[isOneOf(programOf(started), "sh bash node python python3") ? 1 : 0] ?? "");
  const isScript = folder.find(file) !== undefined;
  const isRecipe = launcherOf(step) !== undefined && steps.every(({ through }) => through.length > 0);
  const name = isScript ? file : (steps[0]?.through[0] ?? "");
  const isOwn = isScript || isRecipe;
  const tests =
    steps.some(runsTests) || steps.some(isDoctest) || (isOwn && NAMES_TESTS.test(name) && mayRunTests(steps));
  if (!tests || !isFit(steps)) return [];
  const check = suggestion(isOwn ? `ci-${posix.parse(name).name}` : "ci", "test", command, step.file);
  const env = Object.keys(step.variables).length > 0 ? step.variables : undefined;
  return [{ check: { ...check, env }, steps, isOwn }];
};

const canRun = (folder: Folder, { check }: CiRun) =>
  folder.canRun(check.command[0]) && !Object.values(check.env ?? {}).some((value) => value.includes("$"));

/** These bring the programs that a command needs. */
const ENVIRONMENTS = "uv poetry pipenv pdm hatch mise npm pnpm yarn bun bundle composer";

/** CI installs its tools first, so its recipe takes the place of a guess only where this machine has them too. */
const hasItsTools = (folder: Folder, { check, steps }: CiRun): boolean =>
  isOneOf(check.command[0], ENVIRONMENTS) ||
  steps.every((step) => {
    const [program = "", subcommand] = step.words;
    const { role } = toolOf(step);
    if (isOneOf(role, "chore text") || /\$|^(?:\.|source)$/.test(program)) return true;
    return folder.canRun(program === "cargo" && role === "script" ? `cargo-${subcommand}` : program);
  });

const runsDoctests = (folder: Folder, { command }: Check) =>
  /doctest/i.test(`${command.join(" ")} ${scriptOf(stepsOfCommand(folder, command))}`);

/** The project's own command stays. A guess gives way to CI's recipe or script, or else takes CI's wider flags. */
const adopting = (folder: Folder, runs: ReadonlyArray<CiRun>, others: ReadonlyArray<Check>): Array<Check> => {
  const usable = runs.filter((run) => canRun(folder, run));
  const suites = others.filter(isSuite);
  if (suites.length === 0) return [...usable.map(({ check }) => ({ ...check, adopted: true })), ...others];

  const guesses = suites.filter(isGuess);
  const own = usable
    .filter((run) => run.isOwn && hasItsTools(folder, run))
    .find(({ steps }) => guesses.some((guess) => runsSuite(scriptOf(steps), guess)));
  const checks = own
    ? inPlaceOfSuites(own.check, scriptOf(own.steps), others)
    : widenedBy(folder, [...runs, toxRun(folder)], others);

  const hasDoctests = checks.filter(isSuite).some((check) => runsDoctests(folder, check));
  const addsDoctests = (run: CiRun) => run.steps.every(isDoctest) || (run.isOwn && runsDoctests(folder, run.check));
  const doctests = hasDoctests ? [] : usable.filter(addsDoctests);
  return [...checks, ...doctests.map(({ check }) => ({ ...check, adopted: true }))];
};

/** Adds what CI runs in a folder to the `others` that were found there. */
export const withCi = (folder: Folder, ci: ReadonlyArray<CiCommand>, others: ReadonlyArray<Check>): Array<Check> => {
  const found = ci.filter((command) => command.folder === folder.path).flatMap((step) => testRunOf(folder, step));
  const runs = Arr.dedupeWith(found, (one, other) => sameRun(one.check, other.check));
  const checks = [...adopting(folder, runs, others), ...runs.map(({ check }) => check)];
  return Arr.dedupeWith(checks, sameRun);
};
