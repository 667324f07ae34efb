import * as Schema from "effect/Schema";
import { patchWrites } from "../../analysis/shell/patch.ts";
import { MaybeNumber, MaybeString } from "../payload.ts";
import { fetches, Path, searches, tool, type Toolbox, toolsOfKind } from "../tools.ts";

const editsFile = tool("write", { filePath: Path }, (args) => ({ writes: [{ path: args.filePath, how: "edit" }] }));
const patches = tool("write", { patchText: Schema.String }, ({ patchText }) => ({ writes: patchWrites(patchText) }));
const lists = tool("list", { path: MaybeString }, ({ path }) => searches(path, false));

export const toolbox: Toolbox = {
  cosmetic: ["description"],
  tools: {
    read: tool("read", { filePath: Path, offset: MaybeNumber, limit: MaybeNumber }, ({ filePath, offset, limit }) => ({
      reads: [{ path: filePath, whole: (offset ?? 1) <= 1 && !limit }],
    })),
    edit: editsFile,
    multiedit: editsFile,
    write: tool("write", { filePath: Path }, (args) => ({ writes: [{ path: args.filePath, how: "replace" }] })),
    apply_patch: patches,
    patch: patches,
    glob: lists,
    list: lists,
    grep: tool("list", { path: MaybeString }, ({ path }) => searches(path, true)),
    bash: tool("shell", { command: Schema.String, workdir: MaybeString }, ({ command, workdir }) => ({
      command,
      cwd: workdir || undefined,
    })),
    webfetch: tool("fetch", { url: Schema.String }, ({ url }) => fetches(url)),
    ...toolsOfKind("web-search", "websearch", "codesearch"),
    ...toolsOfKind("subagent", "task"),
    ...toolsOfKind("question", "question", "plan_enter", "plan_exit"),
    ...toolsOfKind("inert", "todowrite", "todoread", "skill", "lsp", "invalid"),
  },
};
