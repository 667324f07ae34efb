import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { resolve } from "node:path";
import { baseOf } from "../../analysis/ward/glob.ts";
import { type ParsedWard, parseWard } from "../../analysis/ward/parser.ts";
import { absolutePattern, marked, recordedGlobs } from "../../analysis/ward/paths.ts";
import { ACTIVE_TICKET, railsOf, SHARDED_STORE, shardName, SINGLE_STORE } from "../../analysis/ward/tickets.ts";
import type { Settings } from "../../domain/config.ts";
import { isInside, type Places, recordedPath, withSlashes } from "../../domain/paths.ts";
import { InvalidInput } from "../../domain/problem.ts";
import type { PathRule, Ward } from "../../domain/team-policy.ts";
import { Environment } from "../../platform/environment.ts";
import { exists, Files, orIfUnreadable, realHome, realPath } from "../../platform/files.ts";
import { enforcesRails, wardPlaces } from "./places.ts";

/** The path of the WARD.md that applies. */
export const findWard = Effect.fnUntraced(function* (root: string) {
  return Option.getOrUndefined(yield* Effect.findFirst(wardPlaces(root, yield* Environment), exists));
});

export const parseWardFile = Effect.fnUntraced(function* (path: string) {
  const text = yield* (yield* Files).readText(path);
  if (text === undefined) return yield* new InvalidInput({ message: `There is no ${path}.`, next: "Check the path." });
  return parseWard(text);
});

/**
 * Calls are judged by their real paths, so a rule also covers where its own folder really is. An allow rule does not
 * follow a link in the workspace, which the agent could have made.
 */
const anchored = Effect.fnUntraced(function* (rule: Omit<PathRule, "globs">, places: Places, list: "allow" | "deny") {
  const pattern = absolutePattern(rule.pattern, places);
  const base = baseOf(pattern, "ward");
  const patterns = [pattern];
  if (base !== "" && (list === "deny" || !isInside(places.root, base))) {
    // A rule may well name a folder that this user cannot enter.
    const real = yield* realPath(base).pipe(orIfUnreadable(base));
    patterns.push(real + pattern.slice(base.length));
  }
  return { ...rule, globs: [...new Set(patterns.flatMap((each) => recordedGlobs(each, places)))] };
});

/** Makes a parsed WARD.md ready to enforce in a workspace. Fails on its first error. */
export const wardFor = Effect.fnUntraced(function* (root: string, path: string, { rules, findings }: ParsedWard) {
  const places = { root, home: yield* realHome };
  const file = recordedPath(withSlashes(path), places);
  const error = findings.find(({ severity }) => severity === "error");
  if (error)
    return yield* new InvalidInput({ message: `${file}:${error.line}: ${error.message}`, next: "Fix that line." });
  const filesystem = rules.filesystem && {
    ...rules.filesystem,
    allow: yield* Effect.forEach(rules.filesystem.allow, (rule) => anchored(rule, places, "allow")),
    deny: yield* Effect.forEach(rules.filesystem.deny, (rule) => anchored(rule, places, "deny")),
  };
  return { file, ...rules, filesystem } satisfies Ward;
});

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
  const { activeTicket } = yield* Effect.promise(() => import("./tickets.ts"));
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

/** `idle` are the files that were read and have no say in the policy while they are valid. */
export const readTeamPolicy = Effect.fnUntraced(function* (root: string, settings: Settings) {
  const fromWard = yield* readWard(root, settings);
  const { rails, sources = [], idle } = yield* readRails(root);
  if (fromWard === undefined && rails === undefined) return { policy: undefined, idle };
  const places = { root, home: yield* realHome };
  const recorded = [...(fromWard?.sources ?? []), ...sources].map((path) => recordedPath(withSlashes(path), places));
  return { policy: { ward: fromWard?.ward, rails, sources: [...new Set(recorded.map(marked))] }, idle };
});
