import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { runsCommandThat } from "../../domain/commands.ts";
import type { Access, Call, CallFacts, Request } from "../../domain/call.ts";
import type { Classification } from "../../domain/classification.ts";
import type { Settings } from "../../domain/config.ts";
import { sha256 } from "../../domain/digest.ts";
import { unlessEmpty } from "../../domain/primitives.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { cacheOf } from "../../platform/caches.ts";
import { Environment } from "../../platform/environment.ts";
import { exists, orIfUnreadable } from "../../platform/files.ts";
import { takesContent } from "../../policy/loss.ts";
import type { State } from "../../projections/state.ts";
import { inspect } from "../tree/content.ts";
import { recordedPath } from "../../domain/paths.ts";
import type { Masker } from "./masking.ts";
import { expanded, locate, type CallSite } from "./site.ts";
import { observeTargets } from "./targets.ts";

type Folders = Pick<CallSite, "cwd" | "home">;

const classifyAt = Effect.fnUntraced(function* (command: string, { cwd, home }: Folders, { commands }: Settings) {
  const { TMPDIR } = yield* Environment;
  const { classify } = yield* Effect.promise(() => import("../../analysis/shell/classify.ts"));
  return classify(command, { cwd, home, variables: { TMPDIR }, ...commands });
});

const lastClassified = cacheOf<Classification>(1);

/** A hook needs a call's command classified to find its workspace, and then to decide it. It is parsed once. */
export const classifyCall = Effect.fnUntraced(function* (id: string, command: string, at: Folders, settings: Settings) {
  const cache = yield* lastClassified;
  const key = JSON.stringify([id, command, at.cwd, at.home, (yield* Environment).TMPDIR, settings.commands]);
  const classified = cache.get(key) ?? (yield* classifyAt(command, at, settings));
  cache.set(key, classified);
  return classified;
});

const withSortedKeys = (_key: string, value: unknown): unknown =>
  Predicate.isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;

/**
 * Arguments that spell out the command or its folder give way to their resolved forms. The actor is part of it, since
 * one agent cannot know what another has tried.
 */
const fingerprintOf = (call: Call, actor: string, ...resolved: ReadonlyArray<unknown>): string => {
  const isSpelling = ([, value]: [string, unknown]) =>
    call.command !== undefined && (value === call.command || value === call.cwd);
  const identity = Predicate.isObject(call.identity)
    ? Object.entries(call.identity).filter((entry) => !isSpelling(entry))
    : [];
  const parts = [actor, call.tool, Object.fromEntries(identity), resolved];
  return sha256(JSON.stringify(parts, withSortedKeys)).slice(0, 16);
};

type NamedAccess = Pick<Access, "path" | "op" | "whole"> & { readonly glob?: boolean };

const accessesOf = Effect.fnUntraced(function* (site: CallSite, named: ReadonlyArray<NamedAccess>) {
  const accesses: Array<Access> = [];
  for (const { path: sent, op, whole } of yield* expanded(named)) {
    const { path, zone, alias } = yield* locate(site, sent);
    accesses.push({ path, zone, alias, op, whole });
  }
  return accesses;
});

/** What a search shows of a file is left to the after-hook, which has its output. */
const readAccess = ({
  ifMatching,
  ...read
}: Omit<NamedAccess, "op"> & { readonly ifMatching?: boolean }): NamedAccess => ({
  ...read,
  op: "read",
  whole: ifMatching ? undefined : read.whole,
});

/** What a check reads is not shown to the agent, so it has no `whole`. */
const readsUnshown = ({ reads }: Classification) => reads.map(({ path, glob }) => ({ path, glob }));

const masked = Effect.fnUntraced(function* (requests: ReadonlyArray<Request> = []) {
  if (requests.length === 0) return undefined;
  const { maskSecrets } = yield* Effect.promise(() => import("../../analysis/secrets/mask.ts"));
  return requests.map(({ url, method }) => ({ url: maskSecrets(url), method }));
});

const newDestinationsOf = Effect.fnUntraced(function* (site: CallSite, { destinations }: Classification, mask: Masker) {
  const fresh: Array<string> = [];
  for (const destination of destinations) {
    const { real, path, zone } = yield* locate(site, destination);
    // A flag's value that names nothing may be a secret.
    if (zone === "workspace" && mask(path) === path && !(yield* exists(real))) fresh.push(path);
  }
  return unlessEmpty(fresh);
}, orIfUnreadable(undefined));

// Few calls can lose something or are Gravitas's own, so a hook loads the code for those only when it meets one.

const atRiskOf = Effect.fnUntraced(function* (
  site: CallSite,
  state: State,
  call: Pick<CallFacts, "actor" | "kind" | "targets">,
  commands: ReadonlyArray<Classification> = [],
  mask: Masker = (text) => text,
) {
  const taking = call.targets.filter((target) => takesContent(state, call, target));
  if (commands.every(({ losses }) => losses.length === 0) && taking.length === 0) return undefined;
  const { observeAtRisk } = yield* Effect.promise(() => import("./at-risk.ts"));
  return yield* observeAtRisk(site, state, { commands, targets: taking, mask });
});

