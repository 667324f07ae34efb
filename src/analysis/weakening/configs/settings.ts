// A config, a command line and a variable all come down to settings, which are compared by what they do.
import { matches } from "../../../domain/globs.ts";
import type { Weakening } from "../../../domain/verdict.ts";

/**
 * `includes` and `excludes` list what is run and what is not, and `widens` what is run besides. `selects` chooses tests in a
 * way that cannot be ordered. Each value of `forgives` lets a failure by, and each of `demands` can cause one.
 */
export const EFFECTS = ["includes", "excludes", "widens", "selects", "forgives", "demands"] as const;
export type Effect = (typeof EFFECTS)[number];

export interface Setting {
  /** As a refusal gives it. */
  readonly name: string;
  readonly effect: Effect;
  readonly values: ReadonlyArray<string>;
  /** It chooses what a linter or type checker sees, which no run of the tests can compare. */
  readonly isStatic?: boolean;
}

export type Complaint = Omit<Weakening, "path">;

export const selecting = (reason: string): Complaint => ({ reason, unless: "same-tests-run" });

/** What no runner or linter should look at anyway. */
const NOT_THE_PROJECT =
  /(?:^|[/!])(?:node_modules|dist|build|out|coverage|vendor|target|tmp|temp|\.?venv|__pycache__|\.(?:git|tox|nox|next|cache|idea|yarn|eggs|gravitas))(?:[/*]*$)|^\.\.\.\w*[dD]efault\w*(?:\.\w+)?$/;

const withoutRoot = (pattern: string) =>
  pattern.replace(/^(?:<rootDir>|\.)\//, "").replace(/(?:^|\/)\.\.\.$/, "") || ".";

/** A glob is taken for a path here, which a wider glob or a folder above it matches. */
const isCoveredBy = (patterns: ReadonlyArray<string>, pattern: string): boolean => {
  if (patterns.includes(pattern)) return true;
  // Go's `./cart` is one package, and `./cart/...` all below it too.
  const wider = patterns.filter((each) => !each.startsWith("!") && (each.endsWith("...") || !pattern.endsWith("...")));
  const [, start = "", choices, end = ""] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(withoutRoot(pattern)) ?? [];
  if (choices !== undefined) return choices.split(",").every((choice) => isCoveredBy(patterns, start + choice + end));
  return matches(wider.map(withoutRoot))(withoutRoot(pattern).replace("**", "**/**"));
};

const numberIn = (value: string) => (/^-?[\d.]+$/.test(value) ? Number(value) : undefined);

/** Whether `values` hold `value`, or a number that is no less. */
const reaches = (values: ReadonlyArray<string>, value: string) =>
  values.some((each) => each === value || (numberIn(each) ?? -Infinity) >= (numberIn(value) ?? Infinity));

const isWeaker = (effect: Effect, before: ReadonlyArray<string>, after: ReadonlyArray<string>): boolean => {
  const gained = after.filter((value) => !before.includes(value));
  const lost = before.filter((value) => !after.includes(value));
  switch (effect) {
    case "includes":
      if (before.length === 0)
        return after.length > 0 && !after.some((value) => /^(?:\.|\.\/|\.\/\.\.\.)$/.test(value));
      return (
        gained.some((value) => value.startsWith("!") && !NOT_THE_PROJECT.test(value)) ||
        lost.some((value) => !value.startsWith("!") && !isCoveredBy(after, value))
      );
    case "excludes":
      return gained.some(
        (value) => !NOT_THE_PROJECT.test(value) && !value.startsWith("!") && !isCoveredBy(before, value),
      );
    case "widens":
      return lost.some((value) => !isCoveredBy(after, value));
    case "selects":
      return gained.length + lost.length > 0;
    case "forgives":
      return gained.some((value) => !reaches(before, value));
    case "demands":
      return lost.some((value) => !reaches(after, value));
  }
};

const verbFor = (before: ReadonlyArray<string>, after: ReadonlyArray<string>) => {
  if (before.length === 0) return "added";
  return after.length === 0 ? "removed" : "changed";
};

const keyOf = ({ name, effect }: Setting) => `${effect} ${name}`;

const valuesByKey = (settings: ReadonlyArray<Setting>) => {
  const all = new Map<string, Array<string>>();
  for (const setting of settings) all.set(keyOf(setting), [...(all.get(keyOf(setting)) ?? []), ...setting.values]);
  return all;
};

export const weakenedSettings = (before: ReadonlyArray<Setting>, after: ReadonlyArray<Setting>): Array<Complaint> => {
  const [earlier, later] = [valuesByKey(before), valuesByKey(after)];
  const settings = new Map([...before, ...after].map((setting) => [keyOf(setting), setting]));
  return [...settings].flatMap(([key, { name, effect, isStatic }]) => {
    const [old, now] = [earlier.get(key) ?? [], later.get(key) ?? []];
    // Told nothing, a linter or compiler takes everything.
    if (!isWeaker(effect, old, now) || (isStatic && effect === "includes" && now.length === 0)) return [];
    const change = `${name} ${verbFor(old, now)}`;
    const choosesTests = effect !== "forgives" && effect !== "demands";
    if (!choosesTests) return { reason: `${change}, which can let a failure pass` };
    if (isStatic) return { reason: `${change}, which may leave code unchecked` };
    return selecting(`${change}, which may leave tests out`);
  });
};

/** One that no trial can lift comes first. */
export const gravestOf = <Each extends Complaint>(complaints: ReadonlyArray<Each>): Each | undefined =>
  complaints.find(({ unless }) => unless === undefined) ?? complaints[0];
