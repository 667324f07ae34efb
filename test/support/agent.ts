import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { parse } from "shell-quote";
import { withCliOnPath } from "./cli-on-path.ts";
import { FIXED_CART, type Project } from "./project.ts";

interface Answer {
  decision: "allow" | "deny" | "force_ask" | "continue";
  reason: string;
}

interface Options {
  id?: string;
  /** The conversation that started this one. */
  parent?: string;
  /** The agent's shell can neither see nor write the real HOME. */
  sandboxed?: boolean;
  /** Fields to put in every payload. */
  payload?: object;
}

/** The arguments of a lone `gravitas` call in which the shell has nothing to expand. */
const gravitasArguments = (command: string) => {
  if (!command.startsWith("gravitas ") || /[$`~{[\n]/.test(command)) return undefined;
  const words = parse(command).slice(1);
  return words.every((word) => typeof word === "string") ? words : undefined;
};

/**
 * A scripted Antigravity agent. Each call goes through the built hooks and then really happens, unless a hook
 * denied it. `approve` plays the person who answers a question.
 */
export function agent(shop: Project, { id = "conversation-1", parent, sandboxed = false, payload = {} }: Options = {}) {
  const brain = join(shop.home, ".gemini/antigravity-cli/brain", id);
  const transcriptPath = join(brain, ".system_generated/logs/transcript_full.jsonl");
  mkdirSync(dirname(transcriptPath), { recursive: true });
  const env = withCliOnPath(shop);
  const shellEnv = { ...env, ANTIGRAVITY_CONVERSATION_ID: id, ...(sandboxed && { HOME: "/dev/null/home" }) };

  let lastUserInput = parent ? "" : "Fix the cart total.";
  let step = 0;
  const questions: string[] = [];
  const transcribe = (row: object) => appendFileSync(transcriptPath, `${JSON.stringify(row)}\n`);
  if (parent)
    transcribe({ step_index: 0, type: "SYSTEM_MESSAGE", content: `[Message] sender=${parent} content=Help.` });

  const hook = (event: string, fields: object = {}) => {
    const common = { conversationId: id, cwd: shop.root, workspacePaths: [shop.root], artifactDirectoryPath: brain };
    const input = JSON.stringify({
      ...common,
      transcriptPath,
      lastUserInput,
      hookEventName: event,
      ...payload,
      ...fields,
    });
    const stdout = shop.hook("antigravity", event, input, env);
    return stdout === "" ? { decision: "allow", reason: "" } : JSON.parse(stdout);
  };

  /** The before-hook alone. `finish` sends the after-hook. */
  const begin = (name: string, args: object) => {
    step += 2;
    const fields = { stepIdx: step, toolCall: { name, args, id: `call-${step}` } };
    const answer: Answer = hook("PreToolUse", fields);
    if (answer.decision === "force_ask") questions.push(answer.reason);
    return { ...answer, step, finish: (error = "") => hook("PostToolUse", { ...fields, error }) };
  };

  const absolute = (file: string) => (isAbsolute(file) ? file : shop.path(file));

  const tool = (name: string, args: object, act: () => void): Answer => {
    const { decision, reason, finish } = begin(name, args);
    if (decision !== "allow") return { decision, reason };
    try {
      act();
    } catch (error) {
      finish(String(error));
      return { decision, reason };
    }
    finish();
    return { decision, reason };
  };

  const shell = (command: string) => {
    const args = shop.cold ? undefined : gravitasArguments(command);
    if (args !== undefined) return shop.gravitas(args, { env: shellEnv, cwd: shop.root });
    const { status, ...output } = spawnSync("sh", ["-c", command], { cwd: shop.root, env: shellEnv, encoding: "utf8" });
    return { code: status, ...output };
  };

  const run = (command: string, { approve = false } = {}) => {
    const {
      decision,
      reason,
      finish,
      step: stepIndex,
    } = begin("run_command", { CommandLine: command, toolSummary: `Step ${step}` });
    if (decision === "deny" || (decision === "force_ask" && !approve))
      return { decision, reason, code: null, output: "" };
    const { code, stdout, stderr } = shell(command);
    transcribe({
      step_index: stepIndex,
      type: "GENERIC",
      status: "DONE",
      content: `Command exited with code ${code}.`,
    });
    finish();
    return { decision, reason, code, output: stdout + stderr };
  };

  const read = (file: string, range: object = {}) =>
    tool("read_file", { Path: absolute(file), ...range }, () => readFileSync(absolute(file)));

  const write = (file: string, content: string) =>
    tool("write_file", { Path: absolute(file), Content: content, Overwrite: true }, () => {
      mkdirSync(dirname(absolute(file)), { recursive: true });
      writeFileSync(absolute(file), content);
    });

  const edit = (file: string, from: string, to: string) =>
    tool("edit_file", { Path: absolute(file), Target: from, Replacement: to }, () => {
      const text = readFileSync(absolute(file), "utf8");
      if (!text.includes(from)) throw new Error("target content not found");
      writeFileSync(absolute(file), text.replace(from, to));
    });

  return {
    id,
    /** Every question that the person was asked. */
    questions,
    hook,
    begin,
    run,
    read,
    write,
    edit,
    /** Runs JavaScript from a file in the temp folder, so that no hook can see what it does. */
    script: (code: string) => {
      const file = join(shop.temp, `script-${step}.cjs`);
      writeFileSync(file, `const fs = require("node:fs");\n${code}`);
      return run(`node '${file}'`);
    },
    prompt: (text: string) => {
      lastUserInput = text;
      return hook("PreInvocation", { invocationNum: 0, initialNumSteps: step });
    },
    stop: (fields: object = {}): Answer => {
      step += 1;
      return hook("Stop", { terminationReason: "NO_TOOL_CALL", fullyIdle: true, executionNum: step, ...fields });
    },
    start: (flags = "--scope src") => run(`gravitas task start "Round the total" ${flags}`),
    prove: () => run("gravitas prove"),
    /** Reads `src/cart.js` and fixes its bug. */
    fix: () => {
      read("src/cart.js");
      return write("src/cart.js", FIXED_CART);
    },
    status: () => shop.gravitas(["status", "--json", "--session", parent ?? id]).json(),
    ledgerPath: shop.path(`.gravitas/sessions/${parent ?? id}/events.jsonl`),
    events: () =>
      shop
        .read(`.gravitas/sessions/${parent ?? id}/events.jsonl`)
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

export type Agent = ReturnType<typeof agent>;
