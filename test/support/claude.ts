import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { withCliOnPath } from "./cli-on-path.ts";
import { FIXED_CART, type Project } from "./project.ts";

interface Options {
  /** Where the agent works, if not at the top of the project. */
  cwd?: string;
  /** Its id, if it is a subagent. */
  subagent?: string;
}

const SESSION = "session-1";
let calls = 0;

/**
 * A scripted Claude Code agent, for what needs that host's channels: a notice for the person, context after a call, and
 * true exit codes. Each call goes through the built hooks and then really happens, unless a hook objected.
 */
export function claude(shop: Project, { cwd = shop.root, subagent }: Options = {}) {
  const env = { ...withCliOnPath(shop), CLAUDE_PROJECT_DIR: shop.root };
  const shellEnv = { ...env, CLAUDE_CODE_SESSION_ID: SESSION };

  const hook = (event: string, fields: object = {}) => {
    const transcript_path = join(shop.home, "transcript.jsonl");
    const payload = {
      session_id: SESSION,
      transcript_path,
      cwd,
      hook_event_name: event,
      agent_id: subagent,
      ...fields,
    };
    const answer = JSON.parse(shop.hook("claude-code", event, JSON.stringify(payload), env) || "{}");
    const { permissionDecision, permissionDecisionReason, additionalContext } = answer.hookSpecificOutput ?? {};
    return {
      decision: permissionDecision ?? answer.decision ?? "allow",
      reason: permissionDecisionReason ?? answer.reason,
      context: additionalContext,
      notice: answer.systemMessage,
    };
  };

  const tool = (
    tool_name: string,
    tool_input: object,
    act: () => { code?: number | null; output?: string; response?: object },
  ) => {
    const call = { tool_name, tool_input, tool_use_id: `call-${(calls += 1)}` };
    const before = hook("PreToolUse", call);
    if (before.decision !== "allow") return { ...before, code: null, output: "" };
    const { code = 0, output = "", response = { stdout: output, interrupted: false } } = act();
    const { context } =
      code === 0
        ? hook("PostToolUse", { ...call, tool_response: response })
        : hook("PostToolUseFailure", { ...call, error: `Exit code ${code}\n${output}` });
    return { ...before, context, code, output };
  };

  const read = (file: string) =>
    tool("Read", { file_path: resolve(cwd, file) }, () => ({ output: readFileSync(resolve(cwd, file), "utf8") }));

  const write = (file: string, content: string) =>
    tool("Write", { file_path: resolve(cwd, file), content }, () => {
      mkdirSync(dirname(resolve(cwd, file)), { recursive: true });
      writeFileSync(resolve(cwd, file), content);
      return {};
    });

  /** `meanwhile` happens after the command has ended, and before its after-hook. */
  const run = (command: string, meanwhile = () => {}) =>
    tool("Bash", { command }, () => {
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, env: shellEnv, encoding: "utf8" });
      meanwhile();
      return { code: status, output: stdout + stderr };
    });

  return {
    id: SESSION,
    hook,
    read,
    write,
    run,
    /** Tells the hooks that the command went to the background. It does not run. */
    background: (command: string) =>
      tool("Bash", { command, run_in_background: true }, () => ({ response: { backgroundTaskId: "task-1" } })),
    prompt: (prompt: string) => hook("UserPromptSubmit", { prompt, prompt_id: `prompt-${(calls += 1)}` }),
    stop: ({ busy = false } = {}) =>
      hook("Stop", {
        last_assistant_message: `Done ${(calls += 1)}`,
        background_tasks: busy ? [{ type: "shell" }] : [],
      }),
    prove: () => run("gravitas prove"),
    /** Reads `src/cart.js` and fixes its bug. */
    fix: () => {
      read("src/cart.js");
      return write("src/cart.js", FIXED_CART);
    },
    status: () => shop.gravitas(["status", "--json", "--session", SESSION], { cwd }).json(),
    events: (type?: string) =>
      readFileSync(join(cwd, `.gravitas/sessions/${SESSION}/events.jsonl`), "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line))
        .filter((event) => type === undefined || event.type === type),
  };
}
