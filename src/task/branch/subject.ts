import * as Effect from "effect/Effect";
import { sha256 } from "../../domain/digest.ts";
import type { Draft, Event } from "../../domain/event.ts";
import { unlessEmpty } from "../../domain/primitives.ts";
import type { Change } from "../../domain/verdict.ts";
import { sessionStarted } from "../../ledger/append.ts";
import type { BranchComparison } from "../../observe/git/branch.ts";
import { changesSinceFork } from "../../observe/tree/since-fork.ts";
import { type Snapshot, takeSnapshot } from "../../observe/tree/snapshot.ts";
import { surveyChanges } from "../../observe/tree/survey.ts";
import { isByProduct } from "../../policy/by-products.ts";
import { newContract } from "../../policy/contract.ts";
import { allowances } from "../../policy/waivers.ts";
import { settingsOf } from "../../project/config.ts";
import { evolve, initialState } from "../../projections/state.ts";
import { isReceipt } from "../../domain/receipt-paths.ts";
import type { Subject } from "../subject.ts";
import { keepPrivately } from "../pinning.ts";
import type { BranchRules } from "./rules.ts";

export interface BranchRequest {
  readonly allowTestChange: ReadonlyArray<string>;
  readonly allowUntested: ReadonlyArray<string>;
  /** Judge only the changes to these files. */
  readonly only?: ReadonlySet<string>;
}

const sessionIdOf = (branch: string) =>
  `branch-${branch.replace(/\W+/g, "-").slice(0, 60)}-${sha256(branch).slice(0, 6)}`;

/** All that a branch and its working tree have changed, as one task with no limit on its scope. Its events stay in memory. */
export const branchSubject = Effect.fnUntraced(function* (
  comparison: BranchComparison,
  { config, validators }: BranchRules,
  request: BranchRequest,
) {
  const { root, base, branch, fork } = comparison;
  const id = sessionIdOf(branch);
  const events: Array<Event> = [];
  let state = initialState;
  const record = (drafts: ReadonlyArray<Draft>) =>
    Effect.sync(() => {
      for (const draft of drafts) {
        const event = { ...draft, seq: events.length, at: new Date().toISOString(), prev: "" };
        events.push(event);
        state = evolve(state, event);
      }
    });

  const asked = { objective: `The changes of ${branch} against ${base}`, scope: ["**"], criteria: [], checks: [] };
  const contract = {
    ...newContract(asked, { validators, reviewRequired: undefined }, "person"),
    allowedTestChanges: request.allowTestChange,
    allowedUntested: unlessEmpty(request.allowUntested),
  };
  // The baseline's content is all in git, so only the validators' secrets need keeping.
  yield* keepPrivately(root, contract, new Map(), validators);
  yield* record([
    sessionStarted({ root, id }),
    { type: "ConfigLoaded", digest: sha256(JSON.stringify(config)), settings: settingsOf(config) },
    { type: "TaskStarted", contract, baseline: { tree: fork, head: fork }, waivers: unlessEmpty(allowances(request)) },
  ]);
  const { task } = state;
  if (task === undefined) return yield* Effect.die("A task that has started is in the state.");

  const compare = yield* changesSinceFork(comparison);
  const look = Effect.fnUntraced(function* (taken?: Snapshot) {
    const snapshot = taken ?? (yield* takeSnapshot(root));
    // No ledger remembers what an earlier proof's runs left, so whatever these runs write again is theirs.
    const isWork = ({ path, content }: Change) =>
      !isReceipt(path) &&
      (request.only?.has(path) ?? true) &&
      !(content !== undefined && isByProduct(state.evidence.byProducts, path, snapshot.get(path)));
    const { changes, unlisted } = yield* compare(snapshot);
    const seen = yield* surveyChanges(root, state, task, snapshot, changes.filter(isWork));
    const observed = { ...seen.observed, changes: [...seen.observed.changes, ...unlisted.filter(isWork)] };
    return { state, task, seen: { ...seen, observed } };
  });

  const subject: Subject = { root, state: Effect.sync(() => state), look, record };
  return { subject, id, events };
});
