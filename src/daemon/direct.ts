// One hook, answered by this process. It reads and writes descriptors itself, as Node's streams are slow to load.
import * as Effect from "effect/Effect";
import { readSync, writeSync } from "node:fs";
import { limits } from "../domain/limits.ts";
import { adapterFor } from "../hosts/by-id.ts";
import { errorCode } from "../platform/files.ts";
import { handleHook } from "../hook/handle.ts";

const STDIN = 0;
const STDOUT = 1;
const CHUNK_BYTES = 64 * 1024;

/** Gives the count of bytes moved, and 0 once the other end has gone. A host's pipe may be a non-blocking one. */
const transfer = (move: () => number): Effect.Effect<number> =>
  Effect.try({ try: move, catch: errorCode }).pipe(
    Effect.catch((code) => (code === "EAGAIN" ? Effect.delay(transfer(move), 1) : Effect.succeed(0))),
  );

/** Stops just past the limit, which is enough for the handler to refuse it. */
const readPayload = Effect.gen(function* () {
  const chunks: Array<Buffer> = [];
  for (let total = 0; total <= limits.payloadBytes;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const count = yield* transfer(() => readSync(STDIN, chunk));
    if (count === 0) break;
    chunks.push(chunk.subarray(0, count));
    total += count;
  }
  return Buffer.concat(chunks).toString();
});

const writeAnswer = Effect.fnUntraced(function* (stdout: string) {
  let rest = Buffer.from(stdout);
  while (rest.length > 0) {
    const count = yield* transfer(() => writeSync(STDOUT, rest));
    if (count === 0) return;
    rest = rest.subarray(count);
  }
});

/** Answers the hook on stdin. It fails only for an unknown host, in whose format nothing can be said. */
export const answerStdin = Effect.fnUntraced(function* (host: string, event: string) {
  // Before the read, so that a mistyped host does not wait for input.
  yield* adapterFor(host);
  yield* writeAnswer(yield* handleHook({ host, event, payload: yield* readPayload }));
});
