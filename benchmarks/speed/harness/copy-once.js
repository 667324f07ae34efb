// Prepares the copy of the current folder once, as `prove` does, and prints what that took. The suite `copy` bundles it.
import * as Effect from "effect/Effect";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { takeSnapshot } from "../../../src/observe/tree/snapshot.ts";
import { nodePlatform } from "../../../src/platform/node.ts";
import { temporaryCopy } from "../../../src/trials/copy/copy.ts";

const measured = Effect.gen(function* () {
  const snapshot = yield* takeSnapshot(process.cwd());
  const delays = monitorEventLoopDelay({ resolution: 5 });
  delays.enable();
  const started = performance.now();
  yield* Effect.scoped(temporaryCopy(process.cwd(), snapshot));
  return {
    ms: performance.now() - started,
    pauseMs: delays.max / 1e6,
    memoryMb: process.resourceUsage().maxRSS / 1024,
  };
});

void Effect.runPromiseWith(nodePlatform(process.env))(measured).then((figures) => console.log(JSON.stringify(figures)));
