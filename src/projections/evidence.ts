import * as HashMap from "effect/HashMap";
import * as Schema from "effect/Schema";
import { ByProduct, EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString, Strings } from "../domain/primitives.ts";
import { lookup, StringMap } from "./string-map.ts";

export type ValidatorRun = EventOf<"ValidatorRan">;

/** By path, what runs have left behind. */
export type ByProducts = StringMap<ByProduct>;

/** The digests of the files that a validator ran on, as in `ValidatorRan`. */
const RunContent = Schema.Struct({ inputs: Schema.String, checkFiles: OptionalString });

/** What came of one run, kept beyond its task: it tells a flaky test, and a suite that is quick. */
const PastRun = Schema.Struct({
  seq: Schema.Int,
  definition: Schema.String,
  inputs: Schema.String,
  code: OptionalString,
  isWhole: Schema.Boolean,
  durationMs: Schema.Finite,
  passed: Schema.Boolean,
  /** The first few tests that failed. With none, a run that did not pass failed by its exit code. */
  failed: Strings,
});
export type PastRun = typeof PastRun.Type;

/** What the ledger holds for and against the task. Whether it is still fresh depends on the files, so the gate decides. */
export const TaskEvidence = Schema.Struct({
  /** By validator definition, newest first, with one run for each content. */
  runs: StringMap(Schema.Array(EventOf("ValidatorRan"))),
  /** By validator definition, the last few contents on which it was seen to fail. */
  failedOn: StringMap(Schema.Array(RunContent)),
  /** Newest first, the last few runs that ended by themselves. */
  pastRuns: Schema.Array(PastRun),
  byProducts: StringMap(ByProduct),
  /** Newest first, with one for each content. */
  trials: Schema.Array(EventOf("TrialsRan")),
  repros: Schema.Array(EventOf("ReproRan")),
  probe: Schema.optional(EventOf("ProbeRan")),
  reviews: Schema.Array(EventOf("ReviewRecorded")),
  /** Some line of the ledger came from a writer that no `gravitas` call vouched for. */
  hasRejected: Schema.Boolean,
});
export type TaskEvidence = typeof TaskEvidence.Type;

export const initial: TaskEvidence = {
  runs: HashMap.empty(),
  failedOn: HashMap.empty(),
  pastRuns: [],
  byProducts: HashMap.empty(),
  trials: [],
  repros: [],
  reviews: [],
  hasRejected: false,
};

export const outlastingTasks = ({ pastRuns, byProducts }: TaskEvidence) => ({ pastRuns, byProducts });

export const runsOf = (evidence: TaskEvidence, definition: string): ReadonlyArray<ValidatorRun> =>
  lookup(evidence.runs, definition) ?? [];

/** On how many contents in a row, up to the newest, the validator has failed. */
export const failuresInARow = (evidence: TaskEvidence, definition: string): number => {
  const runs = runsOf(evidence, definition);
  const firstOther = runs.findIndex(({ result }) => result !== "FAIL");
  return firstOther === -1 ? runs.length : firstOther;
};

const failuresOf = (evidence: TaskEvidence, definition: string) => lookup(evidence.failedOn, definition) ?? [];

/** Whether the validator has shown that it can fail. A failure of a check that was since rewritten shows nothing. */
export const failedOnOtherContent = (
  evidence: TaskEvidence,
  definition: string,
  { inputs, checkFiles }: Partial<typeof RunContent.Type>,
): boolean =>
  failuresOf(evidence, definition).some((failure) => failure.inputs !== inputs && failure.checkFiles === checkFiles);

const MOST_OLDER_FAILURES = 16;
/** An edit that is undone makes earlier trials fresh again. */
const MOST_OLDER_TRIALS = 3;

export const withByProducts = (byProducts: ByProducts, left: ReadonlyArray<ByProduct>): ByProducts =>
  left.reduce((all, byProduct) => HashMap.set(all, byProduct.path, byProduct), byProducts);

const MOST_PAST_RUNS = 24;
const MOST_PAST_FAILURES = 20;

/** A part of the suite that settled nothing, so that the whole was run after it. */
export const isPrelude = ({ selection, result }: Pick<ValidatorRun, "selection" | "result">): boolean =>
  selection?.by === "near" && result === "VOID";

const withPastRun = (pastRuns: ReadonlyArray<PastRun>, run: ValidatorRun): ReadonlyArray<PastRun> => {
  const { seq, definition, inputs, code, durationMs, failures, result } = run;
  const failed = [...(failures?.new ?? []), ...(failures?.old ?? [])].slice(0, MOST_PAST_FAILURES);
  const saysSomething = result !== "VOID" || (failed.length > 0 && run.disturbed === undefined);
  if (!saysSomething || run.exitCode === null || run.isBlocked || run.withoutChange) return pastRuns;
  const isWhole = run.selection === undefined;
  const past = { seq, definition, inputs, code, isWhole, durationMs, passed: result === "PASS", failed };
  return [past, ...pastRuns.slice(0, MOST_PAST_RUNS - 1)];
};

const withRun = (evidence: TaskEvidence, run: ValidatorRun): TaskEvidence => {
  if (isPrelude(run)) return evidence;
  const { definition, inputs, checkFiles } = run;
  // A timeout or a missing program says nothing about the content.
  const hasFailed = run.result === "FAIL" && run.exitCode !== null;
  const older = failuresOf(evidence, definition).filter((failure) => failure.inputs !== inputs);
  const failedOn = hasFailed
    ? HashMap.set(evidence.failedOn, definition, [{ inputs, checkFiles }, ...older.slice(0, MOST_OLDER_FAILURES)])
    : evidence.failedOn;
  if (run.withoutChange) return { ...evidence, failedOn };
  const others = runsOf(evidence, definition).filter((earlier) => earlier.inputs !== inputs);
  return { ...evidence, failedOn, runs: HashMap.set(evidence.runs, definition, [run, ...others]) };
};

export const evolve = (evidence: TaskEvidence, event: EventFor<"evidence">): TaskEvidence => {
  switch (event.type) {
    case "ValidatorRan":
      return {
        ...withRun(evidence, event),
        pastRuns: withPastRun(evidence.pastRuns, event),
        byProducts: withByProducts(evidence.byProducts, event.left ?? []),
      };
    case "TrialsRan": {
      const others = evidence.trials.filter(({ content }) => content !== event.content);
      return { ...evidence, trials: [event, ...others.slice(0, MOST_OLDER_TRIALS)] };
    }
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
      return event.inherits ? evidence : { ...initial, ...outlastingTasks(evidence) };
  }
};
