// What a command comes down to, as far as the files of one folder show it.
import { posix } from "node:path";
import { launcherOf, type RecipeStep, stepsOfCall } from "../analysis/scripts/recipes.ts";
import { COUNTS, FORGIVEN, startedBy, stepsIn } from "../analysis/scripts/steps.ts";
import { toolOf } from "../analysis/scripts/tools.ts";
import { programOf, unwrapped } from "../analysis/scripts/wrappers.ts";
import { hasWord, isOneOf } from "../analysis/shell/flags.ts";
import type { Folder } from "./folder.ts";

/** A recipe may call npm, whose script may call make, and so on. */
const MOST_FILES_DEEP = 4;

/** The text of the folder's own shell script that a step starts. */
const shellScriptOf = (folder: Folder, step: RecipeStep): string | undefined => {
  const path = posix.normalize(step.words[isOneOf(programOf(step), "sh bash") ? 1 : 0] ?? "");
  const text = folder.text(path);
  return /^#!.*sh\b/.test(text) || (path.endsWith(".sh") && text !== "") ? text : undefined;
};

const stepsStartedBy = (folder: Folder, step: RecipeStep): Array<RecipeStep> | undefined => {
  const script = shellScriptOf(folder, step);
  if (script !== undefined) {
    const steps = startedBy(step, stepsIn(script)).flatMap(unwrapped);
    return steps.map((each) => ({ ...each, through: step.through }));
  }
  const launcher = launcherOf(step);
  const recipes = launcher?.read(folder.text(folder.find(...launcher.files) ?? ""));
  const steps = launcher && recipes && stepsOfCall(launcher, recipes, step);
  if (steps === undefined || steps[0]?.words === step.words) return undefined;
  return steps.map((each) => ({ ...each, through: [...step.through, ...each.through] }));
};

const followed = (folder: Folder, step: RecipeStep, depth: number): Array<RecipeStep> => {
  const staysHere = !step.folder?.match(/[^./]/);
  const inner = staysHere && depth < MOST_FILES_DEEP ? stepsStartedBy(folder, step) : undefined;
  return inner?.flatMap((each) => followed(folder, each, depth + 1)) ?? [step];
};

export const stepsOfCommand = (folder: Folder, words: ReadonlyArray<string>): Array<RecipeStep> =>
  unwrapped({ words, variables: {}, weight: COUNTS }).flatMap((step) => followed(folder, { ...step, through: [] }, 0));

const ONLY_BUILDS_TESTS = /^(?:-D(?:maven\.test\.skip|skipTests)(?:=true)?|--no-run|--collect-only|--co|--listTests)$/;

/** A known runner, whose failure is not ignored. */
export const runsTests = (step: RecipeStep): boolean =>
  step.weight !== FORGIVEN && toolOf(step).role === "tests" && !hasWord(step.words, ONLY_BUILDS_TESTS);

/** Whether the steps start a known runner or a program that may be one. */
export const mayRunTests = (steps: ReadonlyArray<RecipeStep>): boolean =>
  steps.some((step) => step.weight !== FORGIVEN && isOneOf(toolOf(step).role, "tests script"));

/** Such as `python -m doctest README.md`, which no guessed runner takes in. */
export const isDoctest = ({ words }: RecipeStep): boolean => words[0] === "doctest";
