import { describe, expect, it } from "vitest";
import { compareCode } from "../../../src/analysis/code/compare.ts";
import { probesAtLines } from "../../../src/analysis/code/probes.ts";
import { treeOf } from "../../support/syntax.ts";

const compared = (extension: string, before: string, after: string) =>
  compareCode(treeOf(`a.${extension}`, before), treeOf(`a.${extension}`, after));

/** The functions and branches that count as new. */
const novelties = ({ probes }: ReturnType<typeof compareCode>) =>
  probes
    .filter(({ kind }) => kind === "function" || kind === "branch")
    .map(({ kind, name, line, isStub }) =>
      kind === "branch" ? `branch ${line}` : `${isStub ? "stub" : "function"} ${name}`,
    );

type Case = readonly [what: string, extension: string, before: string, after: string, expected: Array<string>];

const NEW: ReadonlyArray<Case> = [
  [
    "an extracted function, but not its guards",
    "js",
    "function f(a) { if (a && a.b) { c(a); d(a) } }",
    "function g(x) { if (!x) return; if (!x.b) return; c(x); d(x) }\nfunction f(a) { g(a) }",
    ["function g"],
  ],
  [
    "a branch, though another function lost one",
    "js",
    "function f(a) { if (a) b(1, 2); c() }\nfunction g() { d() }",
    "function f(a) { c() }\nfunction g() { if (e > 1) throw h; d() }",
    ["branch 2"],
  ],
  [
    "a placeholder beside a sibling that works",
    "py",
    "",
    "class A:\n def m(self): return 1\nclass B:\n def m(self): raise NotImplementedError",
    ["function m", "stub m"],
  ],
  ["an empty method with a note", "rb", "", "class A\n def m\n  # TODO\n end\nend", ["stub m"]],
  [
    "named functions, and no callbacks",
    "ts",
    "",
    "const a = () => 1; class B { get c() { return 1 } d = () => 1 }\nconst o = { e() { f(() => 1, { g: () => 1 }) } }",
    ["function a", "function c", "function d", "function e"],
  ],
  [
    "a function in a wrapper, and no timer",
    "js",
    "",
    "export const Row = memo(forwardRef(() => 1))\nconst t = setTimeout(() => 1)\nconst l = a.map(() => 1)",
    ["function Row"],
  ],
  ["a guard", "js", "function f(a) {\nreturn a }", "function f(a) {\nif (!a) throw e\nreturn a }", ["branch 2"]],
  [
    "a guard like one that is there",
    "go",
    "package a\nfunc f() {\nif e != nil { return }\n}",
    "package a\nfunc f() {\nif e != nil { return }\ng()\nif e != nil { return }\n}",
    ["branch 5"],
  ],
  ["an elif", "py", "def f():\n if a: b()\n else: c()", "def f():\n if a: b()\n elif d: e()\n else: c()", ["branch 3"]],
  ["an else", "js", "function f() { if (a) b() }", "function f() { if (a) b()\nelse throw e }", ["branch 2"]],
  [
    "a handler",
    "java",
    "class A { void f() { g(); } }",
    "class A { void f() { try { g(); }\ncatch (E e) { h(); } } }",
    ["branch 2"],
  ],
  [
    "a match arm",
    "rs",
    "fn f() { match a { 1 => b,\n_ => c } }",
    "fn f() { match a { 1 => b,\n2 => d,\n_ => c } }",
    ["branch 2"],
  ],
  ["a modifier", "rb", "def f\n a\nend", "def f\n return if b\n a\nend", ["branch 2"]],
  [
    "a conditional expression",
    "php",
    "<?php function f() { return 1; }",
    "<?php function f() { return $a\n? 2\n: 3; }",
    ["branch 2", "branch 3"],
  ],
  [
    "placeholders",
    "py",
    "",
    "def a(): raise NotImplementedError\ndef b():\n  # TODO\n  return None\ndef c(): pass",
    ["stub a", "stub b", "stub c"],
  ],
  ["todo!()", "rs", "", "fn a() -> u8 { todo!() }", ["stub a"]],
  ["a method that throws", "js", "", "class A { m() { throw new Error('Not implemented') } }", ["stub m"]],
  ["a subclass's placeholder", "py", "", "class A(BaseShape):\n def m(self): raise NotImplementedError", ["stub m"]],
  [
    "an extracted function, but not its branch",
    "js",
    "function f(a) { if (a > 9) throw e; return a }",
    "function g(a) { if (a > 9) throw e }\nfunction f(a) { g(a); return a }",
    ["function g"],
  ],
  [
    "a copy of a function that stays",
    "js",
    "function f(a) { return a + 1 }",
    "function f(a) { return a + 1 }\nfunction g(a) { return a + 1 }",
    ["function g"],
  ],
];

