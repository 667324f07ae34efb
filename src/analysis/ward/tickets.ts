import * as Schema from "effect/Schema";
import { canonicalJson, sha256 } from "../../domain/digest.ts";

export const SINGLE_STORE = ".adlc/tickets.json";
export const SHARDED_STORE = ".adlc/tickets";
export const STORE_MARKER = ".store.json";
export const ACTIVE_TICKET = ".adlc/current-ticket.json";

const Globs = Schema.optional(Schema.Array(Schema.NonEmptyString));

/** The fields of an ADLC ticket that are checked. It may have any others. */
export const TicketFields = Schema.Struct({
  id: Schema.NonEmptyString,
  title: Schema.NonEmptyString,
  scope: Globs,
  rails: Globs,
  duration: Schema.optional(Schema.Finite.check(Schema.isGreaterThan(0))),
  edges: Schema.optional(Schema.Array(Schema.Struct({ to: Schema.String }))),
});

export type Ticket = typeof TicketFields.Type & Readonly<Record<string, unknown>>;

export const ticketHash = (ticket: Ticket): string => sha256(`adlc:ticket:v1\0${canonicalJson(ticket)}`);

export const shardName = (id: string): string => {
  const plain = id.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = plain.replace(/[^a-z0-9]+/g, "-").replace(/^-/, "");
  return `${slug.slice(0, 48).replace(/-$/, "") || "ticket"}--${sha256(id)}.json`;
};

/** ADLC matches nothing with `test/` or `./test/**`. Their author meant to freeze something, so here they do. */
export const railsOf = (ticket: Ticket): Array<string> =>
  (ticket.rails ?? []).map((rail) => rail.replace(/^\.\//, "").replace(/\/$/, "/**"));

/** Peels off the tickets that nothing comes before. What is left lies on or after a cycle. */
const firstInCycle = (tickets: ReadonlyArray<Ticket>): number => {
  const waiting = new Map(tickets.map((ticket) => [ticket.id, { ticket, before: 0 }]));
  const successors = (ticket: Ticket) => (ticket.edges ?? []).flatMap(({ to }) => waiting.get(to) ?? []);
  for (const successor of tickets.flatMap(successors)) successor.before += 1;
  const ready = [...waiting.values()].filter(({ before }) => before === 0);
  for (const { ticket } of ready) {
    waiting.delete(ticket.id);
    for (const successor of successors(ticket)) {
      successor.before -= 1;
      if (successor.before === 0) ready.push(successor);
    }
  }
  return tickets.findIndex(({ id }) => waiting.has(id));
};

/** What voids a store whose tickets are each well formed. */
export const storeFault = (tickets: ReadonlyArray<Ticket>): { index: number; message: string } | undefined => {
  const firstIndex = new Map(tickets.map(({ id }, index) => [id, index] as const).toReversed());
  for (const [index, ticket] of tickets.entries()) {
    const dangling = ticket.edges?.find(({ to }) => !firstIndex.has(to));
    if (firstIndex.get(ticket.id) !== index) return { index, message: `the id ${ticket.id} is used twice` };
    if (dangling) return { index, message: `${ticket.id} has an edge to ${dangling.to}, which is no ticket` };
    if ("_adlcArchive" in ticket) return { index, message: `${ticket.id} is archived, and belongs in the archive` };
  }
  const index = firstInCycle(tickets);
  return index === -1 ? undefined : { index, message: `the edges that lead to ${tickets[index]?.id} form a cycle` };
};
