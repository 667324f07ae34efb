import { posix } from "node:path";
import type { Change } from "../domain/verdict.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import * as Windows from "../projections/windows.ts";

export interface FileDifference {
  readonly path: string;
  readonly content: string | undefined;
  /** The file's ctime or, once it is deleted, its nearest folder's. */
  readonly changedAt: number;
}

const deletedWithFolder = (state: State, path: string): boolean => {
  const folder = posix.dirname(path);
  return folder !== "." && (namedAs(state.footprint, folder)?.folder === true || deletedWithFolder(state, folder));
};

/** One of the session's calls named the file as its target. */
export const isNamed = (state: State, { path, content }: Omit<FileDifference, "changedAt">): boolean =>
  namedAs(state.footprint, path)?.byRun === false || (content === undefined && deletedWithFolder(state, path));

/** A deletion leaves its time only on the folder, where any later change covers it. */
const mayHaveDeleted = (state: State, folderChangedAt: number): boolean => {
  const since = state.task?.since ?? 0;
  for (const window of Windows.all(state.windows)) {
    if (window.reach === "files" && window.to >= since && Math.min(window.from, window.to) <= folderChangedAt)
      return true;
  }
  return false;
};

/** Tells whose each change is. `window` is the session's unless another session recorded the same write. */
export const attribution = (state: State) => {
  const earlier = new Map(state.footprint.attributed.map((change) => [change.path, change]));
  return (difference: FileDifference): Change["by"] | "window" => {
    if (isNamed(state, difference)) return "session";
    if (namedAs(state.footprint, difference.path)?.byRun) return "window";
    const before = earlier.get(difference.path);
    if (before !== undefined && before.content === difference.content) return before.by;
    const inWindow =
      difference.content === undefined
        ? mayHaveDeleted(state, difference.changedAt)
        : Windows.mayHaveWrittenAt(state.windows, difference.changedAt);
    return inWindow ? "window" : "other";
  };
};

/** The reflog has whole seconds, so a commit is the session's if any part of its second is in a window. */
export const committedBySession = (state: State, at: number): boolean => {
  if (!state.activity.hooked) return true;
  for (const { from, to } of Windows.all(state.windows)) if (from < at + 1000 && to >= at) return true;
  return false;
};
