import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { join } from "node:path";
import { ACTIVE_TICKET, railsOf, SHARDED_STORE, SINGLE_STORE, ticketHash } from "../../analysis/ward/tickets.ts";
import type { TaskRequest } from "../../domain/contract.ts";
import { OptionalString } from "../../domain/primitives.ts";
import { type FileError, InvalidInput } from "../../domain/problem.ts";
import { someOf } from "../../domain/text.ts";
import { Environment } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import { decodeFile, parseJson } from "../../platform/json.ts";
import type { Platform } from "../../platform/node.ts";
import { readSessionStore, type TicketStore } from "./store.ts";

const POINTER_BYTES = 64 * 1024;

const Pointer = Schema.Union([
  Schema.String,
  Schema.Struct({ id: OptionalString, ticket: OptionalString, ticketId: OptionalString, ticketHash: OptionalString }),
]);

const conflict = (message: string) => new InvalidInput({ message, next: "Select the ticket again." });

const readPointer = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const path = join(root, ACTIVE_TICKET);
  // The policy cache learns which files to watch from the calls to `stat`.
  const text = (yield* files.stat(path)) && (yield* files.readText(path, POINTER_BYTES));
  if (text === undefined) return undefined;
  const pointer = yield* decodeFile(Pointer, yield* parseJson(text, ACTIVE_TICKET), `${ACTIVE_TICKET}:1`);
  const fields = typeof pointer === "string" ? { id: pointer } : pointer;
  const id = (fields.id ?? fields.ticket ?? fields.ticketId)?.trim();
  return id ? { id, hash: fields.ticketHash } : yield* conflict(`${ACTIVE_TICKET}:1 names no ticket.`);
});

const ticketIn = ({ path, tickets }: TicketStore, id: string) => {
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

/** A rail knows only `*`, and a contract's globs know more. */
const asContractGlob = (glob: string) => glob.replace(/[?[\]{}()!]/g, "\\$&");

/** The task that a ticket asks for. Its rails are forbidden. */
export const ticketRequest = Effect.fnUntraced(function* (
  root: string,
  id: string,
): Effect.fn.Return<TaskRequest, FileError | InvalidInput, Platform> {
  const store = yield* readSessionStore(root);
  if (store === undefined) {
    const message = `This workspace has no ticket store (${SINGLE_STORE} or ${SHARDED_STORE}/).`;
    return yield* new InvalidInput({ message, next: "Give the objective and --scope instead of --ticket." });
  }
  const ticket = yield* ticketIn(store, id.trim());
  return {
    objective: ticket.title,
    scope: (ticket.scope ?? []).map(asContractGlob),
    forbidden: railsOf(ticket).map(asContractGlob),
    criteria: [],
    checks: [],
    risk: typeof ticket.risk === "string" ? ticket.risk : undefined,
    ticket: ticket.id,
  };
});
