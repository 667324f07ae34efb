import type { Event, EventOf } from "../domain/event.ts";
import { type Line, linesOf } from "../ledger/lines.ts";
import { scanLines } from "../ledger/scan.ts";
import { judge } from "../policy/verdict.ts";
import { evolve, initialState } from "../projections/state.ts";

export type ProvenFile = EventOf<"FilesProven">["files"][number];

export type Replayed =
  | { readonly files: ReadonlyArray<ProvenFile>; readonly waivers: ReadonlyArray<string>; readonly fault?: undefined }
  | { readonly fault: string; readonly line?: number | undefined };

/** Judges each of a receipt's tasks again. The verdict that it states counts for nothing. Throws for a newer format. */
export const replayLines = (lines: Iterable<Line>): Replayed => {
  let state = initialState;
  let files: ReadonlyArray<ProvenFile> | undefined;
  const verdicts: Array<ReturnType<typeof judge>> = [];
  const onEvent = (event: Event) => {
    if (event.type === "VerdictReached") verdicts.push(judge(state, event.observed));
    if (event.type === "FilesProven") files = event.files;
    state = evolve(state, event);
  };
  const { damage, isReceipt } = scanLines(lines, { onEvent });
  if (damage) return { fault: `It is broken (${damage.kind}): ${damage.detail}.`, line: damage.line };
  if (!isReceipt || files === undefined || verdicts.length === 0)
    return { fault: "It is not a receipt that `seal` wrote." };
  const failed = verdicts.find(({ verdict }) => verdict !== "verified");
  if (failed)
    return { fault: [`It replays to ${failed.verdict}.`, ...failed.gaps.map(({ message }) => message)].join(" ") };
  return { files, waivers: verdicts.flatMap(({ waivers }) => waivers) };
};

export const replayReceipt = (bytes: Buffer): Replayed => replayLines(linesOf([bytes], 0));
