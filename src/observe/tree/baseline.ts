import * as Effect from "effect/Effect";
import { readlinkSync } from "node:fs";
import { blobId } from "../../domain/digest.ts";
import { getObject, putObject } from "../../ledger/objects.ts";
import { attempt, Files, isReadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { onDisk } from "../../platform/names.ts";
import { hasGit } from "../git/repository.ts";
import type { ChangeSince } from "./changes.ts";
import type { Snapshot, SnapshotFile } from "./snapshot.ts";

/** Larger files are data, which nothing compares line by line. */
export const MOST_KEPT_BYTES = 8 * 1024 * 1024;

const bytesOf = Effect.fnUntraced(function* (root: string, file: SnapshotFile) {
  const path = `${root}/${file.path}`;
  if (file.mode === "link") return yield* attempt("read", path, () => readlinkSync(onDisk(path), "buffer"));
  return isReadable(path) ? yield* (yield* Files).readBytes(path) : undefined;
});

/** Keeps the present content of the wanted files, where git could not supply it later. */
export const keepContents = Effect.fnUntraced(function* (
  root: string,
  snapshot: Snapshot,
  wanted: (path: string) => boolean,
) {
  for (const file of snapshot.values()) {
    if (file.content === file.indexed || file.size > MOST_KEPT_BYTES || !wanted(file.path)) continue;
    const bytes = yield* bytesOf(root, file);
    if (bytes) yield* putObject(root, blobId(bytes), bytes);
  }
});

/** By path, what changed files held at the baseline, from `.gravitas/objects` or git. What neither has is left out. */
export const earlierContents = Effect.fnUntraced(function* (root: string, changes: ReadonlyArray<ChangeSince>) {
  const contents = new Map<string, Buffer>();
  const notKept = new Map<string, string>();
  for (const { path, before } of changes) {
    const kept = before && (yield* getObject(root, before.content, blobId));
    if (kept) contents.set(path, kept);
    else if (before) notKept.set(path, before.content);
  }
  const blobs = (yield* hasGit(root)) ? yield* (yield* Git).blobs(root, [...notKept.values()]) : [];
  [...notKept.keys()].forEach((path, index) => {
    const blob = blobs[index];
    if (blob) contents.set(path, blob);
  });
  return contents;
});
