import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Call } from "../../domain/call.ts";
import type { Hook, Moment } from "../../domain/hook.ts";
import type { Problem } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import type { Files } from "../../platform/files.ts";
import type { HostAdapter } from "../adapter.ts";
import { callIn, encodeReply, envelope, hookBasics, isFirstStop, plainMoment } from "../common/protocol.ts";
import { decodePayload, shaped } from "../payload.ts";
import type { Ending } from "../tools.ts";
import { transcriptExcerpt } from "../transcript.ts";
import { toolbox } from "./tools.ts";
import { endingOfCall, folderIn } from "./transcript.ts";

const HOST = "Codex";

const Payload = Schema.Struct(envelope);
type Payload = typeof Payload.Type;

const recordedEnding = (id: string, transcript: string | null | undefined) =>
  Effect.map(transcriptExcerpt(transcript, "tail"), (tail) => endingOfCall(tail, id));

/** A failing command's payload looks like any other. A patch that does not apply fires no after-hook. */
const endingOf = Effect.fnUntraced(function* (
  call: Call,
  payload: Payload,
): Effect.fn.Return<Ending, never, Environment | Files> {
  if (call.kind !== "shell") return { outcome: "ok" };
  return (yield* recordedEnding(call.id, payload.transcript_path)) ?? { outcome: "unknown" };
});

const momentOf = Effect.fnUntraced(function* (
  event: string,
  payload: Payload,
): Effect.fn.Return<Moment, Problem, Environment | Files> {
  switch (event) {
    case "PreToolUse":
      return { type: "before", call: yield* callIn(HOST, toolbox, payload) };
    case "PostToolUse": {
      const call = yield* callIn(HOST, toolbox, payload);
      return { type: "after", call, ...(yield* endingOf(call, payload)) };
    }
    case "Stop":
      return { type: "stop", finished: true, pending: "none" };
    default:
      return plainMoment(event, payload);
  }
});

/** A call's `cwd` is the command's own folder, which may be anywhere. Only the transcript names the project. */
const rootsOf = Effect.fnUntraced(function* ({ transcript_path: path }: Payload) {
  const folder =
    folderIn(yield* transcriptExcerpt(path, "tail"), "turn_context") ??
    folderIn(yield* transcriptExcerpt(path, "head"), "session_meta");
  return folder === undefined ? [] : [folder];
});

const decode = Effect.fnUntraced(function* (
  event: string,
  sent: unknown,
): Effect.fn.Return<Hook, Problem, Environment | Files> {
  const payload = yield* decodePayload(HOST, Payload, sent);
  const { CODEX_HOME } = yield* Environment;
  return {
    ...hookBasics(event, payload),
    roots: yield* rootsOf(payload),
    freeFolders: [`${CODEX_HOME || "~/.codex"}/memories`],
    protectedPaths: CODEX_HOME ? [`${CODEX_HOME}/hooks.json`, `${CODEX_HOME}/config.toml`] : [],
    moment: yield* momentOf(event, payload),
  };
});

export const codex: HostAdapter = {
  id: "codex",
  canAsk: false,
  hooksTypedInput: false,
  sessionVariable: "CODEX_SESSION_ID",
  actorVariable: "CODEX_THREAD_ID",
  leaveSandbox: 'Set sandbox_permissions to "require_escalated" on the command.',
  beforeEvents: ["PreToolUse"],
  stopEvents: ["Stop"],
  decode,
  isFirstStop,
  // Codex takes `ask` for a broken hook, and runs the tool.
  encode: (event, reply) => encodeReply(event, reply.type === "ask" ? { ...reply, type: "deny" } : reply),
  lateResult: (id, repeat) =>
    Effect.map(recordedEnding(id, shaped(Payload, repeat)?.transcript_path), (ending) => ending && { id, ...ending }),
};
