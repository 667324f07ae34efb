import * as Effect from "effect/Effect";
import { maskArgv } from "../analysis/secrets/mask.ts";
import type { Contract, TaskRequest } from "../domain/contract.ts";
import type { Draft } from "../domain/event.ts";
import { InvalidInput } from "../domain/problem.ts";
import { ensureGravitasFolder, type SessionRef } from "../ledger/layout.ts";
import { copyPersonalRules } from "../observe/git/personal-ignores.ts";
import { readSettings, synced } from "../observe/settings.ts";
import { takeSnapshot } from "../observe/tree/snapshot.ts";
import { survey } from "../observe/tree/survey.ts";
import { narrowedTo, newContract } from "../policy/contract.ts";
import { isOptedOut } from "../policy/scope.ts";
import { judge } from "../policy/verdict.ts";
import { bindsAgent, waiversFor } from "../policy/waivers.ts";
import { initial as noRetries } from "../projections/retries.ts";
import { openTask } from "../projections/task.ts";
import { readState, requester } from "../sessions/find.ts";
import { obtainConsent } from "./consent.ts";
import { keepPrivately, loadProject, newBaseline } from "./pinning.ts";
import { commitChange, planFor } from "./tasks.ts";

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

/** Declares a task. Gives `undefined` when the project has opted out. The request's scope is in the recorded form. */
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
  const open = openTask(state);
  const standing = open && judge(state, (yield* survey(session, state, open, snapshot)).observed);
  const carriesOver = standing?.verdict === "unverified" || (by === "agent" && bindsAgent(open));
  const inherited = open && standing && carriesOver ? narrowedTo(open, standing.changed) : undefined;

  const contract = newContract(request, project, by, inherited);
  yield* checkContract(contract);
  const waivers = waiversFor(state, inherited, { scope: request.scope, mode: contract.mode }, by);
  const waived = yield* obtainConsent(session, state, waivers);
  yield* keepPrivately(root, contract, snapshot, [...project.validators, ...request.checks]);
  const baseline = inherited?.baseline ?? (yield* newBaseline(root, snapshot, project));
  // Calls that failed before the task began say nothing about its plan.
  const planned = planFor({ ...state, retries: noRetries }, contract, snapshot, false);
  const givesWay: Array<Draft> =
    standing?.verdict === "idle" && !carriesOver ? [{ type: "TaskEnded", idle: true }] : [];
  yield* commitChange(session, state, sync, [
    ...givesWay,
    { type: "TaskStarted", contract, baseline, inherits: inherited && true, ...waived },
    { type: "PlanRecorded", plan: planned },
  ]);
  return { contract, plan: planned, inherits: inherited !== undefined, profile: state.inForce.settings.profile };
});
