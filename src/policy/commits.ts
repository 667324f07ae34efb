// Whose work is in the commits that were made in this working tree since the task began.
import type { State } from "../projections/state.ts";
import * as Windows from "../projections/windows.ts";
import { byOwnLedger, type FileDifference, isNamed } from "./attribution.ts";

/** The paths that those commits changed, by whose commits they are. */
export interface CommittedHere {
  readonly bySession: ReadonlySet<string>;
  readonly byPerson: ReadonlySet<string>;
  /** When the person last committed, in milliseconds. */
  readonly newestByPerson: number;
}

interface Version {
  readonly content: string;
}

/** The reflog has whole seconds, so a commit is the session's if any part of its second is in a window. */
export const committedBySession = (state: State, at: number): boolean => {
  if (!state.activity.hooked) return true;
  return Windows.some(state.windows, ({ from, to = Infinity }) => from < at + 1000 && to >= at);
};

/** `git commit -a` also sweeps up what was there before the task, which does not make that the session's. */
export const sessionsOwnAmong = (
  committed: ReadonlyMap<string, Version | undefined>,
  differences: ReadonlyArray<{ readonly path: string; readonly before: Version | undefined }>,
): Set<string> => {
  const own = new Set(committed.keys());
  for (const { path, before } of differences) {
    if (before && committed.get(path)?.content === before.content) own.delete(path);
  }
  return own;
};

/** Tells the agent's work that the person may have committed. Their commit alone does not make it someone else's. */
export const committedForSession = (state: State, { byPerson, newestByPerson }: CommittedHere) => {
  const whose = byOwnLedger(state);
  return (difference: FileDifference): boolean =>
    byPerson.has(difference.path) &&
    whose(difference) !== "other" &&
    (isNamed(state, difference) || difference.changedAt < newestByPerson + 1000 || !difference.content);
};
