// The trial without the change: the new tests run on the old source.
import * as Effect from "effect/Effect";
import { escape as escapeRegExp } from "effect/RegExp";
import { testsIn } from "../analysis/tests/suite.ts";
import type { TestResult } from "../domain/run.ts";
import type { RedTest } from "../domain/trials.ts";
import { isWitness } from "../policy/backing.ts";
import { type Check, type Way, WHOLE } from "./checks.ts";
import { type CheckResult, isRed, outcomesIn } from "./results.ts";
import { idleCode } from "./idle-code.ts";
import { together } from "./lab.ts";
import { probesOf, type Reach } from "./reach.ts";
import type { Setting } from "./setting.ts";

interface Attempt {
  readonly check: Check;
  readonly way: Way;
  /** Its result with the change, where the reach trial has one. */
  readonly result?: CheckResult;
}

/** The run on idle code. Undoing the rest can leave code that does not compile, and then only the new functions are idle. */
const runOnIdleCode = Effect.fnUntraced(function* ({ change, idleTests }: Setting, { check, way }: Attempt) {
  let result: CheckResult | undefined;
  for (const undoesTheRest of [true, false]) {
    const edits = idleCode(change, undoesTheRest);
    if (edits.size === 0) break;
    result = yield* check.run(together(idleTests, edits), way);
    if (result.passed || (result.tests?.some(({ outcome }) => outcome === "failed") ?? true)) break;
  }
  return result;
});

const namesAny = (names: ReadonlyArray<string>) => {
  const pattern = new RegExp(`(?<![\\w$])(?:${names.map(escapeRegExp).join("|")})(?![\\w$])`);
  return (text: string) => names.length > 0 && pattern.test(text);
};

/** The tests that pass with the change. Markers may have failed one, so a run without them has the last word. */
const withChange = ({ idleTests }: Setting, { check, way, result }: Attempt) =>
  result?.passed ? Effect.succeed(result) : check.run(idleTests, way);

/** Where only the exit code is known, the validator is the one test. */
const redValidator = Effect.fnUntraced(function* (setting: Setting, attempt: Attempt, isOnIdleCode: boolean) {
  const { tests, source, newNames } = setting.change;
  const texts = [...tests.map(({ after }) => after), ...setting.nearFiles.map(({ tree }) => tree)].map(
    (tree) => tree?.text ?? "",
  );
  const needsNewCode = isOnIdleCode || texts.some(namesAny(newNames));
  const idle = needsNewCode ? yield* runOnIdleCode(setting, attempt) : undefined;
  const red: RedTest = {
    validator: attempt.check.validator.id,
    path: tests[0]?.path ?? setting.near[0] ?? source[0]?.path ?? "",
    line: 1,
    name: "",
    needsNewCode: needsNewCode || undefined,
    onIdleCode: idle && (idle.passed ? "passed" : "failed"),
  };
  return [red];
});

const redTestsOf = Effect.fnUntraced(function* (setting: Setting, attempt: Attempt) {
  const { change, idleTests, testFiles } = setting;
  const { check, way } = attempt;
  // Where nothing that existed has changed, the old source could only fail to load.
  const onlyAdds = change.source.every(({ code }) => code?.onlyAdds);
  const without = onlyAdds
    ? yield* runOnIdleCode(setting, attempt)
    : yield* check.run(together(idleTests, change.oldSource), way);
  if (without === undefined || without.passed) return [];

  const now = yield* withChange(setting, attempt);
  // A run that hangs without the change names no test.
  const namesNoTest = now.tests === undefined || (without.tests?.length && !without.tests.some(isRed));
  if (namesNoTest || without.timedOut) return now.passed ? yield* redValidator(setting, attempt, onlyAdds) : [];

  const outcomeWithout = outcomesIn(without);
  const isNew = namesAny(change.newNames);
  const oldTexts = new Set(
    change.tests.flatMap(({ before }) => (before ? testsIn(before) : [])).map(({ node }) => node.text),
  );
  const candidates: Array<{ test: TestResult; line: number; needsNewCode: boolean }> = [];
  for (const test of now.tests?.filter(({ outcome }) => outcome === "passed") ?? []) {
    const outcome = outcomeWithout(test);
    if (outcome !== "failed" && outcome !== "unloaded") continue;
    const { node, line = test.line ?? 1 } = (yield* testFiles.find(test)) ?? {};
    const namesNewCode = node !== undefined && isNew(node.text);
    // An old test is only held up by the new ones beside it, and may well fail when a new helper does nothing.
    if (outcome === "unloaded" && node && oldTexts.has(node.text) && !namesNewCode) continue;
    candidates.push({ test, line, needsNewCode: onlyAdds || outcome === "unloaded" || namesNewCode });
  }

  const idle = candidates.some(({ needsNewCode }) => needsNewCode) ? yield* runOnIdleCode(setting, attempt) : undefined;
  const outcomeOnIdle = idle && outcomesIn(idle);
  return candidates.map(({ test, line, needsNewCode }): RedTest => ({
    validator: check.validator.id,
    path: test.path ?? change.tests[0]?.path ?? "",
    line,
    name: test.name,
    needsNewCode: needsNewCode || undefined,
    onIdleCode: needsNewCode ? outcomeOnIdle?.(test) : undefined,
  }));
});

/** Where no marker can say who runs a change, the related tests are asked. Data may be read by any test. */
const blindAttempts = ({ change, checks, near }: Setting, { reachings, trouble }: Reach): Array<Attempt> => {
  const unmarked = change.source.filter((file) => file.kind !== "deleted" && probesOf(file).length === 0);
  const asksAll = reachings.length === 0 && (near.length === 0 || unmarked.some(({ code }) => code === undefined));
  const ways = [...(near.length > 0 ? [{ isDirect: true, only: near }] : []), ...(asksAll ? [WHOLE] : [])];
  if (trouble === undefined && unmarked.length === 0) return [];
  return ways.flatMap((way) => checks.map((check) => ({ check, way })));
};

/** The tests that pass with the change and not without it. It stops at the first run that has a witness. */
export const tryWithoutChange = Effect.fnUntraced(function* (setting: Setting, reach: Reach) {
  let found: Array<RedTest> = [];
  for (const attempt of [...reach.reachings, ...blindAttempts(setting, reach)]) {
    yield* setting.announce(`${attempt.check.validator.id} without the change`);
    const red = yield* redTestsOf(setting, attempt);
    if (red.some(isWitness)) return red;
    if (red.length > 0) found = red;
  }
  return found;
});

/** An exit code does not say which tests assert something. Where a change only adds functions, doing without them does. */
export const goesUnchecked = Effect.fnUntraced(function* (setting: Setting, { reachings }: Reach) {
  const onlyAdds = setting.change.source.every(({ code }) => code?.onlyAdds);
  if (!onlyAdds || reachings.length === 0 || reachings.some(({ result }) => result.tests?.length)) return false;
  const runs = yield* Effect.forEach(reachings, (reaching) => runOnIdleCode(setting, reaching));
  return runs.every((run) => run?.passed);
});
