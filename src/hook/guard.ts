import * as Effect from "effect/Effect";
import type { Call } from "../domain/call.ts";
import type { Hook } from "../domain/hook.ts";
import { brokenLedger } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { readLedger } from "../ledger/read.ts";
import { decide } from "../policy/decide.ts";
import { isOptedOut, readSync, synced } from "../observe/settings.ts";
import { decideUnrecorded } from "./before.ts";
import { observeCall } from "../observe/call/call.ts";
import { siteOf } from "../observe/call/site.ts";

/** The decision that a before-hook would reach now. Nothing is recorded. */
export const dryRun = Effect.fnUntraced(function* (
  session: SessionRef,
  hook: Hook,
  sent: Call,
  hooksTypedInput: boolean,
) {
  const ledger = yield* readLedger(session);
  const state = synced(ledger.state, yield* readSync(session.root, ledger.state, "hook"));
  const site = yield* siteOf(session.root, sent.cwd ?? hook.cwd, hook);
  const call = yield* observeCall(site, state, sent, { actor: hook.actor, hooksTypedInput });
  if (!ledger.damage && isOptedOut(state)) return { state, call, objection: undefined };
  const objection = ledger.damage
    ? decideUnrecorded(call, state, "gravitas", brokenLedger(ledger.damage))
    : decide({ call, state, now: Date.now(), gravitas: "gravitas" });
  return { state, call, objection };
});
