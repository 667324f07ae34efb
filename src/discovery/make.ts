import { makeRules } from "../analysis/weakening/scripts.ts";
import { type Check, isSuite, suggestion } from "./check.ts";
import type { Folder } from "./folder.ts";
import { doesNothing, neverEnds, stepsOf, wholeScript } from "./script-text.ts";

const TARGETS = { test: "test", check: "test", verify: "test", lint: "lint", typecheck: "typecheck" } as const;

/** A suite's command, and the recipe step that runs the same tests. `$(GO)` and its like are read as `go`. */
const SAME_TESTS: ReadonlyArray<readonly [command: RegExp, step: RegExp]> = [
  [/^(?:npm|pnpm|yarn|bun) (?:run )?test\b/, /\b(?:npm|pnpm|yarn|bun) (?:run )?(?:test|t)(?![\w:-])/],
  [/\b(?:pytest|unittest|manage\.py)\b/, /\b(?:py\.?test|unittest|manage\.py test|tox|nox)\b/],
  [/^go /, /\b(?:go(?:cmd)? test|gotest(?:sum)?|ginkgo)\b.* (?:\.\/\.\.\.|\w*(?:pkg|package)s)/],
  [/^cargo /, /\bcargo (?:\+\S+ )?(?:test|nextest)\b/],
  [/\bmvnw? /, /\bmvnw? .*\b(?:test|verify|package|install)\b/],
  [/\bgradlew? /, /\bgradlew? .*\b(?:test|check|build)\b/],
  [/\brspec$/, /\brspec\b/],
  [/\brake test$/, /\b(?:rake|rails) test\b/],
  [/\b(?:phpunit|pest|composer test)$/, /\b(?:phpunit|pest|composer test)\b/],
  [/^deno /, /\bdeno (?:task )?test\b/],
];

const runsSuite = (recipe: string, { command, cwd, script }: Check): boolean => {
  const plain = recipe.replace(/\$[({](\w+)[)}]/g, (_, variable: string) => variable.toLowerCase());
  // A step that starts with `cd` runs the tests of another folder.
  const steps = stepsOf(plain).filter((step) => !step.startsWith("cd "));
  const pattern = SAME_TESTS.find(([suite]) => suite.test(command.join(" ")))?.[1];
  const repeatsScript = script !== undefined && steps.includes(script);
  return cwd === undefined && (repeatsScript || steps.some((step) => pattern?.test(step)));
};

/** A command without what only finds the runner or sets how much it prints. */
const bare = (command: string) =>
  command.replace(/^(?:(?:uv|poetry|pipenv) run |\S*python3? -m )+/, "").replace(/ (?:-v+|-q|--verbose)(?= |$)/g, "");

/** Makefile lines that can change what a recipe does, though its text stays the same. */
const SETS_VARIABLES = /^(?:export\b|-?include\b|\.EXPORT_ALL_VARIABLES|test *:.*=)/m;

/**
 * Adds the Makefile's checks to the `others` of its folder. Its test target is the project's own command, so it is
 * adopted in place of the suites that it runs, unless it is nothing but one of them.
 */
export const withMakeChecks = (folder: Folder, others: ReadonlyArray<Check>): Array<Check> => {
  const file = folder.find("GNUmakefile", "makefile", "Makefile");
  if (file === undefined) return [...others];
  const rules = makeRules(folder.text(file));
  const checks = Object.entries(TARGETS)
    .filter(([target]) => !doesNothing(rules, target) && !neverEnds(wholeScript(rules, target)))
    .map(([target, kind]) => ({
      ...suggestion(`make-${target}`, kind, ["make", target], `${file} target "${target}"`),
      script: wholeScript(rules, target),
    }));

  const suites = others.filter(isSuite);
  // Where other tests are known, a `check` that runs none of them is a linter.
  const own = checks.find(
    ({ id, kind, script }) =>
      kind === "test" && (id === "make-test" || suites.length === 0 || suites.some((each) => runsSuite(script, each))),
  );
  if (own === undefined) return [...others, ...checks];
  const isPlainWrapper =
    !SETS_VARIABLES.test(folder.text(file)) &&
    suites.some(({ command }) => bare(command.join(" ")) === bare(own.script));
  const isRunByScript = suites.some(({ script = "" }) => stepsOf(script).includes(own.command.join(" ")));
  if (isPlainWrapper || isRunByScript) return [...others, ...checks];
  return [
    { ...own, adopted: true },
    ...others.map((check) =>
      isSuite(check) && runsSuite(own.script, check) ? { ...check, adopted: false, isCovered: true } : check,
    ),
    ...checks.filter((check) => check !== own),
  ];
};
