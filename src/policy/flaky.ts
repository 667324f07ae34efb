// What has both failed and passed on the same content.
import * as Arr from "effect/Array";
import { type Failures, testId, type TestResult } from "../domain/run.ts";
import type { PastRun } from "../projections/evidence.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import type { ObservedInputs } from "./evidence.ts";
import { listedName } from "./failures.ts";

export interface NewRun {
  readonly definition: string;
  readonly inputs: string;
  readonly code: string | undefined;
  readonly passed: boolean;
  readonly failures: Failures | undefined;
  readonly tests: ReadonlyArray<TestResult> | undefined;
}

export interface Flake {
  /** Absent where only the validator's exit code is known. */
  readonly test?: TestResult;
  /** Prose or comments differed between the two runs. */
  readonly isNearly: boolean;
  /** Its failure was in a run of a part of the suite. */
  readonly isAlone: boolean;
}

const MOST_FLAKES = 10;

/** Such a test may well be mended by an edit to prose or a comment. */
const READS_PROSE =
  /readme|\bdocs?(?:\b|_|test|string)|documentation|changelog|example|licen[cs]e|comment|lint|\.(?:md|rst)\b/i;

/** `run` is one that ended by itself, and that the fold has yet to see. */
export const flakesIn = (
  { evidence, footprint }: State,
  { ignoredWrites }: ObservedInputs,
  run: NewRun,
): Array<Flake> => {
  // No digest shows a write to an ignored file.
  const writtenAt = Math.max(0, ...ignoredWrites.map((path) => namedAs(footprint, path)?.seq ?? 0));
  const own = evidence.pastRuns.filter(({ definition, seq }) => definition === run.definition && seq > writtenAt);
  const same = own.filter(({ inputs }) => inputs === run.inputs);
  const nearly = own.filter(({ inputs, code }) => inputs !== run.inputs && code !== undefined && code === run.code);
  const flake = (other: PastRun | undefined, test?: TestResult): Array<Flake> =>
    other ? [{ test, isNearly: other.inputs !== run.inputs, isAlone: !other.isWhole && !other.passed }] : [];
  const hasPassed = ({ passed, isWhole }: PastRun) => passed && isWhole;

  const failing = new Set([...(run.failures?.new ?? []), ...(run.failures?.old ?? [])]);
  const suspects = new Set([...failing, ...[...same, ...nearly].flatMap(({ failed }) => failed)]);
  const tests = (suspects.size === 0 ? [] : (run.tests ?? [])).flatMap((test) => {
    const name = listedName(testId(test));
    if (!suspects.has(name)) return [];
    const comparable = READS_PROSE.test(name) ? same : [...same, ...nearly];
    if (test.outcome === "failed") return flake(comparable.find(hasPassed), test);
    const passes = test.outcome === "passed" && !failing.has(name);
    return passes
      ? flake(
          comparable.find(({ failed }) => failed.includes(name)),
          test,
        )
      : [];
  });
  const distinct = Arr.dedupeWith(
    tests.slice(0, MOST_FLAKES),
    (one, other) => one.test?.name === other.test?.name && one.test?.path === other.test?.path,
  );
  if (distinct.length > 0 || run.failures !== undefined) return distinct;

  // A linter reads comments and prose, so by exit code only the very same files count.
  return flake(same.find(run.passed ? ({ passed, failed }) => !passed && failed.length === 0 : hasPassed));
};

export const flakeText = (validator: string, { test, isNearly, isAlone }: Flake): string => {
  const what = test ? `"${listedName(test.name)}"` : validator;
  const files = isNearly ? "the same code, with only prose or comments changed" : "the same files";
  const orAlone = isAlone ? ", or needs other tests to run before it" : "";
  return `${what} both failed and passed on ${files}, so it is flaky${orAlone}`;
};
