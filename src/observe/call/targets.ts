import * as Effect from "effect/Effect";
import type { Stats } from "node:fs";
import { posix } from "node:path";
import { isLockFile, isRebuildable, isUnwatched } from "../../analysis/file-names.ts";
import type { CallFacts, FileOnDisk, Target, Write } from "../../domain/call.ts";
import { ancestors, isInside } from "../../domain/paths.ts";
import { exists, Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isRewrite } from "../../policy/loss.ts";
import { isOwnFile, seemsChangedBySession } from "../../policy/ownership.ts";
import { looksThrowaway } from "../../policy/rules/read-first.ts";
import { inScope } from "../../policy/scope.ts";
import type { State } from "../../projections/state.ts";
import type { Task } from "../../projections/task.ts";
import { hasGit } from "../git/repository.ts";
import { hasConflictMarkers, inspect } from "../tree/content.ts";
import { manifestBehind } from "../tree/lock-files.ts";
import { loadManifest, type Manifest } from "../tree/manifest.ts";
import { seemsGenerated } from "./generated.ts";
import { type CallSite, expanded, filesUnder, locate, ownPathsAround } from "./site.ts";

type NamedWrite = Write & Pick<Target, "folder" | "keepsExisting"> & { readonly glob?: boolean };

/** Whose call it is, and by what sort of tool. */
type Writer = Pick<CallFacts, "actor" | "kind">;

const foundAt = (stats: Stats | undefined): Target["found"] => {
  if (stats === undefined) return "nothing";
  return stats.isDirectory() ? "folder" : "file";
};

const observeSource = Effect.fnUntraced(function* (site: CallSite, from: string, how: Write["how"]) {
  const { real, path, zone } = yield* locate(site, from, { removes: how === "move" });
  const stats = yield* (yield* Files).stat(real);
  return { real, path, zone, isFolder: stats?.isDirectory() === true };
});

/** A copy or a move brings someone's files with it, so the folder that it makes is not the agent's own. */
const newFolderOf = Effect.fnUntraced(function* (root: string, path: string, { how, from, folder }: NamedWrite) {
  if (how === "delete" || how === "restore" || from !== undefined) return undefined;
  let outermost = folder ? path : undefined;
  for (const above of ancestors(path).slice(1)) {
    if (yield* exists(`${root}/${above}`)) break;
    outermost = above;
  }
  return outermost;
});

/** What every write is asked: where it really goes, and what is there. */
const observeWrite = Effect.fnUntraced(function* (site: CallSite, state: State, write: NamedWrite) {
  const at = yield* locate(site, write.path, { removes: write.how === "delete" });
  const { path, zone, alias } = at;
  const ownPaths = yield* ownPathsAround(site, at);
  const source = write.from === undefined ? undefined : yield* observeSource(site, write.from, write.how);
  const there = zone === "free" || ownPaths.partOf ? undefined : yield* inspect(at.real);
  const covers = source !== undefined && there?.content !== undefined;
  const inWorkspace = zone === "workspace" && there !== undefined;
  const target: Target = {
    path,
    how: write.how,
    from: source?.path,
    zone,
    alias,
    found: foundAt(there?.stats),
    content: there?.content,
    changedAt: there?.stats?.ctimeMs,
    newFolder: inWorkspace && there.stats === undefined ? yield* newFolderOf(site.root, path, write) : undefined,
    seemsGenerated: (inWorkspace && (yield* seemsGenerated(site.root, state, path, there.stats))) || undefined,
    keepsExisting: write.keepsExisting,
    folder: write.folder || source?.isFolder || undefined,
    source: covers ? { zone: source.zone, content: (yield* inspect(source.real)).content } : undefined,
    ...ownPaths,
  };
  return target;
});

const comparedWith = (baseline: Manifest, { path, found, content }: Target): Target["baseline"] => {
  if (found === "folder") {
    for (const file of baseline.keys()) if (isInside(path, file)) return "different";
  }
  const before = baseline.get(path)?.content;
  if (before === undefined) return "absent";
  return before === content ? "same" : "different";
};

const filesOfFolder = Effect.fnUntraced(function* (root: string, folder: string) {
  const files = yield* filesUnder(root, folder, isUnwatched);
  if (files === undefined) return undefined;
  return yield* Effect.forEach(files, ({ path, stats }) =>
    Effect.map(inspect(`${root}/${path}`), ({ content }): FileOnDisk => ({ path, content, changedAt: stats.ctimeMs })),
  );
});

