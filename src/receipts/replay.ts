import type { EventOf } from "../domain/event.ts";
import type { Verdict } from "../domain/verdict.ts";
import { foldLines, type ReadEvent } from "../ledger/fold.ts";
import { linesOf, type LineSource } from "../ledger/lines.ts";
import { judge } from "../policy/verdict.ts";

export type ProvenFile = EventOf<"FilesProven">["files"][number];

export type ReplayedReceipt =
  | { readonly files: ReadonlyArray<ProvenFile>; readonly waivers: ReadonlyArray<string>; readonly fault?: undefined }
  | { readonly fault: string; readonly line?: number };

/** Judges each of a receipt's tasks again. The verdict that it states counts for nothing. Throws for a newer format. */
export const replayLines = (lines: LineSource): ReplayedReceipt => {
  let files: ReadonlyArray<ProvenFile> | undefined;
  const verdicts: Array<Verdict> = [];
  const visit = ({ event, discounted, before }: ReadEvent) => {
    if (discounted) return;
    if (event.type === "VerdictReached") verdicts.push(judge(before, event.observed));
    if (event.type === "FilesProven") files = event.files;
  };
  const { damage, isReceipt } = foldLines(lines, { visit });
  if (damage) return { fault: `It is broken (${damage.kind}): ${damage.detail}.`, line: damage.line };
  if (!isReceipt || files === undefined || verdicts.length === 0)
    return { fault: "It is not a receipt that `seal` wrote." };
  const failed = verdicts.find(({ verdict }) => verdict !== "verified");
  if (failed)
    return { fault: [`It replays to ${failed.verdict}.`, ...failed.gaps.map(({ message }) => message)].join(" ") };
  return { files, waivers: verdicts.flatMap(({ waivers }) => waivers) };
};

export const replayReceipt = (bytes: Buffer): ReplayedReceipt =>
  replayLines((offset) => linesOf([bytes.subarray(offset)], offset));
