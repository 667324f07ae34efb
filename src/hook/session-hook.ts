import * as Effect from "effect/Effect";
import type { Call } from "../domain/call.ts";
import { digested, sha256 } from "../domain/digest.ts";
import type { Draft } from "../domain/event.ts";
import { type Hook, MAIN_ACTOR, type Reply } from "../domain/hook.ts";
import type { Digested } from "../domain/primitives.ts";
import type { HostAdapter } from "../hosts/adapter.ts";
import { type Decided, transact } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { readLedger } from "../ledger/read.ts";
import type { Damage } from "../ledger/scan.ts";
import { observeCall } from "../observe/call/call.ts";
import { endingAtPrompt } from "../policy/task-life.ts";
import { anticipate, type State } from "../projections/state.ts";
import { readSettings, type SettingsSync } from "../observe/settings.ts";
import { type CallSite, siteOf } from "../observe/call/site.ts";

/** What the host sent. */
export interface ReceivedHook {
  readonly adapter: HostAdapter;
  readonly event: string;
  readonly hook: Hook;
  readonly parsed: unknown;
  readonly payload: Digested;
  /** By `performance.now()`. The host waits only so long for the answer. */
  readonly receivedAt: number;
}

/** A hook at one of its session's ledgers. A session that works in several workspaces has a ledger in each. */
export interface SessionHook extends ReceivedHook {
  readonly session: SessionRef;
  readonly site: CallSite;
  /** As read before taking the lock, with `prelude` applied. */
  readonly state: State;
  readonly damage: Damage | undefined;
  /** What the ledger has to learn before this hook's own events. */
  readonly prelude: SettingsSync;
}

/** Reports what a call names and what is there, for the actor and the host of this hook. */
export const observeHookCall = (
  { adapter, hook, site, state }: Pick<SessionHook, "adapter" | "hook" | "site" | "state">,
  call: Call,
) => observeCall(site, state, call, { actor: hook.actor, hooksTypedInput: adapter.hooksTypedInput });

export const SILENT: Reply = { type: "silent" };

/** A host that repeats the prompt in every payload may never send a hook for the prompt itself. */
const missedPrompt = ({ hook: { latestPrompt, moment } }: ReceivedHook, { stops }: State): string | undefined => {
  if (latestPrompt === undefined || moment.type === "prompt" || moment.type === "start") return undefined;
  return sha256(latestPrompt) === stops.promptDigest ? undefined : latestPrompt;
};

export const keptPrompt = Effect.fnUntraced(function* ({ root }: SessionRef, text: string | undefined) {
  if (!text) return undefined;
  return yield* (yield* Effect.promise(() => import("./prompts.ts"))).keepPrompt(root, text);
});

/** The events with which the person's prompt begins a turn. */
export const newTurn = ({ payload }: ReceivedHook, state: State, text: string, keptAs?: string): Array<Draft> => [
  ...endingAtPrompt(state),
  { type: "PromptReceived", prompt: digested(text), keptAs, fromPerson: true, payload },
];

const newSubagent = ({ hook: { actor, moment } }: ReceivedHook, { activity }: State): Array<Draft> => {
  const known = activity.subagents.find((subagent) => subagent.actor === actor);
  const resumes = known?.working === false && (moment.type === "subagent-start" || moment.type === "before");
  return actor !== MAIN_ACTOR && (known === undefined || resumes) ? [{ type: "SubagentStarted", actor }] : [];
};

export const openSession = Effect.fnUntraced(function* (received: ReceivedHook, session: SessionRef) {
  const { hook } = received;
  const ledger = yield* readLedger(session, { thorough: hook.moment.type === "stop" });
  const sync = yield* readSettings(session.root, ledger.state, "hook");
  const keptAs = yield* keptPrompt(session, ledger.damage ? undefined : missedPrompt(received, ledger.state));
  const prelude: SettingsSync = (state) => {
    const prompt = missedPrompt(received, state);
    const turn = prompt === undefined ? [] : newTurn(received, state, prompt, keptAs);
    return [...sync(state), ...turn, ...newSubagent(received, state)];
  };
  const site = yield* siteOf(session.root, ("call" in hook.moment && hook.moment.call.cwd) || hook.cwd, hook);
  const state = anticipate(ledger.state, prelude(ledger.state), new Date().toISOString());
  const inSession: SessionHook = { ...received, session, site, state, damage: ledger.damage, prelude };
  return inSession;
});

/** Decides under the ledger's lock, on its newest state, and records the outcome. */
export const record = <A>(
  { session, adapter, prelude }: SessionHook,
  decide: (state: State, at: string) => Decided<A>,
) =>
  transact({ ...session, host: adapter.id }, (newest, at) =>
    Effect.sync(() => {
      const first = prelude(newest);
      const { drafts, result } = decide(anticipate(newest, first, at), at);
      return { drafts: [...first, ...drafts], result };
    }),
  );
