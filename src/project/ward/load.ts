import * as Clock from "effect/Clock";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type FSWatcher, watch } from "node:fs";
import { dirname } from "node:path";
import type { Settings } from "../../domain/config.ts";
import { sha256 } from "../../domain/digest.ts";
import { shapedJson } from "../../domain/primitives.ts";
import { TeamPolicy } from "../../domain/team-policy.ts";
import { PRIVATE_FILE } from "../../ledger/layout.ts";
import { thisBuild } from "../../platform/bundle.ts";
import { cacheOf } from "../../platform/caches.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import { attempt, Files, namesIn, orIfUnreadable, stampIsSettled, stampOf, statOf } from "../../platform/files.ts";
import type { Platform } from "../../platform/node.ts";
import { enforcesRails, teamPolicyVariables, wardPlaces } from "./places.ts";

// Loading a large policy costs more than all the rest of a hook, so the result is kept while its files stay the same.

/** Paths and their stamps in turn, joined by NUL, because one string decodes much faster than a thousand pairs. */
const Stamps = Schema.String;

const joinStamps = (stamps: ReadonlyArray<readonly [string, string]>): string => stamps.flat().join("\0");

const stillHold = (stamps: string) => {
  const parts = stamps.split("\0");
  for (let index = 0; index + 1 < parts.length; index += 2) {
    const [path = "", stamp] = parts.slice(index, index + 2);
    if (stampOf(statOf(path)) !== stamp) return false;
  }
  return true;
};

const CachedPolicy = Schema.Struct({
  /** What the result depends on, apart from files. */
  key: Schema.String,
  loaded: Schema.optional(Schema.Struct({ digest: Schema.String, policy: TeamPolicy })),
  /** Each path that the load looked at, with its stamp. */
  decisive: Stamps,
  /** The same for the shards of other tickets. They cannot change what is frozen, only void the store. */
  idle: Stamps,
});
type CachedPolicy = typeof CachedPolicy.Type;

/** Idle shards are checked when their folder reports a change, and this often in case it does not. */
const IDLE_CHECK_MS = 30_000;

interface WatchedPolicy {
  readonly entry: CachedPolicy;
  idleCheckedAt: number;
  watcher?: FSWatcher | undefined;
}

/** Unbounded, because an entry that gave way would leave its watcher open. */
const loadedPolicies = cacheOf<WatchedPolicy>(Infinity);

const keep = Effect.fnUntraced(function* (root: string, entry: CachedPolicy, now: number) {
  const inMemory = yield* loadedPolicies;
  const known: WatchedPolicy = { entry, idleCheckedAt: now };
  const suspect = () => (known.idleCheckedAt = -Infinity);
  inMemory.get(root)?.watcher?.close();
  inMemory.set(root, known);
  const [shard] = entry.idle.split("\0", 1);
  if (!shard) return;
  const watching = attempt("watch", shard, () =>
    watch(dirname(shard), { persistent: false }, suspect).on("error", suspect),
  );
  known.watcher = yield* watching.pipe(orIfUnreadable(undefined));
});

/** Beside the anchors, where the agent may not write. */
const savedFolder = Effect.map(Environment, (variables) => `${userFolders(variables).state}/policies`);

/** Another build may read a policy differently. */
const savedPath = Effect.fnUntraced(function* (root: string) {
  const { build } = yield* attempt("read", "the build", thisBuild);
  return `${yield* savedFolder}/${build}-${sha256(root).slice(0, 32)}.json`;
});

const readSaved = Effect.fnUntraced(function* (root: string) {
  const bytes = yield* (yield* Files).readBytes(yield* savedPath(root));
  return bytes && shapedJson(CachedPolicy, bytes.toString());
}, orIfUnreadable(undefined));

/** The entry for a workspace, if it was made under the same `key` and no file has changed since. */
const recall = Effect.fnUntraced(function* (root: string, key: string, now: number) {
  const known = (yield* loadedPolicies).get(root);
  const entry = known?.entry ?? (yield* readSaved(root));
  if (entry?.key !== key) return undefined;
  const checksIdle = known === undefined || Math.abs(now - known.idleCheckedAt) > IDLE_CHECK_MS;
  const fresh = yield* attempt(
    "inspect",
    root,
    () => stillHold(entry.decisive) && (!checksIdle || stillHold(entry.idle)),
  );
  if (fresh && checksIdle) yield* keep(root, entry, now);
  return fresh ? entry : undefined;
});

const KEPT_MS = Duration.toMillis("7 days");

/** Workspaces and builds go away without notice. An entry that is still wanted is simply made again. */
const removeOld = Effect.fnUntraced(function* (now: number) {
  const [files, folder] = [yield* Files, yield* savedFolder];
  for (const name of yield* namesIn(folder)) {
    const stats = yield* files.stat(`${folder}/${name}`);
    if (stats && now - stats.mtimeMs > KEPT_MS) yield* files.remove(`${folder}/${name}`);
  }
});

const save = Effect.fnUntraced(function* (root: string, entry: CachedPolicy, now: number) {
  yield* (yield* Files).write(yield* savedPath(root), JSON.stringify(entry), { mode: PRIVATE_FILE, fsync: false });
  yield* removeOld(now);
});

const withDigest = (policy: TeamPolicy | undefined) => policy && { digest: sha256(JSON.stringify(policy)), policy };

/** Reads the policy, and notes every path that this looks at. */
const readWatching = Effect.fnUntraced(function* (root: string, settings: Settings, now: number) {
  const files = yield* Files;
  const stamps = new Map<string, string>();
  // A path is stamped before it is read, so a write in between shows on the next hook.
  const stat = (path: string) =>
    Effect.map(files.stat(path), (stats) => {
      if (!stamps.has(path)) stamps.set(path, !stats || stampIsSettled(stats, now) ? stampOf(stats) : "just written");
      return stats;
    });
  const { readTeamPolicy } = yield* Effect.promise(() => import("./read.ts"));
  const { policy, idle } = yield* readTeamPolicy(root, settings).pipe(Effect.provideService(Files, { ...files, stat }));
  const idlePaths = new Set(idle);
  return {
    loaded: withDigest(policy),
    decisive: joinStamps([...stamps].filter(([path]) => !idlePaths.has(path))),
    idle: joinStamps([...stamps].filter(([path]) => idlePaths.has(path))),
  };
});

const load = Effect.fnUntraced(function* (root: string, settings: Settings) {
  const [variables, files] = [yield* Environment, yield* Files];
  if (!settings.requireWard && !enforcesRails(variables)) {
    const wards = yield* Effect.forEach(wardPlaces(root, variables), files.stat);
    if (!wards.some(Boolean)) return undefined;
  }

  const now = yield* Clock.currentTimeMillis;
  const key = JSON.stringify([
    settings.requireWard,
    userFolders(variables).home,
    teamPolicyVariables.map((name) => variables[name]),
  ]);
  const known = yield* recall(root, key, now);
  if (known) return known.loaded;
  const entry = { key, ...(yield* readWatching(root, settings, now)) };
  yield* keep(root, entry, now);
  // A sandbox cannot write there, and does without.
  yield* Effect.ignore(save(root, entry, now));
  return entry.loaded;
});

/**
 * The policy that applies in a workspace, or `undefined` when there is none. A fault is `policy.broken`.
 * It is never cached, since it may pass with no change to any stamp.
 */
export const loadTeamPolicy = (
  root: string,
  settings: Settings,
): Effect.Effect<CachedPolicy["loaded"], never, Platform> =>
  Effect.catch(load(root, settings), ({ message }) => Effect.succeed(withDigest({ broken: message })));
