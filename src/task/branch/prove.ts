import * as Effect from "effect/Effect";
import { gravitasFolder } from "../../ledger/layout.ts";
import type { BranchComparison } from "../../observe/git/branch.ts";
import { withWritesInMemory } from "../../platform/in-memory.ts";
import type { OnProgress } from "../progress.ts";
import { gatherEvidence } from "../prove.ts";
import type { RunDraft } from "../run-once.ts";
import { assess, type Assessment } from "../subject.ts";
import type { BranchRules } from "./rules.ts";
import { type BranchRequest, branchSubject } from "./subject.ts";

interface BranchOptions extends BranchRequest {
  /** Run every validator whole, even where the tests near the change show it to be broken. */
  readonly force: boolean;
  /** Told how things stand before anything runs. */
  readonly onStart?: (start: Assessment) => Effect.Effect<void>;
  readonly onProgress: OnProgress;
}

/** A new test may need what another file sets up, so its failing in a part of the suite settles nothing. */
const failsOnlyInChangedTests = ({ selection, failures }: RunDraft, changed: ReadonlyArray<string>): boolean =>
  selection?.by === "near" &&
  failures !== undefined &&
  failures.new.every((test) => changed.some((path) => test.startsWith(`${path} > `)));

const gather = Effect.fnUntraced(function* (comparison: BranchComparison, rules: BranchRules, options: BranchOptions) {
  const { subject, id, events } = yield* branchSubject(comparison, rules, options);
  const start = yield* assess(subject);
  yield* options.onStart?.(start) ?? Effect.void;
  /** By validator id, the end of what its last run printed. */
  const tails = new Map<string, string>();
  const proof = { comparison, rules, id, events, tails };
  if (start.work.changed.length === 0 || start.work.needed.length === 0) return { ...proof, now: start, runs: [] };

  const onProgress: OnProgress = (progress) => {
    if (progress.type === "ran") tails.set(progress.run.validator, progress.tail);
    return options.onProgress(progress);
  };
  // Nothing is kept for a later proof, so no run is held back for fear that it goes stale.
  const gathering = gatherEvidence(subject, { force: options.force, mayHoldBack: false, onProgress });
  const first = yield* gathering;
  // A validator that formats or generates files proves nothing until it runs on what it wrote.
  const results = first.runs.map(({ result }) => result);
  const hasRewritten = results.includes("VOID") && !results.includes("FAIL");
  const isUnsettled = first.runs.some((run) => failsOnlyInChangedTests(run, start.work.changed));
  if (!hasRewritten && !isUnsettled) return { ...proof, now: first.now, runs: first.runs };
  const second = yield* gathering;
  return { ...proof, now: second.now, runs: [...first.runs, ...second.runs] };
});

/** The whole proof for a branch and its working tree. It needs no session, and writes nothing in the project. */
export const proveBranch = (comparison: BranchComparison, rules: BranchRules, options: BranchOptions) =>
  withWritesInMemory(gravitasFolder(comparison.root), gather(comparison, rules, options));

export type BranchProof = Effect.Success<ReturnType<typeof proveBranch>>;
