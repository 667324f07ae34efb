// What git itself brought into the working tree is no change of the agent's. It is told by content, against git's objects.
import * as Effect from "effect/Effect";
import type { FileError, GitError } from "../../domain/problem.ts";
import { exists, isReadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isUtf8Name } from "../../platform/names.ts";
import type { Platform } from "../../platform/node.ts";
import { type FileDifference, isNamed } from "../../policy/attribution.ts";
import { committedBySession, committedForSession, type CommittedHere, sessionsOwnAmong } from "../../policy/commits.ts";
import { guardsChecks } from "../../analysis/weakening/weakening.ts";
import type { State } from "../../projections/state.ts";
import type { Task } from "../../projections/task.ts";
import { inspect } from "./content.ts";
import { committedFiles, type DatedCommit, historySince, filesChangedBy } from "../git/history.ts";
import type { ManifestEntry } from "./manifest.ts";
import { ancestors } from "../../domain/paths.ts";
import { gitFolder, hasGit } from "../git/repository.ts";
import { isAsStaged, isCheckoutOf, stagedFiles } from "../git/staged.ts";

/** A file that differs from the baseline. */
export interface BaselineDifference extends FileDifference {
  readonly before: ManifestEntry | undefined;
  /** Git brought it about. It is reported all the same where the checks may be weaker, or an earlier edit is in it. */
  readonly fromGit?: boolean;
}

type Differences = ReadonlyArray<BaselineDifference>;

const pathsOf = (found: Differences) => found.map(({ path }) => path);

const keptIfCheck = (difference: BaselineDifference): Array<BaselineDifference> =>
  guardsChecks(difference.path) ? [{ ...difference, fromGit: true }] : [];

const committedHere = Effect.fnUntraced(function* (
  root: string,
  state: State,
  commits: ReadonlyArray<DatedCommit>,
  found: Differences,
) {
  const isOwn = ({ at }: DatedCommit) => committedBySession(state, at);
  const others = commits.filter((commit) => !isOwn(commit));
  const here: CommittedHere = {
    bySession: sessionsOwnAmong(yield* filesChangedBy(root, commits.filter(isOwn)), found),
    byPerson: new Set((yield* filesChangedBy(root, others)).keys()),
    newestByPerson: Math.max(...others.map(({ at }) => at)),
  };
  return here;
});

/** `git pull --autostash` joins an edit from before the task with what it brings. The stash leaves that edit in git. */
const wasStashed = Effect.fnUntraced(function* (root: string, base: string, { path, before }: BaselineDifference) {
  if (before === undefined || (yield* committedFiles(root, base, [path])).get(path)?.content === before.content)
    return false;
  return (yield* (yield* Git).answer(root, ["cat-file", "-t", before.content])) === "blob";
});

/** When HEAD moves, what it brings joins the baseline. */
const lessHistory = Effect.fnUntraced(function* (
  root: string,
  state: State,
  found: Differences,
  { base, committed, merging }: Effect.Success<ReturnType<typeof historySince>> & { readonly base: string },
  here: CommittedHere,
) {
  const isMoved = ({ path }: BaselineDifference) =>
    (committed.has(path) || merging.has(path)) && !here.bySession.has(path);
  if (!found.some(isMoved)) return found;
  const index = yield* stagedFiles(root, pathsOf(found.filter(isMoved)));
  const mayBeSessions = committedForSession(state, here);

  const remainsOf = Effect.fnUntraced(function* (difference: BaselineDifference) {
    if (!isMoved(difference) || mayBeSessions(difference)) return [difference];
    const { path, content } = difference;
    const file = { path: `${root}/${path}`, content, staged: index.get(path) };
    const isUnnamed = !isNamed(state, difference);
    // An unfinished merge has staged each file that it could settle, whether it took one side or joined both.
    const merged = merging.has(path) && !file.staged?.isConflicted;
    if (isUnnamed && merged && (yield* isCheckoutOf(file.staged?.blobs[0], file))) return [];
    if (!committed.has(path)) return [difference];
    const arrived = committed.get(path);
    if (yield* isCheckoutOf(arrived?.content, file)) return isUnnamed ? [] : [difference];
    return [{ ...difference, before: arrived, fromGit: isUnnamed && (yield* wasStashed(root, base, difference)) }];
  });
  return (yield* Effect.forEach(found, remainsOf)).flat();
});

/** Git may write, remove or rewrite a file while its commit stays the same: for a sparse checkout, or through a filter. */
const lessCheckouts = Effect.fnUntraced(function* (root: string, base: string, found: Differences) {
  const wasSparse = yield* exists(`${yield* gitFolder(root)}/info/sparse-checkout`);
  const folders = new Set(found.flatMap(({ path, before }) => (before ? [".", ...ancestors(path).slice(1)] : [])));
  const mayBeFiltered = [...folders].some((folder) => isReadable(`${root}/${folder}/.gitattributes`));
  if (!wasSparse && !mayBeFiltered) return found;
  const [committed, index] = yield* Effect.all(
    [committedFiles(root, base, pathsOf(found)), stagedFiles(root, pathsOf(found))],
    { concurrency: 2 },
  );

  const remainsOf = Effect.fnUntraced(function* (difference: BaselineDifference) {
    const { path, content, before } = difference;
    const blob = committed.get(path)?.content;
    const file = { path: `${root}/${path}`, content, staged: index.get(path) };
    if (content === undefined) return wasSparse && file.staged?.isSparse ? keptIfCheck(difference) : [difference];
    if (blob === undefined) return [difference];
    if (before === undefined) return wasSparse && (yield* isCheckoutOf(blob, file)) ? [] : [difference];
    const isRefiltered = before.content === blob && content !== blob && file.staged?.blobs[0] === blob;
    return isRefiltered && (yield* isAsStaged(file.path, file.staged)) ? [] : [difference];
  });
  return (yield* Effect.forEach(found, remainsOf)).flat();
});

