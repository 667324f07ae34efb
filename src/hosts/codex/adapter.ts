import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { patchWrites } from "../../analysis/shell/patch.ts";
import type { Moment } from "../../domain/hook.ts";
import { shaped } from "../../domain/primitives.ts";
import { Environment } from "../../platform/environment.ts";
import type { HostAdapter } from "../adapter.ts";
import { callIn, encodeReply, envelope, hookBasics, isFirstStop, plainMoment } from "../common/protocol.ts";
import { decodePayload, transcriptExcerpt } from "../payload.ts";
import { type CallEnding, exitedWith, outputOf, Path, runsCommand, tool, type Toolbox, toolsOfKind } from "../tools.ts";

/** The host runs a namespace and a tool's name together, for some tools and not for others. */
const agentTools = (...names: ReadonlyArray<string>) => names.flatMap((name) => [name, `multi_agent_v1${name}`]);

/** There is no tool for reading text: reads arrive as shell commands. */
export const toolbox: Toolbox = {
  cosmetic: ["description"],
  tools: {
    Bash: runsCommand,
    apply_patch: tool("write", { command: Schema.String }, ({ command }) => ({ writes: patchWrites(command) })),
    view_image: tool("read", { path: Path }, ({ path }) => ({ reads: [{ path, whole: true }] })),
    ...toolsOfKind("web-search", "web_search"),
    ...toolsOfKind("subagent", ...agentTools("spawn_agent", "resume_agent")),
    ...toolsOfKind("message", ...agentTools("send_input", "send_message")),
    ...toolsOfKind("task-control", ...agentTools("wait_agent", "close_agent", "list_agents")),
    ...toolsOfKind("question", "request_user_input", "request_permissions"),
    ...toolsOfKind("inert", "update_plan", "tool_search", "list_mcp_resources", "read_mcp_resource"),
  },
};

const row = <S extends Schema.Decoder<unknown>>(payload: S) => Schema.fromJsonString(Schema.Struct({ payload }));

/** Written before the after-hook fires, for commands in code mode too. */
const CommandRow = row(Schema.Struct({ item: Schema.Struct({ id: Schema.String, exit_code: Schema.Finite }) }));
/** What the model was told, written after the after-hook. Older builds have only this. */
const OutputRow = row(Schema.Struct({ call_id: Schema.String, output: Schema.String }));
const FolderRow = row(Schema.Struct({ cwd: Schema.NonEmptyString }));

/** Newest first. Rows are large, so only those that hold the marker are parsed. */
const rowsWith = (excerpt: string, marker: string) =>
  excerpt
    .split("\n")
    .filter((line) => line.includes(marker))
    .reverse();

const endingOfCall = (tail: string, id: string): CallEnding | undefined => {
  for (const line of rowsWith(tail, id)) {
    const command = shaped(CommandRow, line)?.payload.item;
    if (command?.id === id) return exitedWith(command.exit_code);
    const told = shaped(OutputRow, line)?.payload;
    const [header = ""] = told?.call_id === id ? told.output.split("\nOutput:", 1) : [];
    const code = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(header)?.[1];
    if (code !== undefined) return exitedWith(Number(code));
  }
  return undefined;
};

const folderIn = (excerpt: string, type: "turn_context" | "session_meta"): string | undefined =>
  shaped(FolderRow, rowsWith(excerpt, `"type":"${type}"`)[0])?.payload.cwd;

const HOST = "Codex";

const Payload = Schema.Struct(envelope);
type Payload = typeof Payload.Type;

const recordedEnding = (id: string, transcript: string | null | undefined) =>
  Effect.map(transcriptExcerpt(transcript, "tail"), (tail) => endingOfCall(tail, id));

const momentOf = Effect.fnUntraced(function* (event: string, payload: Payload) {
  if (event !== "PreToolUse" && event !== "PostToolUse") return plainMoment(event, payload, "none");
  const call = yield* callIn(HOST, toolbox, payload);
  if (event === "PreToolUse") return { type: "before", call } satisfies Moment;
  // A patch that does not apply fires no after-hook, but a failing command's payload looks like any other.
  const ending =
    call.kind === "shell" ? yield* recordedEnding(call.id, payload.transcript_path) : { outcome: "ok" as const };
  const output = outputOf(call, shaped(Schema.String, payload.tool_response));
  return { type: "after", call, ...(ending ?? { outcome: "unknown" }), ...output } satisfies Moment;
});

/** A call's `cwd` is the command's own folder, which may be anywhere. Only the transcript names the project. */
const rootsOf = Effect.fnUntraced(function* ({ transcript_path: path }: Payload) {
  const folder =
    folderIn(yield* transcriptExcerpt(path, "tail"), "turn_context") ??
    folderIn(yield* transcriptExcerpt(path, "head"), "session_meta");
  return folder === undefined ? [] : [folder];
});

const decode: HostAdapter["decode"] = Effect.fnUntraced(function* (event, sent) {
  const payload = yield* decodePayload(HOST, Payload, sent);
  const { CODEX_HOME } = yield* Environment;
  return {
    ...hookBasics(event, payload),
    roots: yield* rootsOf(payload),
    freeFolders: [`${CODEX_HOME || "~/.codex"}/memories`],
    protectedPaths: CODEX_HOME ? [`${CODEX_HOME}/hooks.json`, `${CODEX_HOME}/config.toml`] : [],
    moment: yield* momentOf(event, payload),
  };
});

export const codex: HostAdapter = {
  id: "codex",
  canAsk: false,
  hooksTypedInput: false,
  sessionVariable: "CODEX_SESSION_ID",
  actorVariable: "CODEX_THREAD_ID",
  leaveSandbox: 'Set sandbox_permissions to "require_escalated" on the command.',
  beforeEvents: ["PreToolUse"],
  decode,
  isFirstStop,
  // Codex takes `ask` for a broken hook, and runs the tool.
  encode: (event, reply) => encodeReply(event, reply.type === "ask" ? { ...reply, type: "deny" } : reply),
  lateResult: (id, repeat) =>
    Effect.map(recordedEnding(id, shaped(Payload, repeat)?.transcript_path), (ending) => ending && { id, ...ending }),
};
