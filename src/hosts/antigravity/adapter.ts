import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { resolve } from "node:path";
import type { Call } from "../../domain/call.ts";
import { type After, MAIN_ACTOR, type Moment, type Reply } from "../../domain/hook.ts";
import { shaped } from "../../domain/primitives.ts";
import type { InvalidInput } from "../../domain/problem.ts";
import type { Environment } from "../../platform/environment.ts";
import { Files, orIfUnreadable } from "../../platform/files.ts";
import type { HostAdapter } from "../adapter.ts";
import {
  Anything,
  badPayload,
  decodePayload,
  maybe,
  MaybeBoolean,
  MaybeNumber,
  MaybeString,
  transcriptExcerpt,
} from "../payload.ts";
import { type CallEnding, callOf, outputOf, withReadsWhole } from "../tools.ts";
import { plainArguments, Range, startsAtTop, toolbox } from "./tools.ts";
import { endingOfCommand, resultOfStep, startedBy } from "./transcript.ts";

const HOST = "Antigravity";

const Payload = Schema.Struct({
  conversationId: Schema.NonEmptyString,
  workspacePaths: maybe(Schema.Array(Schema.String)),
  cwd: MaybeString,
  transcriptPath: MaybeString,
  artifactDirectoryPath: MaybeString,
  lastUserInput: MaybeString,
  toolCall: maybe(Schema.Struct({ name: Schema.String, id: MaybeString, args: Anything })),
  stepIdx: MaybeNumber,
  error: MaybeString,
  invocationNum: MaybeNumber,
  terminationReason: MaybeString,
  fullyIdle: MaybeBoolean,
});
type Payload = typeof Payload.Type;

const NORMAL_ENDS = new Set(["NO_TOOL_CALL", "TERMINAL_STEP_TYPE", "model_stop", ""]);
const STEP_ID = /^step-(\d+)-/;

/** No payload says that it is a subagent's. Its prompt is empty, and its transcript opens with the parent's message. */
const speakerOf = Effect.fnUntraced(function* ({ conversationId, lastUserInput, transcriptPath }: Payload) {
  const root = { session: conversationId, actor: MAIN_ACTOR, latestPrompt: lastUserInput || undefined };
  if (lastUserInput) return root;
  const starter = startedBy(yield* transcriptExcerpt(transcriptPath, "head"));
  if (starter === "person") return root;
  if (starter !== undefined) return { session: starter.parent, actor: conversationId };
  return lastUserInput === "" ? { session: conversationId, actor: conversationId, parentUnknown: true } : root;
});

const callIn = ({ toolCall, stepIdx, conversationId, cwd }: Payload) => {
  if (!toolCall) return Effect.fail(badPayload(HOST, "it has no toolCall"));
  // Steps are numbered within a conversation, and subagents share their parent's ledger.
  const id = toolCall.id || `step-${stepIdx ?? 0}-${conversationId}`;
  return callOf(toolbox, { id, tool: toolCall.name, args: plainArguments(toolCall.args), cwd: cwd || undefined });
};

/** Models often ask for lines 1 to 500 of a short file, which is all of it. */
const withRangeChecked = Effect.fnUntraced(function* (call: Call) {
  const [read] = call.reads ?? [];
  const range = read && shaped(Range, call.identity);
  if (!read || !range?.EndLine || !startsAtTop(range)) return call;
  const text = yield* (yield* Files).readText(resolve(call.cwd ?? "", read.path)).pipe(orIfUnreadable(undefined));
  return withReadsWhole(call, text !== undefined && text.trimEnd().split("\n").length <= range.EndLine);
});

const CALLED_OFF = /^(?:context |user )?cancell?ed|\buser (?:denied|rejected|declined)\b/i;

/** `error` is empty for a command that exits non-zero: only the transcript has its code. */
const endingOf = Effect.fnUntraced(function* (
  call: Call,
  payload: Payload,
): Effect.fn.Return<CallEnding & Pick<After, "output">, never, Environment | Files> {
  if (payload.error) return { outcome: CALLED_OFF.test(payload.error) ? "cancelled" : "failed" };
  if (call.kind !== "shell" && call.tool !== "grep_search") return { outcome: "ok" };
  const tail = yield* transcriptExcerpt(payload.transcriptPath, "tail");
  const { ending, shown } = resultOfStep(tail, payload.stepIdx ?? -1);
  const output = outputOf(call, shown);
  return call.kind === "shell" ? { outcome: "unknown", ...ending, ...output } : { outcome: "ok", ...output };
});

