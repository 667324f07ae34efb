import * as Effect from "effect/Effect";
import type { Validator } from "../domain/contract.ts";
import type { Draft } from "../domain/event.ts";
import type { Change, Gap, Verdict } from "../domain/verdict.ts";
import { transact } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { readSettings } from "../observe/settings.ts";
import type { Survey } from "../observe/tree/survey.ts";
import { onlyFailsAsBefore } from "../policy/evidence.ts";
import { freshTrials, needsTrials, trialContent } from "../policy/proof.ts";
import { judge } from "../policy/verdict.ts";
import { failedOnOtherContent } from "../projections/evidence.ts";
import { namedAs } from "../projections/footprint.ts";
import { anticipate, type State } from "../projections/state.ts";
import type { Task } from "../projections/task.ts";
import { readState } from "../sessions/find.ts";
import { openLab, type TrialRun } from "../trials/lab.ts";
import { runTrials } from "../trials/trials.ts";
import { tryAgentsCheck } from "../trials/own-checks.ts";
import { checkIds } from "./ids.ts";
import { keepTicking, type OnProgress } from "./progress.ts";
import type { Proving } from "./proving.ts";
import { runValidators, statusOf } from "./run-validators.ts";
import { assess, type Assessment, sessionSubject, type Subject } from "./subject.ts";

export interface ProveOptions {
  /** Validators or criteria. By default, all that the verdict needs. */
  readonly ids?: ReadonlyArray<string>;
  /** Run fresh ones too, and whatever else stands in the way. */
  readonly force?: boolean;
  /** Run nothing while a failing stands whose mending would make the run stale. It does by default. */
  readonly mayHoldBack?: boolean;
  readonly by?: "prove" | "seal";
  readonly onProgress?: OnProgress;
}

/** Closing these changes the files, which would make a run stale at once. */
const CHEAP_FAILINGS: ReadonlyArray<Gap["kind"]> = ["scope", "scratch", "weakened", "team-policy", "config"];

/** A new file that a command left may be the validators' own by-product, which only running them can show. */
const hasCheapFailing = (state: State, { observed, snapshot }: Survey): boolean => {
  const mayBeByProduct = ({ path }: Change) =>
    snapshot.get(path)?.tracked === false && namedAs(state.footprint, path)?.last === undefined;
  const changes = observed.changes.filter((change) => !mayBeByProduct(change));
  const { gaps } = judge(state, { ...observed, changes, facts: undefined });
  // In an open scope, only the trials can show that a file is no scratch.
  const isSettled = (kind: Gap["kind"]) => kind !== "scratch" || !state.task?.contract.openScope;
  return gaps.some(({ kind }) => CHEAP_FAILINGS.includes(kind) && isSettled(kind));
};

const chosen = Effect.fnUntraced(function* ({ contract }: Task, verdict: Verdict, names: ReadonlyArray<string>) {
  const ids = names.map((name) => contract.validators.find(({ aliases }) => aliases?.includes(name))?.id ?? name);
  yield* checkIds(ids, [...verdict.validators, ...verdict.criteria], "no validator or criterion");
  const wanted =
    ids.length === 0
      ? verdict.validators.filter(({ needed }) => needed).map(({ id }) => id)
      : [...ids, ...verdict.criteria.filter(({ id }) => ids.includes(id)).flatMap(({ validators }) => validators)];
  return contract.validators.filter(({ id }) => wanted.includes(id));
});

const hasPassed = (verdict: Verdict, validator: Validator) =>
  ["PASS", "UNPROVEN"].includes(statusOf(verdict, validator) ?? "");

/** An agent's check counts once it has been seen to fail, so one that never has is tried without the change. */
const tryUnproven = Effect.fnUntraced(function* (
  { subject, lab, onProgress }: Proving,
  { state, seen, verdict }: Assessment,
  validators: ReadonlyArray<Validator>,
) {
  const unproven = validators.filter((each) => statusOf(verdict, each) === "UNPROVEN" && seen.changes.length > 0);
  for (const validator of unproven) {
    yield* onProgress({ type: "trying", validator });
    const { finding, drafts } = yield* tryAgentsCheck({ root: subject.root, lab }, state, validator, seen);
    yield* subject.record(drafts);
    yield* onProgress({ type: "tried", validator, finding });
  }
  return unproven.length > 0;
});

/** Runs the trials, once every validator that the change needs has passed. */
const tryChange = Effect.fnUntraced(function* (
  { subject, lab, onProgress }: Proving,
  { state, seen, verdict, work }: Assessment,
  { suites, force }: { readonly suites: ReadonlyMap<string, TrialRun>; readonly force: boolean },
) {
  const { observed } = seen;
  const havePassed = work.needed.every(
    (validator) => hasPassed(verdict, validator) || onlyFailsAsBefore(state, observed, validator),
  );
  const isFresh = !force && freshTrials(state, observed, work) !== undefined;
  if (!havePassed || isFresh || !needsTrials(observed, work)) return false;

  const started = performance.now();
  const facts = yield* runTrials({
    root: subject.root,
    lab,
    seen,
    work,
    suites,
    hasFailed: ({ definition }) =>
      failedOnOtherContent(state.evidence, definition, {
        inputs: observed.inputs[definition],
        checkFiles: observed.checkFiles?.[definition],
      }),
    announce: (what) => onProgress({ type: "trial", what }),
  });
  const durationMs = Math.round(performance.now() - started);
  yield* subject.record([{ type: "TrialsRan", content: trialContent(observed, work), durationMs, facts }]);
  return true;
});

/** Runs the validators and the trials that are not fresh, and records each. `now` is how things then stand. */
export const gatherEvidence = Effect.fnUntraced(function* (subject: Subject, options: ProveOptions = {}) {
  const { ids = [], force = false, mayHoldBack = !force, onProgress = () => Effect.void } = options;
  const start = yield* assess(subject);
  const wanted = yield* chosen(start.task, start.verdict, ids);
  const heldBack = mayHoldBack && ids.length === 0 && hasCheapFailing(start.state, start.seen);
  if (heldBack) return { now: start, runs: [], heldBack };

  yield* keepTicking(onProgress);
  const proving = { subject, onProgress, lab: yield* openLab(subject.root, start.seen.snapshot) };
  const { now, runs, suites } = yield* runValidators(proving, start, wanted, force);
  // The trials passed over the old failures, so they say too little once one of those has passed after all.
  const triesAnew = force || (start.verdict.oldFailures ?? []).some((name) => !now.verdict.oldFailures?.includes(name));
  const hasTried = [
    yield* tryUnproven(proving, now, wanted),
    yield* tryChange(proving, now, { suites, force: triesAnew }),
  ];
  return { now: hasTried.includes(true) ? yield* assess(subject) : now, runs, heldBack };
}, Effect.scoped);

/** Gathers the evidence for a session's task, and records the verdict. */
export const prove = Effect.fnUntraced(function* (session: SessionRef, options: ProveOptions = {}) {
  const { now, runs, heldBack } = yield* gatherEvidence(sessionSubject(session), options);
  const { observed } = now.seen;
  const { by = "prove" } = options;
  const sync = yield* readSettings(session.root, yield* readState(session), "cli");
  const { verdict, state } = yield* transact(session, (recorded, at) => {
    const state = anticipate(recorded, sync(recorded), at);
    const verdict = judge(state, observed);
    const drafts: Array<Draft> = [...sync(recorded), { type: "VerdictReached", by, verdict, observed }];
    return Effect.succeed({ drafts, result: { verdict, state } });
  });
  return { verdict, runs, heldBack, state };
});
