import * as Effect from "effect/Effect";
import type { Draft } from "../domain/event.ts";
import type { Reply } from "../domain/hook.ts";
import type { Problem } from "../domain/problem.ts";
import type { Observation, Verdict } from "../domain/verdict.ts";
import { brokenLedger } from "../ledger/append.ts";
import { Environment } from "../platform/environment.ts";
import type { Platform } from "../platform/node.ts";
import { noticeOf } from "../policy/notice.ts";
import {
  answerJudged,
  answerUnjudged,
  awaitsProof,
  sendBack,
  type Stop,
  type StopAnswer,
} from "../policy/stop-gate.ts";
import { endingAtStop } from "../policy/task-life.ts";
import { judge } from "../policy/verdict.ts";
import { provesAtStop } from "../project/user-settings.ts";
import type { State } from "../projections/state.ts";
import { openTask } from "../projections/task.ts";
import { survey } from "../observe/tree/survey.ts";
import { unverifiedFor } from "../task/status.ts";
import { type SessionHook, record, SILENT } from "./session-hook.ts";
import { countCorrection, countReminder, recordedCount, type RemindedHook } from "./reminders.ts";
import { cliSpelling } from "./spelling.ts";

const replyWith = ({ message, notice }: Pick<StopAnswer, "message" | "notice">): Reply => {
  if (message !== undefined) return { type: "send-back", text: message };
  return notice === undefined ? SILENT : { type: "notice", text: notice };
};

type Seen = { readonly observed: Observation } | { readonly problem: Problem } | undefined;

const judgementOf = (state: State, seen: Seen, gravitas: string) => {
  if (seen === undefined) return undefined;
  if ("problem" in seen) return { verdict: unverifiedFor(seen.problem), observed: undefined };
  return { verdict: judge(state, seen.observed, gravitas), observed: seen.observed };
};

/**
 * Sends the agent back while the ledger takes nothing. A reminder that cannot be counted either is given only where
 * the host says that it is the turn's first.
 */
const remindUnrecorded = Effect.fnUntraced(function* (turn: RemindedHook, verdict: Verdict) {
  const message = sendBack(verdict, recordedCount(turn) + (yield* countCorrection(turn)));
  const isBounded =
    message !== undefined && ((yield* countReminder(turn)) || turn.adapter.isFirstStop?.(turn.parsed) === true);
  return replyWith(isBounded ? { message } : { notice: noticeOf(verdict) });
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
      return { drafts: [], result: replyWith({ message: last.message }) };
    }
    const answered = { type: "StopAnswered", busy: stop.pending !== "none" || undefined, payload } as const;
    const judgement = judgementOf(newest, seen, gravitas);
    if (judgement === undefined) return { drafts: [{ ...answered, answer: unjudged ?? "released" }], result: SILENT };

    const { verdict, observed } = judgement;
    const answer = answerJudged(newest, { stop, verdict, observed, sendBacks: sendBacks + correction });
    const reached: Array<Draft> = observed ? [{ type: "VerdictReached", by: "stop", verdict, observed }] : [];
    // A command that is still running may yet change something.
    const ending = answered.busy ? [] : endingAtStop(newest, verdict);
    return { drafts: [...reached, { ...answered, ...answer }, ...ending], result: replyWith(answer) };
  });
});

const look = ({ session, state }: SessionHook, moment: Stop): Effect.Effect<Seen, never, Platform> => {
  const task = openTask(state);
  if (task === undefined || answerUnjudged(state, moment) !== undefined) return Effect.undefined;
  return Effect.catch(survey(session, state, task), (problem) => Effect.succeed({ problem }));
};

/** For a user who has chosen that, the proof is run here and now. */
const lookAfterProof = Effect.fnUntraced(function* (inSession: SessionHook, moment: Stop) {
  const { session, state } = inSession;
  const seen = yield* look(inSession, moment);
  const judgement = seen && (yield* provesAtStop(session.root)) ? judgementOf(state, seen, "gravitas") : undefined;
  if (!judgement || !awaitsProof(state, { ...judgement, stop: moment, sendBacks: state.stops.sendBacks })) return seen;
  const proven = yield* (yield* Effect.promise(() => import("./prove-at-stop.ts"))).proveAtStop(inSession);
  return (yield* look(proven, moment)) ?? seen;
});

export const stop = Effect.fnUntraced(function* (inSession: SessionHook, sent: Stop) {
  const moment = { ...sent, isUnattended: (yield* Environment).GRAVITAS_UNATTENDED === "1" };
  const { state, damage } = inSession;
  const gravitas = yield* cliSpelling(inSession.site);
  if (damage) return yield* stopWithoutLedger(inSession, moment, brokenLedger(damage, gravitas));
  const seen = yield* lookAfterProof(inSession, moment);

  return yield* Effect.catch(recordAnswer(inSession, moment, seen, gravitas), (problem) => {
    const judgement = judgementOf(state, seen, gravitas);
    if (judgement === undefined) return Effect.succeed(SILENT);
    const { verdict } = judgement;
    const answer = answerJudged(state, { ...judgement, stop: moment, sendBacks: 0 });
    if (answer.message === undefined) return Effect.succeed(replyWith(answer));
    // No gap can be closed until the ledger takes lines again, so that comes first.
    return remindUnrecorded(inSession, { ...verdict, gaps: [...unverifiedFor(problem).gaps, ...verdict.gaps] });
  });
});
