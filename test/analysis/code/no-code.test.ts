import { describe, expect, it } from "vitest";
import { compareCode } from "../../../src/analysis/code/compare.ts";
import { treeOf } from "../../support/syntax.ts";

type Case = readonly [what: string, extension: string, before: string, after: string];

const changesCode = (extension: string, before: string, after: string) =>
  compareCode(treeOf(`a.${extension}`, before), treeOf(`a.${extension}`, after)).changesCode;

const SAME: ReadonlyArray<Case> = [
  ["comments and layout", "js", "f(a,b)", "// why\nf(\n  a, /* first */\n  b,\n);"],
  ["lifetimes", "rs", "fn f(a: &mut B) -> &str { g(a) }", "fn f<'a>(a: &'a mut B<'_>) -> &'a str { g(a) }"],
  ["quotes", "js", `f('it\\'s', {'a': 1})`, 'f("it\'s", { a: 1 })'],
  [
    "parentheses and braces",
    "js",
    "g(x => { if (a) return a + b * c })",
    "g((x) => { if (a) { return (a + (b * c)); } })",
  ],
  [
    "the order of imports",
    "js",
    "import {a, b} from 'a'; import c from 'c'",
    "import c from 'c'; import {b} from 'a'; import {a} from 'a'",
  ],
  [
    "the order of requires",
    "js",
    "const {a, b} = require('a')\nconst c = require('c')",
    "const c = require('c');\nconst {b, a} = require('a');",
  ],
  ["a BOM and CRLF", "js", "f(`a\n${b}\n`)\ng()\n", "\uFEFFf(`a\r\n${b}\r\n`)\r\ng()\r\n"],
  ["wrapped JSX", "tsx", "const a = <p>one two</p>", "const a = (\n<p>\n one\n two{/* c */}\n</p>)"],
  [
    "annotations",
    "ts",
    "function f(a, b = 1, c) { let d; }",
    "function f<T>(this: X, a: T, b: number = 1, c?: string): a is U { let d!: T; }",
  ],
  ["casts", "ts", "f(a.b, c, d)", "f<T>((a as X).b!, c satisfies Y, <Z>d)"],
  [
    "declared types",
    "ts",
    "export const a = 1",
    "export interface I {}\nexport type T = 1\ndeclare const b: 1\nexport type { U }\nnamespace N { export type V = 1 }\nexport const a = 1",
  ],
  ["overloads", "ts", "export function f(a) {}", "export function f(a: 1): 1;\nexport function f(a: any) {}"],
  [
    "imports of types",
    "ts",
    "import {a} from 'a'; a()",
    "import type {T} from 't'; import {a, type U, V} from 'a'; a<T, U, V>()",
  ],
  [
    "members' modifiers",
    "ts",
    "class A { b = 1; m() {} }",
    "abstract class A<T> implements I { private readonly b: 1 = 1; abstract n(): void; override m() {} }",
  ],
  ["a declaration file", "d.ts", "export const a: 1", "export class B { m(): void }"],
  ["docstrings", "py", "def f():\n  return 'a'", '"""Module."""\ndef f():\n    """Does."""\n    return (\n "a"\n)'],
  [
    "annotations",
    "py",
    "def f(a, b=1, *c):\n  d = 1",
    "def f[T](a: T, b: int = 1, *c: str) -> None:\n  e: int\n  d: int = 1",
  ],
  [
    "imports for types",
    "py",
    "def f(a): return a",
    "from __future__ import annotations\nfrom typing import TYPE_CHECKING, cast\nfrom collections.abc import Sequence\nif TYPE_CHECKING:\n  import b\nT = TypeVar('T')\ndef f(a: Sequence[T]): return cast(int, a)",
  ],
  ["overloads", "py", "def f(a): return a", "@overload\ndef f(a: int) -> int: ...\ndef f(a): return a"],
  ["tuples and wrapped strings", "py", "a, b = 'x y', 2", "(a, b) = ('x '\n 'y', 2,)"],
  ["a protocol", "py", "a = 1", "class P(Protocol):\n  def m(self) -> int: ...\na = 1"],
  ["a stub file", "pyi", "a: int", "def f(): ..."],
  [
    "layout",
    "go",
    'package a\nimport "b"\nimport "a"\nfunc f(x interface{}) { g(1, 2) }',
    'package a\nimport (\n"a"\n"b"\n)\n// f does.\nfunc f(x any) {\ng(\n1,\n2,\n)\n}',
  ],
  [
    "lints and tests",
    "rs",
    "use a::{b, c};\nfn f() { g(1) }",
    "#![deny(warnings)]\nuse a::c;\nuse a::b;\n/// Does.\n#[allow(x)]\nfn f() { g(1,) }\n#[cfg(test)]\nmod tests { fn h() {} }\n#[test]\n#[ignore]\nfn t() {}",
  ],
  [
    "an arm's braces",
    "rs",
    "fn f() { match a { 1 => g(), _ => h() } }",
    "fn f() { match a { 1 => { g() } _ => h(), } }",
  ],
  [
    "lints",
    "java",
    "class A { void f(int a) { if (a) g(); } }",
    "import b.B;\n/** {@link B} */ class A { @Override void f(final int a) { if (a) { g(); } } }",
  ],
  [
    "quotes and parentheses",
    "rb",
    "def f()\n  g 'a'\n  h { |x| x }\nend",
    '# Does.\ndef f\n  g("a")\n  h do |x|\n x\n end\nend',
  ],
  [
    "docblocks",
    "php",
    "<?php function f() { return g('a'); }",
    '<?php\nuse B\\C;\n/** @return C */\nfunction f()\n{\n return g("a",);\n}',
  ],
];

