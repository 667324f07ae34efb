// What each of the service's threads runs.
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import type { MessagePort } from "node:worker_threads";
import { AfterAnswer } from "../ledger/append.ts";
import { Environment } from "../platform/environment.ts";
import { handleHook } from "../hook/handle.ts";
import { LeaveService } from "../hook/leave-service.ts";
import type { Platform } from "../platform/node.ts";
import type { HookRequest } from "./protocol.ts";
import type { ThreadOrder, ThreadReport } from "./pool.ts";

/** The same handler as in a hook's own process, with the hook's variables, and with the sync off the hook's path. */
const residentHandler = Effect.fnUntraced(function* (
  { variables, ...hook }: HookRequest,
  reply: (stdout: string | undefined) => void,
) {
  const settling: Array<Fiber.Fiber<void>> = [];
  // A forked fiber starts when this one next waits. That is after the reply, unless the hook needs the lock again.
  const postpone = (settle: Effect.Effect<void, never, Platform>) =>
    Effect.map(Effect.forkDetach(settle), (fiber) => void settling.push(fiber));

  // Nothing more of the hook may run here, and a failure would be caught and answered.
  const decline = Effect.withFiber<never>((fiber) => {
    reply(undefined);
    fiber.interruptUnsafe();
    return Effect.never;
  });

  reply(
    yield* handleHook(hook).pipe(
      Effect.provideService(LeaveService, decline),
      Effect.provideService(Environment, variables),
      Effect.provideService(AfterAnswer, postpone),
    ),
  );
  yield* Fiber.awaitAll(settling);
});

/** Answers the hooks that the main thread sends, one at a time, for as long as this thread lives. */
export const answerJobs = (port: MessagePort) =>
  Effect.flatMap(Effect.context<Platform>(), (platform) =>
    Effect.callback<never>(() => {
      const report = (message: ThreadReport) => port.postMessage(message);
      let work: Fiber.Fiber<void, unknown> | undefined;
      port.on("message", (order: ThreadOrder) => {
        if (order.type === "cancel") return work?.interruptUnsafe();
        work = Effect.runForkWith(platform)(
          residentHandler(order.request, (stdout) => report({ type: "answer", stdout })),
        );
        work.addObserver(() => report({ type: "free" }));
      });
      report({ type: "free" });
    }),
  );
