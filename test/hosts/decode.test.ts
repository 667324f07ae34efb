import * as Effect from "effect/Effect";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { adapters } from "../../src/hosts/registry.ts";
import { unknownTool } from "../../src/hosts/unknown-tool.ts";
import { runSync } from "../support/platform.ts";
import { captured, decoding, recorded } from "./captured.ts";

/** The payload with one value, at any depth, replaced. */
const damaged = (value, route: number[], junk: unknown) => {
  const keys = value && typeof value === "object" ? Object.keys(value) : [];
  if (route.length === 0 || keys.length === 0) return junk;
  const key = keys[route[0] % keys.length];
  return Object.assign(structuredClone(value), { [key]: damaged(value[key], route.slice(1), junk) });
};

describe.each(adapters)("$id", ({ id, beforeEvents }) => {
  test("every captured payload decodes, and every before-hook is a call of a known tool", () => {
    for (const { name, event, payload } of captured(id)) {
      const { moment } = runSync(decoding(id, event, payload));
      expect(moment.type === "before", name).toBe(beforeEvents.includes(event));
      if (moment.type === "before" && !name.startsWith("mcp")) expect(moment.call.kind, name).not.toBe("unknown");
    }
  });

  test("a damaged payload is a Problem or a hook, and a before-hook is never passed over", () => {
    const route = fc.array(fc.nat(), { maxLength: 4 });
    const check = ({ event, payload }, steps: number[], junk: unknown) => {
      const result = runSync(Effect.result(decoding(id, event, damaged(payload, steps, junk))));
      if (result._tag === "Failure") expect(result.failure.next).not.toBe("");
      else expect(result.success.moment.type === "before").toBe(beforeEvents.includes(event));
    };
    fc.assert(fc.property(fc.constantFrom(...captured(id)), route, fc.jsonValue(), check), { seed: 1, numRuns: 500 });
  });
});

test("a write that names no file is refused, and the field is named", () => {
  const edit = () => recorded("claude-code")("tools/Edit/PreToolUse", { tool_input: { old_string: "1" } });
  expect(edit).toThrow(/arguments of Edit.*file_path/);
});

test("a tool named after a property of every object is unknown", () => {
  expect(recorded("codex")("tools/Bash/PreToolUse", { tool_name: "constructor" }).moment.call.kind).toBe("unknown");
});

test.each([
  ["mcp__filesystem__write_file", { path: "Makefile" }, [{ path: "Makefile", how: "replace" }]],
  ["mcp__filesystem__edit_file", { path: "a.js" }, [{ path: "a.js", how: "edit" }]],
  ["mcp__filesystem__create_directory", { path: "lib" }, [{ path: "lib", how: "touch" }]],
  ["serena_replace_symbol_body", { name_path: "Cart", relative_path: "a.js" }, [{ path: "a.js", how: "edit" }]],
  ["sed_file", { TargetFile: "a.js" }, [{ path: "a.js", how: "edit" }]],
  ["deleteFile", { filePath: "a.js" }, [{ path: "a.js", how: "delete" }]],
  [
    "files_move_file",
    { source: "a.js", destination: "b.js" },
    [
      { path: "a.js", how: "delete" },
      { path: "b.js", how: "move", from: "a.js" },
    ],
  ],
  ["mcp__filesystem__read_file", { path: "a.js" }, []],
  ["mcp__github__create_or_update_file", { owner: "o", repo: "r", path: "a.js" }, []],
  ["wiki_create_page", { path: "/guides/start" }, []],
  ["tracker_move_card", { from: "todo", to: "done" }, []],
])("the unknown tool %s with %j writes %j", (name, args, writes) => {
  expect(unknownTool(name, args).writes).toEqual(writes);
});

test.each([
  ["mcp__filesystem__read_text_file", { path: "a.js" }, { reads: [{ path: "a.js", whole: true }] }],
  ["mcp__filesystem__read_text_file", { path: "a.js", head: 5 }, { reads: [{ path: "a.js", whole: false }] }],
  ["mcp__filesystem__get_file_info", { path: "a.js" }, { reads: [] }],
  ["mcp__github__get_file_contents", { repo: "r", path: "a.js" }, { reads: [] }],
  ["fetch", { url: "https://example.com/a" }, { requests: [{ url: "https://example.com/a", method: "GET" }] }],
  ["http_request", { uri: "http://example.com", method: "post" }, { requests: [{ method: "POST" }] }],
  ["read_resource", { uri: "notes://today" }, { requests: [] }],
])("the unknown tool %s with %j reaches %j", (name, args, reach) => {
  expect(unknownTool(name, args)).toMatchObject(reach);
});
