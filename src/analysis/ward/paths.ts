import { posix } from "node:path";
import { isOutside } from "../../domain/globs.ts";
import { baseOf, matches, remainders } from "./glob.ts";
import type { Places } from "../../domain/paths.ts";

/** Marks a workspace path with `./`, so that a glob's first characters say which kind of recorded path it is about. */
export const marked = (recorded: string): string =>
  isOutside(recorded) || /^\.(\/|$)/.test(recorded) ? recorded : `./${recorded}`;

/** A pattern that starts with `**` is about every folder. Any other relative one hangs off the workspace. */
export const absolutePattern = (written: string, { root, home }: Places): string => {
  const slashed = written.replaceAll("\\", "/").replace(/\/$/, "/**");
  const expanded = slashed.replace(/^~(?=\/|$)/, () => home);
  return posix.normalize(isOutside(expanded) || expanded.startsWith("**") ? expanded : `${root}/${expanded}`);
};

export const isWithin = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);

/** Restates an absolute pattern over marked paths, so that it decides alike on any machine. */
export const recordedGlobs = (pattern: string, { root, home }: Places): Array<string> => {
  const under = (folder: string, mark: string) => {
    const below = remainders(pattern, `${folder}/`).map((rest) => `${mark}/${rest}`);
    return matches(pattern, folder, "ward") && !below.includes(`${mark}/**`) ? [mark, ...below] : below;
  };
  const base = baseOf(pattern, "ward");
  if (isWithin(base, root)) return under(root, ".");
  const globs = [...under(root, "."), ...under(home, "~")];
  if (isWithin(base, home)) return globs;
  // As written, a pattern that starts with `**` matches marked paths too.
  return [pattern, ...globs.filter((glob) => glob.slice(2) !== pattern)];
};

export const coversPath = (globs: ReadonlyArray<string>, recorded: string): boolean => {
  const path = marked(recorded);
  return globs.some((glob) => matches(glob, path, "ward"));
};

/** Removing the folder evidently removes what one of the globs is about. */
export const liesUnder = (globs: ReadonlyArray<string>, recordedFolder: string): boolean =>
  globs.some((glob) => isWithin(baseOf(glob, "ward"), marked(recordedFolder)));
