import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { isCacheFile, isOutputFile, isRebuildable } from "../../analysis/file-names.ts";
import { anythingIn, ignoredAmong } from "../git/ignored.ts";
import { isToolFolder } from "./listing.ts";
import { ancestors } from "../../domain/paths.ts";
import { hasGit } from "../git/repository.ts";
import { stagedFiles } from "../git/staged.ts";

export const isOutputName = (path: string) => isRebuildable(posix.basename(path));

/**
 * Those of these untracked files and folders that a tool can make again. A name such as `build` proves nothing. It
 * takes a tool's own mark, or an ignore rule for that very folder: `data/out` is no output for lying in an ignored `data`.
 */
export const rebuildableAmong = Effect.fnUntraced(function* (root: string, paths: ReadonlyArray<string>) {
  const outputFoldersOf = (path: string) => ancestors(path).filter(isOutputName);
  const folders = [...new Set(paths.flatMap(outputFoldersOf))];
  const probes = folders.flatMap((folder) => [anythingIn(folder), anythingIn(posix.dirname(folder))]);
  const ignored = yield* ignoredAmong(root, [...paths.filter(isOutputFile), ...probes.map(posix.normalize)]);

  const isIgnoredWhole = (folder: string) => ignored.has(posix.normalize(anythingIn(folder)));
  const ignoredOutputs = folders.filter((folder) => isIgnoredWhole(folder) && !isIgnoredWhole(posix.dirname(folder)));
  const tracked = ignoredOutputs.length > 0 && (yield* hasGit(root)) ? yield* stagedFiles(root, ignoredOutputs) : [];
  // A folder in which git tracks more than a `.gitkeep` holds source, whatever the ignore rule says.
  const withSource = new Set([...tracked].flatMap(([path]) => (/\/\.[^/]*$/.test(path) ? [] : ancestors(path))));
  const outputs = new Set([
    ...ignoredOutputs.filter((folder) => !withSource.has(folder)),
    ...folders.filter((folder) => isToolFolder(`${root}/${folder}`)),
  ]);
  const isInOutput = (path: string) => outputFoldersOf(path).some((folder) => outputs.has(folder));
  return new Set(paths.filter((path) => isCacheFile(path) || ignored.has(path) || isInOutput(path)));
});
