import * as Schema from "effect/Schema";
import { join } from "node:path";
import type { Reply } from "../../domain/hook.ts";
import { parseStrictly } from "../payload.ts";
import type { Conversation, HookFiring } from "../script.ts";

export const transcriptOf = ({ hostFolder, session, subagent }: Conversation) =>
  join(hostFolder, `${subagent ?? session}.jsonl`);

export const fire = (conversation: Conversation, event: string, fields: object): HookFiring => ({
  event,
  payload: {
    session_id: conversation.session,
    transcript_path: transcriptOf(conversation),
    cwd: conversation.root,
    hook_event_name: event,
    agent_id: conversation.subagent,
    ...fields,
  },
});

export const turnDelivery = (conversation: Conversation, step: "start" | "prompt" | "stop"): HookFiring => {
  const { subagent, prompt } = conversation;
  switch (step) {
    case "start":
      return fire(conversation, subagent ? "SubagentStart" : "SessionStart", { source: "startup" });
    case "prompt":
      return fire(conversation, "UserPromptSubmit", { prompt });
    case "stop":
      return fire(conversation, subagent ? "SubagentStop" : "Stop", { stop_hook_active: false });
  }
};

const Block = Schema.Struct({ decision: Schema.Literal("block"), reason: Schema.String });
const Notice = Schema.Struct({ systemMessage: Schema.String });

const stopReplyIn = (stdout: string): Reply => {
  const output = parseStrictly(Schema.Union([Block, Notice]), stdout);
  return "reason" in output
    ? { type: "send-back", text: output.reason }
    : { type: "notice", text: output.systemMessage };
};

/** `decisions` are the ones that the host understands. */
export const replyReader =
  (decisions: ReadonlyArray<"deny" | "ask">) =>
  (event: string, stdout: string): Reply => {
    if (stdout === "") return { type: "silent" };
    if (event === "Stop") return stopReplyIn(stdout);
    const hookEventName = Schema.Literal(event);
    if (event === "PreToolUse") {
      const permissionDecision = Schema.Literals(decisions);
      const Output = Schema.Struct({ hookEventName, permissionDecision, permissionDecisionReason: Schema.String });
      const output = parseStrictly(Schema.Struct({ hookSpecificOutput: Output }), stdout).hookSpecificOutput;
      return { type: output.permissionDecision, text: output.permissionDecisionReason };
    }
    const Output = Schema.Struct({ hookEventName, additionalContext: Schema.String });
    const output = parseStrictly(Schema.Struct({ hookSpecificOutput: Output }), stdout).hookSpecificOutput;
    return { type: "context", text: output.additionalContext };
  };
