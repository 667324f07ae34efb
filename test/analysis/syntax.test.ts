import { expect, test } from "vitest";
import { fieldOf, nodesIn, withEdits } from "../../src/analysis/syntax/tree.ts";
import { parse, treeOf } from "../support/syntax.ts";

test.each([
  ["a.js", "// é 𝒳\r\nfunction total() {}"],
  ["a.ts", "type A = 1;\nfunction total(): void {}"],
  ["a.tsx", "<b>é</b>;\nfunction total() {}"],
  ["a.py", "# é\ndef total(): pass"],
  ["a.go", "package a\nfunc total() {}\n"],
  ["a.rs", "// é\nfn total() {}"],
  ["A.java", "class A {\nvoid total() {} }"],
  ["a.rb", "# é\ndef total; end"],
  ["a.php", "<?php\nfunction total() {}"],
])("%s is parsed, with indexes into its text", (path, text) => {
  const { root, hasError } = treeOf(path, text);
  const name = nodesIn(root)
    .flatMap((node) => fieldOf(node, "name") ?? [])
    .at(-1);
  expect({ hasError, ...name }).toMatchObject({
    hasError: false,
    text: "total",
    line: 2,
    start: text.indexOf("total"),
  });
});

test("a file with no grammar has no tree, and a broken one says so", () => {
  expect(parse("a.c", "int a;")).toBeUndefined();
  expect(treeOf("a.js", "function (").hasError).toBe(true);
});

test("a tree may be deeper than the call stack", () => {
  expect(nodesIn(treeOf("a.js", `a${" + a".repeat(30_000)}`).root).length).toBeGreaterThan(90_000);
});

test("edits apply in the text's order, and none inside a replaced part", () => {
  const at = (start: number, end: number, text: string) => ({ start, end, text });
  expect(withEdits("abcdef", [at(4, 4, "1"), at(1, 3, "X"), at(2, 2, "lost"), at(4, 4, "2")])).toBe("aXd12ef");
});
