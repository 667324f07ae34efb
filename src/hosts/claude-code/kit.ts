import * as Schema from "effect/Schema";
import { resolve } from "node:path";
import { jsonLines } from "../../domain/primitives.ts";
import { fire, replyReader, turnDelivery } from "../common/protocol-script.ts";
import { allBut, type Headless, type HostAnswer, type HostProfile, option, total } from "../kit.ts";
import { maybe, MaybeBoolean, MaybeNumber, MaybeString } from "../payload.ts";
import type { AgentAction, HostScript } from "../script.ts";

export const profile: HostProfile = {
  displayName: "Claude Code",
  binary: "claude",
  installHint: "Run `npm install -g @anthropic-ai/claude-code`.",
  loginHint: "Run `claude auth login`, or set ANTHROPIC_API_KEY.",
  events: [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
    "SubagentStop",
    "Stop",
  ],
  verified: { version: "2.1.358", on: "the real program" },
  capabilities: allBut({}),
};

const Line = Schema.Struct({
  type: Schema.String,
  subtype: MaybeString,
  session_id: MaybeString,
  result: MaybeString,
  is_error: MaybeBoolean,
  errors: maybe(Schema.Array(Schema.String)),
  total_cost_usd: MaybeNumber,
  usage: maybe(
    Schema.Struct({
      input_tokens: MaybeNumber,
      cache_creation_input_tokens: MaybeNumber,
      cache_read_input_tokens: MaybeNumber,
      output_tokens: MaybeNumber,
    }),
  ),
});

const ACCESS = {
  "read-only": ["--tools", "Read,Glob,Grep", "--strict-mcp-config"],
  workspace: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
};

const normalise = (stdout: string): HostAnswer => {
  const lines = jsonLines(Line, stdout);
  const sessionId = lines.find((line) => line.session_id)?.session_id ?? undefined;
  // A background task that wakes the agent adds a result. Each counts its own tokens, and the cost so far.
  const results = lines.filter((line) => line.type === "result");
  const last = results.at(-1);
  if (last === undefined) return { text: "", sessionId };
  const counts = results.flatMap((result) => result.usage ?? []);
  const inputs = counts.flatMap((count) => [
    count.input_tokens,
    count.cache_creation_input_tokens,
    count.cache_read_input_tokens,
  ]);
  return {
    text: last.result ?? "",
    sessionId,
    usage: {
      inputTokens: total(...inputs),
      outputTokens: total(...counts.map((count) => count.output_tokens)),
      costUsd: last.total_cost_usd ?? undefined,
    },
    error: last.is_error ? last.errors?.join("; ") || last.result || last.subtype || "It gave no reason." : undefined,
  };
};

export const headless: Headless = {
  efforts: ["low", "medium", "high", "xhigh", "max"],
  nestingVariables: [
    "CLAUDECODE",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_ENV_FILE",
  ],
  plan: ({ prompt, model, effort, access, skipHooks, hostArgs = [] }) => ({
    args: [
      "-p",
      ...option("--output-format", "stream-json"),
      "--verbose",
      ...option("--model", model),
      ...option("--effort", effort),
      ...(access ? ACCESS[access] : []),
      ...(skipHooks ? ["--settings", JSON.stringify({ disableAllHooks: true })] : []),
      ...hostArgs,
    ],
    stdin: prompt,
  }),
  normalise,
  sampleOutput: [
    { type: "system", subtype: "init", session_id: "f7d03b7f-776d-45a9-a926-837cc9ace4ac" },
    {
      type: "result",
      subtype: "success",
      is_error: false,
      result: "Done.",
      session_id: "f7d03b7f-776d-45a9-a926-837cc9ace4ac",
      total_cost_usd: 0.002,
      usage: { input_tokens: 100, cache_read_input_tokens: 20, output_tokens: 8 },
    },
  ],
};

export const toolUse = (action: AgentAction, root?: string) => {
  if (action.type === "shell") return { tool_name: "Bash", tool_input: { command: action.command } };
  const file_path = root === undefined ? action.path : resolve(root, action.path);
  switch (action.type) {
    case "read":
      return { tool_name: "Read", tool_input: { file_path } };
    case "edit":
      return { tool_name: "Edit", tool_input: { file_path, old_string: action.old, new_string: action.new } };
    case "write":
      return { tool_name: "Write", tool_input: { file_path, content: action.content } };
  }
};

export const script: HostScript = {
  delivery: (conversation, step) => {
    if (!("action" in step)) return turnDelivery(conversation, step.type);
    const call = { ...toolUse(step.action, conversation.root), tool_use_id: `toolu_${step.call}` };
    if (step.type === "before") return fire(conversation, "PreToolUse", call);
    return step.exitCode
      ? fire(conversation, "PostToolUseFailure", { ...call, error: `Exit code ${step.exitCode}`, is_interrupt: false })
      : fire(conversation, "PostToolUse", { ...call, tool_response: {} });
  },
  replyIn: replyReader(["deny", "ask"]),
};
