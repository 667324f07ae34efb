import * as Effect from "effect/Effect";
import { appendFileSync } from "node:fs";
import { fileLines, isTooLong } from "../ledger/lines.ts";
import { attempt } from "../platform/files.ts";
import { Git } from "../platform/git.ts";
import { scratchFolder } from "../platform/scratch.ts";
import { replayLines, replayReceipt } from "../receipts/replay.ts";

/** A larger receipt goes through a scratch file, so that memory does not grow with its size. */
const MOST_BYTES_IN_MEMORY = 4 * 1024 * 1024;

interface Stored {
  readonly path: string;
  readonly blob: string;
}

/** Copying stops inside a line that is over the limit, since the scan goes no further. */
const replayLarge = Effect.fnUntraced(function* (root: string, { path, blob }: Stored) {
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

/** Replays receipts as git has them, which the working tree may not. */
export const replayStored = Effect.fnUntraced(function* (root: string, receipts: ReadonlyArray<Stored>) {
  if (receipts.length === 0) return [];
  const git = yield* Git;
  const ids = receipts.map(({ blob }) => `${blob}\n`).join("");
  const sizes = (yield* git.output(root, ["cat-file", "--batch-check=%(objectsize)"], ids)).toString().split("\n");
  const isLarge = (index: number) => Number(sizes[index]) > MOST_BYTES_IN_MEMORY;
  const small = receipts.filter((_receipt, index) => !isLarge(index)).map(({ blob }) => blob);
  const contents = new Map((yield* git.blobs(root, small)).map((bytes, index) => [small[index], bytes]));

  return yield* Effect.forEach(receipts, (receipt, index) => {
    const replaying = isLarge(index)
      ? replayLarge(root, receipt)
      : attempt("read", receipt.path, () => replayReceipt(contents.get(receipt.blob) ?? Buffer.alloc(0)));
    return Effect.map(replaying, (replayed) => ({ ...receipt, ...replayed }));
  });
});
