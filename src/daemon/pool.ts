// Any hook may turn out to be long: a Stop in a large tree, a huge file, a long ledger. So the main thread only passes
// hooks on, a thread has one at a time, and a hook goes past the threads that are held up.
//
// A general pool would spread hooks evenly. Here they keep to the first thread, because a thread remembers the ledgers
// that it has verified, and must hash one again after another thread has added to it.
import * as Effect from "effect/Effect";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { bundleFolder, CLI_FILE } from "../platform/bundle.ts";
import type { HookRequest } from "./protocol.ts";
import type { HookHandler } from "./requests.ts";

/** One thread answers, and one is ready for when the first is held up. */
const FEWEST_THREADS = 2;
const MOST_THREADS = 8;

/** A hook waits this long for a thread's job to end, before it goes to the next thread. */
const PASS_AFTER_MS = 40;
/** More threads are started once all have been held for this long, which a merely busy machine seldom causes. */
const GROW_AFTER_MS = 150;
const LOOK_EVERY_MS = 20;
const SHRINK_EVERY_MS = 60_000;

/** Starts the threads, and gives their handler once one of them can answer. They last as long as the process. */
export const openPool = Effect.callback<HookHandler>((resume) => {
  let threads: Array<Thread> = [];
  let waiting: Array<Job> = [];

  const handOut = () => {
    for (const thread of threads) {
      const job = thread.isFree() ? waiting.shift() : undefined;
      if (job !== undefined) thread.take(job);
      if (thread.heldFor() < PASS_AFTER_MS) return;
    }
  };

  const threadsWanted = () => {
    const areAllHeld = threads.every((thread) => thread.heldFor() > GROW_AFTER_MS);
    return areAllHeld ? Math.min(threads.length + waiting.length + 1, MOST_THREADS) : FEWEST_THREADS;
  };

  const dispatch = () => {
    handOut();
    const wanted = threadsWanted();
    while (threads.length < wanted) threads.push(startThread(dispatch));
    if (!threads.every((thread) => thread.isFree())) nextLook.refresh();
  };
  const nextLook: NodeJS.Timeout = setTimeout(dispatch, LOOK_EVERY_MS);

  const shrink = () => {
    const spare = threads.slice(FEWEST_THREADS).filter((thread) => thread.isFree());
    threads = threads.filter((thread) => !spare.includes(thread));
    for (const thread of spare) thread.end();
  };

  const handle: HookHandler = (request, reply) =>
    Effect.callback<void>((finish) => {
      const job: Job = { request, reply, done: () => finish(Effect.void) };
      waiting.push(job);
      dispatch();
      return Effect.sync(() => {
        waiting = waiting.filter((other) => other !== job);
        for (const thread of threads) thread.cancel(job);
      });
    });

  setInterval(shrink, SHRINK_EVERY_MS);
  threads.push(
    startThread(() => {
      resume(Effect.succeed(handle));
      dispatch();
    }),
  );
});

/** What the main thread tells a thread. */
export type ThreadOrder = { readonly type: "answer"; readonly request: HookRequest } | { readonly type: "cancel" };

/** What a thread says back. It is free once it has loaded, and after each job, answered or not. */
export type ThreadReport = { readonly type: "answer"; readonly stdout: string | undefined } | { readonly type: "free" };

/** One hook on its way through the pool. */
interface Job {
  readonly request: HookRequest;
  readonly reply: (stdout: string | undefined) => void;
  readonly done: () => void;
}

/** Starts one thread. Nothing listens for its errors, so a crash ends the service, and hooks then run Node. */
const startThread = (onFree: () => void) => {
  const worker = new Worker(join(bundleFolder, CLI_FILE), { argv: ["--serve"] });
  const order = (message: ThreadOrder) => worker.postMessage(message);
  let isLoaded = false;
  let job: Job | undefined;
  let heardAt = 0;

  worker.on("message", (report: ThreadReport) => {
    heardAt = performance.now();
    if (report.type === "answer") return job?.reply(report.stdout);
    const finished = job;
    isLoaded = true;
    job = undefined;
    finished?.done();
    onFree();
  });

  return {
    isFree: () => isLoaded && job === undefined,
    /** For how many milliseconds its job has kept it silent. */
    heldFor: () => (job === undefined ? 0 : performance.now() - heardAt),
    take: (next: Job) => {
      job = next;
      heardAt = performance.now();
      order({ type: "answer", request: next.request });
    },
    /** It does nothing unless this thread has that job. */
    cancel: (unwanted: Job) => {
      if (job === unwanted) order({ type: "cancel" });
    },
    end: () => void worker.terminate(),
  };
};

type Thread = ReturnType<typeof startThread>;
