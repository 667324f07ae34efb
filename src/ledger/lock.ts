import * as Effect from "effect/Effect";
import { closeSync, openSync, realpathSync, statSync, unlinkSync, utimesSync } from "node:fs";
import { lockSync } from "proper-lockfile";
import { LedgerError } from "../domain/problem.ts";
import { attempt, errorCode } from "../platform/files.ts";
import { PRIVATE_FILE } from "./layout.ts";

const FREE_AFTER_MS = 2000;
const GIVE_UP_AFTER_MS = 15_000;
const LONGEST_PAUSE_MS = 40;

const lockFiles = {
  // An empty file is as exclusive as the library's folder, and costs a fraction as much to make and to remove.
  mkdirSync: (path: string) => closeSync(openSync(path, "wx", PRIVATE_FILE)),
  rmdirSync: unlinkSync,
  realpathSync,
  // A lock from the future was left before the clock stepped back, and would not go stale until it had caught up.
  statSync: (path: string) => {
    const stats = statSync(path);
    return stats.mtimeMs > Date.now() + FREE_AFTER_MS ? { mtime: new Date(0) } : stats;
  },
  // The library dates a new lock up to a second ahead, which would keep a dead holder's lock that much longer.
  utimesSync: (path: string) => utimesSync(path, new Date(), new Date()),
};

export interface Lock {
  /** When it was taken, by the clock that stamps the workspace's files, so that windows and ctimes agree. */
  readonly at: string;
  /** Returns once that clock is past `at`, so that what is written afterwards is seen to come afterwards. */
  readonly outlast: Effect.Effect<void>;
  readonly release: Effect.Effect<void>;
}

const fileTime = (path: string): number => Math.floor(statSync(path).ctimeMs);

/** A tick is one to ten milliseconds. A file system with a coarser clock is not waited for. */
const LONGEST_TICK_SECONDS = 0.015;

const waitPast = (path: string, time: number): Effect.Effect<void> =>
  Effect.gen(function* () {
    for (const deadline = process.uptime() + LONGEST_TICK_SECONDS; process.uptime() < deadline;) {
      yield* attempt("touch", path, () => lockFiles.utimesSync(path));
      if ((yield* attempt("inspect", path, () => fileTime(path))) > time) return;
      yield* Effect.yieldNow;
    }
  }).pipe(Effect.ignore);

const tryLock = (path: string): Lock | undefined => {
  try {
    // A holder that was taken for dead finds out when the ledger is longer than it expects.
    const release = lockSync(path, { stale: FREE_AFTER_MS, realpath: false, fs: lockFiles, onCompromised: () => {} });
    const at = fileTime(`${path}.lock`);
    return {
      at: new Date(at).toISOString(),
      outlast: waitPast(`${path}.lock`, at),
      release: Effect.ignore(Effect.try(release)),
    };
  } catch (cause) {
    if (errorCode(cause) === "ELOCKED") return undefined;
    throw cause;
  }
};

/** The cross-process lock on a ledger. Hold it only to append: never over a snapshot or a run. */
export const acquireLock = Effect.fnUntraced(function* (path: string) {
  const deadline = process.uptime() + GIVE_UP_AFTER_MS / 1000;
  for (let pause = 1; process.uptime() < deadline; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const lock = yield* attempt("lock", path, () => tryLock(path));
    if (lock) return lock;
    yield* Effect.sleep(pause * (0.5 + Math.random()));
  }
  return yield* new LedgerError({
    message: `Another process has held the lock on ${path} for ${GIVE_UP_AFTER_MS / 1000} seconds.`,
    next: `Try again. If no Gravitas process is running, remove ${path}.lock.`,
  });
});
