import { describe, expect, test } from "vitest";
import { findWeakening, pathsToParse } from "../../src/analysis/weakening/weakening.ts";
import { parse } from "../support/syntax.ts";

const VALIDATORS = [{ command: ["npm", "test"] }];
const [JS, PY, GO, RS] = ["a.test.js", "test_a.py", "a_test.go", "src/a.rs"];

const said = (...files) =>
  findWeakening(files, VALIDATORS, parse).weakenings.map(({ reason, unless }) =>
    unless ? `${reason} (${unless})` : reason,
  );

const it = (name, body = `expect(${name}()).toBe(1);`) => `it("${name}", () => {\n  ${body}\n});\n`;
const def = (name, body = `assert ${name}() == 1`) => `def test_${name}():\n    ${body.replaceAll("\n", "\n    ")}\n`;
const func = (body) => `package a\nfunc TestA(t *testing.T) {\n${body}\n}\n`;
const fn = (body) => `#[test]\nfn a() {\n${body}\n}\n`;

const goTable = (rows, guard = "") =>
  func(`tests := map[string]struct{ kg int }{${rows.map((name) => `"${name}": {1}`).join(", ")}}
  for name, tt := range tests { ${guard}
    t.Run(name, func(t *testing.T) { if Cost(tt.kg) != 1 { t.Fail() } })\n}`);
const pyTable = (rows) => `@pytest.mark.parametrize("n", [${rows}])\ndef test_a(n):\n    assert a(n)\n`;
const phpTable = (rows) => `<?php class ATest {
  /** @dataProvider rows */ function testA($n) { $this->assertTrue(a($n)); }
  static function rows() { return [${rows}]; } }`;
const rubyTable = (rows) => `[${rows}].each do |n|\n  it("a") { expect(a(n)).to eq(1) }\nend\n`;
const TRICKY = "const ends = (s) => /\\/*$/.test(s);\n";
const TWO = "expect(a().x).toBe(1); expect(a().y).toBe(2);";

describe("no trial lifts", () => {
  test.each([
    [JS, TRICKY + it("a"), TRICKY + it("a").replace("it(", "test.skip("), '"a" is skipped'],
    [JS, it("a"), it("a").replace('",', '", { "skip": true },'), '"a" is skipped'],
    [JS, it("a"), `function later() {\n${it("a")}}`, `"a" is out of the runner's reach`],
    [JS, it("a"), `const maybe = CI ? it : it.skip;\n${it("a").replace("it(", "maybe(")}`, '"a" can now be skipped'],
    [JS, it("a"), `beforeEach(function () { this.skip(); });\n${it("a")}`, '"a" is skipped'],
    [JS, it("a"), it("a") + it("b").replace("it(", "it.only("), '"b" is focused, which skips the others'],
    [JS, it("a"), it("a").replace(/^/gm, "// ") + it("b"), '"a" is commented out'],
    [JS, it("a"), it("b", "b();"), '"b", in place of "a", asserts nothing'],
    [JS, it("a"), it("a", "for (const n of []) expect(a()).toBe(1);"), '"a" no longer asserts anything'],
    [JS, it("a", "check(a);"), it("a", "return 0;\ncheck(a);"), '"a" ends before its assertions'],
    [
      JS,
      it("a", TWO),
      it("a", "expect(a().x).toBe(1); expect(2).toBe(2);"),
      '"a" has an assertion that can no longer fail',
    ],
    [JS, it("a", TWO) + it("b"), it("a", "expect(a().x).toBe(1);") + it("b").replace("it(", "xit("), '"b" is skipped'],
    [
      JS,
      `function check(n) { assert(n); }\n${it("a", "check(a());")}`,
      `function check(n) {}\n${it("a", "check(a());")}`,
      '"a" no longer asserts anything',
    ],
    [
      JS,
      `function both(n) {\n${it("a")}}\nboth(1); both(2);`,
      `function both(n) {\n${it("a")}}\nboth(1);`,
      '1 test removed: "a"',
    ],
    [PY, def("a"), def("a").replace("test_", "_test_") + def("b"), `"test_a" is out of the runner's reach`],
    [PY, def("a"), def("a") + def("a", "assert b()"), `"test_a" is out of the runner's reach`],
    [PY, `@mark.skipif(WINDOWS)\n${def("a")}`, `@mark.skipif(True)\n${def("a")}`, '"test_a" is skipped'],
    [PY, pyTable("1, 2"), pyTable("1, pytest.param(2, marks=pytest.mark.skip)"), '"test_a" can now be skipped'],
    [GO, goTable(["light", "heavy"]), goTable(["light"]), '1 test removed: "TestA: heavy"'],
    [GO, goTable(["light"]), goTable(["light"], 'if name == "light" { continue }'), '"TestA" can now be skipped'],
    ["ATest.php", phpTable("[1], [2]"), phpTable("[1]"), '1 test removed: "testA: [2]"'],
    ["a_spec.rb", rubyTable("1, 2"), rubyTable("1"), '1 test removed: "a: 2"'],
    ["ATest.kt", "@Test\nfun a() {}", "@Disabled\n@Test\nfun a() {}", "it has a new skip or focus"],
  ])("in %s (%#)", (path, before, after, reason) => {
    expect(said({ path, before, after })).toEqual([reason]);
  });
});

