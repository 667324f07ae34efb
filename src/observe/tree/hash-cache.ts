import * as Effect from "effect/Effect";
import type { Stats } from "node:fs";
import { cacheFolder, PRIVATE_FILE } from "../../ledger/layout.ts";
import { exists, Files, orIfUnreadable, stampIsSettled } from "../../platform/files.ts";
import { nameOf } from "../../platform/names.ts";
import { type Manifest, manifestBytes, readInStep } from "./manifest.ts";

// The file is a count, then each file's size, mtime, ctime and inode, all as doubles, then the snapshot's manifest.
const FIELDS = 4;
const NUMBER_BYTES = Float64Array.BYTES_PER_ELEMENT;

const cachePath = (root: string) => `${cacheFolder(root)}/hashes`;

/** Anything that is not a whole cache is an empty one. */
const decode = (bytes: Buffer | undefined) => {
  const count = bytes && bytes.length >= NUMBER_BYTES ? bytes.readDoubleLE() : 0;
  const textStart = (1 + count * FIELDS) * NUMBER_BYTES;
  if (!bytes || !Number.isInteger(count) || count < 0 || textStart > bytes.length) return { stamps: [], text: "" };
  const stamps = new Float64Array(Uint8Array.from(bytes.subarray(NUMBER_BYTES, textStart)).buffer);
  return { stamps, text: nameOf(bytes.subarray(textStart)) };
};

/** The content ids of the last snapshot that was saved, for one pass over a tree's files in path order. */
export const openHashCache = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const { stamps, text } = decode(yield* files.readBytes(cachePath(root)).pipe(orIfUnreadable(undefined)));
  const find = readInStep(text);
  const openedAt = Date.now();
  const noted: Array<number> = [];

  /** The file's content id, if its size, mtime, ctime and inode are as they were. */
  const known = (path: string, { size, mtimeMs, ctimeMs, ino }: Stats): string | undefined => {
    const found = find(path);
    const at = (found?.index ?? 0) * FIELDS;
    const isSame =
      stamps[at] === size && stamps[at + 1] === mtimeMs && stamps[at + 2] === ctimeMs && stamps[at + 3] === ino;
    return isSame ? found?.entry.content : undefined;
  };

  /** Call it for each file of the new snapshot, in order. */
  const note = (stats: Stats) =>
    noted.push(stampIsSettled(stats, openedAt) ? stats.size : -1, stats.mtimeMs, stats.ctimeMs, stats.ino);

  const save = Effect.fnUntraced(function* (snapshot: Manifest) {
    // A cache must not be what makes `.gravitas/` appear, and a read-only workspace can do without one.
    if (!(yield* exists(`${root}/.gravitas/.gitignore`))) return;
    const numbers = [Float64Array.of(snapshot.size), Float64Array.from(noted)].map(({ buffer }) => Buffer.from(buffer));
    const bytes = Buffer.concat([...numbers, manifestBytes(snapshot)]);
    yield* Effect.ignore(files.write(cachePath(root), bytes, { mode: PRIVATE_FILE, fsync: false }));
  });

  return { known, note, save };
});
