// Whose each change is, and which of the session's own changes are breaches.
import * as HashMap from "effect/HashMap";
import { posix } from "node:path";
import { isRebuildable, leavesEvidenceFresh } from "../analysis/file-names.ts";
import { matches } from "../domain/globs.ts";
import { HOOK_SETTINGS } from "../domain/hook-settings.ts";
import type { Change, ChangeFacts, Observation } from "../domain/verdict.ts";
import { namedAs, type NamedPath } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import type { Task } from "../projections/task.ts";
import * as Windows from "../projections/windows.ts";
import { claimedBy } from "./scope.ts";
import { writeBreach } from "./ward/files.ts";

export interface FileDifference {
  readonly path: string;
  readonly content?: string;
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
  return Windows.some(
    state.windows,
    ({ reach, from, to = Infinity }) => reach === "files" && to >= since && Math.min(from, to) <= folderChangedAt,
  );
};

/** Tells what the session's own ledger says of a change. `window` means that only its time speaks for the session. */
export const byOwnLedger = (state: State) => {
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

/** Tells the changes outside the scope that only their time lays at the session's door. They may yet be another's. */
export const inDoubt = (state: State, task: Task) => {
  const [whose, isClaimed] = [byOwnLedger(state), claimedBy(task, state.footprint)];
  return (difference: FileDifference): boolean => !isClaimed(difference.path) && whose(difference) === "window";
};

/** Tells whose the change at each place of an observation is. */
export const attribution = (state: State, task: Task, facts: ChangeFacts) => {
  const [whose, isClaimed] = [byOwnLedger(state), claimedBy(task, state.footprint)];
  const [fromGit, writtenElsewhere] = [new Set(facts.fromGit), new Set(facts.writtenElsewhere)];
  return ({ path, content }: Omit<FileDifference, "changedAt">, index: number): Change["by"] => {
    if (fromGit.has(index)) return "other";
    const by = whose({ path, content, changedAt: facts.since + (facts.changedAfter[index] ?? 0) });
    if (by !== "window") return by;
    // Without git, often no ignore file keeps build output out of the snapshot.
    const isExplained = writtenElsewhere.has(index) || (facts.withoutGit && isRebuildable(path));
    return isExplained && !isClaimed(path) ? "other" : "session";
  };
};

/** The session's changes that team policy forbids, that touch a host's hook settings, or that hide files. */
export const policyBreaches = (
  { inForce, windows }: State,
  changes: ReadonlyArray<Change>,
  { ignoreLists = [] }: ChangeFacts,
): Observation["policyBreaches"] => {
  const policies = inForce.policy ? [inForce.policy, ...inForce.displaced] : inForce.displaced;
  const isHookSettings = matches(HOOK_SETTINGS);
  const breachOf = ({ path, kind }: Change) =>
    isHookSettings(path)
      ? "it holds a host's hook settings."
      : policies.map((policy) => writeBreach(policy, path, kind)).find(Boolean);
  const forbidden = changes.flatMap((change) => {
    const reason = change.by === "session" ? breachOf(change) : undefined;
    return reason === undefined ? [] : [{ path: change.path, reason }];
  });
  // A script could hide a stray file by adding it to an ignore list that no snapshot holds.
  const hiding = ignoreLists.filter(({ changedAt }) => Windows.mayHaveWrittenAt(windows, changedAt));
  return [...forbidden, ...hiding.map(({ name }) => ({ path: name, reason: "it hides files from Gravitas." }))];
};

/** The observation with `by` and `policyBreaches` as its facts give them in this state. */
export const concludedAgain = (state: State, task: Task, observed: Observation): Observation => {
  const { facts } = observed;
  if (facts === undefined) return observed;
  const whose = attribution(state, task, facts);
  const changes = observed.changes.map((change, index) => {
    const by = whose(change, index);
    return by === change.by ? change : { ...change, by };
  });
  return { ...observed, changes, policyBreaches: policyBreaches(state, changes, facts) };
};

/** A file that the session made and removed again leaves nothing to verify. */
const isUndone = ({ first, last, written }: NamedPath): boolean => written && first === undefined && last === undefined;

/** The files that the session's calls named and that a test could load. They are its work even where git ignores them. */
export const namedWork = ({ footprint }: State): Array<string> =>
  Array.from(HashMap.entries(footprint.named))
    .filter(([path, named]) => !named.folder && !isUndone(named) && !leavesEvidenceFresh(path))
    .map(([path]) => path);
