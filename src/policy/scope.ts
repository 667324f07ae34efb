import * as HashMap from "effect/HashMap";
import { posix } from "node:path";
import { type Contract, isReadOnly } from "../domain/contract.ts";
import type { Footprint } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import type { Task } from "../projections/task.ts";
import { type Matcher, matches } from "../domain/globs.ts";
import { isScratchName, manifestsOfLock } from "../analysis/file-names.ts";

export type Bounds = Pick<Contract, "scope" | "forbidden" | "mode">;

/** The workspace, less what is protected. */
export const OPEN_BOUNDS: Bounds = { scope: ["."], forbidden: [], mode: "implement" };

export const scopeName = (entry: string) => (entry === "." ? "the whole project" : entry);

/** A workspace's lock file lies at its root, above the manifests that it goes with. */
const goesWithManifest = (path: string, allowed: Matcher, others: () => ReadonlyArray<string>): boolean => {
  const folder = posix.dirname(path);
  const isBelow = (manifest: string) => folder === "." || manifest.startsWith(`${folder}/`);
  return manifestsOfLock(posix.basename(path)).some((name) => {
    const named = others().filter((other) => posix.basename(other) === name);
    return [posix.join(folder, name), ...named].some((manifest) => isBelow(manifest) && allowed(manifest));
  });
};

/** The targets or changes that are being judged. A lock file among them may name a manifest that it follows. */
type Judged = ReadonlyArray<{ readonly follows?: string }>;

/** Whether the contract lets a recorded path change. */
export const inScope = (
  { scope: entries, forbidden, mode }: Bounds,
  footprint: Footprint,
  judged: Judged = [],
): Matcher => {
  const [allowed, barred] = [matches(entries), matches(forbidden)];
  if (isReadOnly(mode)) return () => false;
  const others = () => [
    ...entries,
    ...HashMap.keys(footprint.named),
    ...judged.flatMap(({ follows }) => follows ?? []),
  ];
  return (path) => !barred(path) && (allowed(path) || goesWithManifest(path, allowed, others));
};

/** Whether a change may stand at the gate. Going over to a read-only mode does not outlaw the work before it. */
export const mayStand = ({ contract, hasWritingMode }: Task, footprint: Footprint, judged?: Judged): Matcher =>
  inScope(hasWritingMode ? { ...contract, mode: "implement" } : contract, footprint, judged);

/** Tells the paths where a change is the task's whoever made it. An open scope claims none, since the person works there too. */
export const claimedBy = (task: Task, footprint: Footprint, judged?: Judged): Matcher =>
  task.contract.openScope ? () => false : mayStand(task, footprint, judged);

/** A new file that only the open scope allows, and that is named like a throwaway. */
export const isScratchInOpenScope = ({ inForce }: State, { contract }: Task, path: string): boolean =>
  contract.openScope === true &&
  !contract.scope.some((entry) => entry !== "." && matches([entry])(path)) &&
  isScratchName(path, inForce.settings, () => true);

/** `"enabled": false` takes hold from the next task, so that it cannot end one that is under way. */
export const isOptedOut = ({ inForce, task }: State): boolean =>
  inForce.settings.enabled === false && (task === undefined || task.optedOut || task.settled || task.ended);
