// Whose a file is. Timing may blame the session for a change, and never lets it destroy one: see `irreplaceable.ts`.
import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import type { Stats } from "node:fs";
import { attempt, linkStatOf } from "../../platform/files.ts";
import type { Platform } from "../../platform/node.ts";
import { lineageOf, startsFromNothing, wasWritten } from "../../projections/authorship.ts";
import { namedAs } from "../../projections/footprint.ts";
import type { State } from "../../projections/state.ts";
import { mayHaveWrittenAt } from "../../projections/windows.ts";
import { walk } from "../tree/listing.ts";
import { loadManifest, type Manifest } from "../tree/manifest.ts";

const NO_FILES: Manifest = new Map();

export const baselineOf = (root: string, { task }: State): Effect.Effect<Manifest, never, Platform> =>
  task ? Effect.orElseSucceed(loadManifest(root, task.baseline.tree), () => NO_FILES) : Effect.succeed(NO_FILES);

/** The session's recorded writes made all of this file. */
export const isOwnFile = (state: State, path: string, content: string | undefined): boolean =>
  startsFromNothing(lineageOf(state.authorship, path, content));

/** The session wrote this content, or it came about while one of the session's commands or validators ran. */
export const seemsChangedBySession = (state: State, path: string, stats: Stats, content: string | undefined): boolean =>
  wasWritten(state.authorship, path, content) ||
  HashMap.has(state.evidence.byProducts, path) ||
  namedAs(state.footprint, path)?.byRun === true ||
  mayHaveWrittenAt(state.windows, stats.ctimeMs);

const MOST_FILES = 5000;

/** The files at or under a path, or `undefined` when there are too many to vouch for. */
export const filesUnder = (root: string, path: string, skip: (path: string, isFolder: boolean) => boolean) =>
  attempt("list", path, () => {
    const stats = linkStatOf(`${root}/${path}`);
    if (!stats?.isDirectory()) return stats ? [{ path, stats }] : [];
    const files: Array<{ readonly path: string; readonly stats: Stats }> = [];
    for (const file of walk(root, path === "." ? "" : `${path}/`, skip)) {
      const fileStats = linkStatOf(`${root}/${file}`);
      if (fileStats) files.push({ path: file, stats: fileStats });
      if (files.length > MOST_FILES) return undefined;
    }
    return files;
  });
