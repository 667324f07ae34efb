import * as Effect from "effect/Effect";
import { lstatSync } from "node:fs";
import { posix } from "node:path";
import { blobId } from "../../domain/digest.ts";
import { attempt, Files, orIfUnreadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isUtf8Name, nameOf, onDisk } from "../../platform/names.ts";
import { SMALL_FILE_BYTES } from "../../domain/limits.ts";

/** A file as git's index has it. */
export interface Staged {
  /** One blob id, or that of each side of a conflict. */
  readonly blobs: ReadonlyArray<string>;
  readonly isConflicted: boolean;
  /** A sparse checkout leaves it off the disk. */
  readonly isSparse: boolean;
  /** The working file's ctime, mtime and size when git last found it to be a checkout of its blob. */
  readonly stamp: string;
}

const MOST_PATHSPECS = 200;

/** Arguments that limit git to these paths. Too many, or a name that no argument can hold, widen to their folders. */
export const pathspecsFor = (paths: ReadonlyArray<string>): Array<string> => {
  const isPassable = paths.length <= MOST_PATHSPECS && paths.every(isUtf8Name);
  return isPassable ? [...paths] : pathspecsFor([...new Set(paths.map((path) => posix.dirname(path)))]);
};

const INDEX_RECORD =
  /(\w) \d+ (\w+) (\d)\t([^\0]+)\0 {2}ctime: (\d+:\d+)\n {2}mtime: (\d+:\d+)\n.*\n.*\n {2}size: (\d+)\t.*\n/g;

/** The index's entries at or under these paths. */
export const stagedFiles = Effect.fnUntraced(function* (repository: string, paths: ReadonlyArray<string>) {
  const args = ["--literal-pathspecs", "ls-files", "-z", "-t", "--stage", "--debug", "--", ...pathspecsFor(paths)];
  const listing = nameOf(yield* (yield* Git).output(repository, args));
  const files = new Map<string, Staged>();
  for (const [, tag, blob = "", stage, path = "", ctime, mtime, size] of listing.matchAll(INDEX_RECORD)) {
    const blobs = [...(files.get(path)?.blobs ?? []), blob];
    files.set(path, { blobs, isConflicted: stage !== "0", isSparse: tag === "S", stamp: `${ctime} ${mtime} ${size}` });
  }
  return files;
});

const NANOSECONDS = 1_000_000_000n;
const asGitTime = (time: bigint) => `${time / NANOSECONDS}:${time % NANOSECONDS}`;

/**
 * Whether a working file is untouched since git wrote or read it as its staged blob. This sees through any filter (LFS,
 * encryption, encodings) without running one, which a hook must not.
 */
export const isAsStaged = (path: string, staged: Staged | undefined) =>
  attempt("inspect", path, () => {
    const stats = staged && lstatSync(onDisk(path), { bigint: true, throwIfNoEntry: false });
    if (stats === undefined) return false;
    return (
      staged?.stamp === `${asGitTime(stats.ctimeNs)} ${asGitTime(stats.mtimeNs)} ${BigInt.asUintN(32, stats.size)}`
    );
  }).pipe(orIfUnreadable(false));

interface WorkingFile {
  /** Absolute. */
  readonly path: string;
  /** Absent when no file is there. */
  readonly content: string | undefined;
  readonly staged: Staged | undefined;
}

/** Whether a working file is what git makes of this blob: its bytes, those with CRLF line ends, or a filter's output. */
export const isCheckoutOf = Effect.fnUntraced(function* (blob: string | undefined, file: WorkingFile) {
  const { path, content, staged } = file;
  if (content === blob || content === undefined || blob === undefined) return content === blob;
  if (staged?.blobs.includes(blob) && (yield* isAsStaged(path, staged))) return true;
  const bytes = yield* (yield* Files).readBytes(path, SMALL_FILE_BYTES).pipe(orIfUnreadable(undefined));
  if (!bytes?.includes("\r\n")) return false;
  return blobId(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1")) === blob;
});
