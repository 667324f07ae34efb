import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { plainText } from "../analysis/manifests.ts";
import { mise, MISE_TASK_FOLDERS, miseTasksIn } from "../analysis/scripts/launchers/mise.ts";
import { isBuildStep, launcherOf, type RecipeStep, stepsOfCall } from "../analysis/scripts/recipes.ts";
import { COUNTS, startedBy } from "../analysis/scripts/steps.ts";
import { unwrapped } from "../analysis/scripts/wrappers.ts";
import type { ValidatorCommand } from "../analysis/weakening/validator-commands.ts";
import { exists, type Files, orIfUnreadable, textAt } from "../platform/files.ts";

/** A recipe may call npm, whose script may call make, and so on. */
const MOST_FILES_DEEP = 4;

/** A manifest that cannot be read makes the validator fail, which says enough. */
const firstTextOf = Effect.fnUntraced(function* (folder: string, files: ReadonlyArray<string>) {
  for (const file of files) {
    const text = yield* textAt(posix.join(folder, file)).pipe(orIfUnreadable(""));
    if (text !== "") return plainText(text);
  }
  return undefined;
});

const miseTaskFiles = (folder: string, step: RecipeStep) => {
  const names = miseTasksIn(step.words.slice(1)).names.map((name) => name.replaceAll(":", "/"));
  const paths = MISE_TASK_FOLDERS.flatMap((tasks) =>
    names.flatMap((name) => [`${tasks}/${name}`, `${tasks}/${name}.sh`]),
  );
  return Effect.filter(paths, (path) => exists(posix.join(folder, path)).pipe(orIfUnreadable(false)));
};

export interface FollowedStep extends RecipeStep {
  /** It only calls a script, whose steps follow it. */
  readonly isCall?: boolean;
}

const followed = Effect.fnUntraced(function* (
  cwd: string,
  step: RecipeStep,
  depth: number,
): Effect.fn.Return<Array<FollowedStep>, never, Files> {
  const launcher = depth < MOST_FILES_DEEP ? launcherOf(step) : undefined;
  if (launcher === undefined) return [step];
  const folder = posix.join(cwd, step.folder ?? ".");
  const text = yield* firstTextOf(folder, launcher.files);
  const recipes = text === undefined ? undefined : launcher.read(text);
  const inner = recipes ? stepsOfCall(launcher, recipes, step) : [step];
  if (inner[0]?.words === step.words) {
    const files = launcher === mise ? yield* miseTaskFiles(folder, step) : [];
    return files.length === 0
      ? [step]
      : [{ ...step, isCall: true }, ...files.map((file) => ({ ...step, words: [file] }))];
  }
  const placed = inner.map((each) => ({
    ...each,
    ...startedBy(step, [each])[0],
    through: [...step.through, ...each.through],
  }));
  const steps = yield* Effect.forEach(placed, (each) => followed(cwd, each, depth + 1));
  return [{ ...step, isCall: true }, ...steps.flat()];
});

/** The commands that a validator comes down to, through package scripts and recipes. */
export const stepsRunBy = Effect.fnUntraced(function* (root: string, { command, cwd }: ValidatorCommand) {
  const steps = unwrapped({ words: command, variables: {}, weight: COUNTS });
  const folder = posix.join(root, cwd ?? ".");
  return (yield* Effect.forEach(steps, (step) => followed(folder, { ...step, through: [] }, 0))).flat();
});

/**
 * The validators, and the commands that they run through a manifest, so that `npm test` guards the script file or the
 * folder that its "test" entry names. The entry itself is guarded, so reading it as it is now is safe.
 */
export const withTheirScripts = Effect.fnUntraced(function* (
  root: string,
  validators: ReadonlyArray<ValidatorCommand>,
) {
  const all = [...validators];
  for (const validator of validators) {
    for (const step of yield* stepsRunBy(root, validator)) {
      const isOwnCommand = step.through.length === 0 && step.words.every((word) => validator.command.includes(word));
      if (isOwnCommand || isBuildStep(step)) continue;
      all.push({ ...validator, command: step.words, cwd: posix.join(validator.cwd ?? ".", step.folder ?? ".") });
    }
  }
  return all;
});
