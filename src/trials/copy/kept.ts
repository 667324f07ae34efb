// The copies that stay in the user's cache folder between proofs, one for each workspace.
import * as Clock from "effect/Clock";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../domain/digest.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import { attempt, Files, namesIn, orIfUnreadable, textAt } from "../../platform/files.ts";
import { removeFolder, scratchFolder } from "../../platform/scratch.ts";
import { wouldInheritMore } from "./above.ts";
import { isWithin, realOrAsWritten } from "./places.ts";

const MOST_COPIES = 6;
const LONGEST_IDLE_MS = Duration.toMillis("14 days");
const SLOT_NAME = /^[0-9a-f]{16}$/;

export interface KeptCopy {
  readonly slot: string;
  /** Empty if the copy was never finished. */
  readonly workspace: string;
  readonly usedAt: number;
}

const copiesFolder = Effect.map(Environment, (variables) =>
  realOrAsWritten(join(userFolders(variables).cache, "copies")),
);

const holderIn = (slot: string) => join(slot, "held");

/**
 * A folder that marks the slot as taken until the scope closes or Gravitas dies, or `undefined` if another has it.
 * Two who come at once may both stand back, and never both go ahead.
 */
const claim = Effect.fnUntraced(function* (slot: string) {
  const users = join(slot, "users");
  yield* attempt("make", users, () => fs.mkdirSync(users, { recursive: true, mode: 0o700 }));
  const own = yield* scratchFolder("user", users);
  if ((yield* namesIn(users)).length === 1) return own;
  yield* (yield* Files).remove(own);
  return undefined;
});

/** The most recently used first. */
export const keptCopies = Effect.gen(function* () {
  const [files, folder] = [yield* Files, yield* copiesFolder];
  const copies: Array<KeptCopy> = [];
  for (const slot of (yield* namesIn(folder))
    .filter((name) => SLOT_NAME.test(name))
    .map((name) => join(folder, name))) {
    const note = join(slot, "workspace");
    copies.push({ slot, workspace: yield* textAt(note), usedAt: (yield* files.stat(note))?.mtimeMs ?? 0 });
  }
  return copies.sort((one, other) => other.usedAt - one.usedAt);
}).pipe(orIfUnreadable([]));

/** A copy that is in use stays. */
export const removeKeptCopy = Effect.fnUntraced(function* ({ slot }: KeptCopy) {
  const wasFree = yield* Effect.scoped(
    Effect.gen(function* () {
      if ((yield* claim(slot)) === undefined) return false;
      yield* removeFolder(holderIn(slot));
      yield* (yield* Files).remove(join(slot, "workspace"));
      return true;
    }),
  );
  // These fail, as they should, if someone has claimed the slot since.
  if (wasFree) yield* attempt("remove", slot, () => [join(slot, "users"), slot].forEach((path) => fs.rmdirSync(path)));
}, orIfUnreadable(undefined));

/** Those whose workspace is gone, that have lain idle too long, or that are too many. */
const spareCopies = Effect.gen(function* () {
  const [files, now, all] = [yield* Files, yield* Clock.currentTimeMillis, yield* keptCopies];
  const isWanted = ({ workspace, usedAt }: KeptCopy) =>
    Effect.map(
      files.stat(workspace).pipe(orIfUnreadable(undefined)),
      (stats) => stats !== undefined && now - usedAt < LONGEST_IDLE_MS,
    );
  const staying = (yield* Effect.filter(all, isWanted)).slice(0, MOST_COPIES);
  return all.filter((copy) => !staying.includes(copy));
});

/** This workspace's, if it has one, and the spare ones. */
export const copiesToClear = Effect.fnUntraced(function* (root: string) {
  const spare = new Set((yield* spareCopies).map(({ slot }) => slot));
  return (yield* keptCopies).filter(({ slot, workspace }) => spare.has(slot) || workspace === realOrAsWritten(root));
});

/**
 * Takes the place where the workspace's copy is kept, for the scope. `own` is a private folder on the same disk. It
 * gives `undefined` when the place is busy, cannot be written, or would not do for this tree.
 */
export const takeKeptPlace = Effect.fnUntraced(function* (root: string) {
  const slot = join(yield* copiesFolder, sha256(root).slice(0, 16));
  const holder = holderIn(slot);
  if (isWithin(root, slot) || (yield* attempt("inspect", slot, () => wouldInheritMore(slot, root)))) return undefined;
  const own = yield* claim(slot);
  if (own === undefined) return undefined;
  yield* (yield* Files).write(join(slot, "workspace"), root, { fsync: false });
  yield* attempt("make", holder, () => fs.mkdirSync(holder, { recursive: true }));
  // The proof does not wait for this until it ends.
  const clearSpare = Effect.flatMap(spareCopies, (copies) => Effect.forEach(copies, removeKeptCopy));
  yield* Effect.forkScoped(clearSpare, { uninterruptible: true, startImmediately: true });
  return { holder, own };
}, orIfUnreadable(undefined));