const DIFFERENT: ReadonlyArray<Case> = [
  ["precedence", "js", "(a + b) * c", "a + b * c"],
  ["where a call ends", "js", "f(g(a), b)", "f(g(a, b))"],
  ["space in a string", "js", "f('a b')", "f('a  b')"],
  ["a name for a string", "js", "f('a')", "f(a)"],
  ["a line break after return", "js", "function f() { return a }", "function f() { return\na }"],
  ["an optional chain", "ts", "a!.b", "a?.b"],
  [
    "a parameter that becomes a field",
    "ts",
    "class A { constructor(a: 1) {} }",
    "class A { constructor(private a: 1) {} }",
  ],
  ["the module of an import", "ts", "import {a} from 'a'; a()", "import {a} from 'b'; a()"],
  ["which block a statement is in", "js", "try { a(); b() } finally {}", "try { a() } finally { b() }"],
  ["indentation", "py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"],
  ["a tuple of one", "py", "a = (1)", "a = (1,)"],
  ["a tuple as a key", "py", "a[1]", "a[1,]"],
  ["a string's prefix", "py", "a = '{b}'", "a = f'{b}'"],
  ["a field of a dataclass", "py", "@dataclass\nclass A:\n  a: int", "@dataclass\nclass A:\n  a: int\n  b: int"],
  ["a decorator", "py", "def f(): return 1", "@cache\ndef f(): return 1"],
  ["a build constraint", "go", "package a\nvar a = 1", "//go:build linux\n\npackage a\nvar a = 1"],
  ["a repeat for a list", "rs", "fn f() { vec![0, 3] }", "fn f() { vec![0; 3] }"],
  ["a derive", "rs", "struct A;", "#[derive(Clone)]\nstruct A;"],
  ["code that tests leave out", "rs", "", "#[cfg(not(test))]\nfn f() { g() }"],
  ["a heredoc", "rb", "def f\n  g(<<~A)\n a\n  A\nend", "def f\n  g(<<~A)\n b\n  A\nend"],
  ["a type, which PHP checks", "php", "<?php function f(int $a) {}", "<?php function f(string $a) {}"],
];

describe("what is no change of code", () => {
  it.each(SAME)("%s, in .%s", (_what, extension, before, after) => {
    expect(changesCode(extension, before, after)).toBe(false);
  });

  it("a new file of types", () => {
    expect(compareCode(undefined, treeOf("a.ts", "export interface A { b: 1 }")).changesCode).toBe(false);
  });
});

describe("what only looks like none", () => {
  it.each(DIFFERENT)("%s, in .%s", (_what, extension, before, after) => {
    expect(changesCode(extension, before, after)).toBe(true);
  });
});
