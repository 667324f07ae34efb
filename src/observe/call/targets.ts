import * as Effect from "effect/Effect";
import type { Stats } from "node:fs";
import { posix } from "node:path";
import type { Target, Write } from "../../domain/call.ts";
import type { Problem } from "../../domain/problem.ts";
import { Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import type { Platform } from "../../platform/node.ts";
import { inScope } from "../../policy/scope.ts";
import { isInconsequential, isLockFile, isRebuildable, isUnwatched } from "../../analysis/file-names.ts";
import type { State } from "../../projections/state.ts";
import { hasConflictMarkers, inspect } from "../tree/content.ts";
import { manifestBehind } from "../tree/lock-files.ts";
import { hasGit } from "../git/repository.ts";
import { isInside } from "../../domain/paths.ts";
import { baselineOf, filesUnder, isOwnFile, seemsChangedBySession } from "./ownership.ts";
import { expanded, locate, type Located, type Site } from "./site.ts";

type NamedWrite = Write & Pick<Target, "folder" | "keepsExisting"> & { readonly glob?: boolean | undefined };

/** Git is asked only about a file that has conflict markers, so an ordinary call spawns nothing. */
const isConflicted = Effect.fnUntraced(function* (root: string, { real, path }: Located) {
  if (!(yield* hasConflictMarkers(real)) || !(yield* hasGit(root))) return false;
  return Boolean(yield* (yield* Git).answer(root, ["--literal-pathspecs", "ls-files", "--unmerged", "--", path]));
});

const isTidyFolder = Effect.fnUntraced(function* (root: string, state: State, path: string) {
  const baseline = yield* baselineOf(root, state);
  for (const file of baseline.keys()) if (isInside(path, file)) return false;
  if (isRebuildable(path)) return true;
  const files = yield* filesUnder(root, path, isUnwatched);
  for (const file of files ?? []) {
    const { content } = yield* inspect(`${root}/${file.path}`);
    if (!seemsChangedBySession(state, file.path, file.stats, content)) return false;
  }
  return files !== undefined;
});

/** What more the Scope rule has to know about an existing target that the contract does not cover. */
const excuses = Effect.fnUntraced(function* (root: string, state: State, at: Located, target: Target, stats: Stats) {
  const { path, how, content } = target;
  if (stats.isDirectory()) return { tidies: how === "delete" && (yield* isTidyFolder(root, state, path)) };
  const conflicted = yield* isConflicted(root, at);
  if (how !== "delete" && how !== "restore") return { conflicted };
  const before = (yield* baselineOf(root, state)).get(path)?.content;
  const isStray = content !== before && seemsChangedBySession(state, path, stats, content);
  return { conflicted, tidies: how === "delete" ? before === undefined && (isStray || isRebuildable(path)) : isStray };
});

/** Read first lets a command send its output to an unread log or throwaway file. This says where that would be wrong. */
const isPrecious = Effect.fnUntraced(function* (root: string, state: State, target: Target) {
  const { path, how, content, madeBySession, zone } = target;
  if (how !== "replace" || !(madeBySession || isInconsequential(path)) || isOwnFile(state, path, content)) return false;
  if (zone !== "workspace") return true;
  const { isDisposable } = yield* Effect.promise(() => import("./irreplaceable.ts"));
  return !(yield* isDisposable(root, path));
});

const foundAt = (stats: Stats | undefined): Target["found"] => {
  if (stats === undefined) return "nothing";
  return stats.isDirectory() ? "folder" : "file";
};

/** A copy or a move onto a folder arrives inside it. */
const arrivals = Effect.fnUntraced(function* (write: NamedWrite, site: Site) {
  const { how, from, keepsExisting } = write;
  if (from === undefined || !(yield* (yield* Files).stat((yield* locate(site, write.path)).real))?.isDirectory())
    return [write];
  const sources = yield* expanded([{ path: from, glob: /[*?]/.test(from) }]);
  return sources.map(({ path }) => ({ how, keepsExisting, from: path, path: `${write.path}/${posix.basename(path)}` }));
});

/** Adds what the Scope rule has to know of a target in the workspace. */
const withinTask = Effect.fnUntraced(function* (
  root: string,
  state: State,
  at: Located,
  target: Target,
  stats: Stats | undefined,
): Effect.fn.Return<Target, Problem, Platform> {
  if (state.task === undefined) return target;
  const { path, how, content } = target;
  const isInScope = inScope(state.task.contract, state.footprint);
  const follows = isLockFile(path) ? manifestBehind(path, yield* baselineOf(root, state), isInScope) : undefined;
  if (stats === undefined) {
    const wasDeleted = how === "restore" && (yield* baselineOf(root, state)).has(path);
    return { ...target, follows, tidies: wasDeleted || undefined };
  }

  const seemsOwn = stats.isFile() && seemsChangedBySession(state, path, stats, content);
  const made = seemsOwn && !(yield* baselineOf(root, state)).has(path);
  const { tidies, conflicted }: { tidies?: boolean; conflicted?: boolean } = isInScope(path)
    ? {}
    : yield* excuses(root, state, at, target, stats);
  return {
    ...target,
    follows,
    madeBySession: made || undefined,
    tidies: tidies || undefined,
    conflicted: conflicted || undefined,
  };
});

const targetOf = Effect.fnUntraced(function* (site: Site, state: State, write: NamedWrite) {
  const at = yield* locate(site, write.path, { writes: true, removes: write.how === "delete" });
  const { path, zone, alias } = at;
  const source =
    write.from === undefined ? undefined : yield* locate(site, write.from, { removes: write.how === "move" });
  const { stats, content } =
    zone === "free" || zone === "protected" ? { stats: undefined, content: undefined } : yield* inspect(at.real);
  const arrivesAsFolder = source !== undefined && (yield* (yield* Files).stat(source.real))?.isDirectory();
  const target: Target = {
    path,
    how: write.how,
    from: source?.path,
    zone,
    alias,
    found: foundAt(stats),
    content,
    changedAt: stats?.ctimeMs,
    keepsExisting: write.keepsExisting,
    folder: write.folder || arrivesAsFolder || undefined,
  };
  const known = zone === "workspace" ? yield* withinTask(site.root, state, at, target, stats) : target;
  return stats?.isFile() && (yield* isPrecious(site.root, state, known)) ? { ...known, precious: true } : known;
});

/** Each write with what is at its path now. */
export const targetsOf = Effect.fnUntraced(function* (site: Site, state: State, writes: ReadonlyArray<NamedWrite>) {
  const targets: Array<Target> = [];
  for (const write of yield* expanded(writes)) {
    for (const arrival of yield* arrivals(write, site)) targets.push(yield* targetOf(site, state, arrival));
  }
  return targets;
});
