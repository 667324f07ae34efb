import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import type { ValidatorConfig } from "../domain/config.ts";
import type { ByProduct } from "../domain/event.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { asByProduct, needsAnotherRun, type Touched } from "../policy/by-products.ts";
import { leavesEvidenceFresh } from "../analysis/file-names.ts";
import { withByProducts } from "../projections/evidence.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import { runValidator } from "../validators/run.ts";
import { loadManifest, sameEntry } from "../observe/tree/manifest.ts";
import { declaredReports } from "../observe/git/personal-ignores.ts";
import { hasGit } from "../observe/git/repository.ts";
import { type Snapshot, takeSnapshot } from "../observe/tree/snapshot.ts";
import { readState } from "../sessions/find.ts";

/** An agent may go on editing while a run is in the background. Even an edit that it undoes again was seen by the run. */
const namedBetween = (earlier: State, later: State): Array<string> =>
  Array.from(HashMap.entries(later.footprint.named))
    .filter(([path, { seq }]) => seq !== namedAs(earlier.footprint, path)?.seq && !leavesEvidenceFresh(path))
    .map(([path]) => path);

function* pathsTouched(before: Snapshot, after: Snapshot): Generator<string> {
  for (const { path, changedAt } of after.values()) if (before.get(path)?.changedAt !== changedAt) yield path;
  for (const path of before.keys()) if (!after.has(path)) yield path;
}

/** Runs a command in the workspace, between two snapshots, to tell its by-products from changes to the work. */
export const watchedRun = Effect.fnUntraced(function* (
  session: SessionRef,
  validator: ValidatorConfig,
  before: Snapshot,
  justWritten: ReadonlySet<string> = new Set(),
) {
  const { root } = session;
  const started = yield* readState(session);
  // Without git, the baseline stands in for the index.
  const baseline =
    started.task && !(yield* hasGit(root)) ? yield* loadManifest(root, started.task.baseline.tree) : undefined;
  const ran = yield* runValidator(root, validator);
  const after = yield* takeSnapshot(root);
  const state = yield* readState(session);

  const known = state.evidence.byProducts;
  const reports = declaredReports([validator]);
  const touchedAt = (path: string): Touched => {
    const [earlier, later] = [before.get(path), after.get(path)];
    const isTracked = (later ?? earlier)?.tracked || (baseline?.has(path) && !HashMap.has(known, path));
    const isKept = isTracked || namedAs(state.footprint, path)?.last !== undefined;
    const isDeclared = reports.includes(path);
    return { path, before: earlier, after: later, isKept, isDeclared };
  };

  const left: Array<ByProduct> = [];
  const unconfirmed: Array<string> = [];
  const disturbed = new Set(namedBetween(started, state));
  for (const path of pathsTouched(before, after)) {
    const touched = touchedAt(path);
    const byProduct = disturbed.has(path) ? undefined : asByProduct(known, touched, justWritten);
    if (byProduct) left.push(byProduct);
    else if (!sameEntry(before.get(path), after.get(path))) disturbed.add(path);
    if (byProduct && needsAnotherRun(byProduct, touched)) unconfirmed.push(path);
  }
  return { ran, after, left, unconfirmed, disturbed: [...disturbed], byProducts: withByProducts(known, left) };
});