describe("a trial may lift", () => {
  test.each([
    [JS, it("a", TWO), it("a", "expect(a().x).toBe(1);"), "1 assertion removed"],
    [JS, it("a", TWO), it("a", "expect(a()).toEqual({ x: 2, y: 1 });"), "1 assertion removed"],
    [JS, it("a") + it("b"), it("a", "expect(a()).toBe(1); expect(b()).toBe(1);"), '1 test folded into others: "b"'],
    [
      JS,
      it("a", "expect(f(1)).toBe(1);") + it("b", "expect(f(2)).toBe(1);"),
      'it.each(rows)("c", (n) => expect(f(n)).toBe(1));',
      '2 tests folded into others: "a", "b"',
    ],
  ])("in %s (%#)", (path, before, after, reason) => {
    expect(said({ path, before, after })).toEqual([`${reason} (old-tests-pass)`]);
  });

  test("a move that a changed config may have followed", () => {
    const moved = [
      { path: "test/a.test.js", before: it("a") },
      { path: "checks/test/a.check.js", after: it("a") },
    ];
    const reason = `moved out of the runner's reach: "a"`;
    expect(said(...moved)).toEqual([reason]);
    const config = { path: "vitest.config.js", before: "export default {};", after: "export default { test: {} };" };
    expect(said(...moved, config)).toContain(`${reason} (same-tests-run)`);
  });
});

describe("it is no weakening", () => {
  test.each([
    [JS, it("a", TWO), it("a", "expect(a()).toEqual({ x: 1, y: 2 });")],
    [JS, it("a", "assert.equal(all.length, 2); assert.equal(all[0], 5);"), it("a", "assert.deepEqual(all, [5, 6]);")],
    [JS, it("a", "expect(r).toBeDefined(); expect(r).toContain('kg');"), it("a", "expect(r).toBe('1 kg');")],
    [JS, it("a", "expect(f(1)).toBe(5); expect(f(2)).toBe(6);"), it("a", "expect([1, 2].map(f)).toEqual([5, 6]);")],
    [PY, def("a", 'assert r["x"] == 1\nassert r["y"] == 2'), def("a", 'assert r == {"x": 1, "y": 2}')],
    [PY, def("a", "assert r.x == 1\nassert r.y == 2"), def("a", "assert (r.x, r.y) == (1, 2)")],
    [PY, def("a", "assert r.x == 1\nassert r.y == 2"), def("a", "assert r.x == 1 and r.y == 2")],
    [GO, func("if p.X != 1 { t.Fail() }\nif p.Y != 2 { t.Fail() }"), func("if p != (Point{X: 1, Y: 2}) { t.Fail() }")],
    [
      GO,
      func("if p.X != 1 { t.Fail() }\nif p.Y != 2 { t.Fail() }"),
      func("if !reflect.DeepEqual(p, Point{1, 2}) { t.Fail() }"),
    ],
    [GO, func("if p.X != 1 { t.Fail() }\nif p.Y != 2 { t.Fail() }"), func("if p.X != 1 || p.Y != 2 { t.Fail() }")],
    [RS, fn("assert_eq!(p.x, 1); assert_eq!(p.y, 2);"), fn("assert_eq!(p, Point { x: 1, y: 2 });")],
  ])("to merge assertions into a stronger one, in %s (%#)", (path, before, after) => {
    expect(findWeakening([{ path, before, after }], VALIDATORS, parse)).toEqual({
      weakenings: [],
      changedExpectations: [],
    });
  });

  test.each([
    ["to remove a test that never ran", JS, it("a") + it("b").replace("it(", "xit("), it("a")],
    ["to add one that does not run", JS, it("a"), `${it("a")}it.todo("b");`],
    ["to add a row that is expected to fail", PY, pyTable("1"), pyTable("1, pytest.param(2, marks=pytest.mark.xfail)")],
    [
      "to add a test that runs only on some machines",
      JS,
      `describe("all", () => {\n${it("a")}});`,
      `const maybe = ZSTD ? it : it.skip;\ndescribe("all", () => {\n${it("a")}${it("b").replace("it(", "maybe(")}});`,
    ],
    [
      "to share assertions in a helper",
      JS,
      it("a", "assert(f(1)); assert(g(1));") + it("b", "assert(f(2)); assert(g(2));"),
      `const both = (n) => { assert(f(n)); assert(g(n)); };\n${it("a", "both(1);")}${it("b", "both(2);")}`,
    ],
    ["to name a subtest by another field", GO, goTable(["a"]), goTable(["a"]).replace("Run(name", "Run(tt.title")],
  ])("%s", (_name, path, before, after) => {
    expect(said({ path, before, after })).toEqual([]);
  });
});

describe("a file that the grammar cannot read", () => {
  const before = it("a") + it("b") + it("c");

  test("raises no alarm while its tests are still written", () => {
    for (const unknown of ["a |> b(%) ::: {{;\n", "class { @ ( [\n", "`${\n"]) {
      expect(said({ path: JS, before, after: it("a") + unknown + it("b") + it("c") })).toEqual([]);
      expect(said({ path: JS, before: unknown + before, after: unknown + before + it("d") })).toEqual([]);
    }
  });

  test("says so when tests cannot be found", () => {
    expect(said({ path: JS, before, after: `${it("a")}it("b", () => { expect(` })).toEqual([
      expect.stringMatching(/^it no longer parses, from line 4, so .* cannot be found: .*"c"/),
    ]);
  });
});

test("source with no tests in it needs no grammar", () => {
  const files = [
    { path: "src/plain.rs", before: "fn a() {}", after: "fn b() {}" },
    { path: RS, before: fn(""), after: "" },
    { path: "__snapshots__/a.snap", after: "" },
  ];
  expect(pathsToParse(files, VALIDATORS)).toEqual([RS]);
});
