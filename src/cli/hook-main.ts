// The bundle that hooks run: `hook HOST EVENT [--start-service]` answers one, and `--serve` is the resident service,
// both its main thread and those that it starts.
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { thisBuild } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { answerStdin } from "../daemon/direct.ts";
import { runtimeLayout } from "../daemon/layout.ts";
import { nodePlatform } from "../platform/node.ts";

const [command, host = "", event = "", launcherFlag] = process.argv.slice(2);

const runService = Effect.gen(function* () {
  const { parentPort } = yield* Effect.promise(() => import("node:worker_threads"));
  if (parentPort !== null) {
    const { answerJobs } = yield* Effect.promise(() => import("../daemon/handler.ts"));
    return yield* answerJobs(parentPort);
  }
  const { openPool } = yield* Effect.promise(() => import("../daemon/pool.ts"));
  const { serve } = yield* Effect.promise(() => import("../daemon/server.ts"));
  yield* serve({ layout: runtimeLayout(yield* Environment), build: thisBuild(), handle: yield* openPool });
});

const answerOne = Effect.gen(function* () {
  const hook = answerStdin(host, event);
  if (launcherFlag === undefined) return yield* hook;
  const { inPlaceOfService } = yield* Effect.promise(() => import("../daemon/control.ts"));
  yield* inPlaceOfService(runtimeLayout(yield* Environment), hook);
});

const run = Effect.runForkWith(nodePlatform(process.env));

run<void, unknown>(command === "--serve" ? runService : answerOne).addObserver(async (exit) => {
  if (Exit.isSuccess(exit)) return process.exit(0);
  const { failureText } = await import("./output.ts");
  console.error(failureText(Cause.squash(exit.cause)));
  process.exit(2);
});
