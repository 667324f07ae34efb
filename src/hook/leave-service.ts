import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { SessionRef } from "../ledger/layout.ts";

/** In the resident service, this ends the hook, which its caller then runs in a new process. There it does nothing. */
export const LeaveService = Context.Reference<Effect.Effect<void>>("gravitas/LeaveService", {
  defaultValue: () => Effect.void,
});

/**
 * Checks need all of the host's environment, and may take longer than the service gives a hook. A Stop that may run
 * them leaves before it has recorded anything, so that it is answered only once.
 */
export const leaveServiceToProve = Effect.fnUntraced(function* (sessions: ReadonlyArray<SessionRef>) {
  const { provesAtStop } = yield* Effect.promise(() => import("../project/user-settings.ts"));
  for (const { root } of sessions) {
    if (yield* provesAtStop(root)) return yield* yield* LeaveService;
  }
});
