import fc from "fast-check";
import { expect, test } from "vitest";
import { matches } from "../../src/analysis/ward/glob.ts";
import { coversPath, recordedGlobs } from "../../src/analysis/ward/paths.ts";
import { recordedPath } from "../../src/domain/paths.ts";

test.each([
  ["ward", "a/**/b", "a/b", false],
  ["ward", "a/**/b", "a/x/y/b", true],
  ["ward", "dir/**", "dir", true],
  ["ward", "dir/**", "dirt", false],
  ["ward", "a?b", "a/b", true],
  ["ward", "*", ".env", true],
  ["ward", "{a,b}", "a", false],
  ["ward", "SRC/**", "src/a", false],
  ["rail", "a/**/b", "a/b", true],
  ["rail", "a/**/b", "a/xb", false],
  ["rail", "test/**", "test", false],
  ["rail", "*.ts", "src/a.ts", false],
  ["rail", "a?b", "axb", false],
  ["rail", "app/[id]/**", "app/[id]/page.tsx", true],
  ["rail", "test/**", "test/new\nline", true],
] as const)("in the %s dialect, %s against %j is %s", (dialect, glob, text, expected) => {
  expect(matches(glob, text, dialect)).toBe(expected);
});

test("repeated **/ does not hang, as ADLC's matcher once did", () => {
  expect(matches(`${"**/".repeat(60)}x*y`, `${"a/".repeat(200)}zy`, "rail")).toBe(false);
});

const joined = (parts: string[], separator: string) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 5 }).map((each) => each.join(separator));

test("a rail matches what the regular expression for it matches", () => {
  const SOURCES = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "\\?" };
  const agree = (glob: string, text: string) => {
    const source = glob.replace(/\*{2,}/g, "**").replace(/\*\*\/?|[*?]/g, (token) => SOURCES[token]);
    return matches(glob, text, "rail") === new RegExp(`^${source}$`).test(text);
  };
  const globs = joined(["a", "b", "/", "*", "**", "**/", "?"], "");
  fc.assert(fc.property(globs, joined(["a", "b", "/", "?"], ""), agree), { seed: 1, numRuns: 5000 });
});

test("a pattern decides a recorded path as it decides the absolute one", () => {
  const places = { root: "/h/w", home: "/h" };
  const agree = (glob: string, path: string) =>
    coversPath(recordedGlobs(`/${glob}`, places), recordedPath(`/${path}`, places)) ===
    matches(`/${glob}`, `/${path}`, "ward");
  const globs = joined(["h", "w", "x", "*", "**"], "/");
  fc.assert(fc.property(globs, joined(["h", "w", "x"], "/"), agree), { seed: 2, numRuns: 5000 });
});
