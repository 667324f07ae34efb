import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { dirname } from "node:path";
import type { Call } from "../../domain/call.ts";
import type { Moment } from "../../domain/hook.ts";
import { shaped } from "../../domain/primitives.ts";
import type { InvalidInput } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import type { HostAdapter } from "../adapter.ts";
import { callIn, encodeReply, envelope, hookBasics, isFirstStop, plainMoment } from "../common/protocol.ts";
import { decodePayload, maybe, MaybeBoolean, MaybeNumber, MaybeString } from "../payload.ts";
import { type CallEnding, exitedWith, Path, searches, tool, type Toolbox, withReadsWhole } from "../tools.ts";
import { fetchesUrl, listsFolder, outputOf, runsCommand, toolsOfKind, writesFile } from "../tools.ts";

export const toolbox: Toolbox = {
  cosmetic: ["description"],
  tools: {
    Read: tool("read", { file_path: Path, offset: MaybeNumber, limit: MaybeNumber }, (args) => ({
      reads: [{ path: args.file_path, whole: (args.offset ?? 1) <= 1 && !args.limit }],
    })),
    Edit: writesFile("file_path", "edit"),
    MultiEdit: writesFile("file_path", "edit"),
    Write: writesFile("file_path", "replace"),
    NotebookEdit: writesFile("notebook_path", "edit"),
    Glob: listsFolder,
    LS: listsFolder,
    Grep: tool("list", { path: MaybeString, output_mode: MaybeString }, ({ path, output_mode }) =>
      searches(path, output_mode === "content"),
    ),
    Bash: runsCommand,
    PowerShell: runsCommand,
    Monitor: tool("code", { command: Schema.String }, ({ command }) => ({ kind: "shell", command })),
    WebFetch: fetchesUrl,
    ...toolsOfKind("web-search", "WebSearch"),
    ...toolsOfKind("subagent", "Agent", "Task"),
    ...toolsOfKind("message", "SendMessage"),
    ...toolsOfKind("task-control", "TaskOutput", "TaskStop", "BashOutput", "KillShell"),
    ...toolsOfKind("question", "AskUserQuestion", "ExitPlanMode"),
    ...toolsOfKind("inert", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "Skill", "ToolSearch"),
    ...toolsOfKind("inert", "EnterPlanMode", "CronCreate", "CronDelete", "CronList", "ScheduleWakeup", "LSP"),
    ...toolsOfKind("inert", "ListMcpResourcesTool", "ReadMcpResourceTool", "StructuredOutput"),
  },
};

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
  exitMeaning: MaybeString,
});
const TextResponse = Schema.Struct({ stdout: MaybeString, content: MaybeString, persistedOutputPath: MaybeString });

/** Of an output that the host saved to a file, the model sees only this much. */
const PREVIEW_CHARACTERS = 2000;

const textIn = (response: unknown) => {
  const { stdout, content, persistedOutputPath } = shaped(TextResponse, response) ?? {};
  const text = stdout ?? content;
  return persistedOutputPath ? text?.slice(0, PREVIEW_CHARACTERS) : text;
};

/** A read is whole only if the host showed every line, whatever the call asked for. */
const asShown = (call: Call, response: unknown): Call => {
  const file = call.kind === "read" ? shaped(ReadResponse, response)?.file : undefined;
  return file ? withReadsWhole(call, file.startLine <= 1 && file.numLines >= file.totalLines) : call;
};

/** PostToolUse also fires for a command that went to the background, and for a `grep` that found nothing. */
const successOf = (call: Call, response: unknown): CallEnding => {
  if (call.kind !== "shell") return { outcome: "ok" };
  const shell = shaped(ShellResponse, response);
  if (shell?.interrupted) return { outcome: "cancelled" };
  if (shell?.backgroundTaskId || call.tool === "Monitor") return { outcome: "running" };
  const isPlainSuccess = shell !== undefined && !shell.returnCodeInterpretation && !shell.exitMeaning;
  return isPlainSuccess ? exitedWith(0) : { outcome: "ok" };
};

const failureOf = ({ error, is_interrupt }: Payload): CallEnding => {
  if (is_interrupt) return { outcome: "cancelled" };
  const code = /^Exit code (-?\d+)/.exec(error ?? "")?.[1];
  return code === undefined ? { outcome: "failed" } : exitedWith(Number(code));
};

const pendingIn = ({ background_tasks: tasks }: Payload) => {
  if (tasks?.some((task) => task.type === "subagent")) return "subagent";
  return tasks?.length ? "some" : "none";
};

const momentOf = Effect.fnUntraced(function* (event: string, payload: Payload): Effect.fn.Return<Moment, InvalidInput> {
  if (!["PreToolUse", "PostToolUse", "PostToolUseFailure"].includes(event))
    return plainMoment(event, payload, pendingIn(payload));
  const call = yield* callIn(HOST, toolbox, payload);
  if (event === "PreToolUse") return { type: "before", call };
  if (event === "PostToolUseFailure") {
    const printed = payload.error?.replace(/^Exit code -?\d+\n?/, "");
    return { type: "after", call, ...failureOf(payload), ...outputOf(call, printed) };
  }
  const response = payload.tool_response;
  return {
    type: "after",
    call: asShown(call, response),
    ...successOf(call, response),
    ...outputOf(call, textIn(response)),
  };
});

const decode: HostAdapter["decode"] = Effect.fnUntraced(function* (event, sent) {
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
  decode,
  isFirstStop,
  encode: encodeReply,
};
