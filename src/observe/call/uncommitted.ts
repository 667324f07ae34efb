// Compares files with git, for the rule that asks before uncommitted work is lost.
import * as Effect from "effect/Effect";
import type { UncommittedFile } from "../../domain/call.ts";
import { isOutside } from "../../domain/globs.ts";
import { isRecoverable } from "../../policy/loss.ts";
import { lineageOf } from "../../projections/authorship.ts";
import type { State } from "../../projections/state.ts";
import { committedFiles } from "../git/history.ts";
import { hasGit } from "../git/repository.ts";
import { isAsStaged, isCheckoutOf, type Staged, stagedFiles } from "../git/staged.ts";
import { hasConflictMarkers, inspect } from "../tree/content.ts";
import { rebuildableAmong } from "../tree/rebuildable.ts";
import { seemsGenerated } from "./generated.ts";
import { withCopiesKept } from "./kept-copies.ts";

/** `undefined` for a file that is missing or as HEAD has it, while the index holds nothing else. */
const comparedWithGit = Effect.fnUntraced(function* (
  root: string,
  state: State,
  path: string,
  committed: string | undefined,
  staged: Staged | undefined,
) {
  const absolute = `${root}/${path}`;
  const isIndexClean = staged?.blobs.every((blob) => blob === committed) ?? true;
  const asStaged = yield* isAsStaged(absolute, staged);
  if (isIndexClean && asStaged) return undefined;

  const { stats, content } = yield* inspect(absolute);
  const asCommitted = yield* isCheckoutOf(committed, { path: absolute, content, staged });
  if (isIndexClean && (asCommitted || content === undefined)) return undefined;
  const file: UncommittedFile = {
    path,
    content,
    committed,
    staged: staged?.blobs,
    asStaged: asStaged || undefined,
    asCommitted: asCommitted || undefined,
    conflict: staged?.isConflicted ? { hasMarkers: yield* hasConflictMarkers(absolute) } : undefined,
    seemsGenerated: (yield* seemsGenerated(root, state, path, stats)) || undefined,
  };
  return file;
});

/** A file that was moved or copied is in HEAD under another name. Listing all of HEAD is slow, so it comes last. */
const withOriginals = Effect.fnUntraced(function* (root: string, state: State, files: ReadonlyArray<UncommittedFile>) {
  const mayBeCopy = (file: UncommittedFile) => file.committed === undefined && !isRecoverable(state, file, false);
  if (!files.some(mayBeCopy)) return files;
  const blobs = new Set(Array.from((yield* committedFiles(root, "HEAD", ["."])).values(), ({ content }) => content));
  return files.flatMap((file) => {
    const lineage = mayBeCopy(file) ? lineageOf(state.authorship, file.path, file.content) : [];
    const copyOf = lineage.findLast((content) => blobs.has(content));
    return copyOf !== undefined && copyOf === file.content ? [] : [{ ...file, copyOf }];
  });
});

/** Those of the workspace's files that are no outputs, and whose content HEAD does not have. */
export const uncommittedAmong = Effect.fnUntraced(function* (root: string, state: State, paths: ReadonlyArray<string>) {
  const usesGit = paths.length > 0 && (yield* hasGit(root));
  const [committed, index] = usesGit
    ? yield* Effect.all([committedFiles(root, "HEAD", paths), stagedFiles(root, paths)], { concurrency: 2 })
    : [];
  const outputs = yield* rebuildableAmong(
    root,
    paths.filter((path) => !index?.has(path)),
  );
  const files: Array<UncommittedFile> = [];
  for (const path of paths.filter((each) => !outputs.has(each))) {
    const file = yield* comparedWithGit(root, state, path, committed?.get(path)?.content, index?.get(path));
    if (file) files.push(file);
  }
  return usesGit ? yield* withCopiesKept(root, state, yield* withOriginals(root, state, files)) : files;
});

/** Whether a path is untracked, and lies where a tool can make it again. */
export const isOutput = Effect.fnUntraced(function* (root: string, path: string) {
  if (isOutside(path) || !(yield* rebuildableAmong(root, [path])).has(path)) return false;
  return !(yield* hasGit(root)) || !(yield* stagedFiles(root, [path])).has(path);
});
