import { matches } from "../../domain/globs.ts";
import type { Language } from "./languages/language.ts";
import { searchedPaths, type ValidatorCommand, wordsOf } from "./validator-commands.ts";

const isGlob = (path: string) => /[*{]/.test(path);

/** Whether the validators' runners would find a file of tests. `existing` are the changed ones that the baseline has. */
export const reachOf = (
  validators: ReadonlyArray<ValidatorCommand>,
  { collected, collectedBy = {} }: Language,
  existing: ReadonlyArray<string>,
): ((path: string) => boolean) => {
  const programs = validators.flatMap(({ command }) => wordsOf(command)).map((word) => word.replace(/.*[\\/]/, ""));
  const runners = Object.entries(collectedBy).filter(([word]) => programs.includes(word));
  const conventions = runners.length > 0 ? runners.map(([, pattern]) => pattern) : [collected];
  const isCollected = (path: string) => conventions.some((pattern) => pattern.test(path));

  const searched = searchedPaths(validators);
  const matchesGlob = matches(searched.filter(isGlob));
  const isNamed = (path: string) => searched.includes(path) || matchesGlob(path);
  const inFolder = (path: string) => searched.some((folder) => folder === "." || path.startsWith(`${folder}/`));
  // Where a validator names the place that these tests were in, its runner looks nowhere else.
  const confined = existing.some((path) => isNamed(path) || inFolder(path));
  return (path) => isNamed(path) || (isCollected(path) && (!confined || inFolder(path)));
};
