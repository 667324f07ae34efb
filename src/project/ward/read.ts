import * as Effect from "effect/Effect";
import { resolve } from "node:path";
import type { Settings } from "../../domain/config.ts";
import { InvalidInput } from "../../domain/problem.ts";
import type { TeamPolicy } from "../../domain/team-policy.ts";
import { Environment } from "../../platform/environment.ts";
import { marked } from "../../analysis/ward/paths.ts";
import { ACTIVE_TICKET, railsOf, SHARDED_STORE, shardName, SINGLE_STORE } from "../../analysis/ward/tickets.ts";
import { recordedPath, withSlashes } from "../../domain/paths.ts";
import { realHome, realPath } from "../../platform/files.ts";
import type { Platform } from "../../platform/node.ts";
import { enforcesRails, wardPlaces } from "./places.ts";
import { findWard, parseWardFile, wardFor } from "./ward.ts";

const TRUST_ROOTS = [
  SINGLE_STORE,
  `${SHARDED_STORE}/**`,
  ACTIVE_TICKET,
  ".adlc/sessions.json",
  ".adlc/sessions.lock/**",
];

const readWard = Effect.fnUntraced(function* (root: string, settings: Settings) {
  const path = yield* findWard(root);
  if (path === undefined && settings.requireWard) {
    const message = "The config sets requireWard, and there is no WARD.md.";
    return yield* new InvalidInput({ message, next: "Run `gravitas ward init`." });
  }
  if (path === undefined) return undefined;
  const sources = [...wardPlaces(root, yield* Environment), yield* realPath(path)];
  return { ward: yield* wardFor(root, path, yield* parseWardFile(path)), sources };
});

const readRails = Effect.fnUntraced(function* (root: string) {
  if (!enforcesRails(yield* Environment)) return { idle: [] };
  const { activeTicket } = yield* Effect.promise(() => import("./active-ticket.ts"));
  const active = yield* activeTicket(root);
  if (active === undefined) return { idle: [] };
  const { store, ticket } = active;
  const sharded = !store.path.endsWith(".json");
  const others = sharded ? store.tickets.filter((each) => each !== ticket) : [];
  return {
    rails: ticket && { ticket: ticket.id, globs: railsOf(ticket) },
    sources: ticket && [...TRUST_ROOTS, sharded ? `${store.path}/**` : store.path].map((path) => resolve(root, path)),
    idle: others.map(({ id }) => resolve(root, store.path, shardName(id))),
  };
});

const read = Effect.fnUntraced(function* (root: string, settings: Settings) {
  const fromWard = yield* readWard(root, settings);
  const { rails, sources = [], idle } = yield* readRails(root);
  if (fromWard === undefined && rails === undefined) return { policy: undefined, idle };
  const places = { root, home: yield* realHome };
  const recorded = [...(fromWard?.sources ?? []), ...sources].map((path) => recordedPath(withSlashes(path), places));
  return { policy: { ward: fromWard?.ward, rails, sources: [...new Set(recorded.map(marked))] }, idle };
});

/** `idle` are the files that were read and have no say in the policy while they are valid. */
export const readTeamPolicy = (
  root: string,
  settings: Settings,
): Effect.Effect<{ policy: TeamPolicy | undefined; idle: ReadonlyArray<string> }, never, Platform> =>
  Effect.catch(read(root, settings), ({ message }) => Effect.succeed({ policy: { broken: message }, idle: [] }));
