import * as Effect from "effect/Effect";
import { exists, realHome, realPath } from "../platform/files.ts";
import { absolutePath, ancestors, withSlashes } from "../domain/paths.ts";

/** The nearest folder, from `path` upwards, that holds `marker`. */
export const nearestWith = Effect.fnUntraced(function* (path: string, marker: string) {
  for (const folder of ancestors(path)) {
    if (yield* exists(`${folder}/${marker}`)) return folder;
  }
  return undefined;
});

/**
 * The workspace that holds a folder: its git work tree, else the nearest folder that Gravitas already works in, else
 * the folder itself. At the top of a work tree it spawns no git, because every hook asks.
 */
export const workspaceRoot = Effect.fnUntraced(function* (folder: string) {
  const home = yield* realHome;
  const real = yield* realPath(absolutePath(folder, withSlashes(process.cwd()), home));
  for (const marker of [".git", ".gravitas"]) {
    const root = yield* nearestWith(real, marker);
    // A home folder under version control, or one that another tool keeps state in, is not the project.
    if (root === undefined || (root === home && real !== home)) continue;
    if (root === real || marker !== ".git") return root;
    const { ignoredProject } = yield* Effect.promise(() => import("./ignored-project.ts"));
    return (yield* ignoredProject(root, real)) ?? root;
  }
  return real;
});

/** The workspace of the folder that the CLI was started in. */
export const currentRoot = Effect.suspend(() => workspaceRoot("."));
