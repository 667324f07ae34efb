import * as Effect from "effect/Effect";
import { dirname } from "node:path";
import { attempt, linkStatOf, stampIsSettled, stampOf } from "../../platform/files.ts";
import { bytesOfName, nameOf } from "../../platform/names.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { copyFile, type CopyJob, type CopyOutcome, type FileStamp } from "./copy-file.ts";
import { type CopyItem, MOST_DATA_BYTES, passOver } from "./items.ts";
import { holdsLocalPaths, isPackageFile } from "./kinds.ts";
import type { CopiedPlaces } from "./places.ts";
import type { CopyRecord } from "./record.ts";
import { inTurns } from "./turns.ts";
import type { Upkeep } from "./upkeep.ts";
import { copyInWorkers } from "./workers.ts";

const MOST_TEXT_BYTES = 16 * 1024 * 1024;
/** Less than this is copied in the time that a worker takes to start. */
const FEW = { files: 600, bytes: 32 * 1024 * 1024 };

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

/** The snapshot has looked at the files that git sees, so they need no second look. */
const realStampOf = ({ snapshot }: CopySource, file: CopyItem, seen?: FileStamp): string => {
  const known = snapshot.get(file.path);
  if (known === undefined) return stampOf(seen ?? realStatsOf(file));
  return `${known.content.slice(0, 12)}:${seen?.ctimeMs ?? known.changedAt}`;
};

/** Says that a file, as it then was, was copied to a file as that then was. No program can set the ctime in either. */
const pairOf = (source: CopySource, file: CopyItem, copy: FileStamp, real?: FileStamp): string =>
  `${realStampOf(source, file, real)} ${stampOf(copy)}${isRelocated(source, file) ? " moved" : ""}`;

/** Whether the copy has the file already. If it has another, that goes. Blocking. */
const isCurrent = (filling: Filling, file: CopyItem): boolean => {
  const copy = file.isThere ? linkStatOf(file.to) : undefined;
  if (copy === undefined) return false;
  if (filling.record.confirms(pairOf(filling, file, copy))) return true;
  filling.upkeep.remove(file.to);
  return false;
};

const areFew = (files: ReadonlyArray<CopyItem>): boolean =>
  files.length <= FEW.files && files.reduce((bytes, file) => bytes + (realStatsOf(file)?.size ?? 0), 0) <= FEW.bytes;

/** Copies those of the files that the copy lacks, or has in another form. */
export const fill = Effect.fnUntraced(function* (filling: Filling, files: Array<CopyItem>) {
  const { root, snapshot, places, record, upkeep, countsAsChanged } = filling;
  const [plain, rewritten]: [Array<CopyItem>, Array<CopyItem>] = [[], []];
  yield* inTurns(root, files, (file) => {
    if (isCurrent(filling, file)) return;
    const mayBeText = isRelocated(filling, file) && (realStatsOf(file)?.size ?? 0) <= MOST_TEXT_BYTES;
    (mayBeText ? rewritten : plain).push(file);
  });

  const jobOf = ({ from, to, path }: CopyItem): CopyJob => ({
    from,
    to,
    second: countsAsChanged(path) ? upkeep.nextSecond(to) : undefined,
    mostBytes: snapshot.has(path) || isPackageFile(path) ? Infinity : MOST_DATA_BYTES,
  });
  const note = (file: CopyItem, outcome: CopyOutcome) => {
    if (outcome === undefined) return;
    if ("fault" in outcome) return passOver(Object.assign(new Error(outcome.fault.message), outcome.fault));
    const { real, copy, startedAt } = outcome;
    if (stampIsSettled(real, startedAt)) record.add(pairOf(filling, file, copy, real));
  };
  const copyHere = (stack: Array<CopyItem>, rewrite?: (bytes: Buffer) => Buffer) =>
    inTurns(root, stack, (file) => note(file, copyFile(jobOf(file), rewrite)));

  const copyPlain = (yield* attempt("copy", root, () => areFew(plain)))
    ? copyHere(plain)
    : copyInWorkers(root, plain, jobOf, note);
  yield* Effect.all([copyPlain, copyHere(rewritten, (bytes) => relocated(places, bytes))], { concurrency: 2 });
});
