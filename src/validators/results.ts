// Puts together what a run's runners, its JUnit reports and its output each say about its tests.
import { hasFailed, type RunFacts, testId, type TestResult } from "../domain/run.ts";
import type { RunnerRecord } from "./runners/records.ts";

interface Sources {
  readonly records: ReadonlyArray<RunnerRecord>;
  /** The cases of the reports that the run wrote. */
  readonly junit: ReadonlyArray<TestResult> | undefined;
  readonly output: { readonly noTestsRan: boolean; readonly someTestsRan: boolean };
  readonly knownFailures: ReadonlyArray<string>;
}

const summed = (tests: ReadonlyArray<TestResult>, nameOf = testId) => ({
  ran: tests.filter(({ outcome }) => outcome !== "skipped").length,
  failed: tests.filter(hasFailed).map(nameOf).sort(),
});

/** A report's failures, where some are known by the report's name for them and others by the runner's. */
const underKnownNames = (failed: Array<string>, recorded: Array<TestResult>, known: ReadonlySet<string>) => {
  const unmatched = recorded.filter((test) => hasFailed(test) && known.has(testId(test)));
  return failed.map((name) => {
    const place = known.has(name) ? -1 : unmatched.findIndex((test) => name.endsWith(test.name.replace(/.* > /, "")));
    const [test] = place === -1 ? [] : unmatched.splice(place, 1);
    return test ? testId(test) : name;
  });
};

const reportOf = ({ junit, knownFailures }: Sources, recorded: Array<TestResult>): RunFacts["report"] => {
  const own = summed(recorded);
  const known = new Set(knownFailures);
  // A report's own name for a test has no path.
  const written = junit && summed(junit, (test) => (known.has(test.name) ? test.name : testId(test)));
  if (own.ran === 0) return written;
  const isKnownByReport = written?.failed.some((name) => known.has(name) && !own.failed.includes(name));
  // An unknown runner beside the known one may have written it.
  const isAnothers = written !== undefined && written.failed.length > 0 && own.failed.length === 0;
  if (written && (isKnownByReport || isAnothers)) {
    return { ...written, failed: underKnownNames(written.failed, recorded, known) };
  }
  return { ...own, exitExcusesKnown: true };
};

export const resultsOf = (sources: Sources) => {
  const { records, junit, output } = sources;
  // Files that run side by side finish in any order.
  const byPath = ({ path: one = "" }: TestResult, { path: other = "" }: TestResult) =>
    Number(one > other) - Number(one < other);
  const recorded = records.flatMap(({ tests }) => tests).sort(byPath);
  const report = reportOf(sources, recorded);
  const narrowed = records.some(({ start }) => start.narrowed);
  // The output still has a say, since a runner that is not known may have run tests too.
  const looksEmpty =
    output.noTestsRan || records.some(({ hasHollowPart }) => hasHollowPart) || (narrowed && !output.someTestsRan);
  const isRecorded = records.length > 0 && (recorded.length > 0 || junit === undefined);
  return {
    tests: isRecorded ? recorded : junit && [...junit],
    report,
    narrowed,
    noTestsRan: looksEmpty && !report?.ran,
    leftEarly: records.find(({ leftEarly }) => leftEarly !== undefined)?.leftEarly,
  };
};
