import type { NonEmptyReadonlyArray } from "effect/Array";
import * as Effect from "effect/Effect";
import { text } from "node:stream/consumers";
import type { Call } from "../../domain/call.ts";
import { digested } from "../../domain/digest.ts";
import { type Hook, MAIN_ACTOR } from "../../domain/hook.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { openSession } from "../../hook/session-hook.ts";
import type { HostAdapter } from "../../hosts/adapter.ts";
import { adapterFor } from "../../hosts/by-id.ts";
import { adapters } from "../../hosts/registry.ts";
import type { SessionRef } from "../../ledger/layout.ts";
import { readLedger } from "../../ledger/read.ts";
import { parseJson } from "../../platform/json.ts";
import { wording } from "../../policy/decide.ts";
import { dryRun } from "../../hook/before.ts";
import { route } from "../../hook/route.ts";
import { findSession, type ChosenSession } from "../../sessions/find.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { saySession } from "../session.ts";
import { stateName } from "../verdict-text.ts";

interface Typed {
  readonly command: string | undefined;
  readonly edit: string | undefined;
  readonly read: string | undefined;
}

const typedCall = ({ command, edit, read }: Typed): Call | undefined => {
  const common = { id: "dry-run", identity: {}, cwd: process.cwd() };
  if (command !== undefined) return { ...common, tool: "shell", kind: "shell", command };
  if (edit !== undefined) return { ...common, tool: "edit", kind: "write", writes: [{ path: edit, how: "edit" }] };
  return read === undefined
    ? undefined
    : { ...common, tool: "read", kind: "read", reads: [{ path: read, whole: true }] };
};

const noCall = (message: string) =>
  new InvalidInput({ message, next: "Give --command, --edit or --read, or pipe in a host's before-hook payload." });

/** A payload from stdin, read by the first of these hosts that can. */
const pipedHook = Effect.fnUntraced(function* (hosts: ReadonlyArray<HostAdapter>) {
  if (process.stdin.isTTY) return yield* noCall("There is no call to decide.");
  const parsed = yield* parseJson(yield* Effect.promise(() => text(process.stdin)), "stdin");
  const attempts = hosts.map((adapter) =>
    Effect.map(adapter.decode(adapter.beforeEvents[0] ?? "", parsed), (hook) => ({ adapter, hook, parsed })),
  );
  return yield* Effect.firstSuccessOf(attempts);
});

/** A typed call is decided as the session's own host would have it. */
const typedHook = Effect.fnUntraced(function* (
  call: Call,
  session: SessionRef,
  hosts: NonEmptyReadonlyArray<HostAdapter>,
) {
  const { host } = (yield* readLedger(session)).state.activity;
  const adapter = hosts.find(({ id }) => id === host) ?? hosts[0];
  const moment = { type: "before", call } as const;
  const hook: Hook = {
    session: session.id,
    actor: MAIN_ACTOR,
    roots: [],
    freeFolders: [],
    takesContext: false,
    moment,
  };
  return { adapter, hook, parsed: undefined };
});

/** The call, from the flags or else from stdin, as its session's hook would meet it. */
const receive = Effect.fnUntraced(function* (
  typed: Call | undefined,
  host: string | undefined,
  id: string | undefined,
) {
  const hosts = host === undefined ? adapters : ([yield* adapterFor(host)] as const);
  if (typed) {
    const session = yield* findSession({ id });
    return { session, received: yield* typedHook(typed, session, hosts) };
  }
  const received = yield* pipedHook(hosts);
  const [routed] = id ? [] : yield* route(received.hook);
  const session: ChosenSession = routed ? { ...routed, how: "named", others: [] } : yield* findSession({ id });
  return { session, received };
});

export const command = handler("guard", function* (flags) {
  const { session, received } = yield* receive(typedCall(flags), flags.host, flags.session);
  const { moment } = received.hook;
  if (moment.type !== "before") return yield* noCall("That payload holds no tool call.");

  const inSession = yield* openSession({ ...received, event: "guard", payload: digested("") }, session);
  const decision = yield* dryRun(inSession, moment.call);
  const { answer, objection } = decision;
  yield* flags.json
    ? printJson({
        session: session.how === "new" ? null : session.id,
        decision: answer,
        state: stateName(inSession.state),
        rule: objection?.rule,
        reason: objection?.reason,
        next: objection?.next,
      })
    : printLines([`${answer}: ${decision.objection ? wording(decision) : "no objection."}`]);
  yield* saySession(session, flags.json);
  yield* exitWith(objection ? 1 : 0);
});
