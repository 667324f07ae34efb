import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { ValidatorConfig } from "../domain/config.ts";
import { Contract, type TaskRequest } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import type { Draft } from "../domain/event.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import { InvalidInput, Refusal } from "../domain/problem.ts";
import { append, transact } from "../ledger/append.ts";
import { ensureGravitasFolder, type SessionRef } from "../ledger/layout.ts";
import { putObject } from "../ledger/objects.ts";
import {
  type Additions,
  extend,
  launchOf,
  newContract,
  pin,
  type Project,
  without,
  withProject,
} from "../policy/contract.ts";
import { bindsAgent, waiversFor } from "../policy/waivers.ts";
import type { Loosening } from "../domain/gravitas-use.ts";
import { matches } from "../domain/globs.ts";
import { deriveSignals, plan } from "../policy/planning.ts";
import { maskArgv, maskSecrets } from "../analysis/secrets/mask.ts";
import { isOptedOut } from "../policy/scope.ts";
import { judge } from "../policy/verdict.ts";
import { failuresInARow } from "../projections/evidence.ts";
import { initial as noRetries, longestStreak } from "../projections/retries.ts";
import type { State } from "../projections/state.ts";
import { isSecretFile } from "../analysis/shell/paths.ts";
import { keepContents } from "../observe/tree/baseline.ts";
import { loadConfig } from "../project/config.ts";
import { discoverValidators } from "../discovery/discover.ts";
import { historyMark } from "../observe/git/history.ts";
import { storeManifest } from "../observe/tree/manifest.ts";
import { copyPersonalRules, excludeReports } from "../observe/git/personal-ignores.ts";
import { type Snapshot, takeSnapshot } from "../observe/tree/snapshot.ts";
import { checkIds } from "./ids.ts";
import { obtainConsent } from "./consent.ts";
import { bearsOnChecks, survey } from "../observe/tree/survey.ts";
import { readState, readTask, requester } from "../sessions/find.ts";
import { readSettings, type SettingsSync, synced } from "../observe/settings.ts";
import { declaredReports } from "../policy/by-products.ts";

export const loadProject = Effect.fnUntraced(function* (root: string) {
  const config = yield* loadConfig(root);
  const project: Project = {
    validators: config.validators ?? (yield* discoverValidators(root)),
    reviewRequired: config.panel?.required,
  };
  return project;
});

/** Puts in `.gravitas/objects` what the ledger must not hold: unmasked validators, and content to compare with later. */
export const keepPrivately = Effect.fnUntraced(function* (
  root: string,
  contract: Contract,
  snapshot: Snapshot,
  configs: ReadonlyArray<ValidatorConfig>,
) {
  for (const launch of configs.filter((config) => pin(config, "project").secrets).map(launchOf)) {
    yield* putObject(root, sha256(launch), launch);
  }
  const [isInScope, { has }] = [matches(contract.scope), yield* bearsOnChecks(root, contract)];
  yield* keepContents(root, snapshot, (path) => (isInScope(path) && !isSecretFile(path)) || has(path));
});

export const planFor = (state: State, contract: Contract, snapshot: Snapshot, scopeExpanded: boolean) => {
  const files = [...snapshot.keys()].filter(matches(contract.scope));
  const profile = state.inForce.settings.profile ?? "balanced";
  const failedRuns = contract.validators.map(({ definition }) => failuresInARow(state.evidence, definition));
  const repeatedFailures = Math.max(longestStreak(state.retries), ...failedRuns);
  return plan(deriveSignals({ contract, files, profile, repeatedFailures, scopeExpanded }));
};

