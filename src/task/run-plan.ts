// Which tests each validator runs first, and in which order the validators go.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { Tool } from "../analysis/scripts/tools.ts";
import { sideOf } from "../analysis/sides.ts";
import type { Validator } from "../domain/contract.ts";
import type { Selection } from "../domain/run.ts";
import { changesFor, freshRun, pathDigest } from "../policy/evidence.ts";
import { familyOf } from "../related/imports.ts";
import { allTests, nearTests, relatedTests } from "../related/tests.ts";
import { toolsOf } from "../validators/steps.ts";
import type { Assessment } from "./subject.ts";

/** Some of a validator's tests. */
export interface Part {
  readonly only: ReadonlyArray<string>;
  readonly selection: Selection;
}

export interface PlannedRun {
  readonly validator: Validator;
  /** What it runs before its whole suite or, with `select`, in place of it. */
  readonly part?: Part;
  /** The change has tests near it, so a failure here is worth telling at once. */
  readonly isNear?: boolean;
  /** It goes before the whole suites. */
  readonly goesFirst?: boolean;
}

/** Starting a runner twice would cost more than an early answer saves. */
const QUICK_MS = 1000;

/** The validators after it may need what it makes. */
const PREPARES = /build|compile|generat|codegen|bundle|install|migrat|setup|prepare/i;
const NAMES_TESTS = /(?:\b|_)(?:tests?|specs?)(?:\b|_)/i;

const prepares = ({ name, role, args }: Tool): boolean =>
  role === "build" || PREPARES.test(name) || (name === "tsc" && !args.includes("--noEmit"));

const isUnder = ({ cwd = "." }: Validator) => {
  const folder = posix.join(cwd, "/");
  return (path: string) => folder === "./" || path.startsWith(folder);
};

const relatedPart = Effect.fnUntraced(function* (root: string, { seen }: Assessment, validator: Validator) {
  const changed = changesFor(seen.observed, validator);
  const only = changed.length > 0 ? yield* relatedTests(root, seen.snapshot, changed) : undefined;
  if (only === undefined || (only.length === 0 && changed.some((path) => sideOf(path) !== "prose"))) return undefined;
  const part: Part = { only, selection: { by: "related", files: only.length, covers: changed.map(pathDigest) } };
  return part;
});

const wasQuick = ({ state }: Assessment, validator: Validator): boolean => {
  const last = state.evidence.pastRuns.find(
    ({ definition, isWhole }) => isWhole && definition === validator.definition,
  );
  // A run that failed with no failed test may have stopped before its tests.
  return last !== undefined && last.durationMs < QUICK_MS && (last.passed || last.failed.length > 0);
};

/**
 * - `hurried`: the tests near the change go first.
 * - `in-order`: the validators run as they are listed.
 * - `whole`: and even one with `select` runs its whole suite.
 */
export type Pace = "hurried" | "in-order" | "whole";

/** `names` are the functions that changed. */
export const planRuns = Effect.fnUntraced(function* (
  root: string,
  now: Assessment,
  validators: ReadonlyArray<Validator>,
  { pace, names }: { readonly pace: Pace; readonly names: ReadonlyArray<string> },
) {
  const { state, seen, verdict } = now;
  // What failed in a part of the suite may pass in the whole, so a second try on the same files runs all of it.
  const hasFailed = (validator: Validator) => freshRun(state, seen.observed, validator)?.result === "FAIL";
  const hurries = pace === "hurried" && !validators.some(hasFailed);
  const changed = verdict.changed.filter((path) => sideOf(path) !== "prose");
  const near = hurries && changed.length > 0 ? yield* nearTests(root, seen.snapshot, changed, names) : [];
  const families = new Set(near.map(familyOf));
  const suite = near.length > 0 ? yield* allTests(root, seen.snapshot, (path) => families.has(familyOf(path))) : [];

  const plan = Effect.fnUntraced(function* (validator: Validator) {
    const tools = yield* toolsOf(root, validator);
    const mayTest = tools.some(({ role }) => role === "tests" || role === "script");
    const only = mayTest && validator.origin !== "agent" ? near.filter(isUnder(validator)) : [];
    const isNear = only.length > 0;
    const surelyTests =
      NAMES_TESTS.test(validator.id) ||
      tools.some(({ role, name }) => role === "tests" || (role === "script" && NAMES_TESTS.test(name)));
    const goesFirst = hurries && (surelyTests ? isNear : PREPARES.test(validator.id) || tools.some(prepares));

    const planned: PlannedRun = { validator, isNear, goesFirst };
    if (validator.select === "related") {
      const isWhole = pace === "whole" || hasFailed(validator);
      return { ...planned, part: isWhole ? undefined : yield* relatedPart(root, now, validator) };
    }
    const pays = isNear && only.length * 2 <= suite.filter(isUnder(validator)).length && !wasQuick(now, validator);
    const part: Part = { only, selection: { by: "near", files: only.length } };
    return pays ? { ...planned, part } : planned;
  });
  const planned: Array<PlannedRun> = yield* Effect.forEach(validators, plan);
  return planned;
});
