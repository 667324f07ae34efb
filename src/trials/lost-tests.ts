import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { holds } from "../analysis/syntax/shapes.ts";
import { findWritten } from "../analysis/tests/result-names.ts";
import type { WrittenTest } from "../analysis/tests/suite.ts";
import { type TestResult, testId } from "../domain/run.ts";
import type { OldRun } from "./old-run.ts";
import type { Setting } from "./setting.ts";

const hasRun = ({ outcome }: TestResult) => outcome === "passed" || outcome === "failed";

/**
 * The tests that ran as the baseline has them, that are still written, and that no longer run. A test that was removed
 * or renamed is no longer written, and reading the files tells which of the two it was.
 */
export const testsLost = Effect.fnUntraced(function* ({ change, testFiles }: Setting, { result, now, blamed }: OldRun) {
  const running = now.filter(hasRun);
  const runningIds = new Set(running.map(testId));
  const runningByPath = Arr.groupBy(running, ({ path }) => `/${path}`);
  const changed = new Set(change.tests.map(({ path }) => path));
  const skipped = new Set(now.filter(({ outcome }) => outcome === "skipped").map(testId));

  /** A table's rows may be named anew, so it is enough that one of them runs. A test with subtests is listed as those. */
  const stillRuns = (path: string, tests: ReadonlyArray<WrittenTest>, test: WrittenTest) =>
    [...(runningByPath[`/${path}`] ?? []), ...(runningByPath["/undefined"] ?? [])].some(({ name }) => {
      const runner = findWritten(tests, name);
      return runner !== undefined && holds(test.node, runner.node);
    });

  const isLost = Effect.fnUntraced(function* (test: TestResult) {
    if (skipped.has(testId(test))) return true;
    if (test.path !== undefined && !changed.has(test.path) && runningByPath[`/${test.path}`] === undefined) return true;
    let isWritten = false;
    for (const path of new Set([...(test.path === undefined ? [] : [test.path]), ...changed])) {
      const { tests = [] } = (yield* testFiles.fileAt(path)) ?? {};
      const written = findWritten(tests, test.name);
      if (written && stillRuns(path, tests, written)) return false;
      isWritten ||= written !== undefined;
    }
    return isWritten;
  });

  const missing = (result.tests ?? []).filter((test) => hasRun(test) && !runningIds.has(testId(test)));
  const lost = yield* Effect.filter(missing, isLost);
  const blame = ({ path }: TestResult) =>
    path !== undefined && changed.has(path) && changed.has(blamed) ? path : blamed;
  return Object.values(Arr.groupBy(lost, (test) => `/${blame(test)}`)).map((tests) => ({
    path: blame(tests[0]),
    names: tests.map(({ name }) => name),
  }));
});
