import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { patchWrites } from "../../analysis/shell/patch.ts";
import type { Call } from "../../domain/call.ts";
import { openCodeSettingsIn } from "../../domain/hook-settings.ts";
import { MAIN_ACTOR, type Moment } from "../../domain/hook.ts";
import { shaped } from "../../domain/primitives.ts";
import type { InvalidInput } from "../../domain/problem.ts";
import { printableLines } from "../../domain/text.ts";
import { Environment } from "../../platform/environment.ts";
import type { HostAdapter } from "../adapter.ts";
import { Anything, badPayload, decodePayload, maybe, MaybeBoolean, MaybeNumber, MaybeString } from "../payload.ts";
import { type CallEnding, callOf, exitedWith, Path, searches, tool, type Toolbox, withReadsWhole } from "../tools.ts";
import { fetchesUrl, listsFolder, outputOf, toolsOfKind, writesFile } from "../tools.ts";

const patches = tool("write", { patchText: Schema.String }, ({ patchText }) => ({ writes: patchWrites(patchText) }));

export const toolbox: Toolbox = {
  cosmetic: ["description"],
  tools: {
    read: tool("read", { filePath: Path, offset: MaybeNumber, limit: MaybeNumber }, ({ filePath, offset, limit }) => ({
      reads: [{ path: filePath, whole: (offset ?? 1) <= 1 && !limit }],
    })),
    edit: writesFile("filePath", "edit"),
    multiedit: writesFile("filePath", "edit"),
    write: writesFile("filePath", "replace"),
    apply_patch: patches,
    patch: patches,
    glob: listsFolder,
    list: listsFolder,
    grep: tool("list", { path: MaybeString }, ({ path }) => searches(path, true)),
    bash: tool("shell", { command: Schema.String, workdir: MaybeString }, ({ command, workdir }) => ({
      command,
      cwd: workdir || undefined,
    })),
    webfetch: fetchesUrl,
    ...toolsOfKind("web-search", "websearch", "codesearch"),
    ...toolsOfKind("subagent", "task"),
    ...toolsOfKind("question", "question", "plan_enter", "plan_exit"),
    ...toolsOfKind("inert", "todowrite", "todoread", "skill", "lsp", "invalid"),
  },
};

const HOST = "OpenCode";

const Part = Schema.Struct({
  type: MaybeString,
  text: MaybeString,
  synthetic: MaybeBoolean,
  tool: MaybeString,
  callID: MaybeString,
  state: maybe(Schema.Struct({ status: MaybeString, input: Anything, error: MaybeString })),
});

/** A plugin hook's two arguments, or a bus event's `properties`, with what only the shim knows. */
const Payload = Schema.Struct({
  input: maybe(Schema.Struct({ sessionID: MaybeString, tool: MaybeString, callID: MaybeString, args: Anything })),
  output: maybe(
    Schema.Struct({ args: Anything, output: MaybeString, metadata: Anything, parts: maybe(Schema.Array(Part)) }),
  ),
  properties: maybe(
    Schema.Struct({
      sessionID: MaybeString,
      part: maybe(Part),
      info: maybe(Schema.Struct({ parentID: MaybeString, directory: MaybeString })),
    }),
  ),
  shim: maybe(Schema.Struct({ directory: Schema.String, rootSession: MaybeString, interrupted: MaybeBoolean })),
});
type Payload = typeof Payload.Type;

const Metadata = Schema.Struct({
  exit: MaybeNumber,
  display: maybe(Schema.Struct({ lineStart: MaybeNumber, lineEnd: MaybeNumber, totalLines: MaybeNumber })),
});

// The person or a permission rule said no, or the turn was stopped: the tool itself did not fail.
const REFUSED = /^The user (?:rejected|dismissed|has specified a rule)|^Tool execution (?:aborted|was interrupted)/;

const callIn = (sent: Pick<typeof Part.Type, "tool" | "callID"> | null | undefined, args: unknown, { shim }: Payload) =>
  sent?.tool && sent.callID
    ? callOf(toolbox, { id: sent.callID, tool: sent.tool, args, cwd: shim?.directory })
    : Effect.fail(badPayload(HOST, "it names no tool call"));

