import * as Effect from "effect/Effect";
import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { blobHash, blobId } from "../../domain/digest.ts";
import { SMALL_FILE_BYTES } from "../../domain/limits.ts";
import { chunksOf } from "../../ledger/lines.ts";
import { cacheOf } from "../../platform/caches.ts";
import {
  attempt,
  errorCode,
  Files,
  isForbidden,
  isReadable,
  stampIsSettled,
  stampOf,
  statOf,
  orIfUnreadable,
} from "../../platform/files.ts";
import { onDisk } from "../../platform/names.ts";

/** One file that only its owner may read must not stop the gate. Its stamp still shows a change. */
export const unreadableContentId = (stats: Stats): string => blobId(Buffer.from(stampOf(stats)));

/** The git blob id of a small file's raw bytes, or of a link's target. Blocking. */
export const smallContentId = (path: string, stats: Stats): string | undefined => {
  try {
    return blobId(stats.isSymbolicLink() ? readlinkSync(onDisk(path), "buffer") : readFileSync(onDisk(path)));
  } catch (cause) {
    if (errorCode(cause) === "ENOENT") return undefined;
    if (isForbidden(cause)) return unreadableContentId(stats);
    throw cause;
  }
};

export const largeContentId = Effect.fnUntraced(function* (path: string, stats: Stats) {
  if (!isReadable(path)) return unreadableContentId(stats);
  const hash = blobHash(stats.size);
  const chunks = chunksOf(onDisk(path), 0, stats.size);
  while (true) {
    const chunk = yield* attempt("read", path, () => chunks.next());
    if (chunk.done) return hash.digest("hex");
    hash.update(chunk.value);
    yield* Effect.yieldNow;
  }
});

const MOST_LARGE_FILES = 64;
const largeFileContents = cacheOf<string>(MOST_LARGE_FILES);

/** What is at a real path now: its stats, and its content id if it is a regular file. */
export const inspect = Effect.fnUntraced(function* (path: string) {
  const stats = yield* attempt("inspect", path, () => statOf(path));
  if (!stats?.isFile()) return { stats, content: undefined };
  if (stats.size <= SMALL_FILE_BYTES)
    return { stats, content: yield* attempt("read", path, () => smallContentId(path, stats)) };

  const largeFiles = yield* largeFileContents;
  const key = `${stampOf(stats)} ${path}`;
  const settled = stampIsSettled(stats, Date.now());
  const content = largeFiles.get(key) ?? (yield* largeContentId(path, stats));
  if (settled) largeFiles.set(key, content);
  return { stats, content };
});

export const hasConflictMarkers = Effect.fnUntraced(function* (path: string) {
  const text = yield* (yield* Files).readText(path).pipe(orIfUnreadable(undefined));
  return text?.includes("<<<<<<< ") === true;
});
