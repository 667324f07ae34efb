// The tests that a source file holds, as Rust's do.
import {
  ancestorsOf,
  fieldOf,
  isComment,
  nodesIn,
  type SyntaxNode,
  type SyntaxTree,
  withEdits,
} from "../syntax/tree.ts";
import { attributesOf } from "./languages/rust.ts";
import { LANGUAGES } from "./languages/table.ts";
import { groupedBy } from "./pairing.ts";
import { insertion } from "./sites.ts";

export const inlineTestsIn = (tree: SyntaxTree | undefined): Array<SyntaxNode> => {
  const isTest = tree && LANGUAGES[tree.language].isInlineTest;
  return tree && isTest ? nodesIn(tree.root, (node) => !isTest(node)).filter(isTest) : [];
};

const startOf = (test: SyntaxNode) => (attributesOf(test)[0] ?? test).start;

/** Names the module or `impl` that a list of items is the body of, with those around it. */
const scopeOf = (list: SyntaxNode | undefined): string =>
  (list ? ancestorsOf(list) : [])
    .flatMap((outer) => ["name", "trait", "type"].map((field) => fieldOf(outer, field)?.text ?? ""))
    .join(" ");

/** `code`, with the inline tests of `tests` in place of its own. A test whose module is gone is left out. */
export const withTestsOf = (code: SyntaxTree, tests: SyntaxTree | undefined): string => {
  const own = inlineTestsIn(code);
  const removals = own.map((test) => {
    const [start, { end }] = [startOf(test), test];
    return { start, end, text: code.text.slice(start, end).replace(/[^\n]/g, "") };
  });
  const ownSet = new Set(own);
  const lists = nodesIn(code.root, (node) => !ownSet.has(node)).filter(({ type }) => type === "declaration_list");
  const ends = new Map([["", code.text.length], ...lists.map((list) => [scopeOf(list), list.end - 1] as const)]);
  const additions = [...groupedBy(inlineTestsIn(tests), ({ parent }) => scopeOf(parent))].flatMap(([scope, group]) => {
    const end = ends.get(scope);
    const texts = group.map((test) => tests?.text.slice(startOf(test), test.end));
    return end === undefined ? [] : [insertion(end, `\n${texts.join("\n")}\n`)];
  });
  // A doc comment with no item after it does not compile.
  const comments = own
    .flatMap(commentsAbove)
    .map(({ start, end, text }) => ({ start, end, text: text.replace(/[^\n]/g, "") }));
  return withEdits(code.text, [...comments, ...removals, ...additions]);
};

const commentsAbove = (test: SyntaxNode): Array<SyntaxNode> => {
  const above = test.parent?.children.filter(({ start }) => start < startOf(test)) ?? [];
  return above.slice(above.findLastIndex((node) => !isComment(node) || node.text.startsWith("//!")) + 1);
};

const codeOfTests = (tree: SyntaxTree | undefined): string =>
  inlineTestsIn(tree)
    .flatMap((test) => [...attributesOf(test), test])
    .flatMap((node) => nodesIn(node, (inner) => !isComment(inner) && !inner.type.endsWith("string_literal")))
    .filter((node) => (node.children.length === 0 || node.type.endsWith("string_literal")) && !isComment(node))
    .map(({ text }) => text.replaceAll("\r\n", "\n"))
    .join("\0")
    .replace(/,\0(?=[)\]}])/g, "");

export const inlineTestsDiffer = (before: SyntaxTree | undefined, after: SyntaxTree | undefined): boolean =>
  codeOfTests(before) !== codeOfTests(after);
