// Opens a task just before the call that needs one, so that its baseline is the tree as the agent found it.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { requiresTask } from "../domain/config.ts";
import { type Contract, isReadOnly } from "../domain/contract.ts";
import type { Draft } from "../domain/event.ts";
import { MAIN_ACTOR } from "../domain/hook.ts";
import { anchoredRoots } from "../ledger/anchor.ts";
import { ensureGravitasFolder } from "../ledger/layout.ts";
import { readLedger } from "../ledger/read.ts";
import { copyPersonalRules } from "../observe/git/personal-ignores.ts";
import { excludeFile, isLinkedWorktree } from "../observe/git/repository.ts";
import { takeSnapshot } from "../observe/tree/snapshot.ts";
import { extend, following, ownContract, type ParentBounds } from "../policy/contract.ts";
import { childOf, declaredTask, openTask } from "../projections/task.ts";
import { keepPrivately, loadProject, newBaseline } from "../task/pinning.ts";
import { record, type SessionHook } from "./session-hook.ts";

/** In a linked worktree, the bounds that this actor has in the session's other checkout of the same repository. */
const parentBounds = Effect.fnUntraced(function* ({ session, hook: { actor } }: SessionHook) {
  if (!(yield* isLinkedWorktree(session.root))) return undefined;
  const repository = yield* excludeFile(session.root);
  for (const root of yield* anchoredRoots(session.id)) {
    if (root === session.root || (yield* excludeFile(root)) !== repository) continue;
    const task = declaredTask((yield* readLedger({ root, id: session.id })).state);
    if (task === undefined || task.contract.parent !== undefined) continue;
    const { forbidden, setBy } = task.contract;
    // The main agent may widen a task of its own at will.
    if (actor === MAIN_ACTOR && setBy === "agent") continue;
    const { scope, mode } = childOf(task, actor) ?? task.contract;
    const bounds: ParentBounds = { scope, mode, forbidden, setBy, parent: posix.relative(session.root, root) };
    return bounds;
  }
  return undefined;
});

const open = Effect.fnUntraced(function* (inSession: SessionHook, ofParent: ParentBounds | undefined) {
  const { root } = inSession.session;
  const project = yield* loadProject(root);
  yield* ensureGravitasFolder(root);
  // Later commands may run in a sandbox, where they cannot see the person's global ignore file.
  yield* Effect.ignore(copyPersonalRules(root, "person"));
  const snapshot = yield* takeSnapshot(root);
  const contract = following(inSession.state.task?.contract, ownContract(project, ofParent));
  yield* keepPrivately(root, contract, snapshot, project.validators);
  const started: Draft = { type: "TaskStarted", contract, baseline: yield* newBaseline(root, snapshot, project) };
  // Of two calls at once, the first to come has the baseline from before both.
  yield* record(inSession, (newest) => ({ drafts: openTask(newest) ? [] : [started], result: undefined }));
  return true;
});

/** A worktree's task gains what its parent has gained. */
const follow = Effect.fnUntraced(function* (inSession: SessionHook, contract: Contract, { scope, mode }: ParentBounds) {
  const mayNowWrite = isReadOnly(contract.mode) && !isReadOnly(mode);
  if (!mayNowWrite && scope.every((entry) => contract.scope.includes(entry))) return false;
  const gained = { scope, mode: mayNowWrite ? mode : undefined, criteria: [], checks: [] };
  yield* record(inSession, ({ task }) => {
    const widened = extend(task?.contract ?? contract, gained, "agent");
    return {
      drafts: [{ type: "TaskAmended", contract: widened, reason: "its parent task changed" }],
      result: undefined,
    };
  });
  return true;
});

/** Opens a task where one may open by itself, or has a worktree's follow its parent. Says whether it recorded anything. */
export const ensureTask = Effect.fnUntraced(function* (inSession: SessionHook, { onlyForParent = false }) {
  const { state } = inSession;
  const task = openTask(state);
  const ofParent = yield* parentBounds(inSession);
  if (task) return ofParent !== undefined && (yield* follow(inSession, task.contract, ofParent));
  const opens = ofParent !== undefined || (!onlyForParent && !requiresTask(state.inForce.settings));
  return opens && (yield* open(inSession, ofParent));
});
