import * as Effect from "effect/Effect";
import { runsCommandThat } from "../domain/commands.ts";
import type { Draft } from "../domain/event.ts";
import type { After } from "../domain/hook.ts";
import { isTwin } from "../projections/deliveries.ts";
import { find } from "../projections/open-calls.ts";
import { effectsOf } from "./effects.ts";
import { observeHookCall, record, type SessionHook, SILENT } from "./session-hook.ts";

export const after = Effect.fnUntraced(function* (inSession: SessionHook, moment: After) {
  const { adapter, hook, session, state, payload } = inSession;
  const { actor } = hook;
  const { call: sent, outcome, exitCode } = moment;
  const open = inSession.damage ? undefined : find(state.openCalls, { actor, id: sent.id });
  const call = open ?? (yield* observeHookCall(inSession, sent));

  if (inSession.damage) {
    // The person agreed to it, or no after-hook would have come, and a sandboxed `repair` cannot move the anchor.
    if (outcome !== "cancelled" && runsCommandThat("repairs", call)) {
      const { repair } = yield* Effect.promise(() => import("../sessions/repair.ts"));
      yield* repair({ ...session, host: adapter.id });
    }
    return SILENT;
  }
  const effects = yield* effectsOf(inSession, call, moment);
  yield* record(inSession, (newest) => {
    const unpaired = find(newest.openCalls, call) === undefined ? call : undefined;
    const finished: Draft = { type: "CallFinished", actor, id: sent.id, outcome, exitCode, call: unpaired, payload };
    return { drafts: isTwin(newest.deliveries, finished) ? [] : [...effects, finished], result: undefined };
  });
  return SILENT;
});
