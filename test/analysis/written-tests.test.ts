import { describe, expect, test } from "vitest";
import { withEdits } from "../../src/analysis/syntax/tree.ts";
import { isTestSide } from "../../src/analysis/tests/paths.ts";
import { findWritten } from "../../src/analysis/tests/result-names.ts";
import { assertionsIn, emptyingEdits, testsIn } from "../../src/analysis/tests/suite.ts";
import { treeOf } from "../support/syntax.ts";

const FILES = {
  "test/a.test.ts": (body) => `import { total } from "../src/a";\nimport { run } from "./support";
function verifies(n) { assert.ok(n); }\nfunction checkNothing() {}\nit("a", async (done) => {\n  ${body}\n});\n`,
  "tests/test_a.py": (body) => `from shop import total\nfrom .helpers import run
class TestA:\n    def test_a(self, benchmark):\n        ${body.replaceAll("\n", "\n        ")}\n`,
  "a_test.go": (body) => `package a\nfunc TestA(t *testing.T) {\n\t${body}\n}\n`,
  "src/a.rs": (body) => `#[cfg(test)]\nmod tests {\n#[test]\nfn a() {\n${body}\n}\n}\n`,
  "ATest.java": (body) => `class ATest {\n@Test void a() {\n${body}\n}\n}\n`,
  "a_spec.rb": (body) => `describe A do\n  it "a" do\n    ${body}\n  end\nend\n`,
  "ATest.php": (body) => `<?php\nclass ATest {\nfunction testA() {\n${body}\n}\n}\n`,
};

