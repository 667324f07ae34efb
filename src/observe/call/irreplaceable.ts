// Content may go unasked only if git has it, the session's recorded writes made it, or a tool can make it again.
import * as Effect from "effect/Effect";
import type { Discard } from "../../domain/classification.ts";
import { EMPTY_CONTENT } from "../../domain/digest.ts";
import { lineageOf } from "../../projections/authorship.ts";
import type { State } from "../../projections/state.ts";
import { hasConflictMarkers, inspect } from "../tree/content.ts";
import { type Committed, committedFiles } from "../git/history.ts";
import { listFiles } from "../tree/listing.ts";
import { ancestors, isInside } from "../../domain/paths.ts";
import { isOutputName, rebuildableAmong } from "../tree/rebuildable.ts";
import { hasGit } from "../git/repository.ts";
import { isAsStaged, isCheckoutOf, type Staged, stagedFiles } from "../git/staged.ts";
import { filesUnder, isOwnFile } from "./ownership.ts";

interface InGit {
  readonly committed: ReadonlyMap<string, Committed>;
  readonly index: ReadonlyMap<string, Staged>;
}

const inGit = Effect.fnUntraced(function* (root: string, paths: ReadonlyArray<string>) {
  if (paths.length === 0 || !(yield* hasGit(root))) return { committed: new Map(), index: new Map() } satisfies InGit;
  const reading = { committed: committedFiles(root, "HEAD", paths), index: stagedFiles(root, paths) };
  return yield* Effect.all(reading, { concurrency: 2 });
});

/** `index` survives a plain `rm`, and not git's own ways of discarding. */
type Keeper = "commit" | "index";

/** Whether git has all that the file holds besides the session's own writes. */
const gitHas = Effect.fnUntraced(function* (root: string, state: State, path: string, git: InGit, keeper: Keeper) {
  const [absolute, staged, committed] = [`${root}/${path}`, git.index.get(path), git.committed.get(path)?.content];
  const isStagedKept = keeper === "index" || staged?.isConflicted === true;
  const kept = [committed ?? [], isStagedKept ? (staged?.blobs ?? []) : []].flat();
  const holdsNothingElse = staged?.blobs.every((blob) => kept.includes(blob)) ?? true;
  if (staged && holdsNothingElse && (yield* isAsStaged(absolute, staged))) return true;

  const { content } = yield* inspect(absolute);
  const lineage = lineageOf(state.authorship, path, content);
  if (!holdsNothingElse && !staged?.blobs.some((blob) => lineage.includes(blob))) return false;
  if (content === undefined || content === EMPTY_CONTENT || isOwnFile(state, path, content)) return true;
  if (lineage.some((each) => each === EMPTY_CONTENT || kept.includes(each))) return true;
  // Taking one side of a conflict loses only the markers.
  if (staged?.isConflicted && (yield* hasConflictMarkers(absolute))) return true;
  return yield* isCheckoutOf(committed, { path: absolute, content, staged });
});

/** A file that was moved or copied is in the commit under another name. */
const lessCommittedElsewhere = Effect.fnUntraced(function* (root: string, state: State, paths: ReadonlyArray<string>) {
  if (paths.length === 0 || !(yield* hasGit(root))) return paths;
  const blobs = new Set(Array.from((yield* committedFiles(root, "HEAD", ["."])).values(), ({ content }) => content));
  return yield* Effect.filter(paths, (path) =>
    Effect.map(
      inspect(`${root}/${path}`),
      ({ content }) => !lineageOf(state.authorship, path, content).some((each) => blobs.has(each)),
    ),
  );
});

/** Of these files of the workspace, the ones whose content would be gone for good with them. */
export const irreplaceableFiles = Effect.fnUntraced(function* (
  root: string,
  state: State,
  paths: ReadonlyArray<string>,
  keeper: Keeper,
) {
  const git = yield* inGit(root, paths);
  const rebuildable = yield* rebuildableAmong(
    root,
    paths.filter((path) => !git.index.has(path)),
  );
  const notKept = yield* Effect.filter(
    paths.filter((path) => !rebuildable.has(path)),
    (path) => Effect.map(gitHas(root, state, path, git, keeper), (has) => !has),
  );
  const untracked = notKept.filter((path) => !git.committed.has(path));
  const tracked = notKept.filter((path) => git.committed.has(path));
  return [...tracked, ...(yield* lessCommittedElsewhere(root, state, untracked))];
});

/** An untracked file that a tool can make again. */
export const isDisposable = Effect.fnUntraced(function* (root: string, path: string) {
  if (!(yield* rebuildableAmong(root, [path])).has(path)) return false;
  return !(yield* hasGit(root)) || !(yield* stagedFiles(root, [path])).has(path);
});

/** The files at or under a path, less the untracked ones in folders that a tool can make again. `undefined` is too many. */
export const contentsOfFolder = Effect.fnUntraced(function* (root: string, path: string) {
  const [found, unwalked] = [new Set<string>(), [path]];
  while (unwalked.length > 0) {
    const folders = unwalked.splice(0);
    const rebuildable = yield* rebuildableAmong(root, folders);
    for (const folder of folders.filter((each) => !rebuildable.has(each))) {
      const putOff = (inner: string, isFolder: boolean) => isFolder && isOutputName(inner) && unwalked.push(inner) > 0;
      const files = yield* filesUnder(root, folder, putOff);
      if (files === undefined) return undefined;
      // A link, a socket or a FIFO holds nobody's work.
      for (const file of files) if (file.stats.isFile()) found.add(file.path);
    }
  }
  // Git may track files inside a folder that it ignores.
  const index = (yield* hasGit(root)) ? yield* stagedFiles(root, [path]) : [];
  for (const [file] of index) if (ancestors(file).some(isOutputName)) found.add(file);
  return [...found];
});

/** The files that a discard at a workspace path would take. */
export const affectedBy = Effect.fnUntraced(function* (root: string, path: string, what: Discard["what"]) {
  if (what === "all" || what === "ignored") return yield* contentsOfFolder(root, path);
  const listed = (yield* listFiles(root)).filter((file) => path === "." || isInside(path, file.path));
  const taken = listed.filter((file) => (what === "untracked" ? !file.tracked : file.indexed !== undefined));
  return taken.map((file) => file.path);
});
