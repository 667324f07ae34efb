import { expect, test } from "vitest";
import { kitFor } from "../../src/hosts/kit.ts";
import { runPromise } from "../support/platform.ts";
import { adapterOf } from "./captured.ts";

test.each([
  ["claude-code", "Stop"],
  ["codex", "Stop"],
  ["opencode", "session.idle"],
])("%s shows a notice, in which a file's name cannot steer the terminal", async (host, event) => {
  const { adapter, script } = await runPromise(kitFor(host));
  const stdout = adapter.encode(event, { type: "notice", text: "Verified.\nChanged a\u001B[2J.js" }, undefined);
  expect(script.replyIn(event, stdout)).toEqual({
    type: "notice",
    text: expect.stringMatching(/^Verified\.\nChanged a\\u001b\[2J\.js$/i),
  });
});

test("Antigravity's Stop has no field for a notice, and would fail on a stray one", () => {
  expect(adapterOf("antigravity").encode("Stop", { type: "notice", text: "Verified." }, undefined)).toBe("");
});
