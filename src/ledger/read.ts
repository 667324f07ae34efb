import * as Effect from "effect/Effect";
import { createHash, type Hash } from "node:crypto";
import type { Event } from "../domain/event.ts";
import { attempt, stampOf, statOf } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { admits } from "../projections/adoption.ts";
import { evolve, type State } from "../projections/state.ts";
import { type Anchor, readAnchor } from "./anchor.ts";
import { type Checkpoint, loadCheckpoint, saveCheckpoint } from "./checkpoint.ts";
import { type Fold, type Folded, foldFile, NOTHING_FOLDED } from "./fold.ts";
import { ledgerPath, type SessionRef } from "./layout.ts";
import { GENESIS, type Head, sameHead } from "./line.ts";
import { chunksOf } from "./lines.ts";
import { type Damage, MISSING, type Position, type Scan } from "./scan.ts";

/** A session's ledger, checked against its anchor and folded. */
export interface Ledger {
  /** With damage, the state of the good lines before it. */
  readonly state: State;
  readonly damage: Damage | undefined;
  readonly anchor: Anchor | undefined;
  /** The lines that the anchor vouches for. */
  readonly anchored: Folded;
  /** The lines past the anchor, which another writer left, and whether each counts. */
  readonly foreign: ReadonlyArray<{ readonly event: Event; readonly position: Position; readonly counts: boolean }>;
  readonly scan: Scan;
  /** The file's stamp when it was read. */
  readonly stamp: string;
}

/** What this process has verified of a ledger. It only saves work: any change on disk is checked against it. */
interface Verified {
  readonly folded: Folded;
  /** Running hash of the bytes up to `folded.position`. */
  readonly bytes: Hash;
  /** The file's stamp when it ended exactly there. */
  readonly stamp: string | undefined;
  /** The line at which the next checkpoint is due. */
  readonly checkpointAt: number;
}

/** A new process folds at most a hundredth of a ledger. In a short one, it then reads no line at all. */
const linesPerCheckpoint = (line: number) => line / 100;
/** A process that stays, as the service does, has less use for checkpoints than for its time. */
const LINES_PER_FURTHER_CHECKPOINT = 256;

const MOST_LEDGERS = 32;
const verified = new Map<string, Verified>();

const hashRange = (path: string, hash: Hash, start: number, end: number): Hash => {
  for (const chunk of chunksOf(path, start, end)) hash.update(chunk);
  return hash;
};

/** Notes that the file is verified up to `folded`, hashing only the bytes that are new. */
export const remember = (path: string, folded: Folded, stamp: string | undefined): void => {
  const before = verified.get(path);
  const start = before?.folded.position.offset ?? 0;
  const bytes = hashRange(path, before?.bytes ?? createHash("sha256"), start, folded.position.offset);
  verified.delete(path);
  verified.set(path, { folded, bytes, stamp, checkpointAt: before?.checkpointAt ?? linesPerCheckpoint(0) });
  const [oldest] = verified.keys();
  if (verified.size > MOST_LEDGERS && oldest !== undefined) verified.delete(oldest);
};

/** Call it once all that is verified is anchored too. */
export const checkpointIfDue = (session: SessionRef): Effect.Effect<void, never, Platform> =>
  Effect.suspend(() => {
    const path = ledgerPath(session);
    const known = verified.get(path);
    if (known === undefined || known.folded.position.line < known.checkpointAt) return Effect.void;
    const { line } = known.folded.position;
    verified.set(path, { ...known, checkpointAt: line + LINES_PER_FURTHER_CHECKPOINT + linesPerCheckpoint(line) });
    return saveCheckpoint(session, { folded: known.folded, digest: known.bytes.copy().digest("hex") });
  });

/** Takes a checkpoint as verified, if the file still starts with the bytes that were folded. */
const resume = (path: string, { folded, digest }: Checkpoint): void => {
  const stats = statOf(path);
  if (stats === undefined || verified.has(path)) return;
  const { offset, line } = folded.position;
  const bytes = hashRange(path, createHash("sha256"), 0, offset);
  if (bytes.copy().digest("hex") !== digest) return;
  const stamp = stats.size === offset ? stampOf(stats) : undefined;
  verified.set(path, { folded, bytes, stamp, checkpointAt: line + linesPerCheckpoint(line) });
};

