import * as Effect from "effect/Effect";
import { sideOf } from "../analysis/sides.ts";
import { looksBlocked } from "../analysis/test-output/failure-signs.ts";
import { testCounter } from "../analysis/test-output/tests-done.ts";
import type { Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import type { DraftOf } from "../domain/event.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { digestsOf, type Survey } from "../observe/tree/survey.ts";
import { flakesIn } from "../policy/flaky.ts";
import { judgeEvidence, judgeRun } from "../policy/runs.ts";
import { withByProducts } from "../projections/evidence.ts";
import { unmasked } from "../validators/run.ts";
import { type ChangedCode, codeDigest } from "./changed-code.ts";
import { flakeNote } from "./flake-notes.ts";
import { failuresOf } from "./old-failures.ts";
import type { Part } from "./run-plan.ts";
import type { Proving } from "./proving.ts";
import { watchedRun } from "./watched-run.ts";

export type RunDraft = DraftOf<"ValidatorRan">;

interface RunRequest {
  readonly validator: Validator;
  readonly part: Part | undefined;
  /** The files before the first validator ran, and before this one. */
  readonly seen: Survey;
  readonly before: Snapshot;
  readonly code: ChangedCode;
  /** What the same validator's last run left, if that was in this proof. */
  readonly leftByLastRun: ReadonlyArray<string> | undefined;
  /** How many of its runs came just before this one, each of which left a file that may be someone's save. */
  readonly repeats: number;
}

/** Runs a validator in the working tree, finds out which of its failures are old or flaky, and records it. */
export const runOnce = Effect.fnUntraced(function* (proving: Proving, request: RunRequest) {
  const { subject, lab, onProgress } = proving;
  const { validator, part, seen, before, leftByLastRun, repeats } = request;
  const { definition, origin } = validator;
  const runnable = yield* unmasked(subject.root, validator);
  const counter = testCounter();
  yield* onProgress({ type: "running", validator, testsDone: counter.count });
  if (validator.trials !== false && seen.changes.some(({ path }) => sideOf(path) === "source")) yield* lab.prepare;
  const { run, after, state } = yield* watchedRun(subject, runnable, before, {
    only: part?.only,
    leftByLastRun: new Set(leftByLastRun),
    onOutput: counter.add,
  });
  // A runner that is not known ran all of its tests.
  const selection = run.narrowed ? part?.selection : undefined;

  const { passed } = judgeRun(validator, run);
  if (!passed) lab.follow(after);
  const failed = {
    validator: { ...runnable, origin },
    run,
    only: selection && part?.only,
    seen,
    names: request.code.names,
  };
  const failures = passed ? undefined : yield* failuresOf(proving, failed);
  const { recorded, runsAgain } = judgeEvidence(state, validator, { ...run, repeats, selection, failures });

  const byProducts = withByProducts(state.evidence.byProducts, recorded.left ?? []);
  const inputs = digestsOf(after, [validator], byProducts).inputs[definition] ?? "";
  const code = run.tests && codeDigest(validator, request.code, after, byProducts);
  const isBlocked = !passed && looksBlocked(run.exitCode, run.tail);
  const isTelling = recorded.result !== "VOID" && !isBlocked;
  const flakes = isTelling
    ? flakesIn(state, seen.observed, { ...run, definition, inputs, code, passed, failures })
    : [];
  const draft: RunDraft = {
    ...recorded,
    durationMs: run.durationMs,
    output: run.output,
    inputs,
    checkFiles: seen.observed.checkFiles?.[definition],
    code,
    isBlocked: isBlocked || undefined,
    flaky: unlessEmpty(yield* Effect.forEach(flakes, (flake) => flakeNote(subject.root, validator, after, flake))),
  };
  yield* subject.record([draft]);
  yield* onProgress({ type: "ran", run: draft, tail: runsAgain ? "" : run.tail, dropped: run.dropped });
  return { draft, run, after, runsAgain };
});

/** With `select`, a change to prose that no test reads passes with no run. */
export const passUnrun = Effect.fnUntraced(function* (
  { subject, onProgress }: Proving,
  { id, definition, command }: Validator,
  { selection }: Part,
  { observed }: Survey,
) {
  const draft: RunDraft = {
    type: "ValidatorRan",
    validator: id,
    definition,
    command,
    exitCode: 0,
    durationMs: 0,
    output: { sha256: sha256(""), bytes: 0 },
    result: "PASS",
    note: "no test is related to the change",
    inputs: observed.inputs[definition] ?? "",
    selection,
  };
  yield* subject.record([draft]);
  yield* onProgress({ type: "ran", run: draft, tail: "" });
  return draft;
});