describe("a test asserts nothing only when that is sure", () => {
  test.each([
    [
      "test/a.test.ts",
      [
        "",
        "total(1); done();",
        "console.log(total(1));",
        "assert.ok(true);",
        "expect(x).toBe(x);",
        "expect(total(1)).toBe(total(1));",
        "expect(total(1));",
        "expect(total(1)).toBeDefined;",
        "try { expect(total(1)).toBe(1); } catch {}",
        "if (false) expect(total(1)).toBe(1);",
        "try { expect(total(1)).toBe(1); } finally { return; }",
        "const later = () => expect(total(1)).toBe(1);",
        "checkNothing();",
        "assert.ok(total(1) || true);",
      ],
      [
        "expect(total(1)).toBe(1);",
        "await expect(total(1)).rejects.toThrow();",
        "total(1).should.equal(1);",
        "expect(total(1)).to.be.true;",
        "if (!total(1)) throw new Error();",
        "total(1, done);",
        "total(1, (error) => done(error));",
        "verifies(total(1));",
        "[1].forEach(verifies);",
        "run(total);",
        "expectTotal(1);",
        "type Checked = Expect<Equal<Total, number>>;",
        'screen.getByText("1");',
        "expect(true).toBe(false);",
        "try { total(); assert.fail(); } catch (error) { assert.ok(error.code); }",
      ],
    ],
    [
      "tests/test_a.py",
      [
        "pass",
        "total(1)",
        "assert True",
        "assert (total(1) == 2, 'why')",
        "self.assertEqual(1, 1)",
        "try:\n    assert total(1)\nexcept Exception:\n    pass",
      ],
      [
        "assert total(1)",
        "assert False",
        "with pytest.raises(E):\n    total(1)",
        "self.same(total(1))",
        "run(total)",
        "benchmark(total)",
        "raise E()",
        "send.assert_called_once()",
        "try:\n    assert total(1)\nexcept KeyError:\n    pass",
      ],
    ],
    [
      "a_test.go",
      ["Total(1)", "t.Log(Total(1))", "assert.True(t, true)", 'if false { t.Error("a") }'],
      ["if Total(1) != 1 { t.Fail() }", "same(t, Total(1))", "require.NoError(t, Total(1))", "panic(Total(1))"],
    ],
    [
      "src/a.rs",
      ["total(1);", "assert!(true);", "assert_eq!(x, x);", 'println!("{}", total(1));'],
      [
        "assert_eq!(total(1), 1);",
        "total(1).unwrap();",
        "total(1)?;",
        "same!(total(1), 1);",
        'assert_eval("1 + 1", "2");',
      ],
    ],
    ["ATest.java", ["Cart.total(1);", "assertTrue(true);"], ["assertEquals(1, Cart.total(1));", "inherited(1);"]],
    ["a_spec.rb", ["Cart.total(1)", "expect(1).to eq(1)"], ["expect { Cart.total(1) }.to raise_error(E)"]],
    ["ATest.php", ["total(1);", "$this->assertTrue(true);"], ["$this->expectException(E::class);", "$this->same(1);"]],
  ])("in %s", (path, idle, checking) => {
    const assertsNothing = (body) => testsIn(treeOf(path, FILES[path](body)))[0].assertsNothing;
    expect(idle.filter((body) => !assertsNothing(body))).toEqual([]);
    expect(checking.filter(assertsNothing)).toEqual([]);
  });

  test.each([
    ["a_test.go", "package a\nfunc ExampleA() {\n\tA()\n\t// Output: 1\n}\n"],
    ["src/a.rs", "#[test]\n#[should_panic]\nfn a() { total(1); }"],
    ["ATest.java", "class ATest { @Test(expected = E.class) void a() { Cart.total(1); } }"],
    ["a.test.js", 'afterEach(() => expect(log).toEqual([]));\nit("a", () => { total(1); });'],
    ["a.test.js", 'it("a", fromElsewhere);'],
    ["a.test.js", 'it("gives the same each time", () => { expect(get(1)).toBe(get(1)); });'],
  ])("in %s, %j checks something", (path, text) => {
    expect(testsIn(treeOf(path, text)).map(({ assertsNothing }) => assertsNothing)).toEqual([false]);
  });

  test.each([
    ["a.test.js", 'test("a", (t) => { t.test("sub", (st) => { BODY }); });', "st.equal(total(1), 2);", "st.end();"],
    ["a.test.js", 'test("sub", function (is) { BODY });', 'is["throws"](() => total(1));', "is.pass(total(1));"],
    ["a.test.ts", 'test("sub", (tap: Test) => { BODY });', "tap.has(total(1), {});", "tap.equal(1, 1);"],
    ["a.test.js", 'test("sub", (context) => { BODY });', "same(context, total(1));", "context.diagnostic(total(1));"],
    ["a_test.go", "package a\nfunc TestA(t1 *testing.T) { BODY }", "if A() { t1.Error(1) }", "t1.Log(A())"],
  ])("a test's handle may have any name: %s %s", (path, text, checking, idle) => {
    const assertsNothing = (body) => testsIn(treeOf(path, text.replace("BODY", body))).at(-1).assertsNothing;
    expect([checking, idle].map(assertsNothing)).toEqual([false, true]);
  });

  test.each([
    ["a handler that it sets off", "on(func() { if A() != 1 { t.Fail() } })\nSUBTEST", false],
    ["what follows it", "SUBTEST\nif calls != 1 { t.Fail() }", false],
    ["the set-up before it", "if err != nil { t.Fail() }\nSUBTEST", true],
    ["another subtest", 'SUBTEST\nt.Run("b", func(t *testing.T) { if A() != 1 { t.Fail() } })', true],
  ])("a subtest that leaves the checking to %s", (_what, body, assertsNothing) => {
    const text = FILES["a_test.go"](body.replace("SUBTEST", 't.Run("sub", func(t *testing.T) { Serve() })'));
    expect(testsIn(treeOf("a_test.go", text)).find(({ name }) => name === "sub")).toMatchObject({ assertsNothing });
  });
});

