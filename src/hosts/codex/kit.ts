import * as Schema from "effect/Schema";
import { jsonLines } from "../../domain/primitives.ts";
import { commandLine } from "../../domain/text.ts";
import { fire, replyReader, transcriptOf, turnDelivery } from "../common/protocol-script.ts";
import type { Headless, HostAnswer, HostProfile } from "../kit.ts";
import { allBut, option, partial, total, unsupported } from "../kit.ts";
import { maybe, MaybeNumber, MaybeString } from "../payload.ts";
import type { AgentAction, HostScript } from "../script.ts";

export const profile: HostProfile = {
  displayName: "Codex",
  binary: "codex",
  installHint: "Run `npm install -g @openai/codex`.",
  loginHint: "Run `codex login`.",
  events: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart", "SubagentStop", "Stop"],
  verified: { version: "0.177.4", on: "the real program" },
  capabilities: allBut({
    ask: unsupported("Hooks cannot ask, so a question becomes a denial."),
    readTracking: partial("There is no read tool, so reads are found in shell commands."),
    exitCodes: partial("From the transcript, whose format is undocumented."),
    cost: unsupported("The CLI reports none."),
  }),
};

const Line = Schema.Struct({
  type: Schema.String,
  thread_id: MaybeString,
  item: maybe(Schema.Struct({ type: MaybeString, text: MaybeString })),
  error: maybe(Schema.Struct({ message: MaybeString })),
  usage: maybe(Schema.Struct({ input_tokens: MaybeNumber, output_tokens: MaybeNumber })),
});

const SANDBOXES = { "read-only": "read-only", workspace: "workspace-write" };

/** For this run only. The folder goes in an inline table, because a dotted key would be split at its dots. */
const trusting = (folder: string) => [
  ...option("-c", `projects={${JSON.stringify(folder)}={trust_level="trusted"}}`),
  "--dangerously-bypass-hook-trust",
];

const normalise = (stdout: string): HostAnswer => {
  const lines = jsonLines(Line, stdout);
  const usage = lines.findLast((line) => line.usage)?.usage;
  // Lines and items of type `error` are warnings and retries. Only a failed turn is a failure.
  const failure = lines.findLast((line) => line.type === "turn.failed");
  return {
    text: lines.findLast((line) => line.item?.type === "agent_message")?.item?.text ?? "",
    sessionId: lines.find((line) => line.thread_id)?.thread_id ?? undefined,
    usage: usage ? { inputTokens: total(usage.input_tokens), outputTokens: total(usage.output_tokens) } : undefined,
    error: failure && (failure.error?.message ?? "The turn failed."),
  };
};

export const headless: Headless = {
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh"],
  nestingVariables: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  plan: ({ prompt, cwd, model, effort, access, skipHooks, trustWorkspace, hostArgs = [] }) => ({
    args: [
      "exec",
      "--json",
      "--skip-git-repo-check",
      ...option("--model", model),
      ...option("-c", effort && `model_reasoning_effort="${effort}"`),
      ...option("--sandbox", access && SANDBOXES[access]),
      ...(skipHooks ? ["--disable", "hooks"] : []),
      ...(trustWorkspace ? trusting(cwd) : []),
      ...hostArgs,
      "-",
    ],
    stdin: prompt,
  }),
  normalise,
  sampleOutput: [
    { type: "thread.started", thread_id: "01a2d546-c10c-7383-bd0e-4177e8db35ff" },
    { type: "turn.started" },
    { type: "item.completed", item: { id: "item_0", type: "agent_message", text: "Done." } },
    { type: "turn.completed", usage: { input_tokens: 120, cached_input_tokens: 20, output_tokens: 8 } },
  ],
};

const marked = (mark: string, text: string) =>
  text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => mark + line);

const patch = (...lines: ReadonlyArray<string>) => ({
  tool_name: "apply_patch",
  tool_input: { command: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n") },
});

export const toolUse = (action: AgentAction) => {
  switch (action.type) {
    case "shell":
      return { tool_name: "Bash", tool_input: { command: action.command } };
    case "read":
      return { tool_name: "Bash", tool_input: { command: commandLine(["cat", action.path]) } };
    case "edit":
      return patch(`*** Update File: ${action.path}`, "@@", ...marked("-", action.old), ...marked("+", action.new));
    case "write":
      return patch(`*** Add File: ${action.path}`, ...marked("+", action.content));
  }
};

export const script: HostScript = {
  delivery: (conversation, step) => {
    if (!("action" in step)) return turnDelivery(conversation, step.type);
    const call = { ...toolUse(step.action), tool_use_id: `call_${step.call}` };
    if (step.type === "before") return fire(conversation, "PreToolUse", call);
    const item = { type: "CommandExecution", id: call.tool_use_id, exit_code: step.exitCode ?? 0 };
    const row = { type: "event_msg", payload: { type: "item_completed", item } };
    return {
      ...fire(conversation, "PostToolUse", { ...call, tool_response: "" }),
      transcript: { path: transcriptOf(conversation), row },
    };
  },
  replyIn: replyReader(["deny"]),
};
