import * as Effect from "effect/Effect";
import type { Validator } from "../domain/contract.ts";
import type { DraftOf } from "../domain/event.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { digestsOf } from "../observe/tree/survey.ts";
import { judgeEvidence } from "../policy/runs.ts";
import { withByProducts } from "../projections/evidence.ts";
import type { Lab, TrialRun } from "../trials/lab.ts";
import { unmasked } from "../validators/run.ts";
import type { OnProgress } from "./progress.ts";
import { assess, type Assessment, type Subject } from "./subject.ts";
import { watchedRun } from "./watched-run.ts";

type RunDraft = DraftOf<"ValidatorRan">;

/** What one `prove` works with. */
export interface Proving {
  readonly subject: Subject;
  readonly lab: Lab;
  readonly onProgress: OnProgress;
}

export const statusOf = (verdict: Verdict, validator: Validator) =>
  verdict.validators.find(({ id }) => id === validator.id)?.status;

interface RunRequest {
  readonly validator: Validator;
  readonly before: Snapshot;
  readonly checkFiles: string | undefined;
  /** The same validator's runs just before this one, each of which left a file that may be someone's save. */
  readonly earlier: ReadonlyArray<RunDraft>;
}

const runOne = Effect.fnUntraced(function* (subject: Subject, request: RunRequest) {
  const { validator, before, checkFiles, earlier } = request;
  const runnable = yield* unmasked(subject.root, validator);
  const { run, after, state } = yield* watchedRun(subject, runnable, before, new Set(earlier.at(-1)?.byProducts));
  const { recorded, runsAgain } = judgeEvidence(state, validator, { ...run, repeats: earlier.length });
  const byProducts = withByProducts(state.evidence.byProducts, recorded.left ?? []);
  const inputs = digestsOf(after, [validator], byProducts).inputs[validator.definition] ?? "";
  const draft: RunDraft = { ...recorded, durationMs: run.durationMs, output: run.output, inputs, checkFiles };
  yield* subject.record([draft]);
  return { draft, run, after, runsAgain };
});

/** Runs those of `validators` that are not fresh, or all of them with `force`, in the working tree. */
export const runValidators = Effect.fnUntraced(function* (
  { subject, lab, onProgress }: Proving,
  start: Assessment,
  validators: ReadonlyArray<Validator>,
  force: boolean,
) {
  let now = start;
  const runs: Array<RunDraft> = [];
  /** By validator id, all that was seen of its last run, which saves the trials from asking again. */
  const suites = new Map<string, TrialRun>();

  const runAll = Effect.fnUntraced(function* (due: ReadonlyArray<Validator>) {
    if (due.length === 0) return;
    let { snapshot } = now.seen;
    for (const validator of due) {
      const checkFiles = now.seen.observed.checkFiles?.[validator.definition];
      const earlier: Array<RunDraft> = [];
      while (true) {
        yield* onProgress({ type: "running", validator });
        const request = { validator, before: snapshot, checkFiles, earlier };
        const { draft, run, after, runsAgain } = yield* runOne(subject, request);
        yield* onProgress({ type: "ran", run: draft, tail: runsAgain ? "" : run.tail });
        snapshot = after;
        suites.set(validator.id, run);
        (runsAgain ? earlier : runs).push(draft);
        if (!runsAgain) break;
      }
    }
    lab.follow(snapshot);
    now = yield* assess(subject, snapshot);
  });

  yield* runAll(
    validators.filter((validator) => force || !["PASS", "UNPROVEN"].includes(statusOf(now.verdict, validator) ?? "")),
  );
  // A file that a later run showed to be a by-product was still an input of the runs before it.
  const undisturbed = runs.every(({ disturbed }) => disturbed === undefined);
  yield* runAll(undisturbed ? validators.filter((validator) => statusOf(now.verdict, validator) === "STALE") : []);
  return { now, runs, suites };
});
