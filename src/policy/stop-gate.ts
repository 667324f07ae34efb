import type { Moment } from "../domain/hook.ts";
import { limits } from "../domain/limits.ts";
import type { Gap, Verdict } from "../domain/verdict.ts";
import { proves } from "../projections/open-calls.ts";
import type { State } from "../projections/state.ts";

export type Stop = Extract<Moment, { readonly type: "stop" }>;

/** The answer to a Stop that needs no look at the files, or `undefined` when the gate engages. */
export const answerUnjudged = (state: State, stop: Stop): "interrupted" | "deferred" | "released" | undefined => {
  if (!stop.finished) return "interrupted";
  const isProving = state.stops.proving && state.openCalls.some(proves);
  const awaited = isProving || state.activity.subagents.some(({ working }) => working);
  // Background work of another kind may be a dev server that never ends, so it does not hold the gate off.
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
