import { describe, expect, test } from "vitest";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";
import { adapterOf, captured, recorded } from "./captured.ts";

const hook = recorded("antigravity");
const { encode, lateResult } = adapterOf("antigravity");
const payloadOf = (name: string) => captured("antigravity").find((line) => line.name === name).payload;

const PARENT = "3f6c1a52-8d47-4b90-a1e3-5c2d7e9b0f14";
const CHILD = "b82e47d0-61c9-4f35-9a78-0d4e6c1f2a93";
const src = (file: string) => `/home/dev/shop/src/${file}`;
const before = (call: object) => ({ type: "before", call });
const writes = (path: unknown, how: string) => before({ kind: "write", writes: [{ path, how }] });
const reads = (path: string, whole: boolean) => before({ kind: "read", reads: [{ path, whole }] });
const stop = (finished: boolean, pending = "none") => ({ type: "stop", finished, pending });

const MEANINGS = {
  "conversation-start": { type: "start" },
  "pre-invocation-first": { type: "prompt", from: "unsure", text: expect.stringContaining("rounding bug") },
  "post-invocation": { type: "other" },
  "read-file": reads(src("cart.ts"), true),
  "read-file-done": { type: "after", outcome: "ok", call: { id: "call_4107300000000015838" } },
  "read-file-line-range": reads(src("tax.ts"), false),
  "read-file-on-directory": before({ kind: "read" }),
  "write-file-new": writes("/home/dev/shop/test/cart.test.ts", "replace"),
  "write-file-append-uncanonical-path": writes(src("../CHANGELOG.md"), "append"),
  "edit-file": writes(src("cart.ts"), "edit"),
  "edit-file-tool-error": { type: "after", outcome: "failed" },
  "run-command-no-cwd-arg": before({ kind: "shell", command: "npm test", cwd: "/home/dev/shop" }),
  "run-command-exited-1-error-still-empty": { type: "after", outcome: "unknown" },
  "run-command-retry-volatile-args-bypass-sandbox": before({ command: "npm test" }),
  "run-command-daemon": before({ command: "npm run dev" }),
  "manage-task-send-input": before({ kind: "code" }),
  "invoke-subagent-flat-args": before({ kind: "subagent" }),
  "subagent-edit-own-conversation": writes(src("tax.ts"), "edit"),
  "subagent-reports-to-parent": before({ kind: "message" }),
  "mcp-eager-tool": before({ kind: "unknown", writes: [] }),
  "mcp-on-demand-tool": before({ kind: "unknown", writes: [{ path: src("price.ts"), how: "replace" }] }),
  "run-workflow-python": before({ kind: "code" }),
  "artifact-write-outside-workspace": writes(expect.stringMatching(/task\.md$/), "replace"),
  "ask-question": before({ kind: "question" }),
  "stop-background-work-pending": stop(true, "some"),
  "stop-normal": stop(true),
  "stop-eleventh-continue-is-ignored": stop(true),
  "stop-on-error": stop(false),
  "windows-write-file": writes("c:\\home\\dev\\shop\\src\\cart.ts", "replace"),
  "old-pre-invocation-no-event-name": { type: "prompt", from: "unsure", text: "" },
  "old-view-file-empty-workspace": reads(src("cart.ts"), true),
  "old-write-to-file-artifact-extra-post-args": { type: "after", outcome: "ok", call: { kind: "write" } },
  "old-replace-file-content": writes(src("cart.ts"), "edit"),
  "old-multi-replace-in-second-root": writes("/home/dev/shop-api/src/order.ts", "edit"),
  "old-run-command-with-cwd": before({ cwd: "/home/dev/shop", id: expect.stringMatching(/^step-15-/) }),
  "old-grep": before({ kind: "list", lists: ["/home/dev/shop/src"] }),
  "old-send-command-input": before({ kind: "code" }),
  "old-post-tool-use-null-tool-call": { type: "other" },
  "double-encoded-args": writes(src("price.ts"), "replace"),
  "app-stop-as-documented": stop(true),
};

test.each(captured("antigravity"))("$name", ({ name }) => {
  expect(hook(name).moment).toMatchObject(MEANINGS[name]);
});

test("a retry with another summary is the same call, and one that leaves the sandbox is not", () => {
  expect(hook("run-command-no-cwd-arg").moment.call.identity).toEqual({ CommandLine: "npm test" });
  expect(hook("run-command-retry-volatile-args-bypass-sandbox").moment.call.identity).toEqual({
    CommandLine: "npm test",
    BypassSandbox: true,
  });
});

test("the artifact folder is free, except for the host's own logs", () => {
  const artifacts = `/home/dev/.gemini/antigravity-cli/brain/${PARENT}`;
  expect(hook("edit-file")).toMatchObject({
    freeFolders: [artifacts],
    protectedPaths: [`${artifacts}/.system_generated`],
    latestPrompt: expect.stringContaining("rounding bug"),
  });
});

test.each([
  [3, true],
  [500, true],
  [2, false],
])("a read of lines 1 to %i of three is whole: %s", (EndLine, whole) => {
  const Path = project({ "cart.js": "a\nb\nc\n" }, { git: false }).path("cart.js");
  const toolCall = { name: "read_file", args: { Path, StartLine: 1, EndLine } };
  expect(hook("read-file-done", { toolCall }).moment.call.reads).toEqual([{ path: Path, whole }]);
});

