import * as Effect from "effect/Effect";
import { gravitasFolder } from "../../ledger/layout.ts";
import type { BranchComparison } from "../../observe/git/branch.ts";
import { withWritesInMemory } from "../../platform/in-memory.ts";
import type { OnProgress } from "../progress.ts";
import { gatherEvidence } from "../prove.ts";
import { assess, type Assessment } from "../subject.ts";
import type { BranchRules } from "./rules.ts";
import { type BranchRequest, branchSubject } from "./subject.ts";

interface BranchOptions extends BranchRequest {
  /** Told how things stand before anything runs. */
  readonly onStart?: (start: Assessment) => Effect.Effect<void>;
  readonly onProgress: OnProgress;
}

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
  // Nothing is kept for a later proof, so this one reports all that it can.
  const gathering = gatherEvidence(subject, { force: true, onProgress });
  const first = yield* gathering;
  // A validator that formats or generates files proves nothing until it runs on what it wrote.
  const results = first.runs.map(({ result }) => result);
  if (!results.includes("VOID") || results.includes("FAIL")) return { ...proof, now: first.now, runs: first.runs };
  const second = yield* gathering;
  return { ...proof, now: second.now, runs: [...first.runs, ...second.runs] };
});

/** The whole proof for a branch and its working tree. It needs no session, and writes nothing in the project. */
export const proveBranch = (comparison: BranchComparison, rules: BranchRules, options: BranchOptions) =>
  withWritesInMemory(gravitasFolder(comparison.root), gather(comparison, rules, options));

export type BranchProof = Effect.Success<ReturnType<typeof proveBranch>>;
