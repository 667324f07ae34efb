import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { nodeProcesses } from "../../src/platform/processes.ts";
import { runPromise } from "../support/platform.ts";

const HERE = { cwd: tmpdir(), env: process.env, timeoutSeconds: 30 };

const capture = (script: string, options = {}) =>
  runPromise(nodeProcesses.capture({ ...HERE, command: [script], shell: "/bin/sh", ...options }));

test("a program gets its input, and its two outputs are kept apart", async () => {
  const ran = await capture("cat; echo oops >&2; exit 3", { input: "é".repeat(200_000) });
  expect(ran).toEqual({ end: { type: "exited", code: 3 }, stdout: "é".repeat(200_000), stderr: "oops\n" });
});

test("a program that reads none of a long input still has its exit code", async () => {
  expect((await capture("exit 0", { input: "x".repeat(4_000_000) })).end).toEqual({ type: "exited", code: 0 });
});

test.each([
  [10, "saved\n"],
  [0, ""],
])("after a timeout with %i s of grace, the last words are %j", async (graceSeconds, stdout) => {
  const ran = await capture("trap 'echo saved; exit' TERM; sleep 60 & wait", { timeoutSeconds: 1, graceSeconds });
  expect(ran).toMatchObject({ end: { type: "timed-out" }, stdout });
});

test.each([
  [["no-such-program"], "no-such-program is not on PATH"],
  [["echo", "a\0b"], "null bytes"],
])("%j is not started, and that is a result", async (command, cause) => {
  const { exitCode, note } = await runPromise(nodeProcesses.execute({ ...HERE, command }));
  expect({ exitCode, note }).toEqual({ exitCode: null, note: expect.stringContaining(cause) });
});
