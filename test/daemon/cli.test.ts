import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { staleHooksNotice } from "../../src/cli/output.ts";
import { CLI, project } from "../support/project.ts";

test("a usage error is its message and where to find help, on stderr", () => {
  const { code, stdout, stderr } = project({}, { git: false }).gravitas(["service", "status", "--jsno"]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([
    expect.stringContaining("--jsno"),
    "Run `gravitas service status --help` to see how it is used.",
  ]);
});

test.skipIf(process.platform === "win32")("a reader that leaves early changes neither stderr nor the exit code", () => {
  const { env } = project({}, { git: false });
  const script = '{ "$@"; echo "exit $?" >&2; } | true';
  const { stderr } = spawnSync("sh", ["-c", script, "sh", process.execPath, CLI, "service", "status"], { env });
  expect(`${stderr}`).toBe("exit 1\n");
});

test.each([
  ["1.10.0", "1.9.0", "This CLI is 1.10.0, and the hooks still run 1.9.0. Run `gravitas init` to update them."],
  ["1.9.0", "1.9.0", "The hooks run another build of Gravitas 1.9.0. Run `gravitas init` to update them."],
  ["1.9.0", "1.10.0", undefined],
  ["1.9.0-rc.1", "1.9.0", undefined],
])("a CLI of %s beside hooks of %s", (cli, hooks, notice) => {
  expect(staleHooksNotice({ version: cli, build: "a" }, { version: hooks, build: "b" })).toBe(notice);
});
