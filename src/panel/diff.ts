import * as Effect from "effect/Effect";
import * as TextDiff from "effect/TextDiff";
import { readlinkSync } from "node:fs";
import { blobId } from "../domain/digest.ts";
import { Refusal } from "../domain/problem.ts";
import { printable } from "../domain/text.ts";
import { attempt, decodeText, Files } from "../platform/files.ts";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import type { ChangeSince } from "../observe/tree/changes.ts";
import { contentsOf, MOST_KEPT_BYTES } from "../observe/tree/baseline.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";

/** The bytes that the snapshot hashed. A link's are its target's name, so it never leads to another file's content. */
const currentBytes = Effect.fnUntraced(function* (root: string, { path, content }: ChangeSince, isLink: boolean) {
  const file = `${root}/${path}`;
  const bytes = isLink
    ? yield* attempt("read", file, () => readlinkSync(file, "buffer"))
    : yield* (yield* Files).readBytes(file);
  if (bytes && blobId(bytes) === content) return bytes;
  return yield* new Refusal({ message: `${path} changed while it was being read.`, next: "Run the review again." });
});

const asText = (bytes: Buffer | undefined): string | undefined => {
  const text = bytes ? decodeText(bytes) : "";
  return text.includes("\0") ? undefined : maskSecrets(text);
};

/** One file's part of the diff, with its secrets masked. */
export const diffOf = Effect.fnUntraced(function* (root: string, change: ChangeSince, snapshot: Snapshot) {
  const { before, kind } = change;
  const entry = snapshot.get(change.path);
  const path = printable(change.path);
  const modes = before && entry && before.mode !== entry.mode ? `, from ${before.mode} to ${entry.mode}` : "";
  const heading = `${path}: ${entry?.mode === "link" ? "link " : ""}${kind}${modes}`;
  if (entry && entry.size > MOST_KEPT_BYTES) return `${heading}; too large to show\n`;

  const earlier = before && (yield* contentsOf(root, [before.content])).get(before.content);
  const oldText = asText(earlier);
  const newText = asText(entry && (yield* currentBytes(root, change, entry.mode === "link")));
  if (oldText === undefined || newText === undefined) return `${heading}; binary, not shown\n`;
  const lost = before && !earlier ? "; its earlier content is not available" : "";
  const hunks = TextDiff.unified(TextDiff.lines(oldText, newText), { fromFile: `a/${path}`, toFile: `b/${path}` });
  return `${heading}${lost}\n${hunks}`;
});