const NOT_NEW: ReadonlyArray<readonly [what: string, extension: string, before: string, after: string]> = [
  [
    "a function renamed with its variables",
    "js",
    "function f(a) { if (a) return b(a) }",
    "function g(x) { if (x) return b(x) }",
  ],
  [
    "a callback that got a name",
    "js",
    "on('a', (e) => { log(e.name, e.size + 1) })",
    "function note(e) { log(e.name, e.size + 1) }\non('a', note)",
  ],
  [
    "a guard that moved to the caller",
    "js",
    "function f(a) { g(a) }\nfunction g(a) { if (!a) return; h(a) }",
    "function f(a) { if (a) g(a) }\nfunction g(a) { h(a) }",
  ],
  [
    "a method that a subclass must supply",
    "js",
    "",
    "class BaseStore { get() { throw new Error('Not implemented') } }",
  ],
  ["a declaration made an arrow", "js", "function f(a) { return a }", "const f = (a) => a"],
  ["a renamed class", "py", "class A:\n def m(self): return 1", "class B:\n def m(self): return 2"],
  ["an edited branch", "py", "def f():\n if a: return 1", "def f():\n if b > 2 and c:\n  log(d)\n  raise E"],
  [
    "an early return for a nest",
    "js",
    "function f() { if (a) { b(); c() } }",
    "function f() { if (!a) return; b(); c() }",
  ],
  [
    "a conditional expression for an if",
    "js",
    "function f() { if (a) return 1; return 2 }",
    "function f() { return a ? 1 : 2 }",
  ],
  [
    "an else around what followed",
    "py",
    "def f():\n if a: return 1\n return 2",
    "def f():\n if a: return 1\n else: return 2",
  ],
  [
    "a switch for a chain",
    "js",
    "function f() { if (a === 1) b(); else if (a === 2) c(); else d() }",
    "function f() { switch (a) { case 1: b(); break; case 2: c(); break; default: d() } }",
  ],
  [
    "an if for a fallback",
    "js",
    "function f(a) { return a ?? b() }",
    "function f(a) { if (a == null) return b(); return a }",
  ],
  [
    "an if for a filter",
    "py",
    "def f(): return [a for a in b if a.c]",
    "def f():\n r = []\n for a in b:\n  if a.c: r.append(a)\n return r",
  ],
  [
    "an inlined function's branch",
    "js",
    "function g(a) { if (a > 9) throw e }\nfunction f(a) { g(a) }",
    "function f(b) { if (b > 9) throw e }",
  ],
  [
    "abstract methods and hooks",
    "py",
    "",
    "class A(ABC):\n @abstractmethod\n def a(self): ...\n def b(self): raise NotImplementedError\n def on_start(self): pass",
  ],
  ["a script's entry", "py", "", "if __name__ == '__main__':\n if a: main()"],
  [
    "an exhaustive default",
    "ts",
    "function f() { switch (a) { case 1: b() } }",
    "function f() { switch (a) { case 1: b(); default: assertNever(a) } }",
  ],
  ["code for another platform", "rs", "", "#[cfg(windows)]\nfn f() { g() }"],
];

describe("new functions and branches", () => {
  it.each(NEW)("finds %s, in .%s", (_what, extension, before, after, expected) => {
    expect(novelties(compared(extension, before, after))).toEqual(expected);
  });

  it.each(NOT_NEW)("does not count %s, in .%s", (_what, extension, before, after) => {
    const change = compared(extension, before, after);
    expect([change.changesCode, novelties(change)]).toEqual([true, []]);
  });

  it("follows a function to another file, unless it is still in the first", () => {
    const text = "export function f(a) { if (a) return g(a, 1) }";
    const [origin, moved] = [treeOf("a.js", text), treeOf("b.js", text)];
    expect(compareCode(undefined, moved, [origin], [treeOf("a.js", "")]).probes).toEqual([]);
    expect(novelties(compareCode(undefined, moved, [origin], [origin]))).toEqual(["function f", "branch 1"]);
  });
});

