import * as Schema from "effect/Schema";
import { patchWrites } from "../../analysis/shell/patch.ts";
import { Path, tool, type Toolbox, toolsOfKind } from "../tools.ts";

/** The host runs a namespace and a tool's name together, for some tools and not for others. */
const agentTools = (...names: ReadonlyArray<string>) => names.flatMap((name) => [name, `multi_agent_v1${name}`]);

/** There is no tool for reading text: reads arrive as shell commands. */
export const toolbox: Toolbox = {
  cosmetic: ["description"],
  tools: {
    Bash: tool("shell", { command: Schema.String }, ({ command }) => ({ command })),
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
