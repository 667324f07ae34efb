import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const ORDER = "folders(order)";
const RESTRICTED = "eslint(no-restricted-imports)";

/** A file, its text, and the rule that rejects it. */
const CASES: Array<[string, string, string?]> = [
  ["src/hook/down.ts", 'export * from "../ledger/read.ts";'],
  ["src/ledger/up.ts", 'import "../hook/handle.ts";', ORDER],
  ["src/ledger/up-again.ts", 'export { handleHook } from "../hook/handle.ts";', ORDER],
  ["src/ledger/up-for-a-type.ts", 'import type { A } from "../hook/handle.ts"; export type B = A;', ORDER],
  ["src/ledger/up-in-a-type.ts", 'export type B = import("../hook/handle.ts").A;', ORDER],
  ["src/daemon/up-on-use.ts", "export const load = (name) => import(`../panel/${name}.ts`);", ORDER],
  ["src/observe/tree/down.ts", 'import "../git/history.ts"; import "../settings.ts";'],
  ["src/observe/git/up.ts", 'import "../tree/manifest.ts";', ORDER],
  ["src/observe/unlisted/sideways.ts", 'import "../git/history.ts";', ORDER],
  ["src/unlisted/alone.ts", "export const one = 1;", ORDER],
  ["src/policy/platform.ts", 'import "../platform/files.ts";', ORDER],
  ["src/analysis/shell/disk.ts", 'export const load = () => import("node:fs/promises");', RESTRICTED],
  ["src/hosts/codex/policy.ts", 'export * from "../../policy/decide.ts";', RESTRICTED],
  ["src/cli/hook-main.ts", 'export const load = () => import("../mirror/push.ts");', RESTRICTED],
];

test("the linter rejects each import that could close a cycle between folders, or that crosses a boundary", () => {
  const copied = [".oxlintrc.json", "test/lint/folder-order.js"].map((file) => [file, readFileSync(file, "utf8")]);
  const { root } = project(Object.fromEntries([...copied, ...CASES]), { git: false });
  const oxlint = [resolve("node_modules/oxlint/bin/oxlint"), "--format", "json"];
  const { status, stdout } = spawnSync(process.execPath, oxlint, { cwd: root, encoding: "utf8" });

  const rejected = JSON.parse(stdout).diagnostics.map(({ filename, code }) => `${filename} ${code}`);
  const expected = CASES.flatMap(([file, , rule]) => (rule === undefined ? [] : [`${file} ${rule}`]));
  expect(rejected.toSorted()).toEqual(expected.toSorted());
  expect(status).toBe(1);
});
