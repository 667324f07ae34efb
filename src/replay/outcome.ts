import { mayChangeWork } from "../domain/call.ts";
import type { Event } from "../domain/event.ts";
import type { Gap, Verdict } from "../domain/verdict.ts";
import type { Damage } from "../ledger/scan.ts";
import { unverified, withoutTask } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";

// A replay has no files to look at. Its verdict is the last one recorded, for as long as nothing after it could have
// changed the answer.

export interface Outcome {
  readonly recorded: { readonly seq: number; readonly verdict: Verdict } | undefined;
  /** The first event since then, or since the task began, that may have changed the answer. */
  readonly outdatedAt: number | undefined;
}

export const initial: Outcome = { recorded: undefined, outdatedAt: undefined };

const mayChangeVerdict = (event: Event): boolean => {
  switch (event.type) {
    case "CallAllowed":
    case "CallAsked":
      return mayChangeWork(event.call);
    case "TaskStarted":
      return event.inherits === true || event.carriedSince !== undefined;
    case "ValidatorRan":
      return event.result !== "PASS";
    default:
      return event.type === "FileWritten" || event.type === "TaskAmended" || event.type === "TaskDelegated";
  }
};

export const evolve = (outcome: Outcome, event: Event): Outcome => {
  if (event.type === "VerdictReached")
    return { recorded: { seq: event.seq, verdict: event.verdict }, outdatedAt: undefined };
  const current = event.type === "TaskStarted" && !event.inherits ? initial : outcome;
  return current.outdatedAt === undefined && mayChangeVerdict(event) ? { ...current, outdatedAt: event.seq } : current;
};

/** A line that nothing vouches for may have been a failure before someone changed it. */
export const doubt = (outcome: Outcome, { seq }: Event): Outcome => ({
  ...outcome,
  outdatedAt: outcome.outdatedAt ?? seq,
});

export const verdictOf = ({ recorded, outdatedAt }: Outcome, state: State, damage: Damage | undefined): Verdict => {
  if (damage) {
    return unverified({
      kind: "ledger",
      message: `The chain is broken: ${damage.detail}.`,
      next: "Nothing in it is evidence. For the next step, run: gravitas verify-chain",
    });
  }
  if (state.task === undefined || outdatedAt === undefined) return recorded?.verdict ?? withoutTask(state, "gravitas");
  const gap: Gap = {
    kind: "evidence",
    message: `Event ${outdatedAt} may have changed the files or the task, and no verdict was recorded after it.`,
    next: "In the workspace, run: gravitas status",
  };
  const criteria = (recorded?.verdict.criteria ?? []).map((criterion) =>
    criterion.status === "PASS" ? ({ ...criterion, status: "STALE" } as const) : criterion,
  );
  return { ...unverified(gap), criteria, waivers: state.task.waivers, changed: recorded?.verdict.changed ?? [] };
};
