import * as Iterable from "effect/Iterable";
import { linesOf } from "../ledger/lines.ts";
import { scanLines } from "../ledger/scan.ts";
import { startsWith, wholeLines } from "./pieces.ts";

export type Comparison =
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
const compareToChain = (ledger: Buffer, mirrored: Buffer): Comparison => {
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
export const compare = (ledger: Buffer, chains: ReadonlyArray<Buffer>): Comparison => {
  const current = chains.at(-1);
  const isNew = current === undefined || (isRepaired(ledger) && !chains.some((chain) => startsAlike(ledger, chain)));
  return isNew ? { kind: "extends", chain: ledger, from: 0 } : compareToChain(ledger, current);
};
