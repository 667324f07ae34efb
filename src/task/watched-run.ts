import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import type { ValidatorConfig } from "../domain/config.ts";
import type { TouchedFile } from "../domain/run.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import { type RunOptions, runValidator } from "../validators/run.ts";
import { dropStaleBytecode } from "../validators/stale-bytecode.ts";
import { loadManifest } from "../observe/tree/manifest.ts";
import { hasGit } from "../observe/git/repository.ts";
import { type Snapshot, takeSnapshot } from "../observe/tree/snapshot.ts";
import type { Subject } from "./subject.ts";

/** An agent may go on editing while a run is in the background. */
const namedBetween = (earlier: State, later: State): Array<string> =>
  Array.from(HashMap.entries(later.footprint.named))
    .filter(([path, { seq }]) => seq !== namedAs(earlier.footprint, path)?.seq)
    .map(([path]) => path);

function* pathsTouched(before: Snapshot, after: Snapshot): Generator<string> {
  for (const { path, changedAt } of after.values()) if (before.get(path)?.changedAt !== changedAt) yield path;
  for (const path of before.keys()) if (!after.has(path)) yield path;
}

/** Runs a command in the workspace, between two snapshots, and reports which files were touched meanwhile. */
export const watchedRun = Effect.fnUntraced(function* (
  subject: Subject,
  validator: ValidatorConfig,
  before: Snapshot,
  { leftByLastRun, ...options }: RunOptions & { readonly leftByLastRun?: ReadonlySet<string> } = {},
) {
  const { root } = subject;
  const started = yield* subject.state;
  const baseline =
    started.task && !(yield* hasGit(root)) ? yield* loadManifest(root, started.task.baseline.tree) : undefined;
  yield* dropStaleBytecode(root, before);
  const ran = yield* runValidator(root, validator, options);
  const after = yield* takeSnapshot(root);
  const state = yield* subject.state;

  const touched = Array.from(pathsTouched(before, after), (path): TouchedFile => ({
    path,
    before: before.get(path),
    after: after.get(path),
    inBaseline: baseline?.has(path) || undefined,
    leftByLastRun: leftByLastRun?.has(path) || undefined,
  }));
  return { run: { ...ran, touched, namedMeanwhile: namedBetween(started, state) }, after, state };
});
