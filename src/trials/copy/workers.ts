// Blocking calls in threads of their own spare each file a trip through the thread pool, and leave the main thread free.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { attempt } from "../../platform/files.ts";
import type { CopyJob, CopyOutcome } from "./copy-file.ts";
import WORKER from "./copy-worker.ts?bundle";

/** Each costs about 12 MB, and more gain little from one disk. */
const MOST_WORKERS = 4;
/** A run of neighbours, since two threads that create files in one folder wait for each other. */
const JOBS_PER_BATCH = 256;

/** Ending a worker waits for the file in hand, so nothing is written once the scope has closed. */
const scopedWorker = Effect.acquireRelease(
  Effect.sync(() => {
    const script = new URL(`data:text/javascript,${encodeURIComponent(WORKER)}`);
    return new Worker(script, { execArgv: [], env: {}, resourceLimits: { maxYoungGenerationSizeMb: 4 } });
  }),
  (worker) => Effect.promise(() => worker.terminate()),
);

/** `note` is told how each went, and may throw to stop them all. */
export const copyInWorkers = <Item>(
  root: string,
  items: ReadonlyArray<Item>,
  jobOf: (item: Item) => CopyJob,
  note: (item: Item, outcome: CopyOutcome) => void,
) => {
  const batches = Arr.chunksOf(items, JOBS_PER_BATCH);
  const work = Effect.gen(function* () {
    const worker = yield* scopedWorker;
    for (let batch = batches.pop(); batch !== undefined; batch = batches.pop()) {
      const taken = batch;
      worker.postMessage(taken.map(jobOf));
      const [outcomes] = yield* Effect.promise(() => once(worker, "message"));
      yield* attempt("copy", root, () => taken.forEach((item, index) => note(item, outcomes[index])));
    }
  });
  const count = Math.min(MOST_WORKERS, availableParallelism(), batches.length);
  return Effect.replicateEffect(Effect.scoped(work), count, { concurrency: "unbounded", discard: true });
};
