import * as Effect from "effect/Effect";
import { runsCommandThat } from "../domain/commands.ts";
import { digested } from "../domain/digest.ts";
import type { Draft } from "../domain/event.ts";
import type { After, Reply } from "../domain/hook.ts";
import type { Decided } from "../ledger/append.ts";
import { isTwin } from "../projections/deliveries.ts";
import { callKey, find } from "../projections/open-calls.ts";
import { howToFinish } from "./checks.ts";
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
  const run = state.ownRuns.open.find(({ key }) => key === callKey(call));
  const evidenceOn =
    run && (yield* (yield* Effect.promise(() => import("./own-run.ts"))).observeOwnRun(inSession, run, moment));
  const advice = outcome === "cancelled" ? undefined : yield* howToFinish(inSession, call);

  return yield* record(inSession, (newest): Decided<Reply> => {
    const unpaired = find(newest.openCalls, call) === undefined ? call : undefined;
    const finished: Draft = { type: "CallFinished", actor, id: sent.id, outcome, exitCode, call: unpaired, payload };
    if (isTwin(newest.deliveries, finished)) return { drafts: [], result: SILENT };
    const evidence = evidenceOn?.(newest) ?? [];
    const drafts = [...effects, ...evidence, finished];
    if (advice === undefined || evidence.some(({ result }) => result !== "VOID")) return { drafts, result: SILENT };
    const told: Draft = { type: "ContextGiven", actor, text: digested(advice), topic: "how-to-finish" };
    return { drafts: [...drafts, told], result: { type: "context", text: advice } };
  });
});
