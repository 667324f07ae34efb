// Claude Code and Codex share one hook protocol: the same envelope, event names and reply fields.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { MAIN_ACTOR, type Moment, type Reply } from "../../domain/hook.ts";
import { printableLines } from "../../domain/text.ts";
import { Anything, badPayload, MaybeString } from "../payload.ts";
import { callOf, type Toolbox } from "../tools.ts";

export const envelope = {
  session_id: Schema.NonEmptyString,
  agent_id: MaybeString,
  cwd: MaybeString,
  transcript_path: MaybeString,
  prompt: MaybeString,
  tool_name: MaybeString,
  tool_use_id: MaybeString,
  tool_input: Anything,
  tool_response: Anything,
};
type Envelope = Schema.Struct.Type<typeof envelope>;

const CONTEXT_EVENTS = new Set([
  "SessionStart",
  "UserPromptSubmit",
  "SubagentStart",
  "PostToolUse",
  "PostToolUseFailure",
]);

export const hookBasics = (event: string, payload: Envelope) => ({
  session: payload.session_id,
  actor: payload.agent_id || MAIN_ACTOR,
  cwd: payload.cwd || undefined,
  takesContext: CONTEXT_EVENTS.has(event),
});

export const callIn = (host: string, toolbox: Toolbox, { tool_name: tool, tool_use_id, tool_input, cwd }: Envelope) =>
  tool
    ? callOf(toolbox, { id: tool_use_id || crypto.randomUUID(), tool, args: tool_input, cwd: cwd || undefined })
    : Effect.fail(badPayload(host, "it has no tool_name"));

// What the hosts themselves submit as prompts: ends of background work, and a hook's send-back.
const NOTIFICATION = /^\s*(?:<(?:task-notification|subagent_notification|hook_prompt)\b|Stop hook feedback:)/;

/** The moments that are not a call's. A cancel or an error fires no Stop, so a stop is always a finished one. */
export const plainMoment = (event: string, payload: Envelope, pending: "none" | "some" | "subagent"): Moment => {
  switch (event) {
    case "SessionStart":
      return { type: "start" };
    case "UserPromptSubmit": {
      const text = payload.prompt ?? "";
      return { type: "prompt", text, from: payload.agent_id || NOTIFICATION.test(text) ? "system" : "person" };
    }
    case "SubagentStart":
      return { type: "subagent-start" };
    case "SubagentStop":
      return { type: "subagent-stop" };
    case "Stop":
      return { type: "stop", finished: true, pending };
    default:
      return { type: "other" };
  }
};

export const isFirstStop = Schema.is(Schema.Struct({ stop_hook_active: Schema.Literal(false) }));

/** Never `allow`, which would skip the person's own permission prompt. Codex also rejects any other key. */
export const encodeReply = (event: string, reply: Reply): string => {
  const specific = (fields: object) => JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...fields } });
  if (event === "PreToolUse" && (reply.type === "deny" || reply.type === "ask")) {
    return specific({ permissionDecision: reply.type, permissionDecisionReason: reply.text });
  }
  if (event === "Stop" && reply.type === "send-back") return JSON.stringify({ decision: "block", reason: reply.text });
  if (event === "Stop" && reply.type === "notice") return JSON.stringify({ systemMessage: printableLines(reply.text) });
  return CONTEXT_EVENTS.has(event) && reply.type === "context" ? specific({ additionalContext: reply.text }) : "";
};
