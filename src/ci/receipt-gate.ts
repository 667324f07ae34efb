import * as Effect from "effect/Effect";
import { appendFileSync } from "node:fs";
import { CONFIG_PATH } from "../domain/config.ts";
import { matches } from "../domain/globs.ts";
import { isReceipt } from "../domain/receipt-paths.ts";
import { fileLines, isTooLong } from "../ledger/lines.ts";
import { baseConfig, type BranchComparison, changesBetween, type GitChange } from "../observe/git/branch.ts";
import { attempt } from "../platform/files.ts";
import { Git } from "../platform/git.ts";
import { scratchFolder } from "../platform/scratch.ts";
import { isDeclaredReport } from "../policy/by-products.ts";
import { type ReplayedReceipt, replayLines, replayReceipt } from "../receipts/replay.ts";
import type { OnProgress } from "../task/progress.ts";
import { proveAgain } from "./rerun.ts";

/** A larger receipt goes through a scratch file, so that memory does not grow with its size. */
const MOST_BYTES_IN_MEMORY = 4 * 1024 * 1024;

/** Copying stops inside a line that is over the limit, since the scan goes no further. */
const replayLarge = Effect.fnUntraced(function* (root: string, path: string, blob: string) {
  const copy = `${yield* scratchFolder("receipt")}/receipt.jsonl`;
  let lineBytes = 0;
  const keep = (chunk: Buffer) => {
    appendFileSync(copy, chunk);
    const lineEnd = chunk.lastIndexOf("\n");
    lineBytes = lineEnd === -1 ? lineBytes + chunk.length : chunk.length - lineEnd - 1;
    return !isTooLong(lineBytes);
  };
  yield* (yield* Git).streamBlob(root, blob, keep);
  return yield* attempt("read", path, () => replayLines((offset) => fileLines(copy, offset)));
}, Effect.scoped);

/** Replays the receipts that a change brings, as git has them. Those of the base say nothing about the change. */
const replayNewReceipts = Effect.fnUntraced(function* (root: string, changes: ReadonlyArray<GitChange>) {
  const receipts = changes
    .filter(({ path, kind }) => isReceipt(path) && kind !== "deleted")
    .map(({ path, after }) => ({ path, blob: after.id }));
  if (receipts.length === 0) return [];
  const git = yield* Git;
  const ids = receipts.map(({ blob }) => `${blob}\n`).join("");
  const sizes = (yield* git.output(root, ["cat-file", "--batch-check=%(objectsize)"], ids)).toString().split("\n");
  const isLarge = (index: number) => Number(sizes[index]) > MOST_BYTES_IN_MEMORY;
  const small = receipts.filter((_receipt, index) => !isLarge(index)).map(({ blob }) => blob);
  const contents = new Map((yield* git.blobs(root, small)).map((bytes, index) => [small[index], bytes]));

  return yield* Effect.forEach(receipts, (receipt, index) => {
    const replaying = isLarge(index)
      ? replayLarge(root, receipt.path, receipt.blob)
      : attempt("read", receipt.path, () => replayReceipt(contents.get(receipt.blob) ?? Buffer.alloc(0)));
    return Effect.map(replaying, (replayed) => ({ ...receipt, ...replayed }));
  });
});

const DELETED = "deleted";

const uncoveredAmong = (changes: ReadonlyArray<GitChange>, receipts: ReadonlyArray<ReplayedReceipt>) => {
  const proven = new Map<string, Array<string>>();
  for (const { path, blobs } of receipts.flatMap((receipt) => (receipt.fault === undefined ? receipt.files : []))) {
    proven.set(path, [...(proven.get(path) ?? []), ...(blobs.length === 0 ? [DELETED] : blobs)]);
  }
  return changes
    .filter(({ path, kind, after }) => !proven.get(path)?.includes(kind === "deleted" ? DELETED : after.id))
    .map(({ path }) => ({ path, reason: proven.has(path) ? ("changed-since" as const) : ("no-receipt" as const) }));
};

/** A waiver is for the content that its receipt covers, so a later edit of that file needs another. */
const waivedBy = (receipts: ReadonlyArray<ReplayedReceipt>, changes: ReadonlyArray<GitChange>) => (path: string) =>
  receipts.some((receipt) => {
    if (receipt.fault !== undefined || !receipt.allowedTestChanges.some((globs) => matches(globs)(path))) return false;
    const toFile = changes.filter((change) => change.path === path);
    return uncoveredAmong(toFile, [receipt]).length === 0;
  });

/** Whether the commits of a change are proven: by receipts, by a proof with the base's validators, or both. */
export const checkChange = Effect.fnUntraced(function* (
  comparison: BranchComparison,
  options: { readonly rerun: boolean; readonly onProgress: OnProgress },
) {
  const { root, fork, head } = comparison;
  const config = yield* baseConfig(comparison);
  const all = yield* changesBetween(root, [fork, head]);
  // Every run writes its report anew, so no receipt could vouch for a committed one.
  const isReport = isDeclaredReport(config.validators ?? []);
  const changes = all.filter(({ path }) => !isReceipt(path) && !isReport(path));
  const uncommitted = (yield* changesBetween(root, [head])).map(({ path }) => path);
  const receipts = yield* replayNewReceipts(root, all);
  const uncovered = uncoveredAmong(changes, receipts);
  const rerun = options.rerun
    ? yield* proveAgain(comparison, {
        changes,
        uncommitted,
        isWaived: waivedBy(receipts, changes),
        onProgress: options.onProgress,
      })
    : undefined;

  const needsReceipts = rerun === undefined || rerun.configured === 0 || config.requireReceipts === true;
  const passed =
    receipts.every(({ fault }) => fault === undefined) &&
    (uncovered.length === 0 || !needsReceipts) &&
    (rerun?.failings ?? []).length === 0;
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
