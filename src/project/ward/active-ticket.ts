import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { join } from "node:path";
import { OptionalString } from "../../domain/primitives.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { someOf } from "../../domain/text.ts";
import { Environment } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import { decodeFile, parseJson } from "../../platform/json.ts";
import { ACTIVE_TICKET, ticketHash } from "../../analysis/ward/tickets.ts";
import { readSessionStore, type Store } from "./store.ts";

const POINTER_BYTES = 64 * 1024;

const Pointer = Schema.Union([
  Schema.String,
  Schema.Struct({ id: OptionalString, ticket: OptionalString, ticketId: OptionalString, ticketHash: OptionalString }),
]);

const conflict = (message: string) => new InvalidInput({ message, next: "Select the ticket again." });

const readPointer = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const path = join(root, ACTIVE_TICKET);
  const text = (yield* files.stat(path)) && (yield* files.readText(path, POINTER_BYTES));
  if (text === undefined) return undefined;
  const pointer = yield* decodeFile(Pointer, yield* parseJson(text, ACTIVE_TICKET), `${ACTIVE_TICKET}:1`);
  const fields = typeof pointer === "string" ? { id: pointer } : pointer;
  const id = (fields.id ?? fields.ticket ?? fields.ticketId)?.trim();
  return id ? { id, hash: fields.ticketHash } : yield* conflict(`${ACTIVE_TICKET}:1 names no ticket.`);
});

export const ticketIn = ({ path, tickets }: Store, id: string) => {
  const ticket = tickets.find((each) => each.id === id);
  if (ticket) return Effect.succeed(ticket);
  const next = `Name one of its tickets: ${someOf(tickets.map((each) => each.id))}.`;
  return Effect.fail(new InvalidInput({ message: `${path} has no ticket ${id}.`, next }));
};

/** The store, and the ticket that is selected, if any. `undefined` when the workspace has no store. */
export const activeTicket = Effect.fnUntraced(function* (root: string) {
  const named = (yield* Environment).ADLC_TICKET?.trim() || undefined;
  const store = yield* readSessionStore(root);
  if (store === undefined) return undefined;
  const pointer = yield* readPointer(root);
  if (named && pointer && named !== pointer.id) {
    return yield* conflict(`ADLC_TICKET names ${named}, but ${ACTIVE_TICKET}:1 names ${pointer.id}.`);
  }
  const id = named ?? pointer?.id;
  const ticket = id === undefined ? undefined : yield* ticketIn(store, id);
  if (ticket && pointer?.hash !== undefined && pointer.hash !== ticketHash(ticket)) {
    return yield* conflict(`${ACTIVE_TICKET}:1: ticket ${id} has changed since it was selected.`);
  }
  return { store, ticket };
});
