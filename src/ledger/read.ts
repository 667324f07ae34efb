// Reads a session's ledger without folding again what this process, or a checkpoint, has folded before.
import * as Effect from "effect/Effect";
import { createHash, type Hash } from "node:crypto";
import { type Cache, cacheOf } from "../platform/caches.ts";
import { attempt, stampOf, statOf } from "../platform/files.ts";
import { type Anchor, readAnchor } from "./anchor.ts";
import { type Checkpoint, loadCheckpoint, saveCheckpoint } from "./checkpoint.ts";
import { type Folded, foldFile, type Reading, type ReadOptions } from "./fold.ts";
import { ledgerPath, type SessionRef } from "./layout.ts";
import { sameHead } from "./chain.ts";
import { chunksOf } from "./lines.ts";

/** A session's ledger, checked against its anchor and folded. */
export interface Ledger extends Reading {
  readonly anchor: Anchor | undefined;
  /** The file's stamp when it was read. */
  readonly stamp: string;
}

/** The start of a ledger that this process has verified. It only saves work: any change on disk is checked against it. */
interface VerifiedStart {
  readonly folded: Folded;
  /** Running hash of the bytes up to `folded.position`. */
  readonly bytes: Hash;
  /** The file's stamp when it was last known to start with those bytes. */
  readonly stamp: string;
  /** The line at which the next checkpoint is due. */
  readonly checkpointAt: number;
}

const MOST_LEDGERS = 32;
const verifiedStarts = cacheOf<VerifiedStart>(MOST_LEDGERS);

/** A new process folds at most a hundredth of a ledger. In a short one, it then reads no line at all. */
const linesPerCheckpoint = (line: number) => line / 100;
/** A process that stays, as the service does, has less use for checkpoints than for its time. */
const LINES_PER_FURTHER_CHECKPOINT = 256;

/** Adds a file's bytes from `start` up to `end` to a hash. */
export const hashBytes = (path: string, start = 0, end = Infinity, hash = createHash("sha256")): Hash => {
  if (start < end) for (const chunk of chunksOf(path, start, end)) hash.update(chunk);
  return hash;
};

const digestOf = (hash: Hash) => hash.copy().digest("hex");

/** Notes that the file is verified up to `folded`, hashing only the bytes that are new. */
const extend = (cache: Cache<VerifiedStart>, path: string, folded: Folded, stamp: string) => {
  const known = cache.get(path);
  const bytes = hashBytes(path, known?.folded.position.offset, folded.position.offset, known?.bytes);
  cache.set(path, { folded, stamp, bytes, checkpointAt: known?.checkpointAt ?? 0 });
};

/** For a writer, whose own lines need no reading. The anchor must name the last of them. */
export const rememberAppend = Effect.fnUntraced(function* (path: string, folded: Folded, stamp: string) {
  const cache = yield* verifiedStarts;
  yield* attempt("read", path, () => extend(cache, path, folded, stamp)).pipe(Effect.ignore);
});

/** Call it once all that is verified is anchored too. */
export const checkpointIfDue = Effect.fnUntraced(function* (session: SessionRef) {
  const [cache, path] = [yield* verifiedStarts, ledgerPath(session)];
  const known = cache.get(path);
  if (known === undefined || known.folded.position.line < known.checkpointAt) return;
  const { line } = known.folded.position;
  cache.set(path, { ...known, checkpointAt: line + LINES_PER_FURTHER_CHECKPOINT + linesPerCheckpoint(line) });
  yield* saveCheckpoint(session, { folded: known.folded, digest: digestOf(known.bytes) });
});

/** A checkpoint holds if the file still starts with the bytes that were folded. */
const ifCheckpointHolds = (path: string, { folded, digest }: Checkpoint, stamp: string): VerifiedStart | undefined => {
  const { offset, line } = folded.position;
  const bytes = hashBytes(path, 0, offset);
  const checkpointAt = line + linesPerCheckpoint(line);
  return digestOf(bytes) === digest ? { folded, bytes, stamp, checkpointAt } : undefined;
};

const startsAsVerified = (path: string, { folded, bytes }: VerifiedStart): boolean =>
  digestOf(hashBytes(path, 0, folded.position.offset)) === digestOf(bytes);

/** Lines that lie past the anchor as it now is must be read again, since they may no longer count. */
const isStillSettled = ({ folded }: VerifiedStart, anchor: Anchor | undefined): boolean => {
  const { head } = folded.position;
  return anchor === undefined || head.seq < anchor.seq || sameHead(head, anchor) || sameHead(head, anchor.next);
};

/** Damage takes the trust from lines before it, and a known last line may have lost what vouched for it. */
const castsDoubtOn = ({ folded }: VerifiedStart, { damage, anchored, position }: Reading): boolean =>
  damage !== undefined || (anchored === undefined && sameHead(position.head, folded.position.head));

interface CatchUp extends Pick<ReadOptions, "anchor" | "toAppend"> {
  readonly checkpoint: Checkpoint | undefined;
  readonly thorough: boolean;
}

const verifiedStartOf = (path: string, cached: VerifiedStart | undefined, stamp: string, options: CatchUp) => {
  if (cached === undefined) return options.checkpoint && ifCheckpointHolds(path, options.checkpoint, stamp);
  const isUntouched = cached.stamp === stamp && !options.thorough;
  return isUntouched || startsAsVerified(path, cached) ? cached : undefined;
};

const catchUp = (cache: Cache<VerifiedStart>, path: string, options: CatchUp): Ledger => {
  const { anchor, toAppend } = options;
  const stats = statOf(path);
  const stamp = stampOf(stats);
  const verified = stats && verifiedStartOf(path, cache.get(path), stamp, options);
  const known = verified && isStillSettled(verified, anchor) ? verified : undefined;
  const reading = foldFile(path, { anchor, toAppend, from: known?.folded });

  cache.delete(path);
  if (known && castsDoubtOn(known, reading)) return catchUp(cache, path, { ...options, checkpoint: undefined });
  if (stats && !reading.damage && !reading.unended) {
    if (known) cache.set(path, known);
    extend(cache, path, reading.settled, stamp);
  }
  return { anchor, stamp, ...reading };
};

/**
 * It takes no lock. With `thorough`, every byte is read again even if the file's stamp is unchanged. A command that
 * only reports on the ledger sets `toAppend` to false.
 */
export const readLedger = Effect.fnUntraced(function* (
  session: SessionRef,
  { thorough = false, toAppend = true } = {},
) {
  // The anchor is read first: a ledger only grows, so it then extends whatever anchor was seen.
  const anchor = yield* readAnchor(session);
  const [cache, path] = [yield* verifiedStarts, ledgerPath(session)];
  const checkpoint = cache.get(path) ? undefined : yield* loadCheckpoint(session);
  return yield* attempt("read", path, () => catchUp(cache, path, { anchor, toAppend, checkpoint, thorough }));
});