test.each(Object.keys(FILES))("an emptied test in %s still parses, and its lines stay", (path) => {
  const text = FILES[path](/\.(?:py|rb|go)$/.test(path) ? "total(1)\ntotal(2)" : "total(1);\ntotal(2);");
  const tree = treeOf(path, text);
  const emptied = withEdits(text, emptyingEdits(tree, testsIn(tree)));
  expect(emptied).toMatch(/if \(?true\)? \{? ?return|^(?![\s\S]*total\(1\))/);
  expect(emptied.split("\n")).toHaveLength(text.split("\n").length);
  expect(treeOf(path, emptied).hasError).toBe(false);
  expect(testsIn(treeOf(path, emptied))).toHaveLength(1);
});

test.each([
  ["ava", "t.pass()"],
  ["tape", "t.end()"],
])("an emptied test still does what %s asks of every test", (runner, call) => {
  const text = `import test from "${runner}";\ntest("a", (t) => { total(1); });`;
  const tree = treeOf("a.test.js", text);
  expect(withEdits(text, emptyingEdits(tree, testsIn(tree)))).toContain(`(t) => { ${call};}`);
});

test("a script's assertions are found without a framework", () => {
  const lines = (text) => assertionsIn(treeOf("test.js", text)).map(({ line }) => line);
  expect(lines("run();\nassert.equal(total(), 3);\nassert.ok(true);")).toEqual([2]);
  expect(lines("run();\nif (total() !== 3)\n  throw new Error();")).toEqual([2]);
});

describe("a runner's name for a test leads to the test", () => {
  const javascript = `describe("cart", () => {
    it("adds", () => {});
    it.each([1])("takes %d items", () => {});
    it(\`rounds \${n} up\`, () => {});
  });
  describe("tax", () => { it("adds", () => {}); it(row.name, () => {}); });
  it("a/b [c]", () => {});`;
  const python = "def test_a(): ...\nclass TestB:\n    @mark\n    def test_a(self): ...\n";
  const go = `package a\nfunc TestA(t *testing.T) {
    t.Run("a kilo", func(t *testing.T) {})
    t.Run(tt.name, func(t *testing.T) {})\n}`;
  const rust = "mod tests {\n#[test] fn a() {}\nmod inner {\n#[test] fn a() {}\n}\n}";
  test.each([
    ["a.test.js", javascript, "cart > adds", 2],
    ["a.test.js", javascript, "tax adds", 6],
    ["a.test.js", javascript, "cart takes 12 items", 3],
    ["a.test.js", javascript, "cart > rounds 2.5 up", 4],
    ["a.test.js", javascript, "tax > anything", 6],
    ["a.test.js", javascript, "a/b [c]", 7],
    ["a.test.js", javascript, "cart > readds", undefined],
    ["test_a.py", python, "test_a[1-a/b]", 1],
    ["test_a.py", "class TestA:\n  def test_b(self, n): pass", "TestA > test_b[Serializer]", 2],
    ["test_a.py", python, "TestB::test_a", 4],
    ["test_a.py", python, "test_a (tests.test_a.TestB.test_a)", 4],
    ["a_test.go", go, "TestA/a_kilo", 3],
    ["a_test.go", go, "TestA/a_row", 2],
    ["src/a.rs", rust, "a::tests::a", 2],
    ["src/a.rs", rust, "a::tests::inner::a", 4],
    ["src/a.rs", rust, "tests::a::case_1", 2],
  ])("%s (%#)", (path, text, name, line) => {
    expect(findWritten(testsIn(treeOf(path, text)), name)?.line).toBe(line);
  });

  test("a computed name in Go is no test's", () => {
    const names = testsIn(treeOf("a_test.go", go)).map(({ groups, name }) => [...groups, name]);
    expect(names).toEqual([["TestA"], ["TestA", "a kilo"]]);
  });
});

test("the test side is tests and all that serves them, and no product code", () => {
  const testSide = `src/a.test.ts conftest.py src/__mocks__/fs.js pkg/testdata/in.txt tests/data/rates.json jest.setup.js
    src/setupTests.ts src/__snapshots__/a.snap src/test/resources/a.xml spec/spec_helper.rb internal/testutil/db.go
    src/test-utils.tsx fixtures/order.json`;
  const product = `src/mock.ts src/snapshot.ts src/helpers.py setup.py src/latest/a.js src/fixtures/league.ts
    src/contest.py src/attestation.go lib/setup.js src/spec/parser.go`;
  expect(testSide.split(/\s+/).filter((path) => !isTestSide(path))).toEqual([]);
  expect(product.split(/\s+/).filter(isTestSide)).toEqual([]);
});
