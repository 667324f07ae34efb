// Follows a command through the named scripts that it runs.
import { isOneOf } from "../shell/flags.ts";
import { just } from "./launchers/just.ts";
import type { Launcher, Recipes } from "./launchers/launcher.ts";
import { make } from "./launchers/make.ts";
import { mise } from "./launchers/mise.ts";
import { composer, npm } from "./launchers/packages.ts";
import { taskfile } from "./launchers/taskfile.ts";
import { COUNTS, FORGIVEN, startedBy, type Step, stepsIn } from "./steps.ts";
import { toolOf } from "./tools.ts";
import { programOf, unwrapped } from "./wrappers.ts";

export const LAUNCHERS: ReadonlyArray<Launcher> = [npm, composer, make, just, mise, taskfile];

export const launcherOf = (step: Step): Launcher | undefined =>
  LAUNCHERS.find(({ programs }) => isOneOf(programOf(step), programs));

export interface RecipeStep extends Step {
  /** The scripts that lead to it, the outermost first. */
  readonly through: ReadonlyArray<string>;
}

/** A test script may call these, but they make the product, and change with it. */
const BUILD_SCRIPT = /^(?:pre|post)?(?:all|build|compile|clean|gen|generate|prepare|install|deps|setup)\b|[./]/;

export const isBuildStep = ({ through }: RecipeStep): boolean =>
  through.slice(1).some((name) => BUILD_SCRIPT.test(name));

/** Scripts that call each other many times over would otherwise never be done. */
const MOST_CALLS = 500;

const runsNothing = (step: Step) =>
  programOf(step) === "make" &&
  step.words.some((word) => /^-[a-z]*[intq]|^--(?:ignore-errors|dry-run|just-print)/.test(word));

/** The steps of the scripts with these names, and of those in the same file that they call. */
export const stepsOfScripts = (
  launcher: Launcher,
  recipes: Recipes,
  names: ReadonlyArray<string>,
): Array<RecipeStep> => {
  const call = { words: [], variables: {}, weight: COUNTS, through: [] };
  return follower(launcher, recipes).ofScripts(call, names, []);
};

/** The steps that a command of the launcher's comes down to. It is its own one step if it runs no script of this file. */
export const stepsOfCall = (launcher: Launcher, recipes: Recipes, step: Step): Array<RecipeStep> =>
  follower(launcher, recipes).ofStep({ ...step, folder: undefined, through: [] });

const follower = (launcher: Launcher, recipes: Recipes) => {
  let calls = 0;

  const ofScripts = (call: RecipeStep, names: ReadonlyArray<string>, args: ReadonlyArray<string>): Array<RecipeStep> =>
    names
      .filter((name) => !call.through.includes(name) && calls++ < MOST_CALLS)
      .flatMap((name) => {
        const steps = startedBy(call, stepsIn(recipes.scripts.get(name) ?? "")).flatMap(unwrapped);
        const last = steps.findLast(({ words }) => words.at(-1) !== `post${name}`);
        return steps.flatMap((step) => {
          const words = step === last ? [...step.words, ...args] : step.words;
          return ofStep({ ...step, words, through: [...call.through, name] });
        });
      });

  const ofStep = (step: RecipeStep): Array<RecipeStep> => {
    if (launcherOf(step) !== launcher || step.folder?.match(/[^./]/)) return [step];
    const call = launcher.callOf(programOf(step), step.words.slice(1), recipes);
    // `pnpm eslint .` runs a script of that name if there is one, and else the program.
    const direct = { ...step, words: step.words.slice(step.words[1] === "run" ? 2 : 1) };
    const runsProgram =
      isOneOf(programOf(step), "pnpm yarn bun") && !isOneOf(toolOf(direct).role, "script text chore build");
    if (call === undefined) return [runsProgram ? direct : step];
    const steps = ofScripts(runsNothing(step) ? { ...step, weight: FORGIVEN } : step, call.names, call.args ?? []);
    // A script named after the program that it runs calls that program, and not itself.
    return runsProgram && step.through.includes(direct.words[0] ?? "") ? [direct] : steps;
  };

  return { ofScripts, ofStep };
};
