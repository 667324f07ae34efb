import { createHash } from "node:crypto";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./scratch.js";

export const SHOP = {
  "package.json": JSON.stringify({ name: "shop", type: "module", scripts: { test: "node test/cart.test.js" } }),
  "src/cart.js": "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n",
  "test/cart.test.js": 'import { total } from "../src/cart.js";\nprocess.exit(total([1, 2]) === 3 ? 0 : 1);\n',
};

const claudeStyle = (event, { session, root, home }, id, [tool_name, tool_input, tool_response]) => ({
  session_id: session,
  transcript_path: join(home, "transcript.jsonl"),
  cwd: root,
  hook_event_name: event,
  permission_mode: "default",
  tool_name,
  tool_input,
  tool_use_id: id,
  ...(event === "PostToolUse" && { tool_response }),
});

/** For each host with hook commands: where `init` puts them, its tools, and the payload of a call. */
export const HOSTS = {
  antigravity: {
    settings: ".agents/hooks.json",
    read: (path) => ["read_file", { Path: path }],
    shell: (command) => ["run_command", { CommandLine: command, WaitMsBeforeAsync: 5000, toolSummary: "Run it" }],
    edit: (path, from, to) => ["edit_file", { Path: path, Target: from, Replacement: to }],
    payload: (event, { session, root, home }, id, [name, args]) => ({
      artifactDirectoryPath: join(home, ".gemini/antigravity-cli/brain", session),
      conversationId: session,
      cwd: root,
      hookEventName: event,
      lastUserInput: "Fix the rounding bug in the cart total and run the tests.",
      toolCall: { args, id, name },
      transcriptPath: join(home, ".gemini/antigravity-cli/brain", session, ".system_generated/logs/transcript.jsonl"),
      workspacePaths: [root],
    }),
  },
  "claude-code": {
    settings: ".claude/settings.json",
    read: (path) => [
      "Read",
      { file_path: path },
      { file: { filePath: path, startLine: 1, numLines: 1, totalLines: 1 } },
    ],
    shell: (command) => ["Bash", { command }, { stdout: "ok\n", stderr: "", interrupted: false }],
    edit: (path, from, to) => ["Edit", { file_path: path, old_string: from, new_string: to }, { filePath: path }],
    payload: claudeStyle,
  },
  codex: {
    settings: ".codex/hooks.json",
    read: (path) => ["Bash", { command: `cat ${path}` }, SHOP["src/cart.js"]],
    shell: (command) => ["Bash", { command }, "ok\n"],
    edit: (path, from, to) => [
      "apply_patch",
      { command: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n` },
      `Exit code: 0\nM ${path}\n`,
    ],
    payload: claudeStyle,
  },
};

/** The command that a host's settings give for an event, wherever in them it is nested. */
const commandFor = (settings, event, within = false) => {
  if (within && typeof settings.command === "string") return settings.command;
  return Object.entries(settings)
    .filter(([, value]) => typeof value === "object" && value !== null)
    .map(([key, value]) => commandFor(value, event, within || key === event))
    .find((command) => command !== undefined);
};

/** A scripted agent in a scratch workspace, with the real hooks installed, the service running and a task open. */
export const hookedAgent = (hostId, { files = SHOP, session = "bench" } = {}) => {
  const workspace = scratch(files);
  const { root, home, gravitas } = workspace;
  const host = HOSTS[hostId];
  gravitas(["init", "--host", hostId]);
  gravitas(["service", "start"]);
  const settings = JSON.parse(readFileSync(join(root, host.settings), "utf8"));
  const commands = new Map(["PreToolUse", "PostToolUse", "Stop"].map((event) => [event, commandFor(settings, event)]));
  const argv = (event) => ["/bin/sh", "-c", commands.get(event)];

  const cart = join(root, "src/cart.js");
  const payload = (event, id, call) => JSON.stringify(host.payload(event, { session, root, home }, id, call));
  /** Any answer but added context throws, so that a refusal is never timed as honest work. */
  const allowed = (event, input, env) => {
    const answer = workspace.run(argv(event), { input, env });
    if (answer !== "" && JSON.parse(answer).hookSpecificOutput?.additionalContext === undefined)
      throw new Error(`${event} answered: ${answer}`);
  };
  const perform = (id, call, action) => {
    allowed("PreToolUse", payload("PreToolUse", id, call));
    action?.();
    allowed("PostToolUse", payload("PostToolUse", id, call));
  };
  /** An agent's usual round: it reads, searches, edits and tests. */
  const usualCall = (turn) =>
    [
      host.read(cart),
      host.shell(`grep -rn "total${turn}" src | head -20`),
      host.edit(cart, "sum + price", `sum + price + ${turn}`),
      host.shell(`npm test -- --seed ${turn} 2>&1 | tail -20`),
    ][turn % 4];

  perform("read", host.read(cart));
  perform("start", host.shell("gravitas task start Fix --scope src"), () =>
    gravitas(["task", "start", "Fix", "--scope", "src", "--session", session]),
  );
  const ledger = join(root, ".gravitas/sessions", session, "events.jsonl");
  return { ...workspace, host, session, cart, ledger, argv, payload, allowed, perform, usualCall };
};

/**
 * Lengthens an agent's ledger to `count` events, by chaining copies of a real round of calls under new ids. The anchor
 * is removed, so the next hook adopts the ledger as it would after a move.
 */
export const lengthenLedger = (agent, count) => {
  const linesNow = () => readFileSync(agent.ledger, "utf8").trimEnd().split("\n");
  const before = linesNow().length;
  for (let turn = 0; turn < 4; turn++) agent.perform(`round-0-${turn}`, agent.usualCall(turn));
  agent.gravitas(["service", "stop"]);
  const lines = linesNow();
  const [existing, round] = [lines.length, lines.slice(before)];
  for (let copy = 1; lines.length < count; copy++) {
    for (const line of round) {
      const prev = createHash("sha256").update(lines.at(-1)).digest("hex");
      const event = JSON.parse(line.replaceAll("round-0-", `round-${copy}-`));
      lines.push(JSON.stringify({ ...event, seq: lines.length, prev }));
    }
  }
  appendFileSync(agent.ledger, `${lines.slice(existing).join("\n")}\n`);
  rmSync(join(agent.home, ".local/state/gravitas"), { recursive: true });
  agent.gravitas(["service", "start"]);
  agent.perform("adopt", agent.usualCall(0));
};
