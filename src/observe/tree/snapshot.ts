import * as Effect from "effect/Effect";
import type { Stats } from "node:fs";
import { dirname } from "node:path";
import { attempt, isForbidden, linkStatOf } from "../../platform/files.ts";
import { SMALL_FILE_BYTES } from "../../domain/limits.ts";
import { largeContentId, smallContentId, unreadableContentId } from "./content.ts";
import { openHashCache } from "./hash-cache.ts";
import { type ListedFile, listFiles } from "./listing.ts";
import type { ManifestEntry } from "./manifest.ts";

export interface SnapshotFile extends ListedFile, ManifestEntry {
  readonly size: number;
  readonly changedAt: number;
}

/** The working tree's files by path, in path order. */
export type Snapshot = ReadonlyMap<string, SnapshotFile>;

const modeOf = (stats: Stats): ManifestEntry["mode"] => {
  if (stats.isSymbolicLink()) return "link";
  return stats.mode & 0o100 ? "executable" : "file";
};

/** A file in a folder that may not be entered has no stats to show, so those of the folder stand for them. */
const nearestStats = (path: string): { readonly stats: Stats | undefined; readonly isShutAway: boolean } => {
  try {
    return { stats: linkStatOf(path), isShutAway: false };
  } catch (cause) {
    if (!isForbidden(cause)) throw cause;
    return { stats: nearestStats(dirname(path)).stats, isShutAway: true };
  }
};

/** After each turn, a hook whose caller has gone can be stopped. */
const FILES_PER_TURN = 1000;
/** Hashing less than this again costs less than writing the cache. Each file counts for its opening too. */
const WORTH_SAVING_BYTES = 2 * 1024 * 1024;
const OPENING_COST_BYTES = 16 * 1024;

/** The files as they are now. It reads only those whose size, mtime, ctime or inode changed since it last did. */
export const takeSnapshot = Effect.fnUntraced(function* (root: string) {
  const [listed, cache] = yield* Effect.all([listFiles(root), openHashCache(root)], { concurrency: 2 });
  // Git's own order puts untracked files apart, and staging a file must not change a digest.
  listed.sort((one, other) => (one.path < other.path ? -1 : 1));
  const snapshot = new Map<string, SnapshotFile>();
  let hashedBytes = 0;

  const add = ({ path, tracked, indexed, conflicted }: ListedFile, stats: Stats, content: string | undefined) => {
    if (content === undefined || snapshot.has(path)) return;
    const { size, ctimeMs: changedAt } = stats;
    cache.note(stats);
    snapshot.set(path, { path, tracked, indexed, conflicted, content, mode: modeOf(stats), size, changedAt });
  };

  /** Adds files from `start` on. It stops early at a large one that needs hashing, and gives that back. */
  const addTurn = (start: number) => {
    const end = Math.min(start + FILES_PER_TURN, listed.length);
    for (let index = start; index < end; index += 1) {
      const file = listed[index];
      if (file === undefined) continue;
      const { stats, isShutAway } = nearestStats(`${root}/${file.path}`);
      if (stats && isShutAway) add(file, stats, unreadableContentId(stats));
      if (!stats || !(stats.isFile() || stats.isSymbolicLink())) continue;
      const known = cache.known(file.path, stats);
      if (known === undefined) hashedBytes += stats.size + OPENING_COST_BYTES;
      if (known === undefined && stats.size > SMALL_FILE_BYTES) return { next: index + 1, large: { file, stats } };
      add(file, stats, known ?? smallContentId(`${root}/${file.path}`, stats));
    }
    return { next: end, large: undefined };
  };

  for (let start = 0; start < listed.length;) {
    const { next, large } = yield* attempt("take a snapshot of", root, () => addTurn(start));
    if (large) add(large.file, large.stats, yield* largeContentId(`${root}/${large.file.path}`, large.stats));
    start = next;
    yield* Effect.yieldNow;
  }
  if (hashedBytes > WORTH_SAVING_BYTES) yield* cache.save(snapshot);
  return snapshot as Snapshot;
});
