import * as Effect from "effect/Effect";
import type { Draft } from "../domain/event.ts";
import type { Reply } from "../domain/hook.ts";
import type { Problem } from "../domain/problem.ts";
import type { Observation, Verdict } from "../domain/verdict.ts";
import { brokenLedger } from "../ledger/append.ts";
import { answerUnjudged, sendBack, type Stop } from "../policy/stop-gate.ts";
import { judge } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";
import { survey } from "../observe/tree/survey.ts";
import { unverifiedFor } from "../task/status.ts";
import { type SessionHook, record, SILENT } from "./session-hook.ts";
import { countCorrection, countReminder, recordedCount, type RemindedHook } from "./reminders.ts";
import { cliSpelling } from "./spelling.ts";

const replyWith = (message: string | undefined): Reply =>
  message === undefined ? SILENT : { type: "send-back", text: message };

type Seen = { readonly observed: Observation } | { readonly problem: Problem } | undefined;

const verdictOf = (state: State, seen: Seen, gravitas: string): Verdict | undefined => {
  if (seen === undefined) return undefined;
  return "problem" in seen ? unverifiedFor(seen.problem) : judge(state, seen.observed, gravitas);
};

/** The reminder for a Stop that was judged, after `sendBacks` others. A paused task gets none. */
const reminderFor = (state: State, verdict: Verdict | undefined, sendBacks: number): string | undefined =>
  verdict && state.task?.paused === undefined ? sendBack(verdict, sendBacks, state.stops.remindedOf) : undefined;

/**
 * Sends the agent back while the ledger takes nothing. A reminder that cannot be counted either is given only where
 * the host says that it is the turn's first.
 */
const remindUnrecorded = Effect.fnUntraced(function* (turn: RemindedHook, verdict: Verdict) {
  const message = sendBack(verdict, recordedCount(turn) + (yield* countCorrection(turn)));
  if (message === undefined) return SILENT;
  const isBounded = (yield* countReminder(turn)) || turn.adapter.isFirstStop?.(turn.parsed) === true;
  return isBounded ? replyWith(message) : SILENT;
});

/** Without a ledger to read, no work can be verified. */
export const stopWithoutLedger = (turn: RemindedHook, { finished, pending }: Stop, problem: Problem) =>
  finished && pending !== "subagent"
    ? remindUnrecorded({ ...turn, state: undefined }, unverifiedFor(problem))
    : Effect.succeed(SILENT);

const recordAnswer = Effect.fnUntraced(function* (inSession: SessionHook, stop: Stop, seen: Seen, gravitas: string) {
  const { state, payload } = inSession;
  const unjudged = answerUnjudged(state, stop);
  const correction = yield* countCorrection(inSession);

  return yield* record(inSession, (newest) => {
    const { last, sendBacks } = newest.stops;
    // A twin that arrives together with this one gets the same answer, and one after a release has nothing to add.
    const isTwin = last?.payload.sha256 === payload.sha256 && newest.deliveries.at(-1)?.seq === last.seq;
    if (isTwin && (last.seq !== state.stops.last?.seq || (last.answer !== "sent-back" && unjudged !== undefined))) {
      return { drafts: [], result: replyWith(last.message) };
    }
    const verdict = verdictOf(newest, seen, gravitas);
    const message = reminderFor(newest, verdict, sendBacks + correction);
    const answer = unjudged ?? (message === undefined ? "released" : "sent-back");
    const drafts: Array<Draft> = [
      { type: "StopAnswered", answer, message, busy: stop.pending !== "none" || undefined, payload },
    ];
    if (verdict && seen && "observed" in seen)
      drafts.unshift({ type: "VerdictReached", by: "stop", verdict, observed: seen.observed });
    return { drafts, result: replyWith(message) };
  });
});

export const stop = Effect.fnUntraced(function* (inSession: SessionHook, moment: Stop) {
  const { session, state, damage } = inSession;
  const gravitas = yield* cliSpelling(inSession.site);
  if (damage) return yield* stopWithoutLedger(inSession, moment, brokenLedger(damage, gravitas));

  const seen: Seen =
    answerUnjudged(state, moment) === undefined && state.task
      ? yield* Effect.catch(survey(session, state, state.task), (problem) => Effect.succeed({ problem }))
      : undefined;

  return yield* Effect.catch(recordAnswer(inSession, moment, seen, gravitas), (problem) => {
    const verdict = verdictOf(state, seen, gravitas);
    if (verdict === undefined || reminderFor(state, verdict, 0) === undefined) return Effect.succeed(SILENT);
    // No gap can be closed until the ledger takes lines again, so that comes first.
    return remindUnrecorded(inSession, { ...verdict, gaps: [...unverifiedFor(problem).gaps, ...verdict.gaps] });
  });
});
