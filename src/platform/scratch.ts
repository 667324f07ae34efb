import * as Effect from "effect/Effect";
import { mkdtempSync, readlinkSync, realpathSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { sha256 } from "../domain/digest.ts";
import { Environment, userFolders } from "./environment.ts";
import { attempt, errorCode, Files, linkStatOf, namesIn, orIfUnreadable } from "./files.ts";
import { folderWatcher } from "./watcher.ts";

/** A folder's name holds its purpose, its owner's process id, and the space in which that id has meaning. */
const SCRATCH_NAME = /^gravitas-[a-z]+-(\d+)-([0-9a-f]{6})-\w{6}$/;
/** An owner in another container or sandbox cannot be seen, so it is taken for dead after this long. */
const LONGEST_LIFE_MS = 24 * 60 * 60 * 1000;

const processSpace = attempt("read", "/proc", () => readlinkSync("/proc/self/ns/pid")).pipe(
  orIfUnreadable(""),
  Effect.map((namespace) => sha256(`${hostname()} ${namespace}`).slice(0, 6)),
);

const hasEnded = (pid: number): boolean => {
  try {
    process.kill(pid, 0);
    return false;
  } catch (cause) {
    return errorCode(cause) === "ESRCH";
  }
};

const isAbandoned = (temp: string, name: string, ownSpace: string): boolean => {
  const [, pid, space] = SCRATCH_NAME.exec(name) ?? [];
  const stats = pid === undefined ? undefined : linkStatOf(join(temp, name));
  if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
  return space === ownSpace ? hasEnded(Number(pid)) : Date.now() - stats.mtimeMs > LONGEST_LIFE_MS;
};

/** Where no watcher could start, Node removes the folder. */
const removeWhenClosed = Effect.fnUntraced(function* (folder: string) {
  const files = yield* Files;
  yield* Effect.acquireRelease(
    Effect.sync(() => folderWatcher(folder)),
    (remove) => Effect.andThen(Effect.promise(remove), Effect.ignore(files.remove(folder))),
  );
});

/** Removes the folders whose watcher died with their owner, as when a whole sandbox is killed. */
const sweep = Effect.fnUntraced(function* (temp: string, ownSpace: string) {
  const names = yield* namesIn(temp);
  const abandoned = yield* attempt("inspect", temp, () => names.filter((name) => isAbandoned(temp, name, ownSpace)));
  for (const name of abandoned) yield* removeWhenClosed(join(temp, name));
}, Effect.scoped);

/** Removes a folder of any size without blocking, with the read-only folders in it. */
export const removeFolder = (folder: string) => Effect.scoped(removeWhenClosed(folder));

/** A private folder, by its real path, that is removed when the scope closes or Gravitas is killed. */
export const scratchFolder = Effect.fnUntraced(function* (purpose: string, parent?: string) {
  const named = parent ?? userFolders(yield* Environment).temp;
  const temp = yield* attempt("make a folder in", named, () => realpathSync.native(named));
  const space = yield* processSpace;
  yield* Effect.ignore(sweep(temp, space));
  const prefix = join(temp, `gravitas-${purpose}-${process.pid}-${space}-`);
  const folder = yield* attempt("make a folder in", temp, () => mkdtempSync(prefix));
  yield* removeWhenClosed(folder);
  return folder;
}, Effect.uninterruptible);