const checkContract = (contract: Contract) => {
  const leaking = contract.reproducers.find(({ command }) => maskArgv(command).join() !== command.join());
  if (leaking) {
    const message = `reproducers: the command of ${leaking.id} holds a secret, which the ledger must not.`;
    return Effect.fail(new InvalidInput({ message, next: "Have it read the secret from an environment variable." }));
  }
  const known = contract.validators.map(({ id }) => id);
  for (const { id, validators } of contract.criteria) {
    const unknown = validators.find((linked) => !known.includes(linked));
    if (unknown === undefined) continue;
    const message = `acceptance_criteria: ${id} names the validator "${unknown}", which neither the contract nor the project has.`;
    return Effect.fail(new InvalidInput({ message, next: "Add it to `validators`, or remove the link." }));
  }
  return Effect.void;
};

/** Encoding puts the keys in one order, whether the state came from a checkpoint or from the ledger. */
const contractText = ({ task }: State) => task && JSON.stringify(Schema.encodeSync(Contract)(task.contract));

/** Appends a change that was worked out from `before`, unless another process has changed the task meanwhile. */
const commitChange = (session: SessionRef, before: State, sync: SettingsSync, drafts: ReadonlyArray<Draft>) =>
  transact(session, (state) =>
    contractText(state) === contractText(before)
      ? Effect.succeed({ drafts: [...sync(state), ...drafts], result: undefined })
      : Effect.fail(
          new Refusal({ message: "Another process changed the task at the same time.", next: "Run this again." }),
        ),
  );

/** Opens a task. Gives `undefined` when the project has opted out. The request's scope is in the recorded form. */
export const startTask = Effect.fnUntraced(function* (
  session: SessionRef,
  request: TaskRequest,
  setBy?: Contract["setBy"],
) {
  const { root } = session;
  const project = yield* loadProject(root);
  const recorded = yield* readState(session);
  const sync = yield* readSettings(root, recorded, "cli");
  const state = synced(recorded, sync);
  if (isOptedOut(state)) return undefined;

  yield* ensureGravitasFolder(root);
  const by = setBy ?? (yield* requester(state));
  // In a session with hooks, the hook of this very call has made the copy, from outside any sandbox.
  if (!state.activity.hooked || by === "person") yield* copyPersonalRules(root, "maybe-sandboxed");
  const snapshot = yield* takeSnapshot(root);
  const earlier = state.task;
  const isUnverified =
    earlier && judge(state, (yield* survey(session, state, earlier, snapshot)).observed).verdict === "unverified";
  const inherited = isUnverified || (by === "agent" && bindsAgent(earlier)) ? earlier : undefined;

  const contract = newContract(request, project, by, inherited);
  yield* checkContract(contract);
  const waived = yield* obtainConsent(
    session,
    state,
    waiversFor(inherited, { scope: request.scope, mode: contract.mode }, by),
  );
  yield* keepPrivately(root, contract, snapshot, [...project.validators, ...request.checks]);
  if (inherited === undefined) yield* excludeReports(root, declaredReports(project.validators), { areGlobs: true });
  const baseline = inherited?.baseline ?? { tree: yield* storeManifest(root, snapshot), ...(yield* historyMark(root)) };
  // Calls that failed before the task began say nothing about its plan.
  const planned = planFor({ ...state, retries: noRetries }, contract, snapshot, false);
  yield* commitChange(session, state, sync, [
    { type: "TaskStarted", contract, baseline, inherits: inherited && true, ...waived },
    { type: "PlanRecorded", plan: planned },
  ]);
  return { contract, plan: planned, inherits: inherited !== undefined, profile: state.inForce.settings.profile };
});

interface Amendment extends Additions, Loosening {
  readonly reason: string;
  readonly mode?: Contract["mode"];
}

export const amendTask = Effect.fnUntraced(function* (session: SessionRef, amendment: Amendment) {
  const { root } = session;
  const { state: recorded, task } = yield* readTask(session);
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
  const waived = yield* obtainConsent(session, state, waiversFor(task, amendment, by));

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
  yield* readTask(session);
  yield* append(session, [{ type: "TaskPaused", reason: maskSecrets(reason) }]);
});