const finished = (call: Call, sent: unknown): { call: Call } & CallEnding => {
  const { exit, display } = shaped(Metadata, sent) ?? {};
  // A command that timed out or was aborted has no exit code.
  if (call.kind === "shell") return { call, ...(typeof exit === "number" ? exitedWith(exit) : { outcome: "unknown" }) };
  const isWhole = display?.lineStart === 1 && display.lineEnd === display.totalLines;
  return { call: display?.totalLines ? withReadsWhole(call, isWhole) : call, outcome: "ok" };
};

const promptIn = ({ output }: Payload, inSubagent: boolean): Moment => {
  // The shim's send-backs and the host's own notices are synthetic.
  const typed = (output?.parts ?? []).filter((part) => !part.synthetic);
  const text = typed.flatMap((part) => part.text ?? []).join("\n");
  return { type: "prompt", text, from: inSubagent || typed.length === 0 ? "system" : "person" };
};

const momentOf = Effect.fnUntraced(function* (
  event: string,
  payload: Payload,
  inSubagent: boolean,
): Effect.fn.Return<Moment, InvalidInput> {
  const { input, output, properties } = payload;
  switch (event) {
    case "session.created":
      return { type: inSubagent ? "subagent-start" : "start" };
    case "session.compacted":
      return { type: "start" };
    case "chat.message":
      return promptIn(payload, inSubagent);
    // The arguments are in `output` before the call, and in `input` after it.
    case "tool.execute.before":
      return { type: "before", call: yield* callIn(input, output?.args, payload) };
    case "tool.execute.after": {
      const call = yield* callIn(input, input?.args, payload);
      return { type: "after", ...finished(call, output?.metadata), ...outputOf(call, output?.output) };
    }
    case "message.part.updated": {
      // A tool that throws fires no after-hook.
      const state = properties?.part?.state;
      if (state?.status !== "error") return { type: "other" };
      const call = yield* callIn(properties?.part, state.input, payload);
      return { type: "after", call, outcome: REFUSED.test(state.error ?? "") ? "cancelled" : "failed" };
    }
    case "session.idle":
      if (inSubagent) return { type: "subagent-stop" };
      return { type: "stop", finished: !payload.shim?.interrupted, pending: "none" };
    default:
      return { type: "other" };
  }
});

const decode: HostAdapter["decode"] = Effect.fnUntraced(function* (name, sent) {
  const event = name.replace(/^event:/, "");
  const payload = yield* decodePayload(HOST, Payload, sent);
  const { input, properties, shim } = payload;
  // A few bus events, such as `file.edited`, belong to no session.
  const own = input?.sessionID ?? properties?.sessionID ?? "";
  const session = shim?.rootSession ?? properties?.info?.parentID ?? own;
  const moment = yield* momentOf(event, payload, session !== own);
  if (own === "" && moment.type !== "other") return yield* badPayload(HOST, "it has no sessionID");

  const directory = shim?.directory ?? properties?.info?.directory ?? undefined;
  const { XDG_CONFIG_HOME, XDG_DATA_HOME } = yield* Environment;
  const data = `${XDG_DATA_HOME || "~/.local/share"}/opencode`;
  return {
    session,
    actor: session === own ? MAIN_ACTOR : own,
    roots: directory === undefined ? [] : [directory],
    cwd: directory,
    freeFolders: [`${data}/plans`, `${data}/tool-output`],
    protectedPaths: XDG_CONFIG_HOME ? openCodeSettingsIn(`${XDG_CONFIG_HOME}/opencode`) : [],
    takesContext: moment.type === "start" || moment.type === "prompt" || event === "tool.execute.after",
    moment,
  };
});

export const opencode: HostAdapter = {
  id: "opencode",
  canAsk: false,
  hooksTypedInput: true,
  // OpenCode tells a shell nothing of its session, so the shim sets these.
  sessionVariable: "GRAVITAS_SESSION",
  actorVariable: "GRAVITAS_ACTOR",
  beforeEvents: ["tool.execute.before"],
  decode,
  // The shim is the only reader, and takes a reply as it is.
  encode: (_event, reply) => {
    if (reply.type === "silent") return "";
    if (reply.type === "notice") return JSON.stringify({ type: "notice", text: printableLines(reply.text) });
    return JSON.stringify({ type: reply.type === "ask" ? "deny" : reply.type, text: reply.text });
  },
};
