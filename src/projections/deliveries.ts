import type { Draft, EventType } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { callKey } from "./open-calls.ts";

/** Enough of a hook delivery to know its twin. Hooks that are registered twice deliver everything twice. */
interface HookDelivery {
  readonly seq: number;
  readonly at: string;
  readonly type: EventType;
  /** The call that it is about, or else the host's name for the event. */
  readonly subject: string | undefined;
  readonly payload: string;
}

/** Newest first. */
export type Deliveries = (HookDelivery & { readonly earlier: Deliveries; readonly length: number }) | undefined;

/** Twins come close together, with only the calls of a parallel batch between them. */
const REMEMBERED = 64;

const firstOf = (deliveries: Deliveries, length: number): Deliveries =>
  deliveries === undefined || length === 0
    ? undefined
    : { ...deliveries, earlier: firstOf(deliveries.earlier, length - 1), length };

const subjectOf = (event: Draft): string | undefined => {
  if (event.type === "CallFinished") return callKey(event);
  if (event.type === "HookReceived") return event.event;
  return "call" in event ? callKey(event.call) : undefined;
};

export const evolve = (deliveries: Deliveries, event: EventFor<"deliveries">): Deliveries => {
  // Trimming only at twice the length keeps the cost for each event constant.
  const earlier = deliveries?.length === 2 * REMEMBERED ? firstOf(deliveries, REMEMBERED) : deliveries;
  const { seq, at, type, payload } = event;
  const length = (earlier?.length ?? 0) + 1;
  return { seq, at, type, subject: subjectOf(event), payload: payload.sha256, earlier, length };
};

/** Whether this repeats the newest delivery about its call or, if it is about none, the newest of all. */
export const isTwin = (deliveries: Deliveries, draft: Draft): boolean => {
  if (!("payload" in draft)) return false;
  const subject = subjectOf(draft);
  const isAboutCall = draft.type.startsWith("Call");
  let twin = deliveries;
  while (isAboutCall && twin !== undefined && twin.subject !== subject) twin = twin.earlier;
  return twin?.type === draft.type && twin.subject === subject && twin.payload === draft.payload.sha256;
};
