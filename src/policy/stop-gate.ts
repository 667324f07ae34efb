import type { Moment } from "../domain/hook.ts";
import { limits } from "../domain/limits.ts";
import type { Gap, Observation, Verdict, WorkDigests } from "../domain/verdict.ts";
import { proves } from "../projections/open-calls.ts";
import type { State } from "../projections/state.ts";
import { noticeOf } from "./notice.ts";
import { type Turn, turnOf } from "./turn.ts";

export type Stop = Extract<Moment, { readonly type: "stop" }>;

/** The answer to a Stop that needs no look at the files, or `undefined` when the gate engages. */
export const answerUnjudged = (state: State, stop: Stop): "interrupted" | "deferred" | "released" | undefined => {
  if (!stop.finished) return "interrupted";
  const isProving = state.stops.proving && state.openCalls.some(proves);
  const awaited = isProving || state.activity.subagents.some(({ working }) => working);
  if (stop.pending === "subagent" || (stop.pending === "some" && awaited)) return "deferred";
  return state.stops.engaged ? undefined : "released";
};

/** Sending the agent back cannot close these. */
const BEYOND_THE_AGENT: ReadonlyArray<Gap["kind"]> = ["no-check", "blocked"];

/** The agent may have good reason to leave these, so it hears of each once. */
const REMINDED_ONCE: ReadonlyArray<Gap["kind"]> = ["untested", "old-failures"];

const MOST_GAPS = 8;

/**
 * What the agent is sent back with, or `undefined` to let it go. `sendBacks` counts those for this prompt so far, and
 * `remindedOf` are the kinds of gap that they named.
 */
export const sendBack = (
  verdict: Verdict,
  sendBacks: number,
  remindedOf: ReadonlyArray<string> = [],
): string | undefined => {
  const isSaid = (kind: Gap["kind"]) => REMINDED_ONCE.includes(kind) && remindedOf.includes(kind);
  const hopeless = verdict.gaps.every(
    ({ kind, isQuiet }) => isQuiet || isSaid(kind) || BEYOND_THE_AGENT.includes(kind),
  );
  if (verdict.verdict !== "unverified" || hopeless || sendBacks >= limits.sendBacksPerPrompt) return undefined;
  const lines = verdict.gaps.slice(0, MOST_GAPS).map(({ message, next }) => `- ${message} ${next}`);
  const isLast = sendBacks + 1 === limits.sendBacksPerPrompt;
  return [
    `Gravitas: the work is not verified yet (reminder ${sendBacks + 1} of ${limits.sendBacksPerPrompt}).`,
    ...lines,
    ...(verdict.gaps.length > MOST_GAPS ? [`- And ${verdict.gaps.length - MOST_GAPS} more.`] : []),
    ...(isLast
      ? ["This is the last reminder. If you cannot close these, say plainly that the work is unverified, and why."]
      : []),
  ].join("\n");
};

/** What a change must show for itself. Only a turn that made such a change is sent back for these. */
const OF_PROOF: ReadonlyArray<Gap["kind"]> = ["evidence", "untested", "old-failures", "no-check", "blocked", "review"];

const gapsOfTurn = ({ stops }: State, { gaps }: Verdict, turn: Turn | undefined): ReadonlyArray<Gap> => {
  if (turn === undefined || turn.callsForProof) return gaps;
  return gaps.filter(({ kind, message }) => !OF_PROOF.includes(kind) && !stops.released?.gaps.includes(message));
};

/**
 * Whether the agent has stopped only to wait. A server never ends, and so does not hold the gate off. A command that
 * may be either costs one reminder, which leaves the others for the real Stop.
 */
const isWaiting = ({ background }: State, { pending }: Stop, sendBacks: number): boolean => {
  if (pending === "none") return false;
  const kinds = background.map(({ kind }) => kind);
  const areServers = kinds.length > 0 && kinds.every((kind) => kind === "service");
  return kinds.includes("job") || (!areServers && sendBacks > 0);
};

export interface StopAnswer {
  readonly answer: "released" | "sent-back" | "deferred";
  /** For the agent. */
  readonly message?: string;
  /** For the person. */
  readonly notice?: string;
  readonly work?: WorkDigests;
}

export interface JudgedStop {
  readonly stop: Stop;
  readonly verdict: Verdict;
  /** Absent when the files could not be seen. */
  readonly observed: Observation | undefined;
  /** How many reminders this prompt has had. */
  readonly sendBacks: number;
}

/** Whether the turn's change has yet to be run and tried. A run that failed on these files would fail again. */
export const awaitsProof = (state: State, { stop, verdict, observed, sendBacks }: JudgedStop): boolean =>
  observed !== undefined &&
  state.task?.paused === undefined &&
  !isWaiting(state, stop, sendBacks) &&
  verdict.gaps.some(({ kind }) => kind === "evidence") &&
  !verdict.validators.some(({ needed, status }) => needed && status === "FAIL") &&
  (stop.isUnattended === true || turnOf(state, observed, verdict).callsForProof);

export const answerJudged = (state: State, { stop, verdict, observed, sendBacks }: JudgedStop): StopAnswer => {
  const { stops, task } = state;
  const turn = observed && turnOf(state, observed, verdict);
  const due = stop.isUnattended ? verdict : { ...verdict, gaps: gapsOfTurn(state, verdict, turn) };
  const message = task?.paused === undefined ? sendBack(due, sendBacks, stops.remindedOf) : undefined;
  const unlessSaid = (notice: string) => (notice === stops.notice ? undefined : notice);
  if (message !== undefined && isWaiting(state, stop, sendBacks)) {
    return { answer: "deferred", notice: unlessSaid(noticeOf(verdict, "A background command is still running")) };
  }
  if (message !== undefined) return { answer: "sent-back", message };
  if (verdict.verdict === "idle") return { answer: "released", work: turn?.work };
  const notice = noticeOf(verdict, task?.paused && `The agent paused: ${task.paused}`);
  return { answer: "released", notice: turn?.hasChanged ? notice : unlessSaid(notice), work: turn?.work };
};
