import * as Effect from "effect/Effect";
import { exists, Files, textAt } from "../../platform/files.ts";
import { absolutePath } from "../../domain/paths.ts";

export const hasGit = (folder: string) => exists(`${folder}/.git`);

/** The folder of a repository's own files. In a linked worktree or a submodule, `.git` is a file that names it. */
export const gitFolder = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  if (!(yield* files.stat(`${root}/.git`))?.isFile()) return `${root}/.git`;
  const pointer = yield* textAt(`${root}/.git`);
  return absolutePath(pointer.replace(/^gitdir:/, "").trim(), root, root);
});

const WORKTREE_FOLDER = /\/worktrees\/[^/]+$/;

/** Hosts put subagents' worktrees inside the project. Each is a workspace of its own. */
export const isLinkedWorktree = (folder: string) => Effect.map(gitFolder(folder), (path) => WORKTREE_FOLDER.test(path));

/** The repository's private ignore list. Linked worktrees share the main one's. */
export const excludeFile = (root: string) =>
  Effect.map(gitFolder(root), (path) => `${path.replace(WORKTREE_FOLDER, "")}/info/exclude`);