const momentOf = Effect.fnUntraced(function* (
  event: string,
  payload: Payload,
  inSubagent: boolean,
): Effect.fn.Return<Moment, InvalidInput, Environment | Files> {
  switch (event) {
    case "SessionStart":
      return { type: inSubagent ? "subagent-start" : "start" };
    case "PreInvocation":
      if (payload.invocationNum) return { type: "other" };
      // The count also restarts when a background task wakes the agent.
      return inSubagent
        ? { type: "subagent-start" }
        : { type: "prompt", text: payload.lastUserInput ?? "", from: "unsure" };
    case "PreToolUse":
      return { type: "before", call: yield* callIn(payload) };
    case "PostToolUse": {
      // Before 1.1.9 it also fired for steps that were no tool's.
      if (!payload.toolCall) return { type: "other" };
      const call = yield* withRangeChecked(yield* callIn(payload));
      return { type: "after", call, ...(yield* endingOf(call, payload)) };
    }
    case "Stop": {
      if (inSubagent) return { type: "subagent-stop" };
      const finished = !payload.error && NORMAL_ENDS.has(payload.terminationReason ?? "");
      return { type: "stop", finished, pending: payload.fullyIdle === false ? "some" : "none" };
    }
    default:
      return { type: "other" };
  }
});

const decode: HostAdapter["decode"] = Effect.fnUntraced(function* (event, sent) {
  const payload = yield* decodePayload(HOST, Payload, sent);
  const speaker = yield* speakerOf(payload);
  const artifacts = payload.artifactDirectoryPath ? [payload.artifactDirectoryPath] : [];
  return {
    ...speaker,
    roots: payload.workspacePaths ?? [],
    cwd: payload.cwd || undefined,
    freeFolders: artifacts,
    protectedPaths: artifacts.map((folder) => `${folder}/.system_generated`),
    takesContext: event === "PreInvocation",
    moment: yield* momentOf(event, payload, speaker.actor !== MAIN_ACTOR),
  };
});

/** Replies are strict protobuf JSON, so a field that the event lacks is a hook failure, and `{}` denies a call. */
const answerTo = (event: string, reply: Reply, payload: unknown): object | undefined => {
  if (event === "PreToolUse" && reply.type === "deny") return { decision: "deny", reason: reply.text };
  // A plain `ask` yields to saved grants and to Auto mode.
  if (event === "PreToolUse" && reply.type === "ask") return { decision: "force_ask", reason: reply.text };
  if (event === "Stop" && reply.type === "send-back") return { decision: "continue", reason: reply.text };
  if (event !== "PreInvocation" || reply.type !== "context") return undefined;
  // Builds that are too old to send `lastUserInput` may reject `systemMessage`.
  const isRecent = typeof shaped(Payload, payload)?.lastUserInput === "string";
  const step = isRecent ? { systemMessage: { systemMessage: reply.text } } : { ephemeralMessage: reply.text };
  return { injectSteps: [step] };
};

const lateResult = Effect.fnUntraced(function* (id: string, repeat: unknown) {
  const payload = shaped(Payload, repeat);
  const command = plainArguments(payload?.toolCall?.args).CommandLine;
  if (typeof command !== "string") return undefined;
  const tail = yield* transcriptExcerpt(payload?.transcriptPath, "tail");
  const step = STEP_ID.exec(id)?.[1];
  const ending = step === undefined ? endingOfCommand(tail, command) : resultOfStep(tail, Number(step)).ending;
  return ending && { id, ...ending };
});

export const antigravity: HostAdapter = {
  id: "antigravity",
  canAsk: true,
  hooksTypedInput: true,
  sessionVariable: "ANTIGRAVITY_CONVERSATION_ID",
  leaveSandbox: "Set BypassSandbox on the run_command call.",
  beforeEvents: ["PreToolUse"],
  decode,
  isFirstStop: Schema.is(Schema.Struct({ executionNum: Schema.Literal(0) })),
  encode: (event, reply, payload) => {
    const answer = answerTo(event, reply, payload);
    return answer === undefined ? "" : JSON.stringify(answer);
  },
  lateResult,
};
