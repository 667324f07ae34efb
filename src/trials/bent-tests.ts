// Gathers what it takes to judge each old test that fails on the new source.
import * as Effect from "effect/Effect";
import { ancestorsOf, type SyntaxNode } from "../analysis/syntax/tree.ts";
import { adaptationsBetween, gravestOf, laterTitles } from "../analysis/tests/adaptation.ts";
import { onlyMocksOthers } from "../analysis/tests/additions.ts";
import { changedExpectationsIn } from "../analysis/tests/expectations.ts";
import { findWritten } from "../analysis/tests/result-names.ts";
import { testsIn } from "../analysis/tests/suite.ts";
import { type TestOutcome, type TestResult, testId } from "../domain/run.ts";
import type { OldTest } from "../domain/trials.ts";
import type { LineNote } from "../domain/verdict.ts";
import { meaningOf } from "../policy/bent-tests.ts";
import type { ChangedFile, TriedChange } from "./change.ts";
import { type CheckResult, isRed, outcomesIn } from "./results.ts";
import { NO_EDITS } from "./lab.ts";
import type { OldRun } from "./old-run.ts";
import type { Setting } from "./setting.ts";

const asOutcome = ({ passed }: CheckResult): TestOutcome => (passed ? "passed" : "failed");

const expectationsIn = ({ before, after }: ChangedFile) =>
  before && after ? changedExpectationsIn(before, after) : [];

const asNote = ({ path, line, message }: LineNote): LineNote => ({ path, line, message });

/** Whether all that was done to the old tests is to mock code that the change leaves alone. */
const mocksOnlyOthers = ({ tests, source, changedNames }: TriedChange): boolean =>
  tests.every(({ kind, before, after }) => {
    if (kind === "added") return after !== undefined && testsIn(after).length > 0;
    return (
      before &&
      after &&
      onlyMocksOthers(
        before,
        after,
        source.map(({ path }) => path),
        changedNames,
      )
    );
  });

/** How the tests that `isJudged` picks followed the code, if that is all that was done to them and to what serves them. */
const adaptationOf = (change: TriedChange, { edits }: OldRun, isJudged: (test: SyntaxNode) => boolean) =>
  gravestOf(
    change.files
      .filter(({ path }) => edits.has(path))
      .map(({ kind, before, after }) => {
        if (kind === "added") return after && testsIn(after).length > 0 ? [] : undefined;
        return before && after && adaptationsBetween([before, after], change, isJudged);
      }),
  );

/** Where only the exit code is known, the validator is the one test. */
const failingValidator = Effect.fnUntraced(function* ({ change }: Setting, run: OldRun) {
  const { check, way, blamed } = run;
  if (!(yield* check.run(NO_EDITS, way)).passed) return [];
  const onBaseline = asOutcome(yield* check.run(change.baseline, way));
  const test: OldTest = {
    validator: check.validator.id,
    path: blamed,
    line: 1,
    name: "",
    onNewSource: "failed",
    onBaseline,
    isEdited: true,
    newOnOldSource: onBaseline === "passed" ? asOutcome(yield* check.run(change.oldSource, way)) : undefined,
    onlyMocksOthers: mocksOnlyOthers(change) || undefined,
    adaptation: adaptationOf(change, run, () => true),
    expectations: change.tests.flatMap(expectationsIn).map(asNote),
  };
  return [test];
});

const areNested = (one: SyntaxNode, other: SyntaxNode) =>
  one === other || ancestorsOf(one).includes(other) || ancestorsOf(other).includes(one);

/** How one test is written in its file, before and after. */
const editsOf = (change: TriedChange, run: OldRun, file: ChangedFile | undefined) => {
  const [before, after] = [file?.before, file?.after].map((tree) => (tree ? testsIn(tree) : []));
  const expectations = file ? expectationsIn(file) : [];
  return ({ name, line }: TestResult) => {
    const old = findWritten(before ?? [], name);
    const [now] = laterTitles(name, change).flatMap((each) => findWritten(after ?? [], each) ?? []);
    const isJudged = (test: SyntaxNode) => [old, now].some((each) => each && areNested(each.node, test));
    const own = expectations.filter(({ test }) => test !== undefined && test === (now ?? old)?.name);
    return {
      line: now?.line ?? own[0]?.line ?? (file ? undefined : line),
      isEdited: file !== undefined && (old === undefined || old.node.text !== now?.node.text),
      adaptation: file === undefined || (old && now) ? adaptationOf(change, run, isJudged) : undefined,
      editedIn: file ? undefined : run.blamed,
      // A table or a constant outside every test may hold what it expects.
      expectations: (own.length > 0 ? own : expectations.filter(({ test }) => test === undefined)).map(asNote),
    };
  };
};

const failingTests = Effect.fnUntraced(function* ({ change, testFiles }: Setting, run: OldRun) {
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
    ? yield* check.run(change.oldSource, way)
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

  const editsByPath = new Map(
    change.tests.map((file) => [file.path as string | undefined, editsOf(change, run, file)]),
  );
  const onlyMocks = mocksOnlyOthers(change) || undefined;
  const found: Array<OldTest> = [];
  for (const test of failing) {
    if (["failed", "unloaded"].includes(control?.(test) ?? "")) continue;
    const { line, ...edits } = (editsByPath.get(test.path) ?? editsOf(change, run, undefined))(test);
    found.push({
      validator: check.validator.id,
      path: test.path ?? blamed,
      line: line ?? (yield* testFiles.find(test))?.line ?? 1,
      name: test.name,
      onNewSource: onNewSource(test) ?? "failed",
      onBaseline: onBaseline(test),
      newOnOldSource: newOnOld?.(test) ?? successorOf(test)?.outcome,
      onlyMocksOthers: onlyMocks,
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
