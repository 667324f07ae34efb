// What stays in a copy when the change's files are undone, and may still hold the change.
import * as Effect from "effect/Effect";
import { isLockFile } from "../analysis/file-names.ts";
import { sideOf } from "../analysis/sides.ts";
import type { Survey } from "../observe/tree/survey.ts";
import { Files, textAt } from "../platform/files.ts";
import type { Edits } from "./lab.ts";
import { builtForms } from "./stale-builds.ts";

/** Go and Cargo build what their lock files name, so undoing those undoes an upgrade. */
const BUILDS_ITS_LOCK = /(?:^|\/)(?:go\.sum|go\.work\.sum|Cargo\.lock)$/;

const linesOf = (text = "") => text.split("\n").map((line) => line.trim().replace(/,$/, ""));

/** A lock file that did more than gain entries. What is installed stays as it is in a copy. */
export const upgradedLock = Effect.fnUntraced(function* (root: string, undone: Edits) {
  for (const [path, { bytes }] of undone) {
    if (!isLockFile(path) || BUILDS_ITS_LOCK.test(path)) continue;
    const now = new Set(linesOf(yield* textAt(`${root}/${path}`, Infinity)));
    if (linesOf(bytes?.toString()).some((line) => /\d\.\d/.test(line) && !now.has(line))) return path;
  }
  return undefined;
});

/** Takes away the builds that may hold the change, unless they are older than the task. */
export const withoutBuilds = Effect.fnUntraced(function* (
  root: string,
  { snapshot, changes, observed }: Survey,
  names: ReadonlyArray<string>,
) {
  const sources = changes.filter(({ path }) => sideOf(path) === "source");
  const forms = yield* Effect.forEach(sources, ({ path }) => builtForms({ root, snapshot }, path, names));
  const files = yield* Files;
  const isNew = (path: string) =>
    Effect.map(files.stat(`${root}/${path}`), (stats) => (stats?.ctimeMs ?? 0) > (observed.facts?.since ?? 0));
  const edits: Edits = new Map((yield* Effect.filter(forms.flat(), isNew)).map((path) => [path, { bytes: undefined }]));
  return edits;
});
