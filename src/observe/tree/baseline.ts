import * as Effect from "effect/Effect";
import { readlinkSync } from "node:fs";
import { blobId } from "../../domain/digest.ts";
import { getObject, putObject } from "../../ledger/objects.ts";
import { attempt, Files, isReadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { onDisk } from "../../platform/names.ts";
import { hasGit } from "../git/repository.ts";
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

/** The bytes that these content ids name, from `.gravitas/objects` or git. Those that neither has are left out. */
export const contentsOf = Effect.fnUntraced(function* (root: string, ids: ReadonlyArray<string>) {
  const contents = new Map<string, Buffer>();
  for (const id of ids) {
    const kept = yield* getObject(root, id, blobId);
    if (kept) contents.set(id, kept);
  }
  const missing = ids.filter((id) => !contents.has(id));
  const blobs = (yield* hasGit(root)) ? yield* (yield* Git).blobs(root, missing) : [];
  missing.forEach((id, index) => {
    const blob = blobs[index];
    if (blob) contents.set(id, blob);
  });
  return contents;
});
