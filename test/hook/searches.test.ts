import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { project, SHOP } from "../support/project.ts";

const FILES = { ...SHOP, "src/tax.js": "export const rate = 20;\n", "src/deep/fee.js": "export const fee = rate;\n" };
const SOURCES = ["src/cart.js", "src/deep/fee.js", "src/tax.js"];

/** Sends a call through Claude Code's hooks, and gives the files that may then be edited. */
function editableAfter(tool: string, input: object, respond: (root: string) => object) {
  const shop = project(FILES);
  const hook = (event: string, fields: object) => {
    const payload = { session_id: "session", cwd: shop.root, hook_event_name: event, ...fields };
    return shop.hook("claude-code", event, JSON.stringify(payload), shop.env);
  };
  const search = { tool_name: tool, tool_input: input, tool_use_id: "search" };
  hook("PreToolUse", search);
  shop.gravitas(["task", "start", "Edit", "--scope", "src", "--session", "session"]);
  hook("PostToolUse", { ...search, tool_response: respond(shop.root) });
  return SOURCES.filter((file) => {
    const edit = { file_path: shop.path(file), old_string: "export", new_string: "" };
    const reply = hook("PreToolUse", { tool_name: "Edit", tool_input: edit, tool_use_id: file });
    expect(reply).toMatch(/^$|\(read-first\)/);
    return reply === "";
  });
}

describe("a search counts as a read of the files whose lines it showed", () => {
  test.each([
    ["grep -rn rate src", ["src/deep/fee.js", "src/tax.js"]],
    ["git grep rate", ["src/deep/fee.js", "src/tax.js"]],
    ["cd src && grep -r fee .", ["src/deep/fee.js"]],
    ["find src -name '*.js' | xargs grep -n fee", ["src/deep/fee.js"]],
    ["grep -rn rate src | grep -v fee", ["src/tax.js"]],
    ["grep rate src/*.js", ["src/tax.js"]],
    ["grep -h rate src/*.js", ["src/tax.js"]],
    ["grep -n rate src/tax.js; grep -n rate src/cart.js; true", ["src/tax.js"]],
    ["grep -rl rate src", []],
    ["grep -c rate src/*.js", []],
    ["grep -rn rate src | cut -d: -f1", []],
    ["grep -rn rate src | wc -l", []],
    ["grep -rn nothing src; echo 'src/tax.js:1: undefined name'", []],
  ])("%s", (command, expected) => {
    const run = (cwd: string) => ({ stdout: spawnSync("sh", ["-c", command], { cwd, encoding: "utf8" }).stdout });
    expect(editableAfter("Bash", { command }, run)).toEqual(expected);
  });

  test.each([
    ["content", "src/tax.js:1:export const rate = 20;", ["src/tax.js"]],
    ["files_with_matches", "src/tax.js", []],
    ["count", "src/tax.js:1", []],
  ])("the Grep tool's %s", (mode, content, expected) => {
    const input = { pattern: "20", path: "src", output_mode: mode };
    expect(editableAfter("Grep", input, () => ({ mode, content }))).toEqual(expected);
  });

  test.each([
    ["grep rate src/tax.js", ["src/tax.js"]],
    ["grep rate src/*.js", []],
    ["grep -r rate src", []],
  ])("where the host gives no output: %s", (command, expected) => {
    expect(editableAfter("Bash", { command }, () => ({}))).toEqual(expected);
  });
});
