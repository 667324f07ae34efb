// The lock on a ledger is an empty file beside it, which only one process can create. Lock libraries either need a
// native module, or cannot tell the file system's time and take over a dead holder's lock as quickly as a hook needs.
import * as Effect from "effect/Effect";
import { closeSync, openSync, rmSync, type Stats, statSync, unlinkSync, utimesSync } from "node:fs";
import { LedgerError } from "../domain/problem.ts";
import { attempt, errorCode, stampOf } from "../platform/files.ts";
import { PRIVATE_FILE } from "./layout.ts";

const FREE_AFTER_MS = 2000;
const GIVE_UP_AFTER_MS = 15_000;
const LONGEST_PAUSE_MS = 40;
/** A tick is one to ten milliseconds. A file system with a coarser clock is not waited for. */
const LONGEST_TICK_MS = 15;

export interface Lock {
  /** When it was taken, by the clock that stamps the workspace's files, so that windows and ctimes agree. */
  readonly at: string;
  /** Returns once that clock is past `at`, so that what is written afterwards is seen to come afterwards. */
  readonly outlast: Effect.Effect<void>;
  readonly release: Effect.Effect<void>;
}

/** Unlike the time of day, this never steps back. */
const uptimeMs = () => process.uptime() * 1000;

const timeOf = ({ ctimeMs }: Stats) => Math.floor(ctimeMs);

const holding = (file: string): Lock => {
  let own = statSync(file);
  const at = timeOf(own);
  // A holder that was taken for dead must leave its successor's file alone.
  const isOwn = () => stampOf(statSync(file)) === stampOf(own);
  const outlast = () => {
    const deadline = uptimeMs() + LONGEST_TICK_MS;
    while (timeOf(own) <= at && uptimeMs() < deadline && isOwn()) {
      utimesSync(file, new Date(), new Date());
      own = statSync(file);
    }
  };
  return {
    at: new Date(at).toISOString(),
    outlast: Effect.ignore(attempt("touch", file, outlast)),
    release: Effect.ignore(attempt("remove", file, () => isOwn() && unlinkSync(file))),
  };
};

/** A lock from the future was left before the clock stepped back, and must not last until that has caught up. */
const isAbandoned = (file: string): boolean => {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > FREE_AFTER_MS;
};

const tryLock = (file: string): Lock | undefined => {
  try {
    closeSync(openSync(file, "wx", PRIVATE_FILE));
  } catch (cause) {
    if (errorCode(cause) !== "EEXIST") throw cause;
    if (isAbandoned(file)) rmSync(file, { force: true });
    return undefined;
  }
  return holding(file);
};

/**
 * The cross-process lock on a ledger. Hold it only to append: never over a snapshot or a run. A slow holder can lose it,
 * so a writer still checks that the ledger is as it read it.
 */
export const acquireLock = Effect.fnUntraced(function* (path: string) {
  const file = `${path}.lock`;
  const deadline = uptimeMs() + GIVE_UP_AFTER_MS;
  for (let pause = 1; uptimeMs() < deadline; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const lock = yield* attempt("lock", path, () => tryLock(file));
    if (lock) return lock;
    yield* Effect.sleep(pause * (0.5 + Math.random()));
  }
  return yield* new LedgerError({
    message: `Another process has held the lock on ${path} for ${GIVE_UP_AFTER_MS / 1000} seconds.`,
    next: `Try again. If no Gravitas process is running, remove ${file}.`,
  });
});