interface PinnedRepository {
  /** Relative to the workspace. */
  readonly folder: string;
  readonly commit: string;
}

/** The submodules that a repository's commit pins, among the folders that hold these files. */
const submodulesAround = Effect.fnUntraced(function* (root: string, outer: PinnedRepository, found: Differences) {
  const prefix = outer.folder === "" ? "" : `${outer.folder}/`;
  if (!isReadable(`${root}/${prefix}.gitmodules`)) return [];
  const folders = new Set(found.flatMap(({ path }) => ancestors(path.slice(prefix.length)).slice(1)));
  const entries = folders.size === 0 ? [] : yield* committedFiles(`${root}/${prefix}`, outer.commit, [...folders]);
  return [...entries]
    .filter(([path, { isSubmodule }]) => isSubmodule && folders.has(path) && isUtf8Name(path))
    .map(([path, { content }]): PinnedRepository => ({ folder: prefix + path, commit: content }));
});

/** Of the files in a submodule, those that are not as its pinned commit has them. */
const lessPinned = Effect.fnUntraced(function* (
  root: string,
  { folder, commit }: PinnedRepository,
  found: Differences,
) {
  const repository = `${root}/${folder}`;
  if (!(yield* hasGit(repository))) return found.flatMap((each) => (each.content ? [each] : keptIfCheck(each)));
  const inside = ({ path }: BaselineDifference) => path.slice(folder.length + 1);
  const pinned = yield* committedFiles(repository, commit, found.map(inside));
  const index = yield* stagedFiles(repository, found.map(inside));
  // A file that is gone and was never in the submodule's history was someone's untracked work.
  const gone = found.filter(({ content }) => content === undefined);
  const earlier = yield* (yield* Git).blobs(
    repository,
    gone.map(({ before }) => before?.content ?? "none"),
  );
  const wasUntracked = new Set(gone.filter((_, at) => earlier[at] === undefined));

  return yield* Effect.filter(found, (difference) => {
    const { path, content, before } = difference;
    if (wasUntracked.has(difference) || before?.content === content) return Effect.succeed(true);
    const file = { path: `${root}/${path}`, content, staged: index.get(inside(difference)) };
    return Effect.map(isCheckoutOf(pinned.get(inside(difference))?.content, file), (isPinned) => !isPinned);
  });
});

/** A submodule that the session itself pinned to another commit stays its change. */
const lessSubmodules = Effect.fnUntraced(function* (
  root: string,
  outer: PinnedRepository,
  found: Differences,
  repinned: ReadonlySet<string>,
): Effect.fn.Return<Differences, FileError | GitError, Platform> {
  let remaining = found;
  for (const submodule of yield* submodulesAround(root, outer, found)) {
    if (repinned.has(submodule.folder)) continue;
    const isInside = ({ path }: BaselineDifference) => path.startsWith(`${submodule.folder}/`);
    const unpinned = yield* lessPinned(root, submodule, remaining.filter(isInside));
    const left = yield* lessSubmodules(root, submodule, unpinned, repinned);
    remaining = [...remaining.filter((difference) => !isInside(difference)), ...left];
  }
  return remaining;
});

/** The differences that are left once those of a pull, merge, checkout, submodule update or filter are taken away. */
export const lessWhatGitBrought = Effect.fnUntraced(function* (
  root: string,
  state: State,
  task: Task,
  found: Differences,
) {
  const base = task.baseline.head;
  if (base === undefined || found.length === 0) return found;
  const history = yield* historySince(root, base, task);
  const here = yield* committedHere(root, state, history.madeHere, found);
  const afterHistory = yield* lessHistory(root, state, found, { ...history, base }, here);

  const isSettled = (difference: BaselineDifference) =>
    isNamed(state, difference) || here.bySession.has(difference.path);
  const open = afterHistory.filter((difference) => !isSettled(difference));
  if (open.length === 0) return afterHistory;
  const unexplained = yield* lessCheckouts(root, base, open);
  const remaining = yield* lessSubmodules(root, { folder: "", commit: "HEAD" }, unexplained, here.bySession);
  return [...afterHistory.filter(isSettled), ...remaining];
});

/** Whether git brought a file that no snapshot holds, as it now is. */
export const wasCheckedOut = Effect.fnUntraced(function* (
  root: string,
  state: State,
  task: Task,
  path: string,
  changedAt: number,
) {
  const { content } = yield* inspect(`${root}/${path}`);
  const left = yield* lessWhatGitBrought(root, state, task, [{ path, content, changedAt, before: undefined }]);
  return left.length === 0;
});
