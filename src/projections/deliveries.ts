import * as Schema from "effect/Schema";
import type { Draft } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString } from "../domain/primitives.ts";
import { callKey } from "./open-calls.ts";

/**
 * The latest hook payloads, oldest first. A hook that is registered twice delivers each payload twice, and the second
 * copy, its twin, must not be recorded.
 */
export const Deliveries = Schema.Array(
  Schema.Struct({
    seq: Schema.Number,
    at: Schema.String,
    type: Schema.String,
    /** The call that it is about, or else the host's name for the event. */
    subject: OptionalString,
    /** Its SHA-256. */
    payload: Schema.String,
  }),
);
export type Deliveries = typeof Deliveries.Type;

/** Twins come close together, with only the calls of a parallel batch between them. */
const REMEMBERED = 64;

const subjectOf = (event: Draft): string | undefined => {
  if (event.type === "CallFinished") return callKey(event);
  if (event.type === "HookReceived") return event.event;
  return "call" in event ? callKey(event.call) : undefined;
};

export const evolve = (deliveries: Deliveries, event: EventFor<"deliveries">): Deliveries => {
  const latest = deliveries.slice(1 - REMEMBERED);
  const { seq, at, type, payload } = event;
  latest.push({ seq, at, type, subject: subjectOf(event), payload: payload.sha256 });
  return latest;
};

/** Whether this repeats the newest delivery about its call or, if it is about none, the newest of all. */
export const isTwin = (deliveries: Deliveries, draft: Draft): boolean => {
  if (!("payload" in draft)) return false;
  const subject = subjectOf(draft);
  const isAboutCall = draft.type.startsWith("Call");
  const newest = deliveries.findLast((delivery) => !isAboutCall || delivery.subject === subject);
  return newest?.type === draft.type && newest.subject === subject && newest.payload === draft.payload.sha256;
};
