// Finds the files that a call would remove or replace. Few calls do, so a hook loads this only when it meets one.
import * as Effect from "effect/Effect";
import type { CallFacts, DiscardedPlace, DiscardKind, Hazard, Target, UncommittedFile } from "../../domain/call.ts";
import type { Classification, Discard, Loss } from "../../domain/classification.ts";
import { CONFIG_PATH } from "../../domain/config.ts";
import { isOutside } from "../../domain/globs.ts";
import { HOOK_SETTINGS } from "../../domain/hook-settings.ts";
import { absolutePath, ancestors, isInside } from "../../domain/paths.ts";
import { unlessEmpty } from "../../domain/primitives.ts";
import { Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isRecoverable, reachesTooFar } from "../../policy/loss.ts";
import type { State } from "../../projections/state.ts";
import { hasGit } from "../git/repository.ts";
import { stagedFiles } from "../git/staged.ts";
import { nearestWith } from "../root.ts";
import { listFiles } from "../tree/listing.ts";
import { isOutputName, rebuildableAmong } from "../tree/rebuildable.ts";
import type { Masker } from "./masking.ts";
import { type CallSite, expanded, filesUnder, locate, MOST_MATCHES, ownPathsAround } from "./site.ts";
import { isInTempRepository } from "./temp-repository.ts";
import { uncommittedAmong } from "./uncommitted.ts";

/** The files at or under a path, less the untracked ones in folders that a tool can make again. `undefined` is too many. */
const contentsOfFolder = Effect.fnUntraced(function* (root: string, path: string) {
  const [found, unwalked] = [new Set<string>(), [path]];
  while (unwalked.length > 0) {
    const folders = unwalked.splice(0);
    const rebuildable = yield* rebuildableAmong(root, folders);
    for (const folder of folders.filter((each) => !rebuildable.has(each))) {
      const putOff = (inner: string, isFolder: boolean) => isFolder && isOutputName(inner) && unwalked.push(inner) > 0;
      const files = yield* filesUnder(root, folder, putOff);
      if (files === undefined) return undefined;
      // A link, a socket or a FIFO holds nobody's work.
      for (const file of files) if (file.stats.isFile()) found.add(file.path);
    }
  }
  // Git may track files inside a folder that it ignores.
  const index = (yield* hasGit(root)) ? yield* stagedFiles(root, [path]) : [];
  for (const [file] of index) if (ancestors(file).some(isOutputName)) found.add(file);
  return [...found];
});

const discardedAt = Effect.fnUntraced(function* (root: string, path: string, what: DiscardKind, exists: boolean) {
  if (what === "all" || what === "ignored") return exists ? yield* contentsOfFolder(root, path) : [];
  const listed = (yield* listFiles(root)).filter((file) => path === "." || isInside(path, file.path));
  const taken = listed.filter((file) => (what === "untracked" ? !file.tracked : file.indexed !== undefined));
  return taken.map((file) => file.path);
});

const SETTINGS = [CONFIG_PATH, ...HOOK_SETTINGS.filter((path) => !isOutside(path))];

/** What a `git clean` takes of Gravitas's and the hosts' files. */
const ownPathsCleaned = Effect.fnUntraced(function* (site: CallSite, { path: sent, what }: Discard) {
  if (what !== "ignored" && what !== "untracked") return undefined;
  const at = yield* locate(site, sent, { removes: true });
  const { partOf, holds = partOf && [partOf] } = yield* ownPathsAround(site, at);
  if (!holds || !(yield* hasGit(site.root))) return undefined;
  if (what === "ignored") return holds;
  const args = ["ls-files", "-z", "--others", "--exclude-standard", "--", ...SETTINGS];
  return (yield* (yield* Git).records(site.root, args)).filter((file) => at.path === "." || isInside(at.path, file));
});

const observeDiscard = Effect.fnUntraced(function* (site: CallSite, state: State, discard: Discard, mask: Masker) {
  const { what, wholeTree } = discard;
  const reach = (wholeTree && (yield* nearestWith(discard.path, ".git"))) || discard.path;
  const { real, path, zone } = yield* locate(site, reach, { removes: true });
  const place: DiscardedPlace = { path, zone, what, holds: yield* ownPathsCleaned(site, discard) };
  const exists = (yield* (yield* Files).stat(real)) !== undefined;
  const isListed = (what === "all" && !exists) || !reachesTooFar(state, place);
  const files = isListed ? yield* discardedAt(site.root, path, what, exists) : undefined;
  // A path that names nothing may be a secret that was taken for one.
  const recordedPath = exists || files?.length ? path : mask(path);
  return { place: { ...place, path: recordedPath, count: files?.length }, files: files ?? [] };
});