const startsAsVerified = (path: string, { folded, bytes }: Verified): boolean =>
  hashRange(path, createHash("sha256"), 0, folded.position.offset).digest("hex") === bytes.copy().digest("hex");

/** The head that the ledger must extend: the anchor's, or that of an append which this process knows to have landed. */
const vouchedHead = (anchor: Anchor | undefined, known: Head | undefined): Head | undefined =>
  anchor?.next && sameHead(anchor.next, known) ? anchor.next : anchor;

const catchUp = (path: string, anchor: Anchor | undefined, stamp: string, thorough: boolean): Fold => {
  const known = verified.get(path);
  const knownHead = known?.folded.position.head;
  const head = vouchedHead(anchor, knownHead);
  const fits = knownHead !== undefined && (head === undefined || knownHead.seq < head.seq || sameHead(knownHead, head));
  if (known && fits && known.stamp === stamp && !thorough && (head === undefined || sameHead(head, knownHead))) {
    return { folded: known.folded, beyond: [], scan: { position: known.folded.position } };
  }

  const from = known && fits && startsAsVerified(path, known) ? known.folded : undefined;
  if (from === undefined) verified.delete(path);
  const first = foldFile(path, { from, anchor: from ? head : anchor });
  const landed = first.beyond.some((line) => sameHead(line.position.head, anchor?.next));
  const fold = landed ? foldFile(path, { from: first.folded, anchor: anchor?.next }) : first;

  const { scan, folded } = fold;
  if (scan.damage || scan.unended) verified.delete(path);
  else remember(path, folded, scan.torn || scan.position.offset > folded.position.offset ? undefined : stamp);
  return fold;
};

const unwritten = (anchor: Anchor | undefined): Fold => {
  const wasWritten = anchor !== undefined && anchor.seq > GENESIS.seq;
  return {
    folded: NOTHING_FOLDED,
    beyond: [],
    scan: { position: NOTHING_FOLDED.position, damage: wasWritten ? MISSING : undefined },
  };
};

const foldLedger = (path: string, anchor: Anchor | undefined, thorough: boolean): Fold & { readonly stamp: string } => {
  const stats = statOf(path);
  const stamp = stampOf(stats);
  if (stats === undefined) {
    verified.delete(path);
    return { ...unwritten(anchor), stamp };
  }
  const fold = catchUp(path, anchor, stamp, thorough);
  // A crash in the very first append leaves an empty file that the anchor never vouched for.
  const neverWritten = fold.scan.damage?.kind === "empty" && anchor?.seq === GENESIS.seq;
  return neverWritten ? { ...fold, scan: { ...fold.scan, damage: undefined }, stamp } : { ...fold, stamp };
};

/** It takes no lock. With `thorough`, every byte is read again even if the file's stamp is unchanged. */
export const readLedger = Effect.fnUntraced(function* (session: SessionRef, { thorough = false } = {}) {
  // The anchor is read first: a ledger only grows, so it then extends whatever anchor was seen.
  const anchor = yield* readAnchor(session);
  const path = ledgerPath(session);
  const checkpoint = verified.has(path) ? undefined : yield* loadCheckpoint(session);
  if (checkpoint) yield* attempt("read", path, () => resume(path, checkpoint));
  const { folded, beyond, scan, stamp } = yield* attempt("read", path, () => foldLedger(path, anchor, thorough));

  let { state } = folded;
  const foreign = beyond.map(({ event, position }) => {
    const counts = anchor?.hooked !== true || admits(state, event);
    if (counts) state = evolve(state, event);
    return { event, position, counts };
  });
  const ledger: Ledger = { state, damage: scan.damage, anchor, anchored: folded, foreign, scan, stamp };
  return ledger;
});

/** The place of the ledger's last line, if the anchor does not name it. Nothing else can vouch for that line. */
export const unvouchedSeq = ({ anchor, foreign, scan }: Ledger): number | undefined =>
  anchor === undefined || foreign.length > 0 ? scan.position.head.seq : undefined;
