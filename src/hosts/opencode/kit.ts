import * as Schema from "effect/Schema";
import { resolve } from "node:path";
import { jsonLines } from "../../domain/primitives.ts";
import type { Headless, HostAnswer, HostProfile } from "../kit.ts";
import { allBut, option, partial, total, unsupported } from "../kit.ts";
import { maybe, MaybeNumber, MaybeString, parseStrictly } from "../payload.ts";
import type { AgentAction, Conversation, HookFiring, HostScript, ScriptStep } from "../script.ts";

export const profile: HostProfile = {
  displayName: "OpenCode",
  binary: "opencode",
  installHint: "Run `npm install -g opencode-ai`.",
  loginHint: "Run `opencode auth login`.",
  events: [],
  verified: { version: "1.19.5", on: "the real program" },
  capabilities: allBut({
    notice: partial("A toast, which only the interactive mode shows."),
    ask: unsupported("Plugins cannot ask, so a question becomes a denial."),
    stopGate: partial("There is no stop hook: the shim adds a message as the last step ends."),
    effortSelection: partial("It names a variant of the model, so it cannot be checked before launch."),
    readOnly: partial("Edits, commands and subagents are denied. MCP tools are not."),
  }),
};

const Tokens = Schema.Struct({
  input: MaybeNumber,
  output: MaybeNumber,
  reasoning: MaybeNumber,
  cache: maybe(Schema.Struct({ read: MaybeNumber, write: MaybeNumber })),
});

const Line = Schema.Struct({
  type: Schema.String,
  sessionID: MaybeString,
  part: maybe(Schema.Struct({ text: MaybeString, cost: MaybeNumber, tokens: maybe(Tokens) })),
  error: maybe(Schema.Struct({ name: MaybeString, data: maybe(Schema.Struct({ message: MaybeString })) })),
});

const READ_ONLY = JSON.stringify({ edit: "deny", bash: "deny", task: "deny" });

/** There is no result line: the answer is the text of the last step. */
const normalise = (stdout: string): HostAnswer => {
  const lines = jsonLines(Line, stdout);
  const lastStep = lines.slice(lines.findLastIndex((line) => line.type === "step_start") + 1);
  const steps = lines.flatMap((line) => (line.type === "step_finish" && line.part) || []);
  const counts = steps.flatMap((step) => step.tokens ?? []);
  const failure = lastStep.findLast((line) => line.type === "error");
  const usage = {
    inputTokens: total(...counts.flatMap(({ input, cache }) => [input, cache?.read, cache?.write])),
    outputTokens: total(...counts.flatMap(({ output, reasoning }) => [output, reasoning])),
    costUsd: total(...steps.map((step) => step.cost)),
  };
  return {
    text: lastStep.flatMap((line) => (line.type === "text" && line.part?.text) || []).join("\n"),
    sessionId: lines.find((line) => line.sessionID)?.sessionID ?? undefined,
    usage: steps.length > 0 ? usage : undefined,
    error: failure && (failure.error?.data?.message ?? failure.error?.name ?? "It gave no reason."),
  };
};

export const headless: Headless = {
  efforts: "any",
  nestingVariables: ["OPENCODE", "OPENCODE_PID"],
  // OpenCode allows edits and commands unless the person's rules say otherwise, so `workspace` adds nothing.
  plan: ({ prompt, model, effort, access, skipHooks, hostArgs = [] }) => ({
    args: [
      "run",
      ...option("--format", "json"),
      ...option("--model", model),
      ...option("--variant", effort),
      ...(skipHooks ? ["--pure"] : []),
      ...hostArgs,
    ],
    stdin: prompt,
    env: access === "read-only" ? { OPENCODE_PERMISSION: READ_ONLY } : {},
  }),
  normalise,
  sampleOutput: [
    { type: "step_start", sessionID: "ses_d2ab9c46dffeec6PCDJ4PiQRj9", part: {} },
    { type: "text", sessionID: "ses_d2ab9c46dffeec6PCDJ4PiQRj9", part: { text: "Done." } },
    {
      type: "step_finish",
      sessionID: "ses_d2ab9c46dffeec6PCDJ4PiQRj9",
      part: { reason: "stop", cost: 0.002, tokens: { input: 100, output: 8, cache: { read: 20, write: 0 } } },
    },
  ],
};

export const toolCall = (action: AgentAction, root?: string) => {
  if (action.type === "shell") return { tool: "bash", args: { command: action.command } };
  const filePath = root === undefined ? action.path : resolve(root, action.path);
  switch (action.type) {
    case "read":
      return { tool: "read", args: { filePath } };
    case "edit":
      return { tool: "edit", args: { filePath, oldString: action.old, newString: action.new } };
    case "write":
      return { tool: "write", args: { filePath, content: action.content } };
  }
};

/** Payloads as the shim sends them. */
const delivery = ({ session, subagent, root, prompt }: Conversation, step: ScriptStep): HookFiring => {
  const sessionID = subagent ?? session;
  const fire = (event: string, fields: object) => ({
    event,
    payload: { ...fields, shim: { directory: root, rootSession: session } },
  });
  switch (step.type) {
    case "start":
      return fire("session.created", { properties: { sessionID } });
    case "prompt":
      return fire("chat.message", { input: { sessionID }, output: { parts: [{ type: "text", text: prompt }] } });
    case "stop":
      return fire("session.idle", { properties: { sessionID } });
  }
  const { tool, args } = toolCall(step.action, root);
  const input = { tool, sessionID, callID: `call_${step.call}` };
  if (step.type === "before") return fire("tool.execute.before", { input, output: { args } });
  const metadata = step.action.type === "shell" ? { exit: step.exitCode ?? 0 } : {};
  return fire("tool.execute.after", { input: { ...input, args }, output: { metadata } });
};

const ShimReply = Schema.Struct({
  type: Schema.Literals(["context", "deny", "send-back", "notice"]),
  text: Schema.String,
});

export const script: HostScript = {
  delivery,
  replyIn: (_event, stdout) => (stdout === "" ? { type: "silent" } : parseStrictly(ShimReply, stdout)),
};
