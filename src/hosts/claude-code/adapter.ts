import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { dirname } from "node:path";
import type { Call } from "../../domain/call.ts";
import type { Hook, Moment } from "../../domain/hook.ts";
import type { Problem } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import type { HostAdapter } from "../adapter.ts";
import { callIn, encodeReply, envelope, hookBasics, isFirstStop, plainMoment } from "../common/protocol.ts";
import { decodePayload, maybe, MaybeBoolean, MaybeString, shaped } from "../payload.ts";
import { type Ending, exitedWith, withReadsWhole } from "../tools.ts";
import { toolbox } from "./tools.ts";

const HOST = "Claude Code";

const Payload = Schema.Struct({
  ...envelope,
  error: MaybeString,
  is_interrupt: MaybeBoolean,
  background_tasks: maybe(Schema.Array(Schema.Struct({ type: MaybeString }))),
});
type Payload = typeof Payload.Type;

const ReadResponse = Schema.Struct({
  file: Schema.Struct({ startLine: Schema.Finite, numLines: Schema.Finite, totalLines: Schema.Finite }),
});
const ShellResponse = Schema.Struct({
  interrupted: MaybeBoolean,
  backgroundTaskId: MaybeString,
  returnCodeInterpretation: MaybeString,
});

const asShown = (call: Call, response: unknown): Call => {
  const file = call.kind === "read" ? shaped(ReadResponse, response)?.file : undefined;
  return file ? withReadsWhole(call, file.startLine <= 1 && file.numLines >= file.totalLines) : call;
};

/** PostToolUse also fires for a command that went to the background, and for a `grep` that found nothing. */
const successOf = (call: Call, response: unknown): Ending => {
  if (call.kind !== "shell") return { outcome: "ok" };
  const shell = shaped(ShellResponse, response);
  if (shell?.interrupted) return { outcome: "cancelled" };
  if (shell?.backgroundTaskId || call.tool === "Monitor") return { outcome: "running" };
  return shell?.returnCodeInterpretation ? { outcome: "ok" } : exitedWith(0);
};

const failureOf = ({ error, is_interrupt }: Payload): Ending => {
  if (is_interrupt) return { outcome: "cancelled" };
  const code = /^Exit code (-?\d+)/.exec(error ?? "")?.[1];
  return code === undefined ? { outcome: "failed" } : exitedWith(Number(code));
};

const pendingIn = ({ background_tasks: tasks }: Payload) => {
  if (tasks?.some((task) => task.type === "subagent")) return "subagent";
  return tasks?.length ? "some" : "none";
};

const momentOf = Effect.fnUntraced(function* (event: string, payload: Payload): Effect.fn.Return<Moment, Problem> {
  switch (event) {
    case "PreToolUse":
      return { type: "before", call: yield* callIn(HOST, toolbox, payload) };
    case "PostToolUse": {
      const call = asShown(yield* callIn(HOST, toolbox, payload), payload.tool_response);
      return { type: "after", call, ...successOf(call, payload.tool_response) };
    }
    case "PostToolUseFailure":
      return { type: "after", call: yield* callIn(HOST, toolbox, payload), ...failureOf(payload) };
    case "Stop":
      // A cancel or an error fires no Stop.
      return { type: "stop", finished: true, pending: pendingIn(payload) };
    default:
      return plainMoment(event, payload);
  }
});

const decode = Effect.fnUntraced(function* (
  event: string,
  sent: unknown,
): Effect.fn.Return<Hook, Problem, Environment> {
  const payload = yield* decodePayload(HOST, Payload, sent);
  const { CLAUDE_PROJECT_DIR, CLAUDE_CONFIG_DIR, CLAUDE_CODE_TMPDIR } = yield* Environment;
  const settings = CLAUDE_CONFIG_DIR || "~/.claude";
  const memory = payload.transcript_path && `${dirname(payload.transcript_path)}/memory`;
  return {
    ...hookBasics(event, payload),
    // `cwd` follows the shell's `cd`, so it is not the project.
    roots: CLAUDE_PROJECT_DIR ? [CLAUDE_PROJECT_DIR] : [],
    freeFolders: [`${settings}/plans`, `${settings}/agent-memory`, memory, CLAUDE_CODE_TMPDIR].flatMap(
      (folder) => folder || [],
    ),
    protectedPaths: CLAUDE_CONFIG_DIR ? [`${CLAUDE_CONFIG_DIR}/settings.json`] : [],
    moment: yield* momentOf(event, payload),
  };
});

export const claudeCode: HostAdapter = {
  id: "claude-code",
  canAsk: true,
  hooksTypedInput: true,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  leaveSandbox: "Set dangerouslyDisableSandbox on the Bash call.",
  beforeEvents: ["PreToolUse"],
  stopEvents: ["Stop"],
  decode,
  isFirstStop,
  encode: encodeReply,
};
