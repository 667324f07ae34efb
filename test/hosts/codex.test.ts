import { expect, test } from "vitest";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";
import { adapterOf, recorded } from "./captured.ts";

const hook = recorded("codex");
const { encode, lateResult } = adapterOf("codex");

const transcript = (...rows: object[]) => {
  const text = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  return { transcript_path: project({ "rollout.jsonl": text }, { git: false }).path("rollout.jsonl") };
};

test.each([
  ["tools/UserPromptSubmit", { type: "prompt", from: "person" }],
  ["subagent/UserPromptSubmit#2", { type: "prompt", from: "system" }],
  ["tools/Bash/PreToolUse", { type: "before", call: { kind: "shell", command: "cat src/cart.js" } }],
  ["tools/Bash/PreToolUse#3", { call: { cwd: "/home/dev/shop/src" } }],
  ["tools/Bash/exit-3/PostToolUse", { type: "after", outcome: "unknown" }],
  ["tools/apply_patch/PostToolUse", { type: "after", outcome: "ok" }],
  ["tools/apply_patch/via-shell/PreToolUse", { call: { writes: [{ path: "via-shell.js", how: "replace" }] } }],
  ["subagent/spawn_agent/PreToolUse", { call: { kind: "subagent" } }],
  ["subagent/multi_agent_v1wait_agent/PreToolUse", { call: { kind: "task-control" } }],
  ["escalate/Bash/PermissionRequest", { type: "other" }],
  ["stop/Stop#2", { type: "stop", finished: true }],
])("%s", (name, moment) => {
  expect(hook(name).moment).toMatchObject(moment);
});

test("a patch names each file that it changes", () => {
  expect(hook("tools/apply_patch/PreToolUse").moment.call.writes).toEqual([
    { path: "src/cart.js", how: "edit" },
    { path: "src/new.js", how: "replace" },
    { path: "src/old.js", how: "delete" },
  ]);
});

test("an exit code comes from the call's own transcript row", () => {
  const completed = (id: string, exit_code: number) => ({ payload: { item: { id, exit_code } } });
  const log = transcript(completed("call_4", 3), completed("call_40", 0));
  expect(hook("tools/Bash/exit-3/PostToolUse", log).moment).toMatchObject({ outcome: "failed", exitCode: 3 });
});

test("a late exit code is the host's, whatever the command printed", () => {
  const told = (call_id: string, output: string) => ({ payload: { call_id, output } });
  const log = transcript(
    told("a", "Process exited with code 3\nOutput:\nProcess exited with code 0"),
    told("b", "Process running with session ID 7\nOutput:\nProcess exited with code 1"),
  );
  const late = (id: string) => runSync(lateResult(id, { session_id: "s", ...log }));
  expect(late("a")).toEqual({ id: "a", outcome: "failed", exitCode: 3 });
  expect(late("b")).toBeUndefined();
});

test("the project is the turn's folder, wherever the command runs", () => {
  const started = { type: "session_meta", payload: { cwd: "/home/dev/shop" } };
  const resumed = { type: "turn_context", payload: { cwd: "/home/dev/moved" } };
  expect(hook("tools/Bash/PreToolUse", { cwd: "/tmp", ...transcript(started) }).roots).toEqual(["/home/dev/shop"]);
  expect(hook("tools/Bash/PreToolUse", transcript(started, resumed)).roots).toEqual(["/home/dev/moved"]);
});

test("a question is sent as a denial, because Codex would run the tool", () => {
  expect(JSON.parse(encode("PreToolUse", { type: "ask", text: "Why" }, undefined))).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "Why" },
  });
});
