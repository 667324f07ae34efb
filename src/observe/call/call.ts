import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { runsCommandThat } from "../../domain/commands.ts";
import type { Access, Call, CallFacts, Request, Target } from "../../domain/call.ts";
import type { Classification, Loss } from "../../domain/classification.ts";
import type { Settings } from "../../domain/config.ts";
import { sha256 } from "../../domain/digest.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import type { State } from "../../projections/state.ts";
import { inspect } from "../tree/content.ts";
import { recordedPath } from "../../domain/paths.ts";
import { isOwnFile } from "./ownership.ts";
import { expanded, locate, type Site } from "./site.ts";
import { targetsOf } from "./targets.ts";

export const classifyAt = Effect.fnUntraced(function* (
  command: string,
  where: Pick<Site, "cwd" | "home">,
  settings: Settings = {},
) {
  const { TMPDIR } = yield* Environment;
  const { classify } = yield* Effect.promise(() => import("../../analysis/shell/classify.ts"));
  return classify(command, { cwd: where.cwd, home: where.home, variables: { TMPDIR }, ...settings.commands });
});

const withSortedKeys = (_key: string, value: unknown): unknown =>
  Predicate.isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;

/** Arguments that spell out the command or its folder give way to their resolved forms. */
const fingerprintOf = (call: Call, ...resolved: ReadonlyArray<unknown>): string => {
  const isSpelling = ([, value]: [string, unknown]) =>
    call.command !== undefined && (value === call.command || value === call.cwd);
  const identity = Predicate.isObject(call.identity)
    ? Object.entries(call.identity).filter((entry) => !isSpelling(entry))
    : [];
  return sha256(JSON.stringify([call.tool, Object.fromEntries(identity), resolved], withSortedKeys)).slice(0, 16);
};

type NamedAccess = Pick<Access, "path" | "op" | "whole"> & { readonly glob?: boolean | undefined };

const accessesOf = Effect.fnUntraced(function* (site: Site, named: ReadonlyArray<NamedAccess>) {
  const accesses: Array<Access> = [];
  for (const { path: sent, op, whole } of yield* expanded(named)) {
    const { path, zone, alias } = yield* locate(site, sent);
    accesses.push({ path, zone, alias, op, whole });
  }
  return accesses;
});

const masked = Effect.fnUntraced(function* (requests: ReadonlyArray<Request> = []) {
  if (requests.length === 0) return undefined;
  const { maskSecrets } = yield* Effect.promise(() => import("../../analysis/secrets/mask.ts"));
  return requests.map(({ url, method }) => ({ url: maskSecrets(url), method }));
});

const toolFacts = Effect.fnUntraced(function* (site: Site, state: State, call: Call) {
  const reads = (call.reads ?? []).map((read): NamedAccess => ({ ...read, op: "read" }));
  const accesses = yield* accessesOf(site, [
    ...reads,
    ...(call.lists ?? []).map((path): NamedAccess => ({ path, op: "list" })),
  ]);
  const targets: ReadonlyArray<Target> = yield* targetsOf(site, state, call.writes ?? []);
  // The same arguments on other content are another call: the file that was missing, or did not match, may be there now.
  const read = reads[0] && (yield* inspect((yield* locate(site, reads[0].path)).real));
  return {
    fingerprint: fingerprintOf(
      call,
      targets.map(({ content }) => content),
      read?.content,
    ),
    opaque: call.kind === "code" || call.kind === "unknown" || undefined,
    accesses,
    targets,
    requests: yield* masked(call.requests),
  };
});

// Few commands are destructive or are Gravitas's own, so a hook loads the code for those only when it meets one.

const usesOf = Effect.fnUntraced(function* (site: Site, state: State, invoked: Classification["gravitas"]) {
  if (invoked.length === 0) return { uses: [], allGenuine: true };
  const { gravitasUses } = yield* Effect.promise(() => import("./gravitas-use.ts"));
  return yield* gravitasUses(site, state, invoked);
});

const harmOf = Effect.fnUntraced(function* (site: Site, state: State, losses: ReadonlyArray<Loss>) {
  if (losses.length === 0) return { loss: undefined, swept: [] };
  const [{ lossOf }, { sweptAway }] = yield* Effect.promise(() =>
    Promise.all([import("./loss.ts"), import("./swept.ts")]),
  );
  return { loss: yield* lossOf(site, state, losses), swept: yield* sweptAway(site, losses) };
});

