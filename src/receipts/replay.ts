import type { EventOf } from "../domain/event.ts";
import type { Verdict } from "../domain/verdict.ts";
import { foldLines, type ReadEvent } from "../ledger/fold.ts";
import { linesOf, type LineSource } from "../ledger/lines.ts";
import { sealedAs } from "../policy/sealable.ts";
import { judge } from "../policy/verdict.ts";

export type ProvenFile = EventOf<"FilesProven">["files"][number];

interface SoundReceipt {
  readonly files: ReadonlyArray<ProvenFile>;
  /** One for each task. */
  readonly verdicts: ReadonlyArray<Verdict>;
  /** Where its waivers allow weakened checks. */
  readonly allowedTestChanges: ReadonlyArray<ReadonlyArray<string>>;
  readonly fault?: undefined;
}

export type ReplayedReceipt = SoundReceipt | { readonly fault: string; readonly line?: number };

/** Judges each of a receipt's tasks again. The verdict that it states counts for nothing. Throws for a newer format. */
export const replayLines = (lines: LineSource): ReplayedReceipt => {
  let files: ReadonlyArray<ProvenFile> | undefined;
  const verdicts: Array<Verdict> = [];
  const allowedTestChanges: Array<ReadonlyArray<string>> = [];
  const visit = ({ event, discounted, before }: ReadEvent) => {
    if (discounted) return;
    if (event.type === "VerdictReached") {
      verdicts.push(judge(before, event.observed));
      // What no waiver states is not shown to the reviewers, and so counts for nothing.
      if (before.task?.waivers.length) allowedTestChanges.push(before.task.contract.allowedTestChanges);
    }
    if (event.type === "FilesProven") files = event.files;
  };
  const { damage, isReceipt } = foldLines(lines, { visit });
  if (damage) return { fault: `It is broken (${damage.kind}): ${damage.detail}.`, line: damage.line };
  if (!isReceipt || files === undefined || verdicts.length === 0)
    return { fault: "It is not a receipt that `seal` wrote." };
  const failed = verdicts.find((verdict) => sealedAs(verdict) === undefined);
  if (failed)
    return { fault: [`It replays to ${failed.verdict}.`, ...failed.gaps.map(({ message }) => message)].join(" ") };
  return { files, verdicts, allowedTestChanges };
};

export const replayReceipt = (bytes: Buffer): ReplayedReceipt =>
  replayLines((offset) => linesOf([bytes.subarray(offset)], offset));
