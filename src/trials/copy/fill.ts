import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../../platform/files.ts";
import { bytesOfName, nameOf, onDisk } from "../../platform/names.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { holdsLocalPaths, isPackageFile } from "./kinds.ts";
import { type CopyItem, MOST_DATA_BYTES, passOver } from "./layout.ts";
import type { CopiedPlaces } from "./places.ts";

/** A reflink where the disk has them. Unlike a hard link, it keeps a write in the copy from the real file. */
const CLONE_OR_COPY = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE;
const CLONE_ONLY = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE_FORCE;
const MOST_TEXT_BYTES = 16 * 1024 * 1024;
/** A signal is acted on between turns, so that nothing is still being written when the copy is removed. */
const FILES_PER_TURN = 256;

interface CopySource {
  readonly root: string;
  readonly snapshot: Snapshot;
  readonly places: CopiedPlaces;
}

/** Installers and builds write the tree's absolute path into what they make. What git tracks stays as it is. */
export const mayNameTheTree = ({ root, snapshot }: CopySource, { path, inEnvironment }: CopyItem): boolean => {
  if (inEnvironment || holdsLocalPaths(path)) return true;
  // A root such as `/app` cannot be told from a route, or from the end of another path, in generated code.
  const isDistinctive = dirname(dirname(root)) !== dirname(root);
  return isDistinctive && !snapshot.get(path)?.tracked;
};

/** Bytes that are not text are kept, since a path of another length would shift all that follows it. */
export const relocated = (places: CopiedPlaces, bytes: Buffer): Buffer => {
  if (bytes.includes(0)) return bytes;
  const text = nameOf(bytes);
  const moved = places.relocate(text);
  return moved === text ? bytes : bytesOfName(moved);
};

const copyFile = async (source: CopySource, file: CopyItem, keepsTime: boolean) => {
  const [from, to] = [onDisk(file.from), onDisk(file.to)];
  if (isPackageFile(file.path)) return fs.promises.copyFile(from, to, CLONE_OR_COPY);

  const stats = fs.statSync(from);
  if (!stats.isFile()) return;
  const bytes = stats.size <= MOST_TEXT_BYTES && mayNameTheTree(source, file) ? fs.readFileSync(from) : undefined;
  const moved = bytes && relocated(source.places, bytes);
  const isHugeData = stats.size > MOST_DATA_BYTES && !source.snapshot.has(file.path);
  if (moved && moved !== bytes) fs.writeFileSync(to, moved, { flag: "wx", mode: stats.mode });
  else await fs.promises.copyFile(from, to, isHugeData ? CLONE_ONLY : CLONE_OR_COPY);
  // Incremental builds tell what is stale by these times.
  if (keepsTime) fs.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
};

/** Copies files on Node's thread pool. Without `keepsTime` they are new, so that a build takes them as changed. */
export const fill = Effect.fnUntraced(function* (
  source: CopySource,
  files: ReadonlyArray<CopyItem>,
  keepsTime: boolean,
) {
  for (const turn of Arr.chunksOf(files, FILES_PER_TURN)) {
    const copyAll = () => Promise.allSettled(turn.map((file) => copyFile(source, file, keepsTime)));
    for (const result of yield* Effect.uninterruptible(Effect.promise(copyAll))) {
      if (result.status === "rejected") yield* attempt("copy", source.root, () => passOver(result.reason));
    }
  }
});