/** An edit, an append and a file tool's rewrite leave the Read first rule to guard what was there. */
const putsAtRisk = (state: State, kind: Call["kind"], target: Target): boolean => {
  const { path, how, found, zone, content } = target;
  if (found === "nothing" || zone === "free" || zone === "protected" || target.keepsExisting) return false;
  if (how === "edit" || how === "append" || how === "touch" || (how === "replace" && kind !== "shell")) return false;
  return found === "folder" || !isOwnFile(state, path, content);
};

const overwriteOf = Effect.fnUntraced(function* (site: Site, state: State, call: CallFacts) {
  const atRisk = call.targets.filter((target) => putsAtRisk(state, call.kind, target));
  if (atRisk.length === 0) return undefined;
  const { overwrittenBy } = yield* Effect.promise(() => import("./overwritten.ts"));
  return yield* Effect.orElseSucceed(
    overwrittenBy(site, state, call, atRisk),
    () => "what it removes or replaces could not be compared with git",
  );
});

const shellFacts = Effect.fnUntraced(function* (
  site: Site,
  state: State,
  call: Call,
  command: string,
  hooksTypedInput: boolean,
) {
  const { settings } = state.inForce;
  const asTyped = yield* classifyAt(command, site, settings);
  if (asTyped.refused)
    return yield* new InvalidInput({ message: asTyped.refused, next: "Put the text in a file, and run that." });

  const [{ recordedCommand }, { withoutSecrets }] = yield* Effect.promise(() =>
    Promise.all([import("./recorded-command.ts"), import("./secret-names.ts")]),
  );
  const recorded = recordedCommand(command, asTyped);
  const classified = yield* withoutSecrets(site, command, asTyped, recorded);
  const { uses, allGenuine } = yield* usesOf(site, state, classified.gravitas);
  const checks = yield* Effect.forEach(
    uses.flatMap(({ runs }) => runs),
    (run) =>
      Effect.flatMap(classifyAt(run, { ...site, cwd: site.root }, settings), (check) =>
        withoutSecrets(site, run, check),
      ),
  );
  const all = [classified, ...checks];
  const { loss, swept } = yield* harmOf(
    site,
    state,
    all.flatMap(({ losses }) => losses),
  );
  const startsAgents = runsCommandThat("startsAgents", { gravitas: uses.map(({ use }) => use) });
  const reads = classified.reads.map((read): NamedAccess => ({ ...read, op: "read" }));
  const checkReads = checks
    .flatMap((check) => check.reads)
    .map(({ path, glob }): NamedAccess => ({ path, glob, op: "read" }));
  const checkTargets = yield* targetsOf(
    site,
    state,
    checks.flatMap((check) => check.writes),
  );
  return {
    fingerprint: fingerprintOf(call, classified.canonical, site.cwd),
    command: recorded,
    cwd: site.cwd === site.root ? undefined : recordedPath(site.cwd, site),
    level: classified.level,
    programs: classified.programs,
    opaque: classified.opaque || !allGenuine || startsAgents || undefined,
    loss,
    unhookedInput: (classified.interactive && !hooksTypedInput) || undefined,
    exitOneIsAnswer: classified.exitOneIsAnswer || undefined,
    accesses: yield* accessesOf(site, [...reads, ...checkReads, ...all.flatMap((each) => each.uses)]),
    targets: [...(yield* targetsOf(site, state, classified.writes)), ...swept],
    requests: yield* masked(all.flatMap(({ requests }) => requests)),
    gravitas: uses.length > 0 ? uses.map(({ use }) => use) : undefined,
    checkTargets: checkTargets.length > 0 ? checkTargets : undefined,
  };
});

interface Caller {
  readonly actor: string;
  readonly hooksTypedInput: boolean;
}

/** Looks at what a call names. Parsing and fingerprinting happen here, before secrets are masked. */
export const observeCall = Effect.fnUntraced(function* (
  site: Site,
  state: State,
  call: Call,
  { actor, hooksTypedInput }: Caller,
) {
  const { id, tool, kind, command } = call;
  const facts =
    command === undefined
      ? yield* toolFacts(site, state, call)
      : yield* shellFacts(site, state, call, command, hooksTypedInput);
  const observed: CallFacts = { id, actor, tool, kind, ...facts };
  const loss = observed.loss ?? (yield* overwriteOf(site, state, observed));
  return loss === undefined ? observed : { ...observed, loss };
});
