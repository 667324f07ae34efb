import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { attempt, linkStatOf, stampIsSettled } from "../../platform/files.ts";
import { bytesOfName, nameOf, onDisk } from "../../platform/names.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { type CopyItem, MOST_DATA_BYTES, passOver } from "./items.ts";
import { holdsLocalPaths, isPackageFile } from "./kinds.ts";
import type { CopiedPlaces } from "./places.ts";
import { type CopyRecord, pairOf } from "./record.ts";
import { inTurns } from "./turns.ts";
import type { Upkeep } from "./upkeep.ts";

/** A reflink where the disk has them. Unlike a hard link, it keeps a write in the copy from the real file. */
const CLONE_OR_COPY = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE;
const CLONE_ONLY = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE_FORCE;
const MOST_TEXT_BYTES = 16 * 1024 * 1024;
/** Enough to keep Node's thread pool busy. */
const LANES = 8;
/** A lane takes a run of neighbours, since two threads that create files in one folder wait for each other. */
const FILES_PER_RUN = 64;

export interface CopySource {
  readonly root: string;
  readonly snapshot: Snapshot;
  readonly places: CopiedPlaces;
}

export interface Filling extends CopySource {
  readonly record: CopyRecord;
  readonly upkeep: Upkeep;
  /** Whether a file that is written gets a new time, for builds to see, in place of the real one's. */
  readonly countsAsChanged: (path: string) => boolean;
}

/** Installers and builds write the tree's absolute path into what they make. What git tracks stays as it is. */
export const mayNameTheTree = ({ root, snapshot }: CopySource, { path, inEnvironment }: CopyItem): boolean => {
  if (inEnvironment || holdsLocalPaths(path)) return true;
  // A root such as `/app` cannot be told from a route, or from the end of another path, in generated code.
  return !snapshot.get(path)?.tracked && dirname(dirname(root)) !== dirname(root);
};

/** Bytes that are not text are kept, since a path of another length would shift all that follows it. */
export const relocated = (places: CopiedPlaces, bytes: Buffer): Buffer => {
  if (bytes.includes(0)) return bytes;
  const text = nameOf(bytes);
  const moved = places.relocate(text);
  return moved === text ? bytes : bytesOfName(moved);
};

const isRelocated = (source: CopySource, file: CopyItem) => mayNameTheTree(source, file) && !isPackageFile(file.path);

const realStatsOf = (file: CopyItem) => {
  try {
    return linkStatOf(file.from);
  } catch (cause) {
    return void passOver(cause);
  }
};

/** Whether the copy has the file already. If it has another, that goes. Blocking. */
const isCurrent = (filling: Filling, file: CopyItem): boolean => {
  const copy = file.isThere ? linkStatOf(file.to) : undefined;
  if (copy === undefined) return false;
  const real = realStatsOf(file);
  if (real && filling.record.confirms(pairOf(real, copy, isRelocated(filling, file)))) return true;
  filling.upkeep.remove(file.to);
  return false;
};

const copyFile = async (filling: Filling, file: CopyItem) => {
  const [from, to] = [onDisk(file.from), onDisk(file.to)];
  const real = realStatsOf(file);
  if (!real?.isFile()) return;
  const isSettled = stampIsSettled(real, Date.now());
  const relocates = isRelocated(filling, file);
  const bytes = relocates && real.size <= MOST_TEXT_BYTES ? fs.readFileSync(from) : undefined;
  const moved = bytes && relocated(filling.places, bytes);
  const isHugeData = real.size > MOST_DATA_BYTES && !filling.snapshot.has(file.path) && !isPackageFile(file.path);
  if (moved && moved !== bytes) fs.writeFileSync(to, moved, { flag: "wx", mode: real.mode });
  else await fs.promises.copyFile(from, to, isHugeData ? CLONE_ONLY : CLONE_OR_COPY);

  // Incremental builds tell what is stale by these times.
  if (filling.countsAsChanged(file.path)) filling.upkeep.markChanged(file.to);
  else fs.utimesSync(to, real.atimeMs / 1000, real.mtimeMs / 1000);
  if (isSettled) filling.record.add(pairOf(real, fs.lstatSync(to), relocates));
};

/** Copies on Node's thread pool. An interruption waits for the files in hand, so that nothing is written after it. */
const copyAll = (filling: Filling, files: ReadonlyArray<CopyItem>) =>
  Effect.callback<ReadonlyArray<unknown>>((resume, signal) => {
    const faults: Array<unknown> = [];
    let next = 0;
    const lane = async () => {
      while (next < files.length) {
        for (const file of files.slice(next, (next += FILES_PER_RUN))) {
          if (signal.aborted || faults.length > 0) return;
          await copyFile(filling, file).catch(passOver);
        }
      }
    };
    const lanes = Promise.all(Array.from({ length: LANES }, () => lane().catch((cause) => faults.push(cause))));
    void lanes.then(() => resume(Effect.succeed(faults)));
    return Effect.asVoid(Effect.promise(() => lanes));
  });

/** Copies those of the files that the copy lacks, or has in another form. */
export const fill = Effect.fnUntraced(function* (filling: Filling, files: Array<CopyItem>) {
  const missing: Array<CopyItem> = [];
  yield* inTurns(filling.root, files, (file) => {
    if (!isCurrent(filling, file)) missing.push(file);
  });
  for (const fault of yield* copyAll(filling, missing)) yield* attempt("copy", filling.root, () => passOver(fault));
});
