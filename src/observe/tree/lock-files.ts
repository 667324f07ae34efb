import { posix } from "node:path";
import type { Matcher } from "../../domain/globs.ts";
import { manifestsOfLock } from "../../analysis/file-names.ts";
import type { Manifest } from "./manifest.ts";
import { isInside } from "../../domain/paths.ts";

/** For a workspace's lock file: a package's manifest that is in scope, lies below it, and has no lock of its own. */
export const manifestBehind = (lock: string, files: Manifest, isInScope: Matcher): string | undefined => {
  const { dir: folder, base: lockName } = posix.parse(lock);
  const names = manifestsOfLock(lockName);
  if (names.length === 0 || isInScope(lock)) return undefined;
  for (const path of files.keys()) {
    const isBelow = names.some((name) => path.endsWith(`/${name}`)) && (folder === "" || isInside(folder, path));
    if (isBelow && isInScope(path) && !files.has(`${posix.dirname(path)}/${lockName}`)) return path;
  }
  return undefined;
};
