import * as Effect from "effect/Effect";
import type { Classification, GitFolder } from "../../domain/classification.ts";
import { isInside } from "../../domain/paths.ts";
import { exists } from "../../platform/files.ts";
import { excludeFile } from "../git/repository.ts";
import { nearestWith } from "../root.ts";
import { type CallSite, locate } from "./site.ts";

/** What is on disk now says nothing of a folder that the same command may first turn into a link or a linked worktree. */
const mayBeRedirected = (folder: string, { segments, writes }: Classification): boolean =>
  segments.some(({ text }) => /\bworktree\s+(?:add|move)\b|--separate-git-dir/.test(text)) ||
  writes.some(
    ({ path, how }) =>
      (how === "replace" || how === "move") && (isInside(path, folder) || isInside(`${folder}/.git`, path)),
  );

/** Whether git, run in this folder, finds only a repository in a temp folder. A linked worktree shares its main one's. */
export const isInTempRepository = Effect.fnUntraced(function* (
  site: CallSite,
  { path, isUnchecked }: GitFolder,
  command: Classification,
) {
  const { real, zone } = yield* locate(site, path);
  if (zone !== "free" || mayBeRedirected(path, command)) return false;
  if (isUnchecked && !(yield* exists(real))) return false;
  const top = yield* nearestWith(real, ".git");
  if (top === undefined) return true;
  const places = yield* Effect.forEach([top, yield* excludeFile(top)], (place) => locate(site, place));
  return places.every((place) => place.zone === "free");
});
