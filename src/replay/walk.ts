import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/problem.ts";
import { anchorOfLedger } from "../ledger/anchor.ts";
import { foldFile, type ReadEvent, type Reading, type ReadOptions } from "../ledger/fold.ts";
import { type ChainStatus, chainStatusOf } from "../ledger/scan.ts";
import { attempt, exists } from "../platform/files.ts";

/** A reading, with what a replay tells beyond it. */
export interface Replay extends Reading {
  /** The events that did not count. */
  readonly rejected: ReadonlyArray<number>;
  readonly chain: ChainStatus;
  readonly firstAt: string | undefined;
  readonly lastAt: string | undefined;
}

/** Reads a ledger or a receipt that is named by its path, in constant memory. It needs no workspace. */
export const walk = Effect.fnUntraced(function* (
  path: string,
  options: Pick<ReadOptions, "from" | "until" | "visit"> = {},
) {
  let firstAt: string | undefined;
  let lastAt: string | undefined;
  const rejected: Array<number> = [];
  const visit = (read: ReadEvent) => {
    options.visit?.(read);
    if (read.discounted) rejected.push(read.event.seq);
    firstAt ??= read.event.at;
    lastAt = read.event.at;
  };

  const anchor = yield* anchorOfLedger(path);
  const reading = yield* attempt("read", path, () => foldFile(path, { ...options, anchor, visit }));
  if (!reading.damage && !(yield* exists(path))) {
    return yield* new InvalidInput({
      message: `There is no ledger at ${path}.`,
      next: "List this workspace's with: gravitas replay --list",
    });
  }
  const walked: Replay = { rejected, chain: chainStatusOf(reading), firstAt, lastAt, ...reading };
  return walked;
});
