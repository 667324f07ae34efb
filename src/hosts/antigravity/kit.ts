import * as Schema from "effect/Schema";
import { join, resolve } from "node:path";
import type { Reply } from "../../domain/hook.ts";
import { jsonLines, shapedJson } from "../../domain/primitives.ts";
import type { Headless, HostAnswer, HostProfile } from "../kit.ts";
import { allBut, option, partial, total, unsupported } from "../kit.ts";
import { Anything, maybe, MaybeNumber, MaybeString, parseStrictly } from "../payload.ts";
import type { AgentAction, Conversation, HookFiring, HostScript, ScriptStep } from "../script.ts";

export const profile: HostProfile = {
  displayName: "Antigravity",
  binary: "agy",
  installHint: "Install the CLI from https://antigravity.google.",
  loginHint: "Run `agy` once and sign in.",
  events: ["PreInvocation", "PreToolUse", "PostToolUse", "PostInvocation", "Stop"],
  verified: { version: "1.5.19", on: "published payloads" },
  capabilities: allBut({
    notice: unsupported("A Stop's reply can only send the agent back."),
    exitCodes: partial("From the transcript, whose format is undocumented."),
    subagents: partial("The parent is named only in the subagent's transcript."),
    readOnly: partial("It asks for plan mode, whose strictness is untested."),
    skipHooks: unsupported("The CLI has no switch for it."),
    cost: unsupported("The CLI reports none."),
  }),
};

const Result = Schema.Struct({
  status: Schema.String,
  conversation_id: MaybeString,
  response: MaybeString,
  error: Anything,
  finished_reason: MaybeString,
  usage: maybe(Schema.Struct({ input_tokens: MaybeNumber, output_tokens: MaybeNumber, thinking_tokens: MaybeNumber })),
});

const MODES = { "read-only": "plan", workspace: "auto" };

const normalise = (stdout: string): HostAnswer => {
  const result = shapedJson(Result, stdout) ?? jsonLines(Result, stdout).at(-1);
  // Between 1.1.28 and 1.5.0 a timeout exits 0, with this line and no result.
  if (result === undefined) return { text: "", timedOut: stdout.includes("timed out waiting for response") };
  const { status, usage, finished_reason: reason } = result;
  const detail = typeof result.error === "object" && result.error ? JSON.stringify(result.error) : result.error;
  return {
    text: result.response ?? "",
    sessionId: result.conversation_id ?? undefined,
    usage: usage
      ? { inputTokens: total(usage.input_tokens), outputTokens: total(usage.output_tokens, usage.thinking_tokens) }
      : undefined,
    error: status !== "SUCCESS" || detail || reason ? String(detail || reason || status) : undefined,
    timedOut: reason === "print_timeout",
  };
};

export const headless: Headless = {
  efforts: ["low", "medium", "high"],
  nestingVariables: ["ANTIGRAVITY_CONVERSATION_ID"],
  plan: ({ prompt, cwd, timeoutSeconds, model, effort, access, hostArgs = [] }) => ({
    args: [
      ...option("--output-format", "json"),
      // Without it, older builds give hooks no workspace.
      ...option("--add-dir", cwd),
      ...option("--print-timeout", `${Math.ceil(timeoutSeconds)}s`),
      ...option("--model", model),
      ...option("--effort", effort),
      ...option("--mode", access && MODES[access]),
      ...hostArgs,
      // Last, because old builds take the next flag for the prompt. The space keeps a prompt from looking like a flag.
      ...option("-p", prompt.replace(/^-/, " -")),
    ],
    stdin: "",
    env: { AGY_CLI_DISABLE_AUTO_UPDATE: "1" },
  }),
  normalise,
  sampleOutput: [
    {
      conversation_id: "3f6c1a52-8d47-4b90-a1e3-5c2d7e9b0f14",
      status: "SUCCESS",
      response: "Done.",
      duration_seconds: 4.2,
      num_turns: 1,
      usage: { input_tokens: 120, output_tokens: 5, thinking_tokens: 3, cache_read_tokens: 0, total_tokens: 128 },
    },
  ],
};

const toolCall = (root: string, action: AgentAction) => {
  if (action.type === "shell") {
    return { name: "run_command", args: { CommandLine: action.command, WaitMsBeforeAsync: 5000 } };
  }
  const Path = resolve(root, action.path);
  switch (action.type) {
    case "read":
      return { name: "read_file", args: { Path } };
    case "edit":
      return { name: "edit_file", args: { Path, Target: action.old, Replacement: action.new } };
    case "write":
      return { name: "write_file", args: { Path, Content: action.content, Overwrite: true } };
  }
};

const delivery = ({ session, subagent, root, hostFolder, prompt }: Conversation, step: ScriptStep): HookFiring => {
  const conversationId = subagent ?? session;
  const artifactDirectoryPath = join(hostFolder, "brain", conversationId);
  const transcriptPath = join(artifactDirectoryPath, ".system_generated", "logs", "transcript_full.jsonl");
  const common = { artifactDirectoryPath, conversationId, cwd: root, transcriptPath, workspacePaths: [root] };
  const fire = (event: string, fields: object, row?: object): HookFiring => ({
    event,
    payload: { ...common, hookEventName: event, lastUserInput: subagent ? "" : prompt, ...fields },
    transcript: row && { path: transcriptPath, row },
  });

  switch (step.type) {
    case "start": {
      const briefing = { step_index: 0, type: "SYSTEM_MESSAGE", content: `[Message] sender=${session}` };
      return fire("SessionStart", {}, subagent ? briefing : undefined);
    }
    case "prompt":
      return fire("PreInvocation", { invocationNum: 0, initialNumSteps: 1 });
    case "stop":
      return fire("Stop", { error: "", executionNum: 0, fullyIdle: true, terminationReason: "NO_TOOL_CALL" });
  }
  const call = { stepIdx: step.call, toolCall: { id: `call_${step.call}`, ...toolCall(root, step.action) } };
  if (step.type === "before") return fire("PreToolUse", call);
  const result = { step_index: step.call, type: "GENERIC", content: `Command exited with code ${step.exitCode ?? 0}.` };
  return fire("PostToolUse", { ...call, error: "" }, step.action.type === "shell" ? result : undefined);
};

const Decision = Schema.Struct({ decision: Schema.Literals(["deny", "force_ask"]), reason: Schema.String });
const Continuation = Schema.Struct({ decision: Schema.Literal("continue"), reason: Schema.String });
const Injection = Schema.Struct({
  injectSteps: Schema.Tuple([Schema.Struct({ systemMessage: Schema.Struct({ systemMessage: Schema.String }) })]),
});

const replyIn = (event: string, stdout: string): Reply => {
  if (stdout === "") return { type: "silent" };
  if (event === "Stop") return { type: "send-back", text: parseStrictly(Continuation, stdout).reason };
  if (event === "PreToolUse") {
    const { decision, reason } = parseStrictly(Decision, stdout);
    return { type: decision === "deny" ? "deny" : "ask", text: reason };
  }
  return { type: "context", text: parseStrictly(Injection, stdout).injectSteps[0].systemMessage.systemMessage };
};

export const script: HostScript = { delivery, replyIn };