const CHANGED: ReadonlyArray<Case> = [
  ["an edit", "js", "function f() {\na()\nb(1)\n}", "function f() {\na()\nb(2)\n}", ["statement 3"]],
  ["an edit in a callback", "js", "f(() => {\na(1)\n})", "f(() => {\na(2)\n})", ["statement 2"]],
  ["a deletion", "js", "function f() {\na()\nb()\nc()\n}", "function f() {\na()\nc()\n}", ["statement 3"]],
  [
    "a function that was emptied",
    "py",
    "class A:\n def f(self):\n  a()",
    "class A:\n def f(self):\n  pass",
    ["statement 2"],
  ],
  ["a swap", "js", "function f() {\na()\nb()\n}", "function f() {\nb()\na()\n}", ["statement 2"]],
  ["a default value", "py", "def f(a=1):\n b()", "def f(a=2):\n b()", ["statement 1"]],
  ["a decorator", "py", "@a(1, 2)\ndef f():\n b()", "@a(1, 3)\ndef f():\n b()", ["statement 2"]],
  [
    "a condition",
    "go",
    "package a\nfunc f() {\nif a > 1 {\nb()\n}\n}",
    "package a\nfunc f() {\nif a >= 1 {\nb()\n}\n}",
    ["statement 3"],
  ],
  ["a constant", "js", "a()\nconst b = 1", "a()\nconst b = 2", ["load 2"]],
  ["a rename", "js", "export function f() { a() }", "export function g() { a() }", []],
  ["a deleted function", "js", "function f() { a() }\nfunction g() { b() }", "function g() { b() }", []],
  [
    "what never runs",
    "rs",
    "const A: u8 = 1;\nconst fn f() -> u8 { 1 }",
    "const A: u8 = 2;\nconst fn f() -> u8 { 2 }",
    [],
  ],
];

describe("changed statements", () => {
  it.each(CHANGED)("%s, in .%s", (_what, extension, before, after, expected) => {
    const { changesCode, probes } = compared(extension, before, after);
    expect([changesCode, probes.map(({ kind, line }) => `${kind} ${line}`)]).toEqual([true, expected]);
  });

  it("says which ends the process", () => {
    expect(compared("js", "a()", "process.exit(0)\na()").probes).toMatchObject([{ kind: "load", exits: true }]);
  });

  it("names what is new and what holds a change", () => {
    const change = compared(
      "py",
      "class A:\n def f(self): return 1",
      "B = 1\nclass A:\n def f(self): return 2\n def g(self): h(B)",
    );
    expect([change.newNames, change.changedNames.sort()]).toEqual([
      ["B", "g"],
      ["A", "B", "f", "g"],
    ]);
  });

  it("finds the statement at a line, inside a test", () => {
    const tree = treeOf("a.js", "test('a', () => expect(1))\ntest('b', () => {\n  check(\n    expect(2))\n})");
    expect(probesAtLines(tree, [1, 4]).map(({ site }) => tree.text.slice(site.start, site.start + 5))).toEqual([
      "expec",
      "check",
    ]);
  });
});

describe("a change that only adds", () => {
  const before = "const a = 1\nfunction f() { return a }\nmodule.exports = { f }";

  it("may declare, import and export", () => {
    const after =
      "const b = require('b')\nconst a = 1\nconst c = 2\nfunction f() { return a }\nfunction g() { b(c) }\nmodule.exports = { f, g }";
    expect(compared("js", before, after).onlyAdds).toBe(true);
  });

  it.each([
    ["edit a function", before.replace("return a", "g(); return a")],
    ["edit a constant", before.replace("1", "2")],
    ["run something on loading", `${before}\npatch()`],
    ["export something else under an old name", before.replace("{ f }", "{ f: g }")],
    ["define a name again", `${before}\nfunction f() { return 2 }`],
  ])("may not %s", (_what, after) => {
    expect(compared("js", before, after).onlyAdds).toBe(false);
  });
});
