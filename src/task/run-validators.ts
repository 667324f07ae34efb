import * as Effect from "effect/Effect";
import type { Validator } from "../domain/contract.ts";
import type { Verdict } from "../domain/verdict.ts";
import { isPrelude } from "../projections/evidence.ts";
import type { TrialRun } from "../trials/lab.ts";
import { readChangedCode } from "./changed-code.ts";
import { passUnrun, type RunDraft, runOnce } from "./run-once.ts";
import { type Pace, type PlannedRun, planRuns } from "./run-plan.ts";
import type { Proving } from "./proving.ts";
import { assess, type Assessment } from "./subject.ts";

export const statusOf = (verdict: Verdict, validator: Validator) =>
  verdict.validators.find(({ id }) => id === validator.id)?.status;

const breaksTests = ({ result, failures }: RunDraft) => result === "FAIL" && Boolean(failures?.new.length);

/** Runs each of `due` in the working tree. It stops early where the tests near the change show it to be broken. */
export const runAll = Effect.fnUntraced(function* (
  proving: Proving,
  start: Assessment,
  due: ReadonlyArray<Validator>,
  pace: Pace,
) {
  const { subject, lab } = proving;
  const { seen } = start;
  const runs: Array<RunDraft> = [];
  /** By validator id, all that was seen of its last run, which saves the trials from asking again. */
  const suites = new Map<string, TrialRun>();
  if (due.length === 0) return { now: start, runs, suites, isCutShort: false };

  const code = yield* readChangedCode(subject.root, seen);
  const leftBy = new Map<string, RunDraft["byProducts"]>();
  let { snapshot } = seen;

  const settle = Effect.fnUntraced(function* ({ validator, part }: PlannedRun) {
    if (part?.only.length === 0) return yield* passUnrun(proving, validator, part, seen);
    for (let repeats = 0; ; repeats += 1) {
      const request = {
        validator,
        part,
        seen,
        code,
        before: snapshot,
        leftByLastRun: leftBy.get(validator.id),
        repeats,
      };
      const { draft, run, after, runsAgain } = yield* runOnce(proving, request);
      snapshot = after;
      leftBy.set(validator.id, draft.byProducts);
      suites.set(validator.id, run);
      if (!runsAgain) return draft;
    }
  });

  const planned = yield* planRuns(subject.root, start, due, { pace, names: code.names });
  const waiting = new Map(planned.map((each) => [each.validator, each]));
  /** Whether it shows that the change broke the tests near it. */
  const take = Effect.fnUntraced(function* (next: PlannedRun) {
    const { validator, part, isNear } = next;
    const draft = yield* settle(next);
    if (isPrelude(draft)) waiting.set(validator, { validator });
    else waiting.delete(validator);
    if (!isPrelude(draft)) runs.push(draft);
    const hangs = part !== undefined && draft.selection !== undefined && draft.exitCode === null;
    return isNear === true && (breaksTests(draft) || hangs);
  });

  let isCutShort = false;
  for (const next of planned.filter(({ goesFirst }) => goesFirst)) isCutShort ||= yield* take(next);
  for (let [next] = waiting.values(); next && !isCutShort; [next] = waiting.values()) isCutShort = yield* take(next);

  lab.follow(snapshot);
  return { now: yield* assess(subject, snapshot), runs, suites, isCutShort };
});

/** Runs those of `validators` that are not fresh, or all of them with `force`. */
export const runValidators = Effect.fnUntraced(function* (
  proving: Proving,
  start: Assessment,
  validators: ReadonlyArray<Validator>,
  force: boolean,
) {
  const hasPassed = (validator: Validator) => ["PASS", "UNPROVEN"].includes(statusOf(start.verdict, validator) ?? "");
  const due = validators.filter((validator) => force || !hasPassed(validator));
  const first = yield* runAll(proving, start, due, force ? "in-order" : "hurried");

  // A file that a later run showed to be a by-product was still an input of the runs before it.
  const goesOn = !first.isCutShort && first.runs.every(({ disturbed }) => disturbed === undefined);
  const stale = validators.filter((validator) => goesOn && statusOf(first.now.verdict, validator) === "STALE");
  const second = yield* runAll(proving, first.now, stale, "in-order");
  return {
    now: second.now,
    runs: [...first.runs, ...second.runs],
    suites: new Map([...first.suites, ...second.suites]),
  };
});
