// A call that is not destructive by its verb still is by its target: `rm .env`, or `mv .env.example .env`.
import * as Effect from "effect/Effect";
import type { CallFacts, Target } from "../../domain/call.ts";
import { Files } from "../../platform/files.ts";
import { isOutside } from "../../domain/globs.ts";
import { knowledgeOf } from "../../policy/rules/read-first.ts";
import type { State } from "../../projections/state.ts";
import { inspect } from "../tree/content.ts";
import { ignoredAmong } from "../git/ignored.ts";
import { absolutePath, isInside } from "../../domain/paths.ts";
import { rebuildableAmong } from "../tree/rebuildable.ts";
import { contentsOfFolder, irreplaceableFiles } from "./irreplaceable.ts";
import { nowhereElse } from "./loss.ts";
import { filesUnder, isOwnFile } from "./ownership.ts";
import { locate, type Site } from "./site.ts";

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
const livesOn = Effect.fnUntraced(function* ({ root }: Site, target: Target, targets: ReadonlyArray<Target>) {
  const end = endOf(target, targets);
  if (end?.zone !== "workspace") return end?.zone === "outside";
  return (yield* rebuildableAmong(root, [end.path])).size === 0;
});

/** `jq … f > tmp && mv tmp f` is an edit: the agent has seen all of the file, and the new content is of its own making. */
const isRewrite = Effect.fnUntraced(function* (site: Site, state: State, actor: string, target: Target) {
  if (knowledgeOf(state, actor, target) !== "whole") return false;
  if (target.from === undefined) return true;
  const source = yield* locate(site, absolutePath(target.from, site.root, site.home));
  return source.zone === "free" || isOwnFile(state, source.path, (yield* inspect(source.real)).content);
});

/** The files that a copy of one folder onto another replaces. */
const coveredByCopy = Effect.fnUntraced(function* ({ root, home }: Site, from: string, to: string) {
  const files = yield* Files;
  const sources = yield* filesUnder(absolutePath(from, root, home), ".", () => false);
  if (sources === undefined) return yield* contentsOfFolder(root, to);
  const arrivals = sources.map(({ path }) => (to === "." ? path : `${to}/${path}`));
  return yield* Effect.filter(arrivals, (path) => Effect.map(files.stat(`${root}/${path}`), Boolean));
});

/** The files whose present content goes with this target. `undefined` is too many to look at. */
const takenWith = Effect.fnUntraced(function* (site: Site, state: State, call: Writing, target: Target) {
  const { path, how, from, found, zone } = target;
  if (how === "delete" && (yield* livesOn(site, target, call.targets))) return [];
  if (found === "folder") {
    // `rmdir` takes only an empty folder, and `rm -r` is a destructive segment with discards of its own.
    const isMoved = call.targets.some((other) => other.how === "move" && other.from === path);
    if (zone !== "workspace" || (how === "delete" && call.kind === "shell" && !isMoved)) return [];
    if (how === "delete") return yield* contentsOfFolder(site.root, path);
    return how === "replace" && from !== undefined ? yield* coveredByCopy(site, from, path) : [];
  }
  if (how === "delete" || how === "restore" || !(yield* isRewrite(site, state, call.actor, target))) return [path];
  // An ignored file is in no baseline and no diff, so nobody would see what a redirection had dropped from it.
  return call.kind === "shell" && !isOutside(path) ? [...(yield* ignoredAmong(site.root, [path]))] : [];
});

/** What the call's named deletions and replacements would lose for good, or `undefined` when nothing can be lost. */
export const overwrittenBy = Effect.fnUntraced(function* (
  site: Site,
  state: State,
  call: Writing,
  atRisk: ReadonlyArray<Target>,
) {
  const taken = new Set<string>();
  for (const target of atRisk) {
    const files = yield* takenWith(site, state, call, target);
    if (files === undefined) return `${target.path} holds too many files to vouch for`;
    for (const file of files) taken.add(file);
  }
  const inside = [...taken].filter((path) => !isOutside(path));
  const lost = [...[...taken].filter(isOutside), ...(yield* irreplaceableFiles(site.root, state, inside, "index"))];
  return lost.length === 0 ? undefined : nowhereElse(lost);
});