/** `undefined` where git cannot name every branch, or a name could not be recorded. */
const observeLease = Effect.fnUntraced(function* (root: string, named: ReadonlyArray<string>, mask: Masker) {
  if (!(yield* hasGit(root))) return undefined;
  const git = yield* Git;
  const short = (ref: string) => git.answer(root, ["symbolic-ref", "--quiet", "--short", ref]);
  const current = yield* short("HEAD");
  const branches = (named.length === 0 ? ["HEAD"] : named).map((branch) =>
    branch === "HEAD" ? current : branch.replace(/^refs\/heads\//, ""),
  );
  const isRecordable = (branch: string | undefined): branch is string =>
    branch !== undefined && mask(branch) === branch;
  if (!branches.every(isRecordable)) return undefined;
  return { branches, defaultBranch: (yield* short("refs/remotes/origin/HEAD"))?.replace(/^origin\//, "") };
});

const observeHazard = Effect.fnUntraced(function* (site: CallSite, state: State, loss: Loss, threats: Threats) {
  const { reason, discards, leasedBranches, repository } = loss;
  const { commands, mask } = threats;
  const command = commands.find(({ losses }) => losses.includes(loss));
  if (repository && command && (yield* isInTempRepository(site, repository, command))) {
    const hazard: Hazard = { reason, inTempRepository: true };
    return { hazard, files: [] };
  }
  const lease = leasedBranches && (yield* observeLease(site.root, leasedBranches, mask));
  const places = discards && (yield* expanded(discards));
  const isListable = places !== undefined && places.length < MOST_MATCHES;
  const seen = isListable
    ? yield* Effect.forEach(places, (place) => observeDiscard(site, state, place, mask))
    : undefined;
  const hazard: Hazard = { reason, lease, discards: seen?.map(({ place }) => place) };
  return { hazard, files: seen?.flatMap(({ files }) => files) ?? [] };
});

/** The files whose present content goes with a target. A copy of one folder onto another takes only those that it covers. */
const takenWith = Effect.fnUntraced(function* ({ root, home }: CallSite, { path, found, how, from }: Target) {
  if (found !== "folder") return [path];
  const isCopy = how === "replace" && from !== undefined;
  const sources = isCopy ? yield* filesUnder(absolutePath(from, root, home), ".", () => false) : undefined;
  if (sources === undefined) return yield* contentsOfFolder(root, path);
  const files = yield* Files;
  const arrivals = sources.map((source) => (path === "." ? source.path : `${path}/${source.path}`));
  return yield* Effect.filter(arrivals, (arrival) => Effect.map(files.stat(`${root}/${arrival}`), Boolean));
});

const MOST_RECORDED = 1000;

/** A long list would swell the ledger, so it leaves out the files that cannot be the reason for a question. */
const shortened = (state: State, losses: ReadonlyArray<Loss>, files: ReadonlyArray<UncommittedFile>) => {
  const indexSurvives = losses.every(({ discards = [] }) => discards.every(({ what }) => what !== "changes"));
  return files.length <= MOST_RECORDED
    ? files
    : files.filter((file) => file.isKept || !isRecoverable(state, file, indexSurvives));
};

type AtRisk = Pick<CallFacts, "hazards" | "uncommitted" | "unexamined">;

/** The commands that a call runs, and the targets whose content it takes. */
interface Threats {
  readonly commands: ReadonlyArray<Classification>;
  readonly targets: ReadonlyArray<Target>;
  readonly mask: Masker;
}

const lossesOf = ({ commands }: Threats) => commands.flatMap(({ losses }) => losses);

const examine = Effect.fnUntraced(function* (site: CallSite, state: State, threats: Threats) {
  const { targets } = threats;
  const losses = lossesOf(threats);
  const seen = yield* Effect.forEach(losses, (loss) => observeHazard(site, state, loss, threats));
  const hazards = unlessEmpty(seen.map(({ hazard }) => hazard));
  const outside = targets.filter(({ zone }) => zone === "outside");
  const inside = targets.filter(({ zone }) => zone === "workspace");
  const taken = yield* Effect.forEach(inside, (target) => takenWith(site, target));
  const paths = new Set([...seen.map(({ files }) => files), ...taken].flatMap((files) => files ?? []));
  const uncommitted = shortened(state, losses, [
    ...outside.map(({ path, content }) => ({ path, content })),
    ...(yield* uncommittedAmong(site.root, state, [...paths])),
  ]);
  const isTooMany = taken.includes(undefined) || uncommitted.length > MOST_RECORDED;
  const atRisk: AtRisk = isTooMany ? { hazards, unexamined: "too-many-files" } : { hazards, uncommitted };
  return atRisk;
});

/** Reports what there is to lose. */
export const observeAtRisk = (site: CallSite, state: State, threats: Threats) =>
  Effect.catchTag(examine(site, state, threats), ["FileError", "GitError"], () =>
    Effect.succeed<AtRisk>({ hazards: lossesOf(threats).map(({ reason }) => ({ reason })), unexamined: "unreadable" }),
  );
