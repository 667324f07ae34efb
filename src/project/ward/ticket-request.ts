import * as Effect from "effect/Effect";
import type { TaskRequest } from "../../domain/contract.ts";
import { railsOf, SHARDED_STORE, SINGLE_STORE } from "../../analysis/ward/tickets.ts";
import { InvalidInput, type Problem } from "../../domain/problem.ts";
import type { Platform } from "../../platform/node.ts";
import { ticketIn } from "./active-ticket.ts";
import { readSessionStore } from "./store.ts";

/** A rail knows only `*`, and a contract's globs know more. */
const asContractGlob = (glob: string) => glob.replace(/[?[\]{}()!]/g, "\\$&");

/** The task that a ticket asks for. Its rails are forbidden. */
export const ticketRequest = Effect.fnUntraced(function* (
  root: string,
  id: string,
): Effect.fn.Return<TaskRequest, Problem, Platform> {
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
