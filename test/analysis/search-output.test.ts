import { expect, test } from "vitest";
import { readSearchOutput } from "../../src/analysis/search-output.ts";

const byName = (output: string) => Object.fromEntries(readSearchOutput(output).byName);

test.each([
  ["grep", "src/a.js:let x;\n"],
  ["grep -n", "src/a.js:3:  let x;\r\n"],
  ["grep -C", "src/a.js-2-// One\nsrc/a.js:3:let x;\n--\n"],
  ["grep --color", "\u001b[35m\u001b[Ksrc/a.js\u001b[m\u001b[K:let \u001b[01;31mx\u001b[m;\n"],
  ["rg --vimgrep", "src/a.js:3:5:let x;\n"],
  ["rg --heading", "src/a.js\n3:let x;\n"],
  ["OpenCode", "Found 1 matches\nsrc/a.js:\n  Line 3: let x;\n"],
  ["Antigravity", '{"File":"src/a.js","LineNumber":3,"LineContent":"let x;"}\n'],
])("a match as %s prints it", (_, output) => {
  expect(byName(output)).toEqual({ "src/a.js": ["let x;"] });
});

test("a drive letter is part of the name", () => {
  expect(byName("C:\\shop\\a.js:3:let x;")).toEqual({ "C:\\shop\\a.js": ["let x;"] });
});

test("names and counts show no line", () => {
  expect(byName("src/a.js\nsrc/b.js\n")).toEqual({});
  expect(byName("src/a.js:3\nsrc/b.js:0\n")).toEqual({});
});

test("lines without a name lose their numbers", () => {
  expect(readSearchOutput("3:let x;\n4-}\nlet y;\n").unnamed).toEqual(["let x;", "let y;"]);
});
