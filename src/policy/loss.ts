// What a call would take from the disk, and which of that could be had again. The observer looks only where these point.
import { isRebuildable } from "../analysis/file-names.ts";
import type { CallFacts, DiscardedPlace, Target, UncommittedFile } from "../domain/call.ts";
import { EMPTY_CONTENT } from "../domain/digest.ts";
import { isOutside } from "../domain/globs.ts";
import { isInside } from "../domain/paths.ts";
import { likelyLineageOf, type Lineage, lineageOf, startsFromNothing } from "../projections/authorship.ts";
import type { State } from "../projections/state.ts";
import { isOwnFile, knowledgeOf } from "./ownership.ts";
import { inScope } from "./scope.ts";

type Writing = Pick<CallFacts, "actor" | "kind" | "targets">;

const REMOVING: ReadonlyArray<Target["how"]> = ["delete", "replace", "move"];

/** Where a call's moves leave a file, or `undefined` if the call removes it, or replaces the place that it went to. */
const endOf = ({ path }: Target, targets: ReadonlyArray<Target>): Target | undefined => {
  const at = targets.findIndex(({ how, from }) => how === "move" && from === path);
  const [arrival, later] = [targets[at], targets.slice(at + 1)];
  if (arrival === undefined) return undefined;
  const next = later.find((target) => REMOVING.includes(target.how) && isInside(target.path, arrival.path));
  if (next === undefined) return arrival;
  return next.how === "delete" ? endOf(next, later) : undefined;
};

/** A moved file lives on, but not in a temp folder or among outputs, from where it could later go unasked. */
const livesOn = (target: Target, { targets }: Writing): boolean => {
  const end = endOf(target, targets);
  return end !== undefined && end.zone !== "free" && end.isOutput !== true;
};

const takesFolder = (target: Target, call: Writing): boolean => {
  const { path, how, from, zone } = target;
  if (zone !== "workspace") return false;
  if (how !== "delete") return how === "replace" && from !== undefined;
  // `rmdir` takes only an empty folder, and `rm -r` is a hazard with discards of its own.
  const isMoved = call.targets.some((other) => other.how === "move" && other.from === path);
  return (isMoved || call.kind !== "shell") && !livesOn(target, call);
};

/** `jq … f > tmp && mv tmp f` is an edit: the agent has seen all of the file, and the new content is of its own making. */
export const isRewrite = (state: State, actor: string, target: Target): boolean => {
  const { how, from, source } = target;
  if (how === "delete" || how === "restore" || knowledgeOf(state, actor, target) !== "whole") return false;
  return from === undefined || source?.zone === "free" || isOwnFile(state, { path: from, content: source?.content });
};

/** Whether a write removes or covers what is at its path. Read first guards edits, appends and a file tool's rewrites. */
export const takesContent = (state: State, call: Writing, target: Target): boolean => {
  const { how, found, zone } = target;
  if (found === "nothing" || zone === "free" || target.keepsExisting) return false;
  if (how === "edit" || how === "append" || how === "touch" || (how === "replace" && call.kind !== "shell"))
    return false;
  if (found === "folder") return takesFolder(target, call);
  if (isOwnFile(state, target)) return false;
  if (how === "delete") return !livesOn(target, call);
  // An ignored file is in no baseline and no diff, so nobody would see what a command had dropped from it.
  return !isRewrite(state, call.actor, target) || (call.kind === "shell" && target.ignored === true);
};

const isPartOfWork = ({ task, footprint }: State, path: string): boolean => {
  // An open scope covers everything because nobody said where the work lies, so it vouches for no place.
  const isInScope = task && !task.contract.openScope ? inScope(task.contract, footprint) : () => false;
  return isInScope(path) || isInScope(`${path}/any`) || isRebuildable(path);
};

/** Whether a discard needs the person whatever files it finds: it leaves the workspace, or sweeps more than the task's part. */
export const reachesTooFar = (state: State, { path, zone, what, count }: DiscardedPlace): boolean => {
  if (zone !== "workspace") return count !== 0;
  if (what === "ignored") return !isRebuildable(path);
  // Beyond the scope, a `git clean` is let through only to take the session's own files away.
  const isSweep = what === "changes" ? path === "." : what === "untracked" && count === 0;
  return isSweep && !isPartOfWork(state, path);
};

/** Whether git has all that a file holds besides this lineage. The index outlasts a plain `rm`, but not git's own discards. */
const gitHasTheRest = (file: UncommittedFile, lineage: Lineage, indexSurvives: boolean): boolean => {
  const { path, content, committed, staged = [], conflict, copyOf } = file;
  if (isOutside(path)) return false;
  if (copyOf !== undefined && lineage.includes(copyOf)) return true;

  const kept = [committed, ...(indexSurvives || conflict ? staged : [])];
  const isIndexKept = staged.every((blob) => kept.includes(blob));
  if (!isIndexKept && !staged.some((blob) => lineage.includes(blob))) return false;
  if (content === undefined || startsFromNothing(lineage) || (isIndexKept && file.asStaged)) return true;
  if (lineage.some((earlier) => earlier === EMPTY_CONTENT || kept.includes(earlier))) return true;
  // Taking one side of a conflict loses only the markers.
  return conflict?.hasMarkers === true || file.asCommitted === true;
};

/** What the file holds beyond git's copy is most likely the session's doing. Timing may have a part in that. */
export const seemsOwnWork = (state: State, file: UncommittedFile, indexSurvives: boolean): boolean =>
  gitHasTheRest(file, likelyLineageOf(state.authorship, file), indexSurvives);

/** Whether nobody's work would go with a file. Timing never settles that, so what only seems the session's needs a copy. */
export const isRecoverable = (state: State, file: UncommittedFile, indexSurvives: boolean): boolean =>
  file.isKept
    ? seemsOwnWork(state, file, indexSurvives)
    : gitHasTheRest(file, lineageOf(state.authorship, file.path, file.content), indexSurvives);
