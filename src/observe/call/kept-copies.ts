import * as Effect from "effect/Effect";
import type { UncommittedFile } from "../../domain/call.ts";
import { Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isRecoverable, seemsOwnWork } from "../../policy/loss.ts";
import type { State } from "../../projections/state.ts";

/** Beyond these, the person is asked. */
const MOST_FILES = 1000;
const MOST_BYTES = 64 * 1024 * 1024;

/** Whether the index outlasts the call is the rule's to say, so a copy is kept if it could matter either way. */
const needsCopy = (state: State, file: UncommittedFile): boolean =>
  [true, false].some(
    (indexSurvives) => seemsOwnWork(state, file, indexSurvives) && !isRecoverable(state, file, indexSurvives),
  );

const isTooMuch = Effect.fnUntraced(function* (root: string, files: ReadonlyArray<UncommittedFile>) {
  if (files.length > MOST_FILES) return true;
  const { stat } = yield* Files;
  const stats = yield* Effect.forEach(files, ({ path }) => stat(`${root}/${path}`));
  return stats.reduce((bytes, each) => bytes + (each?.size ?? 0), 0) > MOST_BYTES;
});

/**
 * Puts the content that only seems to be the session's in git's object store, so that a save of the person's among it
 * is not lost. No ref names these blobs, so they are never pushed, and `git gc` clears them away in time.
 */
export const withCopiesKept = Effect.fnUntraced(function* (
  root: string,
  state: State,
  files: ReadonlyArray<UncommittedFile>,
) {
  const unsure = files.filter((file) => file.content !== undefined && needsCopy(state, file));
  if (unsure.length === 0 || (yield* isTooMuch(root, unsure))) return files;
  const paths = unsure.map(({ path }) => `./${path}\n`).join("");
  const { stdout } = yield* (yield* Git).run(root, ["hash-object", "-w", "--no-filters", "--stdin-paths"], paths);
  const stored = new Set(stdout.toString().split("\n"));
  const kept = new Set(unsure.filter(({ content }) => content !== undefined && stored.has(content)));
  return files.map((file) => (kept.has(file) ? { ...file, isKept: true } : file));
});
