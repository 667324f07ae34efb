import { sha256 } from "../domain/digest.ts";
import type { Draft, Event } from "../domain/event.ts";

/** The newest line of a chain. */
export interface Head {
  readonly seq: number;
  readonly hash: string;
}

/** What the first line extends. */
export const GENESIS: Head = { seq: -1, hash: "0".repeat(64) };

export const sameHead = (one: Head, other: Head | undefined): boolean =>
  one.seq === other?.seq && one.hash === other.hash;

export interface Chained {
  readonly events: ReadonlyArray<Event>;
  /** One line for each event, with its line end. */
  readonly text: string;
  readonly head: Head;
}

/** Gives drafts their places after `head`. `at` is an ISO time. */
export const chain = (head: Head, drafts: ReadonlyArray<Draft>, at: string): Chained => {
  const events: Array<Event> = [];
  let text = "";
  let newest = head;
  for (const draft of drafts) {
    // The envelope comes first, so that its keys lead every line.
    const event = Object.assign({ seq: newest.seq + 1, at, type: draft.type, prev: newest.hash }, draft) as Event;
    const line = JSON.stringify(event);
    events.push(event);
    text += `${line}\n`;
    newest = { seq: event.seq, hash: sha256(line) };
  }
  return { events, text, head: newest };
};

/**
 * No line vouches for the last one, and a receipt has no anchor. So it ends with a line that follows entirely from the
 * one before it.
 */
export const closingLine = (head: Head, at: string): Chained => chain(head, [{ type: "ReceiptSealed" }], at);
