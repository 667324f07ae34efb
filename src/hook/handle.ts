import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import type { Call } from "../domain/call.ts";
import { digested } from "../domain/digest.ts";
import type { Reply } from "../domain/hook.ts";
import { limits } from "../domain/limits.ts";
import { InvalidInput, isProblem, messageOf, type Problem } from "../domain/problem.ts";
import { printable } from "../domain/text.ts";
import type { HostAdapter } from "../hosts/adapter.ts";
import { adapterFor } from "../hosts/by-id.ts";
import type { Platform } from "../platform/node.ts";
import { isOptedOut } from "../policy/scope.ts";
import { placeSandboxCli, SANDBOX_CLI } from "./sandbox-cli.ts";
import { keptTask } from "../ledger/kept-task.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { Environment, userFolders } from "../platform/environment.ts";
import { withPathsResolvedOnce } from "../platform/files.ts";
import { decide } from "../policy/decide.ts";
import { initialState } from "../projections/state.ts";
import { after } from "./after.ts";
import { before, replyFor } from "./before.ts";
import { observeHookCall, openSession, type ReceivedHook, type SessionHook, SILENT } from "./session-hook.ts";
import { classifyCall } from "../observe/call/call.ts";
import { siteOf } from "../observe/call/site.ts";
import { leaveServiceToProve } from "./leave-service.ts";
import type { RemindedHook } from "./reminders.ts";
import { route } from "./route.ts";

interface HookRequest {
  readonly host: string;
  readonly event: string;
  readonly payload: string;
}

const parsePayload = (payload: string) => {
  const next = "Make the call smaller, for example by writing the file in parts.";
  if (Buffer.byteLength(payload) > limits.payloadBytes) {
    return Effect.fail(
      new InvalidInput({
        message: `The hook payload is over the limit of ${limits.payloadBytes / 1024 / 1024} MiB.`,
        next,
      }),
    );
  }
  return Effect.try({
    try: (): unknown => JSON.parse(payload.replace(/^\uFEFF/, "")),
    // The parser's own message quotes the payload, which may hold a secret.
    catch: () =>
      new InvalidInput({
        message: "The hook payload is not valid JSON.",
        next: "Try again. If it recurs, run: gravitas doctor",
      }),
  });
};

/** A call's hooks are the frequent ones, and do not load the gate. */
const answerMoment = Effect.fnUntraced(function* (
  inSession: SessionHook,
  briefs: boolean,
): Effect.fn.Return<Reply, Problem, Platform> {
  const { moment } = inSession.hook;
  switch (moment.type) {
    case "before":
      return yield* before(inSession, moment.call);
    case "after":
      return yield* after(inSession, moment);
    case "stop":
      return yield* (yield* Effect.promise(() => import("./stop.ts"))).stop(inSession, moment);
    default:
      return yield* (yield* Effect.promise(() => import("./conversation.ts"))).conversation(inSession, briefs);
  }
});

/** A ledger that cannot be read fails a call's hook, but must not let go of a session that had a task. */
const answerUnread = Effect.fnUntraced(function* (turn: RemindedHook, problem: Problem) {
  const { moment } = turn.hook;
  if ("call" in moment || (yield* keptTask(turn.session)) === undefined) return yield* problem;
  if (moment.type === "stop") {
    return yield* (yield* Effect.promise(() => import("./stop.ts"))).stopWithoutLedger(turn, moment, problem);
  }
  yield* (yield* Effect.promise(() => import("./reminders.ts"))).noteMissedPrompt(turn);
  return SILENT;
});

const answerAt = Effect.fnUntraced(function* (received: ReceivedHook, session: SessionRef, index: number) {
  const read = yield* Effect.result(openSession(received, session));
  if (Result.isFailure(read)) return yield* answerUnread({ ...received, session }, read.failure);
  const inSession = read.success;
  if (!inSession.damage && isOptedOut(inSession.state)) return SILENT;
  const reply = yield* answerMoment(inSession, index === 0);
  // Under a global install, nothing else has put the copy there.
  if ("text" in reply && reply.text.includes(SANDBOX_CLI)) yield* Effect.ignore(placeSandboxCli(session.root));
  return reply;
});

/** With no workspace there is no ledger, so only what changes nothing goes on. */
const beforeWithoutWorkspace = Effect.fnUntraced(function* (received: ReceivedHook, sent: Call) {
  const site = yield* siteOf(`${userFolders(yield* Environment).state}/no-workspace`, sent.cwd, received.hook);
  const call = { ...(yield* observeHookCall({ ...received, site, state: initialState }, sent)), nobodyToAsk: true };
  const unrecordable = {
    message: "The host named no workspace, and the call names none that exists.",
    next: "Read a file of the project by its absolute path, then try again.",
  };
  return replyFor(decide({ call, state: initialState, now: Date.now(), gravitas: "gravitas", unrecordable }));
});

const answer = Effect.fnUntraced(function* (received: ReceivedHook) {
  const sessions = yield* route(received.hook);
  const { moment } = received.hook;
  if (sessions.length === 0 && moment.type === "before") return yield* beforeWithoutWorkspace(received, moment.call);
  if (moment.type === "stop") yield* leaveServiceToProve(sessions);
  const replies = yield* Effect.forEach(sessions, (session, index) => answerAt(received, session, index));
  const spoken = replies.flatMap((reply, index) => {
    const where =
      sessions.length > 1 && moment.type === "stop" ? `In ${printable(sessions[index]?.root ?? "")}:\n` : "";
    return reply.type === "silent" ? [] : [{ type: reply.type, text: where + reply.text }];
  });
  // A notice would let the turn end, and one workspace's verdict must not speak for another's.
  const type = spoken.find((each) => each.type === "send-back")?.type ?? spoken[0]?.type;
  const reply: Reply = type ? { type, text: spoken.map(({ text }) => text).join("\n") } : SILENT;
  return reply;
});

const onlyReads = Effect.fnUntraced(function* ({ id, kind, command }: Call) {
  if (command === undefined) return !["write", "code", "unknown"].includes(kind);
  return (yield* classifyCall(id, command, { cwd: "/", home: "/" }, {})).level === "none";
});

/** When Gravitas itself fails, reads pass and everything else is denied. */
const failClosed = Effect.fnUntraced(function* (
  adapter: HostAdapter,
  event: string,
  cause: Cause.Cause<Problem>,
  call?: Call,
) {
  if (!adapter.beforeEvents.includes(event) || (call && (yield* onlyReads(call)))) return SILENT;
  const error = Cause.squash(cause);
  const why = isProblem(error) ? `${error.message} ${error.next}` : `${messageOf(error)}. Run: gravitas doctor`;
  const reply: Reply = { type: "deny", text: `Gravitas could not check this call, and so denies it. ${why}` };
  return reply;
});

/** Answers one hook payload with the exact text for stdout. It fails only for a host that it does not know. */
export const handleHook = Effect.fnUntraced(function* ({ host, event, payload }: HookRequest) {
  const adapter = yield* adapterFor(host);
  const receivedAt = performance.now();
  let parsed: unknown;
  let call: Call | undefined;
  const reply = yield* Effect.gen(function* () {
    parsed = yield* parsePayload(payload);
    const hook = yield* adapter.decode(event, parsed);
    call = "call" in hook.moment ? hook.moment.call : undefined;
    return yield* withPathsResolvedOnce(
      answer({ adapter, event, hook, parsed, payload: digested(payload), receivedAt }),
    );
  }).pipe(Effect.catchCause((cause) => failClosed(adapter, event, cause, call)));
  return adapter.encode(event, reply, parsed);
});
