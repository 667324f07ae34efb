import * as Clock from "effect/Clock";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import { runsCommandThat } from "../domain/commands.ts";
import type { Contract } from "../domain/contract.ts";
import type { Baseline } from "../domain/event.ts";
import {
  anchoredSessions,
  anchoredWorkspaces,
  type LostSession,
  lostSessions,
  readAnchor,
  removeAnchors,
  writeAnchor,
} from "../ledger/anchor.ts";
import { foldFile, type ReadEvent } from "../ledger/fold.ts";
import { keptTask } from "../ledger/kept-task.ts";
import {
  ledgerPath,
  listSessions,
  objectsFolder,
  sessionFolder,
  sessionKey,
  type SessionRef,
} from "../ledger/layout.ts";
import { GENESIS } from "../ledger/chain.ts";
import { readLedger } from "../ledger/read.ts";
import { attempt, Files, namesIn } from "../platform/files.ts";
import { copiesToClear, type KeptCopy, removeKeptCopy } from "../trials/copy/kept.ts";
import { callerIds } from "./find.ts";
import { loadManifest } from "../observe/tree/manifest.ts";

export interface Garbage {
  readonly sessions: ReadonlyArray<{ readonly id: string; readonly writtenAt: string }>;
  /**
   * Anchors whose ledger or whole workspace is gone. One that is `retired` is no longer reported, but stays until it is
   * old: its session may have unverified work and may go on, and must then be repaired.
   */
  readonly anchors: ReadonlyArray<SessionRef & { readonly retired: boolean }>;
  readonly objects: ReadonlyArray<{ readonly digest: string; readonly bytes: number }>;
  /** The copy of this workspace that trials run in, and those of others that are no longer wanted. */
  readonly copies: ReadonlyArray<KeptCopy>;
  /** Sessions that stay and whose ledgers are damaged. While there is one, nobody can tell which objects it needs. */
  readonly damaged: ReadonlyArray<string>;
}

/** A task that is starting writes its objects before the event that names them. */
const OBJECT_GRACE_MS = Duration.toMillis("1 hour");

const objectsOf = Effect.fnUntraced(function* (root: string, task: { contract: Contract; baseline: Baseline }) {
  const manifest = yield* loadManifest(root, task.baseline.tree).pipe(
    Effect.catchTag(["FileError", "LedgerError"], () => Effect.undefined),
  );
  return [
    task.baseline.tree,
    ...task.contract.validators.flatMap(({ secrets }) => secrets ?? []),
    ...Array.from(manifest?.values() ?? [], ({ content }) => content),
  ];
});

/** An agent that runs `gc` must not thereby lose the session that holds it to its task. */
const mayBeDeleted = Effect.fnUntraced(function* (session: SessionRef) {
  return !(yield* readLedger(session)).state.openCalls.some((call) => runsCommandThat("deletesSessions", call));
});

const lostHereOrWithWorkspace = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  // A folder that cannot be inspected may still be there.
  const isRemoved = (folder: string) =>
    Effect.match(files.stat(folder), { onSuccess: (stats) => stats === undefined, onFailure: () => false });
  const removed = yield* Effect.filter(yield* anchoredWorkspaces(), isRemoved);
  return (yield* Effect.forEach([root, ...removed], lostSessions)).flat();
});

const anchorToClear = Effect.fnUntraced(function* ({ root, id, anchor }: LostSession, isOld: boolean) {
  // The first append announces itself before there is a ledger.
  const mayBeStarting = anchor.seq === GENESIS.seq;
  if (!isOld && (mayBeStarting || anchor.retired)) return [];
  const mayHideWork = anchor.hooked && anchor.clear !== true && (yield* keptTask({ root, id })) !== undefined;
  return [{ root, id, retired: !isOld && mayHideWork }];
});

const promptsOf = (session: SessionRef) => {
  const kept: Array<string> = [];
  const visit = ({ event }: ReadEvent) => {
    if (event.type === "PromptReceived" && event.keptAs) kept.push(event.keptAs);
  };
  const path = ledgerPath(session);
  return Effect.as(
    attempt("read", path, () => foldFile(path, { visit })),
    kept,
  );
};

