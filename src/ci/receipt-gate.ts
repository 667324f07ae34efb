import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../domain/config.ts";
import { declaredReports } from "../observe/git/personal-ignores.ts";
import type { Replayed } from "../receipts/replay.ts";
import { baseConfig, changesBetween, type BranchComparison, type GitChange } from "../observe/git/branch.ts";
import { isReceipt } from "../receipts/layout.ts";
import { type Rerun, rerunValidators } from "./rerun.ts";
import { replayStored } from "./stored-receipts.ts";

/** Receipts that the base already has say nothing about this change. */
const newReceipts = (root: string, changes: ReadonlyArray<GitChange>) => {
  const added = changes.filter(({ path, kind }) => isReceipt(path) && kind !== "deleted");
  return replayStored(
    root,
    added.map(({ path, after }) => ({ path, blob: after.id })),
  );
};

const DELETED = "deleted";

const uncoveredAmong = (changes: ReadonlyArray<GitChange>, receipts: ReadonlyArray<Replayed>) => {
  const proven = new Map<string, Array<string>>();
  for (const { path, blobs } of receipts.flatMap((receipt) => (receipt.fault === undefined ? receipt.files : []))) {
    proven.set(path, [...(proven.get(path) ?? []), ...(blobs.length === 0 ? [DELETED] : blobs)]);
  }
  return changes
    .filter(({ path, kind, after }) => !proven.get(path)?.includes(kind === "deleted" ? DELETED : after.id))
    .map(({ path }) => ({ path, reason: proven.has(path) ? ("changed-since" as const) : ("no-receipt" as const) }));
};

/** Whether the commits of a change are proven: by receipts, by a run of the base's validators, or both. */
export const checkChange = Effect.fnUntraced(function* (
  comparison: BranchComparison,
  options: { readonly rerun: boolean; readonly onRun: (id: string) => Effect.Effect<void> },
) {
  const { root, fork, head } = comparison;
  const config = yield* baseConfig(comparison);
  const all = yield* changesBetween(root, [fork, head]);
  // Every run writes its report anew, so no receipt could vouch for a committed one.
  const reports = declaredReports(config.validators ?? []);
  const changes = all.filter(({ path }) => !isReceipt(path) && !reports.includes(path));
  const uncommitted = (yield* changesBetween(root, [head])).map(({ path }) => path);
  const receipts = yield* newReceipts(root, all);
  const uncovered = uncoveredAmong(changes, receipts);
  const rerun: Rerun | undefined = options.rerun
    ? yield* rerunValidators(root, { config, changes, uncommitted, onRun: options.onRun })
    : undefined;

  const needsReceipts = rerun === undefined || rerun.configured === 0 || config.requireReceipts === true;
  const passed =
    receipts.every(({ fault }) => fault === undefined) &&
    (uncovered.length === 0 || !needsReceipts) &&
    (rerun?.runs.every((run) => run.passed) ?? true);
  return {
    comparison,
    passed,
    changedFiles: changes.length,
    changesConfig: changes.some(({ path, kind }) => path === CONFIG_PATH && kind !== "added"),
    uncommitted,
    receipts,
    uncovered,
    needsReceipts,
    rerun,
  };
});

export type ChangeCheck = Effect.Success<ReturnType<typeof checkChange>>;
