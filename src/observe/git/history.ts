import * as Effect from "effect/Effect";
import { Files, textAt } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { nameOf } from "../../platform/names.ts";
import type { Task } from "../../projections/task.ts";
import { privateRulesDigest } from "./personal-ignores.ts";
import { gitFolder, hasGit } from "./repository.ts";
import { pathspecsFor } from "./staged.ts";

/** Times are in milliseconds, but only to the second. */
export interface DatedCommit {
  readonly id: string;
  readonly at: number;
}

const REFLOG_LINE = /^[0-9a-f]+ ([0-9a-f]+) .*> (\d+) [+-]\d+\t?(.*)$/gm;
/** These make a commit from the working tree, where a pull, merge, rebase, reset or checkout brings content in. */
const COMMITTING = /^(?:commit(?! \(merge\))|am\b|revert|cherry-pick)/;

/** Where HEAD has been, oldest first. The file is read directly so that an unmoved HEAD costs no process. */
const readReflog = Effect.fnUntraced(function* (root: string) {
  const text = yield* textAt(`${yield* gitFolder(root)}/logs/HEAD`, Infinity);
  return Array.from(text.matchAll(REFLOG_LINE), ([, id = "", seconds, subject = ""]) => ({
    id,
    at: Number(seconds) * 1000,
    wasMadeHere: COMMITTING.test(subject),
  }));
});

type Reflog = Effect.Success<ReturnType<typeof readReflog>>;

const resolve = (root: string, name: string) =>
  Effect.flatMap(Git, (git) => git.answer(root, ["rev-parse", "--quiet", "--verify", `${name}^{commit}`]));

/** Where the repository stands now, for a baseline. */
export const historyMark = Effect.fnUntraced(function* (root: string) {
  if (!(yield* hasGit(root))) return {};
  return {
    head: yield* resolve(root, "HEAD"),
    reflog: (yield* readReflog(root)).length,
    excludes: yield* privateRulesDigest(root),
  };
});

/** What a commit has at a path. A submodule's content is the commit that it is pinned to. */
interface Committed {
  readonly mode: "file" | "executable" | "link";
  /** The git blob id. */
  readonly content: string;
  readonly isSubmodule: boolean;
}

const GIT_MODES: Readonly<Record<string, Committed["mode"]>> = { "100755": "executable", "120000": "link" };

export const entryOf = (mode: string | undefined, content: string): Committed => ({
  mode: GIT_MODES[mode ?? ""] ?? "file",
  content,
  isSubmodule: mode === "160000",
});

const NO_FILES: ReadonlyMap<string, Committed | undefined> = new Map();

/** How each file that differs stands on the later side. `undefined` is deleted. */
const diffTree = Effect.fnUntraced(function* (root: string, args: ReadonlyArray<string>, input?: string) {
  const plain = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"];
  const { stdout } = yield* (yield* Git).run(root, [...plain, ...args], input);
  const files = new Map<string, Committed | undefined>();
  for (const [, mode, content = "", path = ""] of nameOf(stdout).matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)) {
    files.set(path, mode === "000000" ? undefined : entryOf(mode, content));
  }
  return files;
});

/** The files that any of these commits changed, each as the last of them left it. */
export const filesChangedBy = Effect.fnUntraced(function* (root: string, commits: ReadonlyArray<DatedCommit>) {
  const ids = commits.map(({ id }) => `${id}\n`).join("");
  return ids === "" ? NO_FILES : yield* diffTree(root, ["--stdin", "--root", "--no-commit-id"], ids);
});

/** A commit's files and submodules at or under these paths. A commit that git lacks has none. */
export const committedFiles = Effect.fnUntraced(function* (root: string, commit: string, paths: ReadonlyArray<string>) {
  const args = ["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", ...pathspecsFor(paths)];
  const records = nameOf((yield* (yield* Git).run(root, args)).stdout).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
  return new Map(Array.from(records, ([, mode, content = "", path = ""]) => [path, entryOf(mode, content)]));
});

/** The commits that these tips reach and the others do not, with when each was written and committed. */
const commitsOnlyIn = Effect.fnUntraced(function* (
  root: string,
  tips: ReadonlyArray<string>,
  others: ReadonlyArray<string>,
) {
  const args = ["rev-list", "--no-merges", "--ignore-missing", "--format=%H %at %ct", "--stdin"];
  const revisions = [...tips, ...others.map((id) => `^${id}`)];
  const { stdout } = yield* (yield* Git).run(root, args, `${revisions.join("\n")}\n`);
  return Array.from(stdout.toString().matchAll(/^(\w+) (\d+) (\d+)$/gm), ([, id = "", written, committed]) => ({
    id,
    writtenAt: Number(written) * 1000,
    at: Number(committed) * 1000,
  }));
});

/**
 * The commits that were made in this working tree since a baseline was taken. The reflog names them. Where it has
 * expired or is switched off, they are the ones that were written since then and were not fetched.
 */
const commitsMadeSince = Effect.fnUntraced(function* (root: string, reflog: Reflog, base: string, since: number) {
  const isRecent = (time: number) => time + 1000 > since;
  const logged = reflog.filter(({ at, wasMadeHere }) => wasMadeHere && isRecent(at));
  const isWhole = reflog.some(({ id, at }) => id === base && at <= since) && reflog.at(-1)?.id !== base;
  const fetched = isWhole ? "" : yield* (yield* Files).readText(`${yield* gitFolder(root)}/FETCH_HEAD`, Infinity);

  const tips = ["HEAD", ...logged.map(({ id }) => id)];
  const added = new Set((yield* commitsOnlyIn(root, tips, [base])).map(({ id }) => id));
  const unfetched = isWhole ? [] : yield* commitsOnlyIn(root, tips, [base, ...(fetched?.match(/^\w+/gm) ?? [])]);
  const commits: ReadonlyArray<DatedCommit> = [
    ...logged.filter(({ id }) => added.has(id)),
    ...unfetched.filter(({ writtenAt }) => isRecent(writtenAt)).reverse(),
  ];
  return commits;
});

/** What has happened to a repository since a baseline was taken at the commit `base`. */
export const historySince = Effect.fnUntraced(function* (root: string, base: string, { baseline, since }: Task) {
  const reflog = yield* readReflog(root);
  const isUnmoved = reflog.length === baseline.reflog && reflog.at(-1)?.id === base;
  const isMerging = yield* (yield* Files).stat(`${yield* gitFolder(root)}/MERGE_HEAD`);
  const committed = isUnmoved ? NO_FILES : yield* diffTree(root, [base, "HEAD"]);
  return {
    /** The files that differ between `base` and HEAD. */
    committed,
    /** The files that an unfinished merge brings. */
    merging: isMerging ? yield* diffTree(root, ["HEAD", "MERGE_HEAD"]) : NO_FILES,
    madeHere: committed.size === 0 ? [] : yield* commitsMadeSince(root, reflog, base, since),
  };
});
