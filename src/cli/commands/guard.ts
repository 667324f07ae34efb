import * as Effect from "effect/Effect";
import { text } from "node:stream/consumers";
import type { Call } from "../../domain/call.ts";
import type { CommandInput } from "../../domain/commands.ts";
import { digested } from "../../domain/digest.ts";
import { type Hook, MAIN_ACTOR } from "../../domain/hook.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { openSession } from "../../hook/session-hook.ts";
import type { HostAdapter } from "../../hosts/adapter.ts";
import { adapterFor } from "../../hosts/by-id.ts";
import { adapters } from "../../hosts/registry.ts";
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

const typedCall = ({ command, edit, read }: CommandInput<"guard">): Call | undefined => {
  const common = { id: "dry-run", identity: {}, cwd: process.cwd() };
  if (command !== undefined) return { ...common, tool: "shell", kind: "shell", command };
  if (edit !== undefined) return { ...common, tool: "edit", kind: "write", writes: [{ path: edit, how: "edit" }] };
  return read === undefined
    ? undefined
    : { ...common, tool: "read", kind: "read", reads: [{ path: read, whole: true }] };
};

const noCall = (message: string) =>
  new InvalidInput({ message, next: "Give --command, --edit or --read, or pipe in a host's before-hook payload." });

const pipedPayload = Effect.gen(function* () {
  if (process.stdin.isTTY) return yield* noCall("There is no call to decide.");
  return yield* parseJson(yield* Effect.promise(() => text(process.stdin)), "stdin");
});

/** The hook that the first of these hosts makes of the call or, without one, of the payload. */
const receivedBy = (hosts: ReadonlyArray<HostAdapter>, call: Call | undefined, parsed: unknown) => {
  const bare = { session: "", actor: MAIN_ACTOR, roots: [], freeFolders: [], takesContext: false };
  const typed: Hook | undefined = call && { ...bare, moment: { type: "before", call } };
  const hookOf = (adapter: HostAdapter) =>
    typed ? Effect.succeed(typed) : adapter.decode(adapter.beforeEvents[0] ?? "", parsed);
  return Effect.firstSuccessOf(
    hosts.map((adapter) => Effect.map(hookOf(adapter), (hook) => ({ adapter, hook, parsed }))),
  );
};

/** The call as its session's hook would meet it. Hosts send like payloads, so the session's own host comes first. */
const receive = Effect.fnUntraced(function* (flags: CommandInput<"guard">) {
  const hosts = flags.host === undefined ? adapters : [yield* adapterFor(flags.host)];
  const call = typedCall(flags);
  const parsed = call ? undefined : yield* pipedPayload;
  const [routed] = call || flags.session ? [] : yield* route((yield* receivedBy(hosts, call, parsed)).hook);
  const session: ChosenSession = routed
    ? { ...routed, how: "named", others: [] }
    : yield* findSession({ id: flags.session });
  const { host } = (yield* readLedger(session)).state.activity;
  return { session, received: yield* receivedBy([...hosts.filter(({ id }) => id === host), ...hosts], call, parsed) };
});

export const command = handler("guard", function* (flags) {
  const { session, received } = yield* receive(flags);
  const { moment } = received.hook;
  if (moment.type !== "before") return yield* noCall("That payload holds no tool call.");

  const inSession = yield* openSession(
    { ...received, event: "guard", payload: digested(""), receivedAt: performance.now() },
    session,
  );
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
