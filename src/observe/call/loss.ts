import * as Effect from "effect/Effect";
import type { Discard, Loss } from "../../domain/classification.ts";
import { someOf } from "../../domain/text.ts";
import { Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { inScope } from "../../policy/scope.ts";
import { isRebuildable } from "../../analysis/file-names.ts";
import type { State } from "../../projections/state.ts";
import { hasGit } from "../git/repository.ts";
import { nearestWith } from "../root.ts";
import { affectedBy, irreplaceableFiles } from "./irreplaceable.ts";
import { expanded, locate, MOST_MATCHES, type Site } from "./site.ts";

const USUAL_DEFAULT_BRANCHES = ["main", "master", "trunk", "develop"];

const leaseIsHarmless = Effect.fnUntraced(function* (root: string, named: ReadonlyArray<string>) {
  if (!(yield* hasGit(root))) return false;
  const git = yield* Git;
  const short = (ref: string) => git.answer(root, ["symbolic-ref", "--quiet", "--short", ref]);
  const defaults = [...USUAL_DEFAULT_BRANCHES, (yield* short("refs/remotes/origin/HEAD"))?.replace(/^origin\//, "")];
  const current = yield* short("HEAD");
  const branches = named.length === 0 ? [current] : named.map((branch) => (branch === "HEAD" ? current : branch));
  return branches.every((branch) => branch !== undefined && !defaults.includes(branch.replace(/^refs\/heads\//, "")));
});

/** The workspace's files that a discard takes, or `undefined` when it reaches further than can be vouched for. */
const takenBy = Effect.fnUntraced(function* (site: Site, state: State, { path: sent, what, wholeTree }: Discard) {
  const reach = (wholeTree && (yield* nearestWith(sent, ".git"))) || sent;
  const { real, path, zone } = yield* locate(site, reach, { removes: true });
  if (zone === "free" || (what === "all" && !(yield* (yield* Files).stat(real)))) return [];
  if (zone !== "workspace" || (what === "ignored" && !isRebuildable(path))) return undefined;

  const isInScope = state.task ? inScope(state.task.contract, state.footprint) : () => false;
  const isCovered = isInScope(path) || isInScope(`${path}/any`) || isRebuildable(path);
  if (!isCovered && what === "changes" && path === ".") return undefined;
  const files = yield* affectedBy(site.root, path, what);
  // Beyond the scope, a `git clean` is let through only to take the session's own files away.
  return !isCovered && what === "untracked" && files?.length === 0 ? undefined : files;
});

/** The files whose content a destructive segment would lose for good. `undefined` is a loss that names no file. */
const lostTo = Effect.fnUntraced(function* (site: Site, state: State, { discards, leasedBranches }: Loss) {
  if (leasedBranches) return (yield* leaseIsHarmless(site.root, leasedBranches)) ? [] : undefined;
  const places = discards && (yield* expanded(discards));
  if (places === undefined || places.length >= MOST_MATCHES) return undefined;
  const files: Array<string> = [];
  for (const discard of places) {
    const taken = yield* takenBy(site, state, discard);
    if (taken === undefined) return undefined;
    for (const file of taken) files.push(file);
  }
  const keeper = places.some(({ what }) => what === "changes") ? "commit" : "index";
  return yield* irreplaceableFiles(site.root, state, files, keeper);
});

export const nowhereElse = (paths: ReadonlyArray<string>): string =>
  `what ${someOf(paths, 3)} ${paths.length === 1 ? "holds" : "hold"} is not committed, and may be someone else's work`;

/** What a command's destructive segments would lose for good, or `undefined` when nothing can be lost. */
export const lossOf = Effect.fnUntraced(function* (site: Site, state: State, losses: ReadonlyArray<Loss>) {
  for (const loss of losses) {
    const lost = yield* Effect.orElseSucceed(lostTo(site, state, loss), () => undefined);
    if (lost === undefined) return loss.reason;
    if (lost.length > 0) return `${loss.reason}, and ${nowhereElse(lost)}`;
  }
  return undefined;
});
