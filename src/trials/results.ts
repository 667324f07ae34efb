import { type TestOutcome, type TestResult, testId } from "../domain/run.ts";

export interface CheckResult {
  /** Nothing failed that passes in the working tree. A run that selected no test passes. */
  readonly passed: boolean;
  /** Absent when only the exit code is known. */
  readonly tests: ReadonlyArray<TestResult> | undefined;
  readonly timedOut: boolean;
  readonly output: string;
}

export const isRed = ({ outcome }: TestResult): boolean => outcome === "failed" || outcome === "unloaded";

/** Tells how each test fared in a run. One that is missing from a run in which something did not load is `unloaded`. */
export const outcomesIn = ({ passed, tests = [] }: CheckResult) => {
  const outcomes = new Map<string, TestOutcome>();
  for (const test of tests) if (outcomes.get(testId(test)) !== "failed") outcomes.set(testId(test), test.outcome);
  const loaded = new Set(tests.filter(({ outcome }) => outcome !== "unloaded").map(({ path }) => path));
  // A Rust file's doc tests still run when its unit tests do not compile.
  for (const { path, outcome } of tests) if (outcome === "unloaded") loaded.delete(path);
  const someDidNotLoad = tests.some(({ outcome }) => outcome === "unloaded") || (!passed && !tests.some(isRed));
  return (test: TestResult): TestOutcome | undefined => {
    const hasLoaded = test.path !== undefined && loaded.has(test.path);
    return outcomes.get(testId(test)) ?? (someDidNotLoad && !hasLoaded ? "unloaded" : undefined);
  };
};
