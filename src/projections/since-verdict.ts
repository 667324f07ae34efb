import * as Schema from "effect/Schema";
import { mayChangeWork } from "../domain/call.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalNumber } from "../domain/primitives.ts";

/** What has happened since the last verdict, for readers that have no files to look at. */
export const SinceVerdict = Schema.Struct({
  /** A task has begun from a new baseline, so that verdict is about other work. */
  isNewTask: Schema.Boolean,
  /** The first event since the verdict, or since that task began, that may have changed the answer. */
  outdatedAt: OptionalNumber,
});
export type SinceVerdict = typeof SinceVerdict.Type;

export const initial: SinceVerdict = { isNewTask: false, outdatedAt: undefined };

export const evolve = (since: SinceVerdict, event: EventFor<"sinceVerdict">): SinceVerdict => {
  const outdated = since.outdatedAt === undefined ? { ...since, outdatedAt: event.seq } : since;
  switch (event.type) {
    case "VerdictReached":
      return initial;
    case "TaskStarted":
      if (event.inherits) return outdated;
      // A task that a repair carried over has lost its evidence.
      return { isNewTask: true, outdatedAt: event.carriedSince === undefined ? undefined : event.seq };
    case "CallAllowed":
    case "CallAsked":
      return mayChangeWork(event.call) ? outdated : since;
    case "ValidatorRan":
      return event.result === "PASS" ? since : outdated;
    case "FileWritten":
    case "TaskAmended":
    case "TaskDelegated":
      return outdated;
  }
};
