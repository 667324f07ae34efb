// Whether one command runs the tests of another.
import { type Check, isSuite } from "./check.ts";
import { stepsOf } from "./script-text.ts";

/** A suite's command, and the recipe step that runs the same tests. `$(GO)` and its like are read as `go`. */
const SAME_TESTS: ReadonlyArray<readonly [command: RegExp, step: RegExp]> = [
  [/^(?:npm|pnpm|yarn|bun) (?:run )?test\b/, /\b(?:npm|pnpm|yarn|bun) (?:run )?(?:test|t)(?![\w:-])/],
  [/\b(?:pytest|unittest|manage\.py)\b/, /\b(?:py\.?test|unittest|manage\.py test|tox|nox)\b/],
  [/^go /, /\b(?:go(?:cmd)? test|gotest(?:sum)?|ginkgo)\b.* (?:\.\/\.\.\.|\w*(?:pkg|package)s)|^gotestsum$/],
  [/^cargo /, /\bcargo (?:\+\S+ )?(?:test|nextest|llvm-cov)\b/],
  [/\bmvnw? /, /\bmvnw? .*\b(?:test|verify|package|install)\b/],
  [/\bgradlew? /, /\bgradlew? .*\b(?:test|check|build)\b/],
  [/\brspec$/, /\brspec\b/],
  [/\brake test$/, /\b(?:rake|rails) test\b/],
  [/\b(?:phpunit|pest|composer test)$/, /\b(?:phpunit|pest|composer test)\b/],
  [/^deno /, /\bdeno (?:task )?test\b/],
];

export const runsSuite = (recipe: string, { command, cwd, script }: Check): boolean => {
  const plain = recipe.replace(/\$[({](\w+)[)}]/g, (_, variable: string) => variable.toLowerCase());
  // A step that starts with `cd` runs the tests of another folder.
  const steps = stepsOf(plain).filter((step) => !step.startsWith("cd "));
  const pattern = SAME_TESTS.find(([suite]) => suite.test(command.join(" ")))?.[1];
  const repeatsScript = script !== undefined && steps.includes(script);
  return cwd === undefined && (repeatsScript || steps.some((step) => pattern?.test(step)));
};

/** Adopts the project's own command in place of the suites that it runs. */
export const inPlaceOfSuites = (own: Check, script: string, others: ReadonlyArray<Check>): Array<Check> => [
  { ...own, adopted: true },
  ...others.map((check) =>
    isSuite(check) && runsSuite(script, check) ? { ...check, adopted: false, isCovered: true } : check,
  ),
];
