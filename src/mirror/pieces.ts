import * as Iterable from "effect/Iterable";
import * as Schema from "effect/Schema";
import { createHash } from "node:crypto";
import { sha256 } from "../domain/digest.ts";
import { linesOf } from "../ledger/lines.ts";
import { scanLines } from "../ledger/scan.ts";

// The mirror holds a ledger as pieces, each a run of its bytes. Many short lines share a piece, so a push costs few
// round trips, and a long line spans several, so no line is too long for the server.

const LINE_FEED = 0x0a;

/** Who pushed, and how the session stood. */
const PushSummary = Schema.Struct({
  machine: Schema.String,
  /** A digest of the workspace's path. */
  workspace: Schema.String,
  events: Schema.Int,
  verdict: Schema.String,
});
export type PushSummary = typeof PushSummary.Type;

export const Label = Schema.Struct({
  offset: Schema.Int,
  /** Of the ledger from its start to this piece's end. */
  digest: Schema.String,
  ...PushSummary.fields,
  /** False while more pieces of the same push are to come. The summary then speaks of what is not there yet. */
  complete: Schema.Boolean,
});
export type Label = typeof Label.Type;

export interface Piece {
  readonly label: Label;
  readonly bytes: Uint8Array;
}

const endOfPiece = (ledger: Buffer, offset: number, mostBytes: number): number => {
  const room = ledger.subarray(offset, offset + mostBytes);
  return offset + (room.lastIndexOf(LINE_FEED) + 1 || room.length);
};

/** The pieces that carry a ledger on from `from`. */
export function* piecesOf(ledger: Buffer, from: number, mostBytes: number, summary: PushSummary): Generator<Piece> {
  const hash = createHash("sha256").update(ledger.subarray(0, from));
  for (let offset = from; offset < ledger.length;) {
    const end = endOfPiece(ledger, offset, mostBytes);
    const bytes = ledger.subarray(offset, end);
    const digest = hash.update(bytes).copy().digest("hex");
    yield { bytes, label: { offset, digest, ...summary, complete: end === ledger.length } };
    offset = end;
  }
}

/** Where to go on from, if the ledger begins with exactly what `newest` ends. */
export const resumeAfter = (newest: Piece, ledger: Buffer): number | undefined => {
  const end = newest.label.offset + newest.bytes.length;
  return end <= ledger.length && sha256(ledger.subarray(0, end)) === newest.label.digest ? end : undefined;
};

/** A session's chains, oldest first. A piece at offset 0 starts one, and a piece that continues none is left out. */
export const assemble = (pieces: Iterable<Piece>): ReadonlyArray<Buffer> => {
  const chains: Array<Array<Uint8Array>> = [];
  let length = 0;
  for (const { label, bytes } of pieces) {
    if (label.offset === 0) chains.push([]);
    else if (label.offset !== length) continue;
    chains.at(-1)?.push(bytes);
    length = label.offset + bytes.length;
  }
  return chains.map((chain) => Buffer.concat(chain));
};

/** Without the start of a long line whose push was interrupted. */
export const wholeLines = (chain: Buffer): Buffer => chain.subarray(0, chain.lastIndexOf(LINE_FEED) + 1);

export const startsWith = (bytes: Buffer, prefix: Buffer): boolean => bytes.subarray(0, prefix.length).equals(prefix);

export type MirrorComparison =
  /** `chain` is the mirror's bytes, then the ledger's further lines. A new chain has `from` 0. */
  | { readonly kind: "extends"; readonly chain: Buffer; readonly from: number }
  | { readonly kind: "behind"; readonly line: number }
  | { readonly kind: "fork"; readonly line: number };

const filledLines = (bytes: Buffer) => Iterable.filter(linesOf([bytes], 0), (line) => line.bytes.length > 0);

/** `repair` starts a chain, and says so in the event after the first. */
const isRepaired = (ledger: Buffer): boolean => {
  let repaired = false;
  scanLines(Iterable.take(filledLines(ledger), 2), { onEvent: ({ type }) => (repaired = type === "ChainRepaired") });
  return repaired;
};

/** Line by line, so that line ends which an editor changed make no fork. */
const compareToChain = (ledger: Buffer, mirrored: Buffer): MirrorComparison => {
  const whole = wholeLines(mirrored);
  const ours = filledLines(ledger)[Symbol.iterator]();
  let line = 1;
  let end = 0;
  for (const theirs of filledLines(whole)) {
    const next = ours.next();
    if (next.done) return { kind: "behind", line };
    if (!next.value.bytes.equals(theirs.bytes)) return { kind: "fork", line };
    end = next.value.end;
    line += 1;
  }
  const chain = Buffer.concat([whole, ledger.subarray(end)]);
  if (startsWith(chain, mirrored)) return { kind: "extends", chain, from: mirrored.length };
  return { kind: end === ledger.length ? "behind" : "fork", line };
};

/** The chains that count. Only a repair may start another, so nobody can swap a session's history for a new one. */
export const genuineChains = (chains: ReadonlyArray<Buffer>): ReadonlyArray<Buffer> =>
  chains.filter((chain, index) => index === 0 || isRepaired(chain));

const startsAlike = (ledger: Buffer, chain: Buffer): boolean => {
  const comparison = compareToChain(ledger, chain);
  return comparison.kind !== "fork" || comparison.line > 1;
};

/** How a ledger stands to its session's mirrored chains, oldest first. */
export const compare = (ledger: Buffer, chains: ReadonlyArray<Buffer>): MirrorComparison => {
  const current = chains.at(-1);
  const isNew = current === undefined || (isRepaired(ledger) && !chains.some((chain) => startsAlike(ledger, chain)));
  return isNew ? { kind: "extends", chain: ledger, from: 0 } : compareToChain(ledger, current);
};
