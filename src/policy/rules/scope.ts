import { posix } from "node:path";
import type { CallFacts, Target } from "../../domain/call.ts";
import { isInside } from "../../domain/paths.ts";
import { someOf } from "../../domain/text.ts";
import { namedAs } from "../../projections/footprint.ts";
import type { State } from "../../projections/state.ts";
import { amendCommand } from "../gaps.ts";
import { isOutside, type Matcher, matches } from "../../domain/globs.ts";
import { seemsMadeBySession, undoesOwnChange } from "../ownership.ts";
import { type Bounds, inScope, scopeName } from "../scope.ts";
import { isRebuildable, isScratchName } from "../../analysis/file-names.ts";
import { boundsOf, boundTargets, type Rule } from "./rule.ts";

const isScratch = (target: Target, state: State, isInScope: Matcher): boolean => {
  const named = namedAs(state.footprint, target.path);
  const isNew = named ? named.first === undefined : target.found === "nothing";
  return (isNew || seemsMadeBySession(state, target)) && isScratchName(target.path, state.inForce.settings, isInScope);
};

const isConflicted = (target: Target, state: State): boolean =>
  target.conflicted === true || namedAs(state.footprint, target.path)?.conflicted === true;

/** Making a folder changes no content. What else happens inside an existing one is for the gate to see. */
const leavesContentAlone = ({ found, how, zone, folder, from }: Target): boolean =>
  (how === "delete" && found === "nothing") ||
  (zone === "workspace" && how !== "delete" && from === undefined && (found === "folder" || folder === true));

/** Whether it really is an output is for Destructive to say. */
const clearsOutput = ({ path, how, baseline }: Target): boolean =>
  how === "delete" && baseline === "absent" && isRebuildable(path);

const strays = (targets: ReadonlyArray<Target>, bounds: Bounds, state: State): Array<string> => {
  const isInScope = inScope(bounds, state.footprint, targets);
  const isForbidden = matches(bounds.forbidden);
  const isAllowed = (target: Target) =>
    isInScope(target.path) ||
    ((target.found === "folder" || target.folder) && isInScope(`${target.path}/any`)) ||
    undoesOwnChange(state, target) ||
    clearsOutput(target) ||
    leavesContentAlone(target) ||
    (!isForbidden(target.path) && (isConflicted(target, state) || isScratch(target, state, isInScope)));
  return targets.filter((target) => !isAllowed(target)).map(({ path }) => path);
};

/** The home folder, `~/.ssh` and `/etc` hold too much to be taken in for the sake of one file. */
const isDeepEnough = (folder: string): boolean => folder.split("/").length > (folder.startsWith("~") ? 2 : 3);

/**
 * Work in another place seldom ends with one file. An open scope has no finer grain to keep, so one amendment takes in
 * the folder that the agent works in, or else the file's.
 */
const placeAround = (path: string, { cwd = "." }: CallFacts): string => {
  if (!isOutside(path)) return path;
  return [cwd, posix.dirname(path)].find((folder) => isInside(folder, path) && isDeepEnough(folder)) ?? path;
};

export const scopeRule: Rule = (situation) => {
  const { call, state, gravitas } = situation;
  for (const bounds of boundsOf(situation)) {
    const paths = strays(boundTargets(call), bounds, state);
    if (paths.length === 0) continue;
    const deny = (reason: string, next: string) => ({ answer: "deny", rule: "scope", reason, next }) as const;
    const forbidden = paths.filter(matches(bounds.forbidden));
    if (forbidden.length > 0) {
      return deny(
        `The task forbids changing ${someOf(forbidden)}.`,
        `Do the work without that, or run: ${gravitas} task pause --reason "why it has to change"`,
      );
    }
    const scope = someOf(bounds.scope.map(scopeName)) || "which is empty";
    const outside = `${someOf(paths)} ${paths.length === 1 ? "is" : "are"} outside`;
    if (bounds.child) {
      return deny(
        `${outside} the scope of the delegated task (${scope}).`,
        `Leave that to the agent that delegated, and when your part is done run: ${gravitas} task handoff ${bounds.child}`,
      );
    }
    if (bounds.parent) {
      return deny(
        `${outside} the scope of the task that this worktree is for (${scope}).`,
        `Leave that to the agent that started you, or have it run in ${bounds.parent}: ${amendCommand(gravitas, "--scope", paths)}`,
      );
    }
    const wanted = state.task?.contract.openScope ? [...new Set(paths.map((path) => placeAround(path, call)))] : paths;
    return deny(
      `${outside} the task's scope (${scope}).`,
      `If the task needs it, run: ${amendCommand(gravitas, "--scope", wanted)}`,
    );
  }
  return undefined;
};
