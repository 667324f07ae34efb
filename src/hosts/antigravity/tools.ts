import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { MaybeBoolean, MaybeNumber, MaybeString, ToolArguments } from "../payload.ts";
import { fetches, Path, searches, tool, type Toolbox, type ToolReader, toolsOfKind, writesFile } from "../tools.ts";
import { unknownTool } from "../unknown-tool.ts";
import { shaped } from "../../domain/primitives.ts";

const Json = Schema.fromJsonString(Schema.Unknown);

/** The short transcript holds each argument as JSON inside a string, so a hook may one day get them that way too. */
export const plainArguments = (sent: unknown): ToolArguments => {
  const args = shaped(ToolArguments, sent) ?? {};
  if (!Object.values(args).some((value) => typeof value === "string" && value.startsWith('"'))) return args;
  const decoded = Object.entries(args).map(([key, value]) => [key, shaped(Json, value)] as const);
  return decoded.every(([, value]) => value !== undefined) ? Object.fromEntries(decoded) : args;
};

const range = { StartLine: MaybeNumber, EndLine: MaybeNumber, ByteOffset: MaybeNumber, ContentOffset: MaybeNumber };
export const Range = Schema.Struct(range);

export const startsAtTop = ({ StartLine, ByteOffset, ContentOffset }: typeof Range.Type) =>
  (StartLine ?? 1) <= 1 && !ByteOffset && !ContentOffset;

const reads = (path: string, lines: typeof Range.Type) => ({
  reads: [{ path, whole: startsAtTop(lines) && !lines.EndLine }],
});

const manageTask: ToolReader = ({ Action }) =>
  Effect.succeed({ kind: Action === "send_input" ? "code" : "task-control" });

const callMcpTool: ToolReader = ({ ToolName, Arguments: inner }) => {
  const args = shaped(ToolArguments, shaped(Json, inner) ?? inner);
  return Effect.succeed(unknownTool(shaped(Schema.String, ToolName) ?? "", args ?? {}));
};

/** Both generations of names: the short ones arrived in about 1.5.2. */
export const toolbox: Toolbox = {
  cosmetic: [
    "toolSummary",
    "toolAction",
    "WaitMsBeforeAsync",
    "Description",
    "Instruction",
    "explanation",
    "waitForPreviousTools",
    "Blocking",
    "SafeToAutoRun",
  ],
  tools: {
    read_file: tool("read", { Path, ...range }, (args) => reads(args.Path, args)),
    view_file: tool("read", { AbsolutePath: Path, ...range }, (args) => reads(args.AbsolutePath, args)),
    write_file: tool("write", { Path, Append: MaybeBoolean }, (args) => ({
      writes: [{ path: args.Path, how: args.Append ? "append" : "replace" }],
    })),
    write_to_file: writesFile("TargetFile", "replace"),
    edit_file: writesFile("Path", "edit"),
    replace_file_content: writesFile("TargetFile", "edit"),
    multi_replace_file_content: writesFile("TargetFile", "edit"),
    list_dir: tool("list", { DirectoryPath: Path }, ({ DirectoryPath }) => ({ lists: [DirectoryPath] })),
    find_by_name: tool("list", { SearchDirectory: Path }, ({ SearchDirectory }) => ({ lists: [SearchDirectory] })),
    grep_search: tool("list", { SearchPath: Path, MatchPerLine: MaybeBoolean }, (args) =>
      searches(args.SearchPath, args.MatchPerLine !== false),
    ),
    run_command: tool("shell", { CommandLine: Schema.String, Cwd: MaybeString }, ({ CommandLine, Cwd }) => ({
      command: CommandLine,
      cwd: Cwd || undefined,
    })),
    read_url_content: tool("fetch", { Url: Schema.String }, ({ Url }) => fetches(Url)),
    manage_task: manageTask,
    call_mcp_tool: callMcpTool,
    ...toolsOfKind("code", "run_workflow", "send_command_input", "notebook_execution"),
    ...toolsOfKind("task-control", "command_status", "manage_subagents", "wait"),
    ...toolsOfKind("web-search", "search_web", "search_marketplace"),
    ...toolsOfKind("subagent", "invoke_subagent", "swarm"),
    ...toolsOfKind("message", "send_message", "manage_inbox"),
    ...toolsOfKind("question", "ask_question", "ask_permission"),
    ...toolsOfKind("inert", "define_subagent", "schedule", "generate_image", "update_steps", "finish"),
    ...toolsOfKind("inert", "list_permissions", "list_resources", "read_resource"),
  },
};