const objectsInUse = Effect.fnUntraced(function* (sessions: ReadonlyArray<SessionRef>) {
  const used = new Set<string>();
  const damaged: Array<string> = [];
  for (const session of sessions) {
    const { state, damage } = yield* readLedger(session);
    // `repair` restores the task that is kept beside the anchor, even when the ledger is gone.
    const task = damage ? yield* keptTask(session) : state.task;
    for (const each of [task, state.earlier?.task]) {
      if (each) for (const digest of yield* objectsOf(session.root, each)) used.add(digest);
    }
    for (const digest of yield* promptsOf(session)) used.add(digest);
    if (!task && damage && damage.kind !== "missing") damaged.push(session.id);
  }
  return { used, damaged };
});

/**
 * The sessions last written more than `days` ago, the anchors that have no ledger, and the objects that no other
 * session needs. It deletes nothing.
 */
export const findGarbage = Effect.fnUntraced(function* (root: string, days: number) {
  const files = yield* Files;
  const now = yield* Clock.currentTimeMillis;
  const age = Duration.toMillis(Duration.days(days));

  const own = (yield* callerIds).map(sessionKey);
  const isOld = ({ id, writtenAt }: { id: string; writtenAt: number }) =>
    now - Math.floor(writtenAt) >= age && !own.includes(id);

  const sessions = yield* listSessions(root);
  const old = yield* Effect.filter(sessions.filter(isOld), mayBeDeleted);
  const lost = yield* lostHereOrWithWorkspace(root);
  const anchors = (yield* Effect.forEach(lost, (session) => anchorToClear(session, isOld(session)))).flat();
  const staying = new Set([...sessions, ...(yield* anchoredSessions(root))].map(({ id }) => id));
  for (const { id } of [...old, ...anchors.filter((each) => each.root === root && !each.retired)]) staying.delete(id);
  const { used, damaged } = yield* objectsInUse([...staying].map((id) => ({ root, id })));

  const objects: Array<Garbage["objects"][number]> = [];
  const stored = damaged.length > 0 ? [] : yield* namesIn(objectsFolder(root));
  for (const digest of stored.filter((name) => /^[0-9a-f]{40,64}$/.test(name) && !used.has(name))) {
    const stats = yield* files.stat(`${objectsFolder(root)}/${digest}`);
    if (stats?.isFile() && now - stats.mtimeMs >= Math.min(age, OBJECT_GRACE_MS))
      objects.push({ digest, bytes: stats.size });
  }

  const dated = old.map(({ id, writtenAt }) => ({ id, writtenAt: new Date(writtenAt).toISOString() }));
  return { sessions: dated, anchors, objects, copies: yield* copiesToClear(root), damaged } satisfies Garbage;
});

const retireAnchor = Effect.fnUntraced(function* (session: SessionRef) {
  const anchor = yield* readAnchor(session);
  if (anchor) yield* writeAnchor(session, { ...anchor, retired: true });
});

export const removeGarbage = Effect.fnUntraced(function* (root: string, garbage: Garbage) {
  const { sessions, anchors, objects, copies } = garbage;
  const files = yield* Files;
  const gone = [...sessions.map(({ id }) => ({ root, id })), ...anchors.filter(({ retired }) => !retired)];
  // Anchors go first: a ledger without one is merely unanchored, where an anchor without a ledger is damage.
  for (const workspace of new Set(gone.map((session) => session.root))) {
    const ids = gone.filter((session) => session.root === workspace).map(({ id }) => id);
    yield* removeAnchors(workspace, ids);
  }
  for (const { id } of sessions) yield* files.remove(sessionFolder({ root, id }));
  for (const session of anchors) if (session.retired) yield* retireAnchor(session);
  for (const { digest } of objects) yield* files.remove(`${objectsFolder(root)}/${digest}`);
  yield* Effect.forEach(copies, removeKeptCopy);
});
