import { mayChangeWork } from "../domain/call.ts";
import type { Event, EventOf } from "../domain/event.ts";
import { type EventWith, hasTrait } from "../domain/event-kinds.ts";
import type { Gap, Verdict } from "../domain/verdict.ts";
import type { ReadEvent } from "../ledger/fold.ts";
import type { Damage } from "../ledger/scan.ts";
import { unverified, withoutTask } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";

// A replay has no files to look at. Its verdict is the last one recorded, for as long as nothing after it could have
// changed the answer.

export interface RecordedOutcome {
  readonly recorded: EventOf<"VerdictReached"> | undefined;
  /** The first event since then, or since the task began, that may have changed the answer. */
  readonly outdatedAt: number | undefined;
}

export const initial: RecordedOutcome = { recorded: undefined, outdatedAt: undefined };

const mayChangeVerdict = (event: EventWith<"outdates">): boolean => {
  switch (event.type) {
    case "CallAllowed":
    case "CallAsked":
      return mayChangeWork(event.call);
    case "TaskStarted":
      return event.inherits === true || event.carriedSince !== undefined;
    case "ValidatorRan":
      return event.result !== "PASS";
    case "FileWritten":
    case "TaskAmended":
    case "TaskDelegated":
      return true;
  }
};

const outdatedBy = (outcome: RecordedOutcome, { seq }: Event): RecordedOutcome =>
  outcome.outdatedAt === undefined ? { ...outcome, outdatedAt: seq } : outcome;

export const evolve = (outcome: RecordedOutcome, { event, discounted }: ReadEvent): RecordedOutcome => {
  // A line that nothing vouches for may have been a failure before someone changed it.
  if (discounted) return discounted === "unvouched" ? outdatedBy(outcome, event) : outcome;
  if (event.type === "VerdictReached") return { recorded: event, outdatedAt: undefined };
  const current = event.type === "TaskStarted" && !event.inherits ? initial : outcome;
  return hasTrait("outdates", event) && mayChangeVerdict(event) ? outdatedBy(current, event) : current;
};

export const verdictOf = (
  { recorded, outdatedAt }: RecordedOutcome,
  state: State,
  damage: Damage | undefined,
): Verdict => {
  if (damage) {
    return unverified({
      kind: "ledger",
      message: `The chain is broken: ${damage.detail}.`,
      next: "Nothing in it is evidence. For the next step, run: gravitas verify-chain",
    });
  }
  if (state.task === undefined) return withoutTask(state, "gravitas");
  if (outdatedAt === undefined) return recorded?.verdict ?? withoutTask(state, "gravitas");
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
