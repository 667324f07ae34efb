import * as Effect from "effect/Effect";
import { existsSync, mkdirSync } from "node:fs";
import { attempt } from "../platform/files.ts";
import { comesTrue, servicePid, spawnService, START_MILLISECONDS, startMarker, stopServices } from "./control.ts";
import type { Runtime, RuntimeLayout } from "./layout.ts";

/** Gives the pid of a running service, or `undefined` if none can start. One that it starts ends with the scope. */
export const serviceForTrial = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
  const running = yield* servicePid(layout, runtime);
  if (running !== undefined) return running;

  yield* attempt("make", layout.services, () => mkdirSync(layout.services, { recursive: true, mode: 0o700 }));
  const child = yield* Effect.acquireRelease(spawnService(layout, runtime, { detached: false }), (own) =>
    Effect.map(Effect.ignore(stopServices(layout)), () => own.kill("SIGKILL")),
  );
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const isSettled = Effect.map(servicePid(layout, runtime), (pid) => pid !== undefined || hasEnded());
  yield* comesTrue(isSettled, START_MILLISECONDS);
  const pid = yield* servicePid(layout, runtime);

  // A hook that gives up on this service starts another, which has to be up before it can be stopped.
  const noneIsStarting = Effect.sync(() => !existsSync(startMarker(layout.service(runtime))));
  if (pid !== undefined) yield* Effect.addFinalizer(() => comesTrue(noneIsStarting, START_MILLISECONDS));
  return pid;
});
