// One of the service's threads, as the main thread sees it.
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { bundleFolder, CLI_FILE } from "../platform/bundle.ts";
import type { HookRequest } from "./protocol.ts";

/** What the main thread tells a thread. */
export type Order = { readonly type: "answer"; readonly request: HookRequest } | { readonly type: "cancel" };

/** What a thread says back. It is free once it has loaded, and after each job, answered or not. */
export type Report = { readonly type: "answer"; readonly stdout: string } | { readonly type: "free" };

/** One hook on its way through the pool. */
export interface Job {
  readonly request: HookRequest;
  readonly reply: (stdout: string) => void;
  readonly done: () => void;
}

/** Nothing listens for its errors, so a thread that crashes ends the service, and Node answers in its place. */
export const startThread = (onFree: () => void) => {
  const worker = new Worker(join(bundleFolder, CLI_FILE), { argv: ["--serve"] });
  const order = (message: Order) => worker.postMessage(message);
  let isLoaded = false;
  let job: Job | undefined;
  let heardAt = 0;

  worker.on("message", (report: Report) => {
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

export type Thread = ReturnType<typeof startThread>;
