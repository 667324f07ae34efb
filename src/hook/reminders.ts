// Counts the reminders that the ledger could not record, since some hosts would send an agent back for ever.
// Each is an empty file, which even a full disk has room for, in the first of several folders that takes it.
import * as Effect from "effect/Effect";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { sha256 } from "../domain/digest.ts";
import { limits } from "../domain/limits.ts";
import { besideAnchor } from "../ledger/anchor.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER, sessionFolder, type SessionRef } from "../ledger/layout.ts";
import { Environment, userFolders } from "../platform/environment.ts";
import { attempt, Files, orIfUnreadable } from "../platform/files.ts";
import type { State } from "../projections/state.ts";
import type { ReceivedHook } from "./session-hook.ts";

/** A hook in one of its session's workspaces. `state` is missing where the ledger is broken or cannot be read. */
export interface RemindedHook extends ReceivedHook {
  readonly session: SessionRef;
  readonly state?: State;
}

const marksNamed = (name: string) =>
  Array.from({ length: limits.sendBacksPerPrompt }, (_, index) => `${name}-${index + 1}`);

/** One for each reminder that the ledger lacks. */
const UNRECORDED = marksNamed("unrecorded");
/** One for each reminder that the ledger still counts, because it missed the prompt that came after. */
const OUTDATED = marksNamed("outdated");

/** Where a mark may lie. A broken ledger has marks of its own, so that the count starts again after a repair. */
const pathsOf = Effect.fnUntraced(function* ({ session, hook, state }: RemindedHook, mark: string) {
  const key = sha256(JSON.stringify([session.root, session.id, hook.latestPrompt, state === undefined]));
  const stems = [
    yield* besideAnchor(session, "stops"),
    `${userFolders(yield* Environment).temp}/gravitas-stops`,
    `${sessionFolder(session)}/stops`,
  ];
  return stems.map((stem) => `${stem}-${key.slice(0, 16)}-${mark}`);
});

const isMarked = Effect.fnUntraced(function* (turn: RemindedHook, mark: string) {
  const files = yield* Files;
  for (const path of yield* pathsOf(turn, mark)) {
    if (yield* files.stat(path).pipe(orIfUnreadable(undefined))) return true;
  }
  return false;
});

/** Fails if the file is there already. */
export const createEmpty = (path: string) =>
  attempt("write", path, () => {
    mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
    writeFileSync(path, "", { flag: "wx", mode: PRIVATE_FILE });
  });

/** False when no folder takes it. */
const leaveMark = Effect.fnUntraced(function* (turn: RemindedHook, mark: string) {
  const paths = yield* pathsOf(turn, mark);
  return yield* Effect.isSuccess(Effect.firstSuccessOf(paths.map(createEmpty)));
});

export const recordedCount = ({ state }: RemindedHook) => state?.stops.sendBacks ?? 0;

/** What to add to the ledger's count of reminders, to get the number that this prompt has had. */
export const countCorrection = Effect.fnUntraced(function* (turn: RemindedHook) {
  const unrecorded = yield* Effect.filter(UNRECORDED, (mark) => isMarked(turn, mark));
  const outdated = yield* Effect.filter(OUTDATED, (mark) => isMarked(turn, mark));
  return unrecorded.length - Math.min(outdated.length, recordedCount(turn));
});

/** Counts one more reminder. False when it could not be counted. */
export const countReminder = Effect.fnUntraced(function* (turn: RemindedHook) {
  for (const mark of UNRECORDED) {
    if (!(yield* isMarked(turn, mark))) return yield* leaveMark(turn, mark);
  }
  return false;
});

export const forgetReminders = Effect.fnUntraced(function* (turn: RemindedHook) {
  const files = yield* Files;
  for (const mark of [...UNRECORDED, ...OUTDATED]) {
    for (const path of yield* pathsOf(turn, mark)) yield* Effect.ignore(files.remove(path));
  }
});

/** Starts the count again if a hook that could not be recorded is surely the person's prompt, and no wake-up. */
export const noteMissedPrompt = Effect.fnUntraced(function* (turn: RemindedHook) {
  const { moment } = turn.hook;
  if (moment.type !== "prompt" || moment.from !== "person") return;
  yield* forgetReminders(turn);
  for (const mark of OUTDATED.slice(0, recordedCount(turn))) yield* leaveMark(turn, mark);
});