const usesOf = Effect.fnUntraced(function* (site: CallSite, invoked: Classification["gravitas"], mask: Masker) {
  if (invoked.length === 0) return { uses: [], allGenuine: true };
  const { gravitasUses } = yield* Effect.promise(() => import("./gravitas-use.ts"));
  return yield* gravitasUses(site, invoked, mask);
});

const watchOf = Effect.fnUntraced(function* (
  site: CallSite,
  state: State,
  call: Pick<CallFacts, "actor" | "accesses" | "targets">,
  command: Classification,
) {
  if (command.level === "none" || command.level === "write") return undefined;
  const { beginWatch } = yield* Effect.promise(() => import("./watch.ts"));
  return yield* beginWatch(site, state, call, command);
});

/** Who makes a call, and what their host can do. */
interface Caller {
  readonly actor: string;
  readonly hooksTypedInput: boolean;
}

const toolFacts = Effect.fnUntraced(function* (site: CallSite, state: State, call: Call, { actor }: Caller) {
  const { kind, reads = [], lists = [], writes = [] } = call;
  const showsMatches = kind === "list";
  const accesses = yield* accessesOf(site, [
    ...reads.map((read) => readAccess({ ...read, ifMatching: showsMatches })),
    ...lists.map((path): NamedAccess => ({ path, op: "list" })),
  ]);
  const targets = yield* observeTargets(site, state, { actor, kind }, writes);
  // The same arguments on other content are another call: the file that was missing, or did not match, may be there now.
  const read = reads[0] && (yield* inspect((yield* locate(site, reads[0].path)).real));
  const contents = targets.map(({ content }) => content);
  return {
    fingerprint: fingerprintOf(call, actor, contents, read?.content),
    opaque: kind === "code" || kind === "unknown" || undefined,
    showsMatches: showsMatches || undefined,
    accesses,
    targets,
    requests: yield* masked(call.requests),
    ...(yield* atRiskOf(site, state, { actor, kind, targets })),
  };
});

const shellFacts = Effect.fnUntraced(function* (
  site: CallSite,
  state: State,
  call: Call,
  command: string,
  { actor, hooksTypedInput }: Caller,
) {
  const { settings } = state.inForce;
  const asTyped = yield* classifyCall(call.id, command, site, settings);
  if (asTyped.refused)
    return yield* new InvalidInput({ message: asTyped.refused, next: "Put the text in a file, and run that." });

  const { maskerFor, recordedCommand, withoutSecrets } = yield* Effect.promise(() => import("./masking.ts"));
  const mask = maskerFor(command);
  const recorded = recordedCommand(command, asTyped);
  const classified = yield* withoutSecrets(site, command, asTyped, recorded);
  const { uses, allGenuine } = yield* usesOf(site, classified.gravitas, mask);
  const gravitas = uses.map(({ use }) => use);

  // The commands that a `gravitas` call will run are held to the rules now, since no hook sees them later.
  const checks: Array<Classification> = [];
  for (const run of uses.flatMap(({ runs }) => runs)) {
    checks.push(yield* withoutSecrets(site, run, yield* classifyAt(run, { ...site, cwd: site.root }, settings)));
  }
  const all = [classified, ...checks];
  const reads = [...classified.reads, ...checks.flatMap(readsUnshown)];
  const checkWrites = checks.flatMap((check) => check.writes);

  const writer = { actor, kind: call.kind };
  const targets = yield* observeTargets(site, state, writer, classified.writes);
  const checkTargets = yield* observeTargets(site, state, writer, checkWrites);
  const accesses = yield* accessesOf(site, [...reads.map(readAccess), ...all.flatMap((each) => each.uses)]);
  const { watch, contents } = (yield* watchOf(site, state, { actor, accesses, targets }, classified)) ?? {};
  // A commit that failed because its hook mended the files is worth another try.
  const committed = watch?.runs === "commit" ? contents : undefined;
  return {
    fingerprint: fingerprintOf(call, actor, classified.canonical, site.cwd, committed),
    command: recorded,
    level: classified.level,
    programs: classified.programs,
    opaque: classified.opaque || !allGenuine || runsCommandThat("startsAgents", { gravitas }) || undefined,
    unhookedInput: (classified.interactive && !hooksTypedInput) || undefined,
    exitOneIsAnswer: classified.exitOneIsAnswer || undefined,
    showsMatches: classified.searches.length > 0 || undefined,
    watch,
    accesses,
    targets,
    newDestinations: yield* newDestinationsOf(site, classified, mask),
    requests: yield* masked(all.flatMap(({ requests }) => requests)),
    gravitas: unlessEmpty(gravitas),
    checkTargets: unlessEmpty(checkTargets),
    ...(yield* atRiskOf(site, state, { ...writer, targets }, all, mask)),
  };
});

/** Reports what a call names and what is there. Parsing and fingerprinting happen here, before secrets are masked. */
export const observeCall = Effect.fnUntraced(function* (site: CallSite, state: State, call: Call, caller: Caller) {
  const { id, tool, kind, command } = call;
  const facts =
    command === undefined
      ? yield* toolFacts(site, state, call, caller)
      : yield* shellFacts(site, state, call, command, caller);
  const cwd = site.cwd === site.root ? undefined : recordedPath(site.cwd, site);
  const observed: CallFacts = { id, actor: caller.actor, tool, kind, cwd, ...facts };
  return observed;
});
