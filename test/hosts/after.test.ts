import { expect, test } from "vitest";
import { adapterOf, recorded } from "./captured.ts";

test.each([
  ["claude-code", "tools/Grep/PostToolUse", "src/cart.js:1:export const total = 2;"],
  ["claude-code", "tools/Bash/exit-3/PostToolUseFailure", "out\nerr"],
  ["claude-code", "tools/Read/PostToolUse", undefined],
  ["codex", "tools/Bash/exit-3/PostToolUse", "out\nerr\n"],
  ["codex", "tools/apply_patch/PostToolUse", undefined],
  ["opencode", "tools/bash/exit-3/tool.execute.after", "out\nerr\n"],
  ["opencode", "tools/grep/tool.execute.after", expect.stringContaining("Line 1: export const total = 2;")],
  ["opencode", "tools/read/tool.execute.after", undefined],
])("%s: %s has what was shown, and takes context", (host, name, output) => {
  const { moment, takesContext } = recorded(host)(name);
  expect({ output: moment.output, takesContext }).toEqual({ output, takesContext: true });
});

const claudeBash = (tool_response: unknown) => recorded("claude-code")("tools/Bash/PostToolUse", { tool_response });

test("of an output that Claude Code saved to a file, only the preview was shown", () => {
  const { moment } = claudeBash({ stdout: "x".repeat(30_000), persistedOutputPath: "/tmp/out.txt" });
  expect(moment.output).toHaveLength(2000);
});

test.each([[{ interrupted: true }], [{ backgroundTaskId: "b1" }], [{ exitMeaning: "no_match" }], ["another shape"]])(
  "Claude Code's response %j is no exit code",
  (response) => {
    expect(claudeBash(response).moment.exitCode).toBeUndefined();
  },
);

test.each([
  ["claude-code", "PostToolUse"],
  ["claude-code", "PostToolUseFailure"],
  ["codex", "PostToolUse"],
])("%s carries context from %s", (host, hookEventName) => {
  const reply = adapterOf(host).encode(hookEventName, { type: "context", text: "Hint" }, undefined);
  expect(JSON.parse(reply)).toEqual({ hookSpecificOutput: { hookEventName, additionalContext: "Hint" } });
});