const transcript = (...rows: object[]) => {
  const text = `${rows.map((row) => JSON.stringify(row)).join("\n")}\n{"step_index":99,"cut sho`;
  return { transcriptPath: project({ "log.jsonl": text }, { git: false }).path("log.jsonl") };
};

describe("a subagent", () => {
  const briefed = () => transcript({ type: "SYSTEM_MESSAGE", content: `[Message] sender=${PARENT} content=Look` });

  test("joins the parent that its transcript names", () => {
    expect(hook("subagent-edit-own-conversation", briefed())).toMatchObject({ session: PARENT, actor: CHILD });
  });

  test("is found on builds that send no prompt, under a transcript path with ~", () => {
    const HOME = briefed().transcriptPath.replace("/log.jsonl", "");
    const old = { lastUserInput: undefined, transcriptPath: "~/log.jsonl" };
    expect(hook("subagent-edit-own-conversation", old, { HOME })).toMatchObject({ session: PARENT, actor: CHILD });
  });

  test("stands alone while its parent is unknown", () => {
    expect(hook("subagent-edit-own-conversation")).toMatchObject({ session: CHILD, actor: CHILD, parentUnknown: true });
  });

  test("is not gated when it stops", () => {
    expect(hook("stop-normal", { lastUserInput: "" }).moment).toEqual({ type: "subagent-stop" });
  });

  test("is not a person whose prompt had no text", () => {
    const changes = { lastUserInput: "", ...transcript({ type: "USER_INPUT", content: "" }) };
    expect(hook("stop-normal", changes)).toMatchObject({ actor: "main", moment: { type: "stop" } });
  });
});

describe("exit codes come from the transcript", () => {
  const result = (content: string, step_index = 14) => ({ step_index, type: "GENERIC", content });
  const background = result("Tool is running as a background task with task id: abc/task-14");
  const finished = {
    type: "SYSTEM_MESSAGE",
    content: 'Task id "abc/task-14" finished with result:\nCommand exited with code 2.',
  };

  test.each([
    [[result("Command exited with code 1.\nCommand output:\nCommand exited with code 0.")], "failed", 1],
    [[result("Command exited with code 0.\nCommand output:\nCommand exited with code 1.")], "ok", 0],
    [[result("\t\tThe command failed with exit code: 3")], "failed", 3],
    [[result("\t\tThe command completed successfully.")], "ok", undefined],
    [[result("Cancelled.\nCommand output:\nCommand exited with code 0.")], "unknown", undefined],
    [[background, { ...finished, content: finished.content.replace("code 2", "code 0") }], "ok", undefined],
    [[result("Command exited with code 1.", 12)], "unknown", undefined],
    [[background], "unknown", undefined],
    [[background, finished], "failed", 2],
  ])("%j", (rows, outcome, exitCode) => {
    const { moment } = hook("run-command-exited-1-error-still-empty", transcript(...rows));
    expect([moment.outcome, moment.exitCode]).toEqual([outcome, exitCode]);
  });

  test("and so does what the command printed", () => {
    const log = transcript(result("Command exited with code 0.\nCommand output:\nsrc/a.js:1:x"));
    expect(hook("run-command-exited-1-error-still-empty", log).moment.output).toBe("src/a.js:1:x");
  });

  test("a row that was written after the after-hook is found when the command is repeated", () => {
    const planned = (...commands: string[]) => ({
      type: "PLANNER_RESPONSE",
      tool_calls: commands.map((CommandLine) => ({ name: "run_command", args: { CommandLine } })),
    });
    const log = transcript(
      planned("ls", "npm test"),
      result("Command exited with code 0.", 13),
      result("Command exited with code 1.", 14),
      planned("npm test"),
    );
    const repeat = { ...payloadOf("run-command-no-cwd-arg"), ...log };
    expect(runSync(lateResult("call_1", repeat))).toEqual({ id: "call_1", outcome: "failed", exitCode: 1 });
    expect(runSync(lateResult("step-13-x", repeat))).toMatchObject({ outcome: "ok" });
  });
});

test.each([
  ["PreToolUse", "deny", '{"decision":"deny","reason":"Why"}'],
  ["PreToolUse", "ask", '{"decision":"force_ask","reason":"Why"}'],
  ["Stop", "send-back", '{"decision":"continue","reason":"Why"}'],
  ["PreInvocation", "context", '{"injectSteps":[{"systemMessage":{"systemMessage":"Why"}}]}'],
  ["PreToolUse", "silent", ""],
  ["PreToolUse", "context", ""],
  ["PostToolUse", "deny", ""],
  ["PreInvocation", "deny", ""],
] as const)("%s answers %s with %j", (event, type, stdout) => {
  expect(encode(event, { type, text: "Why" }, payloadOf("pre-invocation-first"))).toBe(stdout);
});

test("an old build gets its context in the old form", () => {
  expect(encode("PreInvocation", { type: "context", text: "Why" }, payloadOf("old-pre-invocation-no-event-name"))).toBe(
    '{"injectSteps":[{"ephemeralMessage":"Why"}]}',
  );
});