/** Git is asked only about a file that has conflict markers, so an ordinary call spawns nothing. */
const isConflicted = Effect.fnUntraced(function* (root: string, path: string) {
  if (!(yield* hasConflictMarkers(`${root}/${path}`)) || !(yield* hasGit(root))) return false;
  return Boolean(yield* (yield* Git).answer(root, ["--literal-pathspecs", "ls-files", "--unmerged", "--", path]));
});

/** Adds how a target in the workspace stands to the task. Reading a large baseline is slow, so most edits do without. */
const withinTask = Effect.fnUntraced(function* (root: string, state: State, task: Task, target: Target) {
  const { path, how, found } = target;
  const isInScope = inScope(task.contract, state.footprint);
  const isOutOfScope = !isInScope(path);
  const mayClearAway = isOutOfScope && how === "delete" && (found === "folder" || isRebuildable(path));
  const mayBeOwnChange = found === "file" ? seemsChangedBySession(state, target) : how === "restore";
  const needsBaseline = mayClearAway || mayBeOwnChange || isLockFile(path);
  // Without its baseline the task cannot be verified, which the gate will say.
  const manifest = needsBaseline
    ? yield* Effect.catchTag(loadManifest(root, task.baseline.tree), "LedgerError", () => Effect.undefined)
    : undefined;
  const baseline = manifest && comparedWith(manifest, target);
  const isNewFolder = mayClearAway && found === "folder" && baseline === "absent" && !isRebuildable(path);
  const seen: Target = {
    ...target,
    baseline,
    files: isNewFolder ? yield* filesOfFolder(root, path) : undefined,
    follows: manifest && manifestBehind(path, manifest, isInScope),
    conflicted: (found === "file" && isOutOfScope && (yield* isConflicted(root, path))) || undefined,
  };
  return seen;
});

/** Adds what only git can say, where a rule's answer may depend on it. */
const withIgnoreRules = Effect.fnUntraced(function* (root: string, state: State, writer: Writer, target: Target) {
  const { path, how, found, zone } = target;
  const mayLoseContent = writer.kind === "shell" && found === "file" && !isOwnFile(state, target);
  const asksOutput = how === "move" || (mayLoseContent && looksThrowaway(state, target));
  const covers = how === "replace" || how === "move";
  const asksIgnored = mayLoseContent && covers && zone === "workspace" && isRewrite(state, writer.actor, target);
  if (!asksOutput && !asksIgnored) return target;
  const [{ isOutput }, { ignoredAmong }] = yield* Effect.promise(() =>
    Promise.all([import("./uncommitted.ts"), import("../git/ignored.ts")]),
  );
  const seen: Target = {
    ...target,
    isOutput: asksOutput ? yield* isOutput(root, path) : undefined,
    ignored: asksIgnored ? (yield* ignoredAmong(root, [path])).has(path) : undefined,
  };
  return seen;
});

/** A copy or a move onto a folder arrives inside it. */
const arrivals = Effect.fnUntraced(function* (write: NamedWrite, site: CallSite) {
  const { how, from, keepsExisting } = write;
  if (from === undefined || !(yield* (yield* Files).stat((yield* locate(site, write.path)).real))?.isDirectory())
    return [write];
  const sources = yield* expanded([{ path: from, glob: /[*?]/.test(from) }]);
  return sources.map(({ path }) => ({ how, keepsExisting, from: path, path: `${write.path}/${posix.basename(path)}` }));
});

/** Each write with what is at its path now. */
export const observeTargets = Effect.fnUntraced(function* (
  site: CallSite,
  state: State,
  writer: Writer,
  writes: ReadonlyArray<NamedWrite>,
) {
  const targets: Array<Target> = [];
  for (const write of yield* expanded(writes)) {
    for (const arrival of yield* arrivals(write, site)) {
      const target = yield* observeWrite(site, state, arrival);
      const task = target.zone === "workspace" ? state.task : undefined;
      const inTask = task ? yield* withinTask(site.root, state, task, target) : target;
      targets.push(yield* withIgnoreRules(site.root, state, writer, inTask));
    }
  }
  return targets;
});
