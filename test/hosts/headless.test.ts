import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allKits } from "../../src/hosts/kit.ts";
import { failureOf } from "../../src/run/outcome.ts";
import { runPromise } from "../support/platform.ts";

const kits = await runPromise(allKits);
const headlessOf = (host: string) => kits.find(({ adapter }) => adapter.id === host).headless;
const request = { prompt: "Fix it", cwd: "/shop", timeoutSeconds: 600 };
const lines = (...rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");

const classOf = (host: string, stdout: string, code = 0, stderr = "") =>
  failureOf({ end: { type: "exited", code }, stdout, stderr }, headlessOf(host).normalise(stdout))?.class;

describe.each(kits)("$adapter.id", ({ adapter, headless }) => {
  test("a plain run widens no permission", () => {
    const { args, env } = headless.plan(request);
    expect(JSON.stringify([args, env])).not.toMatch(/danger|bypass|permission|allow|sandbox|--auto|--mode|trust/i);
  });

  test("a prompt is never taken for a flag", () => {
    const { args, stdin } = headless.plan({ ...request, prompt: "--yolo" });
    expect(args).not.toContain("--yolo");
    expect(stdin + args.at(-1)).toContain("--yolo");
  });

  test("the answer is found after a banner, and with CRLF", () => {
    const stdout = `Update available\r\n${lines(...headless.sampleOutput).replaceAll("\n", "\r\n")}\r\n`;
    expect(headless.normalise(stdout)).toMatchObject({ text: "Done.", usage: { inputTokens: 120, outputTokens: 8 } });
  });

  test("output that is not the host's format is never a success", () => {
    const junk = fc.oneof(fc.string(), fc.json());
    fc.assert(
      fc.property(junk, (stdout) => classOf(adapter.id, stdout) !== undefined),
      { seed: 1 },
    );
  });
});

describe("Antigravity, on its documented output", () => {
  const result = (fields: object) => JSON.stringify({ conversation_id: "c", status: "SUCCESS", ...fields }, null, 2);

  test("the prompt comes last, and the workspace and time limit are passed", () => {
    expect(headlessOf("antigravity").plan({ ...request, model: "flash", effort: "low" }).args).toEqual(
      "--output-format json --add-dir /shop --print-timeout 600s --model flash --effort low -p"
        .split(" ")
        .concat("Fix it"),
    );
  });

  test.each([
    [result({ response: "Done." }), 0, undefined],
    [result({ response: "", denied_actions: [{ action: "command" }] }), 0, "empty"],
    [result({ response: "Half", finished_reason: "print_timeout" }), 3, "timeout"],
    ["Working\nError: timed out waiting for response\n", 0, "timeout"],
    [result({ response: "Half", finished_reason: "interrupted" }), 0, "host"],
    [result({ status: "ERROR", error: "RESOURCE_EXHAUSTED: quota reached" }), 3, "upstream"],
  ])("%s with exit %i is %s", (stdout, code, failure) => {
    expect(classOf("antigravity", stdout, code)).toBe(failure);
  });
});

test("Claude Code's failed result keeps its session and cost", () => {
  const failed = { type: "result", is_error: true, subtype: "error_max_turns", session_id: "s", total_cost_usd: 2 };
  expect(headlessOf("claude-code").normalise(lines(failed))).toMatchObject({
    error: "error_max_turns",
    sessionId: "s",
    usage: { costUsd: 2 },
  });
});

test("Codex's warnings are no failure, and its failed turn is", () => {
  const answer = { type: "item.completed", item: { type: "agent_message", text: "Done." } };
  expect(classOf("codex", lines({ type: "error", message: "Reconnecting" }, answer))).toBeUndefined();
  expect(classOf("codex", lines(answer, { type: "turn.failed", error: { message: "status 503" } }))).toBe("upstream");
});

test("what OpenCode said before a refused call is not its answer", () => {
  const step = { type: "step_start" };
  expect(classOf("opencode", lines(step, { type: "text", part: { text: "Let me look." } }, step))).toBe("empty");
});

test.each([
  ["API Error: 529 overloaded", "upstream"],
  ["HTTP 429", "upstream"],
  ["SyntaxError at line 503", "host"],
  ["Not logged in", "environment"],
])("an exit with %j is of class %s", (stderr, failure) => {
  expect(classOf("claude-code", "", 1, stderr)).toBe(failure);
});
