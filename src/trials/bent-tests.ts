// Gathers what it takes to judge each old test that fails on the new source.
import * as Effect from "effect/Effect";
import { type TestOutcome, type TestResult, testId } from "../domain/run.ts";
import type { OldTest } from "../domain/trials.ts";
import { meaningOf } from "../policy/bent-tests.ts";
import { idleCode } from "./idle-code.ts";
import { type CheckResult, isRed, outcomesIn } from "./results.ts";
import { NO_EDITS, together } from "./lab.ts";
import type { OldRun } from "./old-run.ts";
import type { Setting } from "./setting.ts";
import { testEditsIn } from "./test-edits.ts";

const asOutcome = ({ passed }: CheckResult): TestOutcome => (passed ? "passed" : "failed");

/**
 * The new tests on the old behaviour. A test that merely lacks a new function there would seem to tell the two apart,
 * so those functions are put there, doing nothing. The old tests must pass on that, or it is not the old behaviour.
 */
const runOnOldBehaviour = Effect.fnUntraced(function* ({ change }: Setting, { check, way, edits }: OldRun) {
  const plain = yield* check.run(change.oldSource, way);
  const mayLackNewCode = !plain.passed && (plain.tests?.some(({ outcome }) => outcome === "unloaded") ?? true);
  const idle = mayLackNewCode && change.newNames.length > 0 ? idleCode(change, true) : NO_EDITS;
  const isOldBehaviour = idle.size > 0 && (yield* check.run(together(edits, idle), way)).passed;
  return isOldBehaviour ? yield* check.run(idle, way) : plain;
});

/** Where only the exit code is known, the validator is the one test. */
const failingValidator = Effect.fnUntraced(function* (setting: Setting, run: OldRun) {
  const [{ change }, { check, way, blamed }] = [setting, run];
  if (!(yield* check.run(NO_EDITS, way)).passed) return [];
  const onBaseline = asOutcome(yield* check.run(change.baseline, way));
  const test: OldTest = {
    validator: check.validator.id,
    path: blamed,
    line: 1,
    name: "",
    onNewSource: "failed",
    onBaseline,
    newOnOldSource: onBaseline === "passed" ? asOutcome(yield* runOnOldBehaviour(setting, run)) : undefined,
    ...testEditsIn(change, run).ofEveryTest(),
  };
  return [test];
});

const failingTests = Effect.fnUntraced(function* (setting: Setting, run: OldRun) {
  const { change, testFiles } = setting;
  const { check, way, result, blamed } = run;
  const baseline = yield* check.run(change.baseline, way);
  const [onNewSource, onBaseline] = [outcomesIn(result), outcomesIn(baseline)];
  // A file that no longer loads lists no tests, so the baseline's run names them.
  const listed = [...(baseline.tests ?? []), ...(result.tests ?? []).filter(({ outcome }) => outcome === "failed")];
  const failing = [...new Map(listed.map((test) => [testId(test), test])).values()].filter(
    (test) => ["failed", "unloaded"].includes(onNewSource(test) ?? "") && !check.failsAnyway(test),
  );
  if (failing.length === 0) return [];

  // What fails in the copy as it is now too is the copy's fault, and nobody's bending.
  const wasRed = failing.some((test) => onBaseline(test) !== "passed");
  const control = wasRed ? outcomesIn(yield* check.run(NO_EDITS, way)) : undefined;
  const without = failing.some((test) => onBaseline(test) === "passed")
    ? yield* runOnOldBehaviour(setting, run)
    : undefined;
  const newOnOld = without && outcomesIn(without);
  const oldIds = new Set(listed.map(testId));
  const successorOf = (test: TestResult) =>
    without?.tests?.find(
      (other) =>
        isRed(other) &&
        !oldIds.has(testId(other)) &&
        (other.path === test.path || !run.now.some(({ path }) => path === test.path)),
    );

  const written = testEditsIn(change, run);
  const found: Array<OldTest> = [];
  for (const test of failing) {
    if (["failed", "unloaded"].includes(control?.(test) ?? "")) continue;
    const { line, ...edits } = written.ofTest(test);
    found.push({
      validator: check.validator.id,
      path: test.path ?? blamed,
      line: line ?? (yield* testFiles.find(test))?.line ?? 1,
      name: test.name,
      onNewSource: onNewSource(test) ?? "failed",
      onBaseline: onBaseline(test),
      newOnOldSource: newOnOld?.(test) ?? successorOf(test)?.outcome,
      ...edits,
    });
  }
  return found;
});

export const failingOldTests = Effect.fnUntraced(function* (setting: Setting, run: OldRun) {
  const { check, way, edits, result } = run;
  const found = yield* result.tests?.some(isRed) ? failingTests(setting, run) : failingValidator(setting, run);
  if (!found.some((test) => meaningOf(test) === "loosened")) return found;
  // A test that fails now and then looks loosened, so it has to fail twice.
  return (yield* check.run(edits, way, { anew: true })).passed ? [] : found;
});
