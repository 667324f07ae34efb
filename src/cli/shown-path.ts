import { relativeInside, withSlashes } from "../domain/paths.ts";

/** A path as a person in the current folder would type it. */
export const shownPath = (path: string): string =>
  relativeInside(withSlashes(process.cwd()), withSlashes(path)) ?? path;
