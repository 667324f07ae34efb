// The three model APIs that the hosts speak, as far as a scripted model needs them.
import { toolUse as claudeToolUse } from "../../../../src/hosts/claude-code/kit.ts";
import { toolUse as codexToolUse } from "../../../../src/hosts/codex/kit.ts";
import { toolCall as opencodeToolCall } from "../../../../src/hosts/opencode/kit.ts";
import type { Turn } from "./model.ts";

export const SUBTASK = "SUBTASK: do your part.";

interface Dialect {
  /** The conversation so far. */
  history: (body) => unknown[];
  isModelTurn: (item) => boolean;
  isPrompt: (item) => boolean;
  /** Server-sent events, as `[name, data]`. */
  events: (turn: Turn, id: string, history) => [string | undefined, unknown][];
}

const named = (...events): [string, unknown][] => events.map((event) => [event.type, event]);

const anthropicToolUse = (turn: Turn) => {
  if (turn.type === "background") {
    return { tool_name: "Bash", tool_input: { command: turn.command, run_in_background: true } };
  }
  if (turn.type !== "delegate") return claudeToolUse(turn);
  const subtask = {
    description: "Help",
    prompt: SUBTASK,
    subagent_type: "general-purpose",
    run_in_background: turn.background ?? false,
    isolation: turn.isolation,
  };
  return { tool_name: "Agent", tool_input: subtask };
};

const anthropicBlock = (turn: Turn, id: string) => {
  if (turn.type === "say") return { start: { type: "text", text: "" }, delta: { type: "text_delta", text: turn.text } };
  const { tool_name, tool_input } = anthropicToolUse(turn);
  return {
    start: { type: "tool_use", id: `toolu_${id}`, name: tool_name, input: {} },
    delta: { type: "input_json_delta", partial_json: JSON.stringify(tool_input) },
  };
};

const anthropic: Dialect = {
  history: (body) => body.messages,
  isModelTurn: (item) => item.role === "assistant",
  isPrompt: (item) => item.role === "user",
  events: (turn, id) => {
    const { start, delta } = anthropicBlock(turn, id);
    const usage = { input_tokens: 10, output_tokens: 2 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
    return named(
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: start },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: turn.type === "say" ? "end_turn" : "tool_use" }, usage },
      { type: "message_stop" },
    );
  },
};

const responsesItem = (turn: Turn, call_id: string, history) => {
  const call = (name: string, args: object, namespace?: string) => {
    return { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(args) };
  };
  switch (turn.type) {
    case "say":
      return { type: "message", role: "assistant", content: [{ type: "output_text", text: turn.text }] };
    case "code":
      return { type: "custom_tool_call", call_id, name: "exec", input: turn.source };
    case "delegate":
      return call("spawn_agent", { message: SUBTASK }, "multi_agent_v1");
    case "wait": {
      const { agent_id } = JSON.parse(history.findLast((item) => item.output).output);
      return call("wait_agent", { targets: [agent_id], timeout_ms: 120_000 }, "multi_agent_v1");
    }
  }
  const { tool_name, tool_input } = codexToolUse(turn);
  return tool_name === "Bash"
    ? call("exec_command", { cmd: tool_input.command, login: false, yield_time_ms: 30_000 })
    : { type: "custom_tool_call", call_id, name: tool_name, input: tool_input.command };
};

const responses: Dialect = {
  history: (body) => body.input,
  isModelTurn: (item) => item.role === "assistant" || /_call$/.test(item.type),
  isPrompt: (item) => item.role === "user",
  events: (turn, id, history) => {
    const usage = { input_tokens: 10, output_tokens: 2, total_tokens: 12 };
    return named(
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item: responsesItem(turn, `call_${id}`, history) },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    );
  },
};

const chatDelta = (turn: Turn, id: string) => {
  if (turn.type === "say") return { role: "assistant", content: turn.text };
  const subtask = { description: "Help", prompt: SUBTASK, subagent_type: "general" };
  const { tool, args } = turn.type === "delegate" ? { tool: "task", args: subtask } : opencodeToolCall(turn);
  const call = {
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(args) },
  };
  return { role: "assistant", tool_calls: [call] };
};

const chat: Dialect = {
  history: (body) => body.messages,
  isModelTurn: (item) => item.role === "assistant",
  isPrompt: (item) => item.role === "user",
  events: (turn, id) => {
    const finish_reason = turn.type === "say" ? "stop" : "tool_calls";
    const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 };
    return [
      [undefined, { id, choices: [{ index: 0, delta: chatDelta(turn, id) }] }],
      [undefined, { id, choices: [{ index: 0, delta: {}, finish_reason }], usage }],
      [undefined, "[DONE]"],
    ];
  },
};

export const dialects: Record<string, Dialect> = {
  "/v1/messages": anthropic,
  "/v1/responses": responses,
  "/v1/chat/completions": chat,
};
