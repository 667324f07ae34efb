import * as Effect from "effect/Effect";
import { digested } from "../domain/digest.ts";
import type { Draft } from "../domain/event.ts";
import { type Hook, MAIN_ACTOR, type Reply } from "../domain/hook.ts";
import type { Digested } from "../domain/primitives.ts";
import type { HostAdapter } from "../hosts/adapter.ts";
import { type Decided, transact } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { readLedger } from "../ledger/read.ts";
import type { Damage } from "../ledger/scan.ts";
import { anticipate, type State } from "../projections/state.ts";
import { readSync, type Sync } from "../observe/settings.ts";
import { type Site, siteOf } from "../observe/call/site.ts";

/** What the host sent. */
export interface Received {
  readonly adapter: HostAdapter;
  readonly event: string;
  readonly hook: Hook;
  readonly parsed: unknown;
  readonly payload: Digested;
}

/** One hook delivery, at one of its session's ledgers. */
export interface Delivery extends Received {
  readonly session: SessionRef;
  readonly site: Site;
  /** As read before taking the lock, with `prelude` applied. */
  readonly state: State;
  readonly damage: Damage | undefined;
  /** What the ledger has to learn before this delivery's own events. */
  readonly prelude: Sync;
}

export const SILENT: Reply = { type: "silent" };

/** A host that repeats the prompt in every payload may never send a hook for the prompt itself. */
const newPrompt = ({ hook, payload }: Received, { stops }: State): Array<Draft> => {
  if (hook.latestPrompt === undefined || hook.moment.type === "prompt" || hook.moment.type === "start") return [];
  const prompt = digested(hook.latestPrompt);
  return prompt.sha256 === stops.promptDigest ? [] : [{ type: "PromptReceived", prompt, fromPerson: true, payload }];
};

const newSubagent = ({ hook: { actor, moment } }: Received, { activity }: State): Array<Draft> => {
  const known = activity.subagents.find((subagent) => subagent.actor === actor);
  const resumes = known?.working === false && (moment.type === "subagent-start" || moment.type === "before");
  return actor !== MAIN_ACTOR && (known === undefined || resumes) ? [{ type: "SubagentStarted", actor }] : [];
};

export const deliveryAt = Effect.fnUntraced(function* (received: Received, session: SessionRef) {
  const { hook } = received;
  const ledger = yield* readLedger(session, { thorough: hook.moment.type === "stop" });
  const sync = yield* readSync(session.root, ledger.state, "hook");
  const prelude: Sync = (state) => [...sync(state), ...newPrompt(received, state), ...newSubagent(received, state)];
  const site = yield* siteOf(session.root, ("call" in hook.moment && hook.moment.call.cwd) || hook.cwd, hook);
  const state = anticipate(ledger.state, prelude(ledger.state), new Date().toISOString());
  const delivery: Delivery = { ...received, session, site, state, damage: ledger.damage, prelude };
  return delivery;
});

/** Decides under the ledger's lock, on its newest state, and records the outcome. */
export const record = <A>({ session, adapter, prelude }: Delivery, decide: (state: State, at: string) => Decided<A>) =>
  transact({ ...session, host: adapter.id }, (newest, at) =>
    Effect.sync(() => {
      const first = prelude(newest);
      const { drafts, result } = decide(anticipate(newest, first, at), at);
      return { drafts: [...first, ...drafts], result };
    }),
  );
