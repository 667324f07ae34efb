import * as Effect from "effect/Effect";
import { readdirSync } from "node:fs";
import type { FileError, GitError } from "../../domain/problem.ts";
import { attempt, errorCode, isForbidden, isReadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isUtf8Name, nameOf, onDisk } from "../../platform/names.ts";
import { isUnwatched, TOOL_MARKS } from "../../analysis/file-names.ts";
import type { Platform } from "../../platform/node.ts";
import { ignoredWithoutGit, withPersonalRules } from "../git/ignored.ts";
import { hasGit, isLinkedWorktree } from "../git/repository.ts";

export interface ListedFile {
  readonly path: string;
  readonly tracked: boolean;
  /** The blob id in the index of the workspace's own repository, from which git can supply that content. */
  readonly indexed?: string;
  readonly conflicted?: boolean;
}

const isOurs = (path: string) => path.startsWith(".gravitas/");

/** A folder that is gone or closed to this user counts as empty. Blocking. */
export const entriesOf = (folder: string) => {
  try {
    return readdirSync(onDisk(folder), { withFileTypes: true, encoding: "buffer" });
  } catch (cause) {
    if (["ENOENT", "ENOTDIR"].includes(errorCode(cause)) || isForbidden(cause)) return [];
    throw cause;
  }
};

/** The folders directly in `root/folder`, relative to `root`. Blocking. `folder` is empty or ends in a slash. */
export const foldersIn = (root: string, folder: string): Array<string> =>
  entriesOf(`${root}/${folder}`).flatMap((entry) => (entry.isDirectory() ? [folder + nameOf(entry.name)] : []));

/** Every file under `root/folder`, relative to `root`. Blocking. `folder` is empty or ends in a slash. */
export function* walk(
  root: string,
  folder: string,
  skip: (path: string, isFolder: boolean) => boolean,
): Generator<string> {
  for (const entry of entriesOf(`${root}/${folder}`)) {
    const path = folder + nameOf(entry.name);
    if (skip(path, entry.isDirectory())) continue;
    if (entry.isDirectory()) yield* walk(root, `${path}/`, skip);
    else yield path;
  }
}

/** Tells the untracked files that snapshots leave out. A source folder may be called `venv` too, so the name is not enough. */
const unwatchedIn = (root: string) => {
  const environments = new Map<string, boolean>();
  return (path: string): boolean => {
    if (isUnwatched(path)) return true;
    const folder = path.includes("venv") ? /^(?:.*?\/)??venv(?=\/|$)/.exec(path)?.[0] : undefined;
    if (folder === undefined) return false;
    if (!environments.has(folder)) environments.set(folder, isToolFolder(`${root}/${folder}`));
    return environments.get(folder) === true;
  };
};

/** A package manager, a virtual environment or a cache has marked the folder as its own. Blocking. */
export const isToolFolder = (folder: string): boolean => TOOL_MARKS.some((mark) => isReadable(`${folder}/${mark}`));

const listWithoutGit = Effect.fnUntraced(function* (root: string, folder: string) {
  const [isIgnored, isLeftOut] = [yield* ignoredWithoutGit(root), unwatchedIn(root)];
  const skip = (path: string, isFolder: boolean) =>
    path === ".gravitas" || path.endsWith("/.git") || isLeftOut(path) || isIgnored(isFolder ? `${path}/` : path);
  return yield* attempt("list", root, () =>
    Array.from(walk(root, folder, skip), (path): ListedFile => ({ path, tracked: false })),
  );
});

const GITLINK = "160000";

/** A record is "<tag> <mode> <id> <stage>\t<path>". A submodule gets the closing slash that git gives an untracked repository. */
const trackedFile = (record: string, prefix: string): ListedFile => {
  const tab = record.indexOf("\t");
  return {
    path: prefix + record.slice(tab + 1) + (record.startsWith(GITLINK, 2) ? "/" : ""),
    tracked: true,
    indexed: prefix === "" ? record.slice(9, tab - 2) : undefined,
    conflicted: record[tab - 1] !== "0",
  };
};

const listRepository = Effect.fnUntraced(function* (
  root: string,
  prefix: string,
): Effect.fn.Return<Array<ListedFile>, FileError | GitError, Platform> {
  // Git cannot be started in a folder whose name is not UTF-8.
  if (!isUtf8Name(prefix)) return yield* listWithoutGit(root, prefix);
  const args = yield* withPersonalRules(root, ["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"]);
  const isLeftOut = unwatchedIn(root);
  const listed: Array<ListedFile> = [];
  const nested: Array<string> = [];
  for (const record of yield* (yield* Git).records(`${root}/${prefix}`, args)) {
    const file = record.startsWith("?")
      ? { path: prefix + record.slice(2), tracked: false }
      : trackedFile(record, prefix);
    // A conflicted path has a record for each stage.
    if (isOurs(file.path) || file.path === listed.at(-1)?.path || (!file.tracked && isLeftOut(file.path))) continue;
    if (file.path.endsWith("/")) nested.push(file.path);
    else listed.push(file);
  }
  for (const repository of nested) {
    const folder = `${root}/${repository}`;
    if (!isReadable(`${folder}.git`) || (yield* isLinkedWorktree(folder))) continue;
    for (const file of yield* listRepository(root, repository)) listed.push(file);
  }
  return listed;
});

/** Every tracked or untracked, unignored file, less `.gravitas/` and untracked caches. It runs none of git's filters. */
export const listFiles = Effect.fnUntraced(function* (root: string) {
  return yield* (yield* hasGit(root)) ? listRepository(root, "") : listWithoutGit(root, "");
});
