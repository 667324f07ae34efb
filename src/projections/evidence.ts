import * as HashMap from "effect/HashMap";
import type { ByProduct, EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { lookup } from "./string-map.ts";

export type ValidatorRun = EventOf<"ValidatorRan">;

/** By path, what runs have left behind. */
export type ByProducts = HashMap.HashMap<string, ByProduct>;

type FailedContent = Pick<ValidatorRun, "inputs" | "checkFiles">;

/** The task's evidence. Whether a piece is fresh depends on the files, so the gate decides that. */
export interface TaskEvidence {
  /** By validator definition, newest first, with one run for each content. */
  readonly runs: HashMap.HashMap<string, ReadonlyArray<ValidatorRun>>;
  /** By definition, the last few runs in which it was seen to fail. */
  readonly failedOn: HashMap.HashMap<string, ReadonlyArray<FailedContent>>;
  readonly byProducts: ByProducts;
  readonly repros: ReadonlyArray<EventOf<"ReproRan">>;
  readonly probe: EventOf<"ProbeRan"> | undefined;
  readonly reviews: ReadonlyArray<EventOf<"ReviewRecorded">>;
  /** Some line of the ledger came from a writer that no `gravitas` call vouched for. */
  readonly hasRejected: boolean;
}

export const initial: TaskEvidence = {
  runs: HashMap.empty(),
  failedOn: HashMap.empty(),
  byProducts: HashMap.empty(),
  repros: [],
  probe: undefined,
  reviews: [],
  hasRejected: false,
};

export const runsOf = (evidence: TaskEvidence, definition: string): ReadonlyArray<ValidatorRun> =>
  lookup(evidence.runs, definition) ?? [];

/** On how many contents in a row, up to the newest, it has failed. */
export const failuresInARow = (evidence: TaskEvidence, definition: string): number => {
  const runs = runsOf(evidence, definition);
  const firstOther = runs.findIndex(({ result }) => result !== "FAIL");
  return firstOther === -1 ? runs.length : firstOther;
};

const failuresOf = (evidence: TaskEvidence, definition: string) => lookup(evidence.failedOn, definition) ?? [];

/** It has shown that it can tell this content from another. A failure of a check that was since rewritten shows nothing. */
export const failedOnOtherContent = (
  evidence: TaskEvidence,
  definition: string,
  { inputs, checkFiles }: Partial<FailedContent>,
): boolean => failuresOf(evidence, definition).some((red) => red.inputs !== inputs && red.checkFiles === checkFiles);

const MOST_REDS = 16;

export const withByProducts = (byProducts: ByProducts, left: ReadonlyArray<ByProduct>): ByProducts =>
  left.reduce((all, byProduct) => HashMap.set(all, byProduct.path, byProduct), byProducts);

const withRun = (evidence: TaskEvidence, run: ValidatorRun): TaskEvidence => {
  const { definition, inputs, checkFiles } = run;
  // A timeout or a missing program says nothing about the content.
  const isRed = run.result === "FAIL" && run.exitCode !== null;
  const reds = failuresOf(evidence, definition).filter((red) => red.inputs !== inputs);
  const failedOn = isRed
    ? HashMap.set(evidence.failedOn, definition, [{ inputs, checkFiles }, ...reds.slice(0, MOST_REDS)])
    : evidence.failedOn;
  if (run.withoutChange) return { ...evidence, failedOn };
  const others = runsOf(evidence, definition).filter((earlier) => earlier.inputs !== inputs);
  return { ...evidence, failedOn, runs: HashMap.set(evidence.runs, definition, [run, ...others]) };
};

export const evolve = (evidence: TaskEvidence, event: EventFor<"evidence">): TaskEvidence => {
  switch (event.type) {
    case "ValidatorRan":
      return { ...withRun(evidence, event), byProducts: withByProducts(evidence.byProducts, event.left ?? []) };
    case "ReproRan":
      return { ...evidence, repros: [...evidence.repros, event] };
    case "LinesAdopted":
      return event.rejected.length > 0 ? { ...evidence, hasRejected: true } : evidence;
    case "ProbeRan":
      return { ...evidence, probe: event };
    case "ReviewRecorded":
      return { ...evidence, reviews: [...evidence.reviews, event] };
    case "FileWritten":
      // A file that the agent writes by name is its work, whatever made it first.
      return event.content !== undefined && HashMap.has(evidence.byProducts, event.path)
        ? { ...evidence, byProducts: HashMap.remove(evidence.byProducts, event.path) }
        : evidence;
    case "TaskStarted":
      return event.inherits ? evidence : { ...initial, byProducts: evidence.byProducts };
  }
};
