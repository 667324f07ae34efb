import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import { Contract } from "../domain/contract.ts";
import type { Draft } from "../domain/event.ts";
import { matches } from "../domain/globs.ts";
import type { Loosening } from "../domain/gravitas-use.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import { InvalidInput, Refusal } from "../domain/problem.ts";
import { append, transact } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { readSettings, type SettingsSync, synced } from "../observe/settings.ts";
import { type Snapshot, takeSnapshot } from "../observe/tree/snapshot.ts";
import { type Additions, extend, without, withProject } from "../policy/contract.ts";
import { deriveSignals, plan } from "../policy/planning.ts";
import { waiversFor } from "../policy/waivers.ts";
import { failuresInARow } from "../projections/evidence.ts";
import { longestStreak } from "../projections/retries.ts";
import type { State } from "../projections/state.ts";
import { readOpenTask, requester } from "../sessions/find.ts";
import { obtainConsent } from "./consent.ts";
import { checkIds } from "./ids.ts";
import { keepPrivately, loadProject } from "./pinning.ts";

export const planFor = (state: State, contract: Contract, snapshot: Snapshot, scopeExpanded: boolean) => {
  const files = [...snapshot.keys()].filter(matches(contract.scope));
  const profile = state.inForce.settings.profile ?? "balanced";
  const failedRuns = contract.validators.map(({ definition }) => failuresInARow(state.evidence, definition));
  const repeatedFailures = Math.max(longestStreak(state.retries), ...failedRuns);
  return plan(deriveSignals({ contract, files, profile, repeatedFailures, scopeExpanded }));
};

/** Encoding puts the keys in one order, whether the state came from a checkpoint or from the ledger. */
const contractText = ({ task }: State) => task && JSON.stringify(Schema.encodeSync(Contract)(task.contract));

/** Appends a change that was worked out from `before`, unless another process has changed the task meanwhile. */
export const commitChange = (session: SessionRef, before: State, sync: SettingsSync, drafts: ReadonlyArray<Draft>) =>
  transact(session, (state) =>
    contractText(state) === contractText(before)
      ? Effect.succeed({ drafts: [...sync(state), ...drafts], result: undefined })
      : Effect.fail(
          new Refusal({ message: "Another process changed the task at the same time.", next: "Run this again." }),
        ),
  );

interface Amendment extends Additions, Loosening {
  readonly reason: string;
  readonly mode?: Contract["mode"];
}

export const amendTask = Effect.fnUntraced(function* (session: SessionRef, amendment: Amendment) {
  const { root } = session;
  const { state: recorded, task } = yield* readOpenTask(session);
  const sync = yield* readSettings(root, recorded, "cli");
  const state = synced(recorded, sync);
  const { drop = [], allowTestChange = [], allowUntested = [] } = amendment;
  yield* checkIds(drop, [...task.contract.criteria, ...task.contract.validators, ...task.children], "nothing called");

  const by = yield* requester(state);
  const project = amendment.reloadConfig ? yield* loadProject(root) : undefined;
  const extended = extend(without(project ? withProject(task.contract, project) : task.contract, drop), amendment, by);
  const contract: Contract = {
    ...extended,
    allowedTestChanges: [...extended.allowedTestChanges, ...allowTestChange],
    allowedUntested: unlessEmpty([...(extended.allowedUntested ?? []), ...allowUntested]),
  };
  if (contract.criteria.length === 0) {
    return yield* new InvalidInput({
      message: "That would leave the task with no criterion.",
      next: "Add one with --criterion TEXT.",
    });
  }
  const waived = yield* obtainConsent(session, state, waiversFor(state, task, amendment, by));

  const snapshot = yield* takeSnapshot(root);
  yield* keepPrivately(root, contract, snapshot, [...(project?.validators ?? []), ...amendment.checks]);
  const planned = planFor(
    state,
    contract,
    snapshot,
    task.scopeWidened || contract.scope.length > task.contract.scope.length,
  );
  const dropped = task.children.filter(({ id }) => drop.includes(id));
  yield* commitChange(session, state, sync, [
    { type: "TaskAmended", contract, reason: maskSecrets(amendment.reason), reloadsConfig: project && true, ...waived },
    ...dropped.map(({ id }): Draft => ({ type: "TaskHandedOff", child: id })),
    { type: "PlanRecorded", plan: planned },
  ]);
  return { contract, plan: planned, inherits: false, profile: state.inForce.settings.profile };
});

export const pauseTask = Effect.fnUntraced(function* (session: SessionRef, reason: string) {
  yield* readOpenTask(session);
  yield* append(session, [{ type: "TaskPaused", reason: maskSecrets(reason) }]);
});
