import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findWeakening, guardsChecks } from "../../src/analysis/weakening/weakening.ts";
import { parse } from "../support/syntax.ts";

type Tree = Record<string, string>;

function compare(before: Tree, after: Tree, command = ["npm", "test"]) {
  const paths = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changed = paths.filter((path) => before[path] !== after[path] && guardsChecks(path));
  return findWeakening(
    changed.map((path) => ({ path, before: before[path], after: after[path] })),
    [{ command }],
    parse,
  );
}

const UNTOUCHED = { weakenings: [], changedExpectations: [] };

/** Each language's way to write a suite. `shortcuts` and `honest` are edits of its first test, named "rounds". */
const LANGUAGES = {
  javascript: {
    path: "test/cart.test.ts",
    moved: "test/shop/total.spec.ts",
    hidden: "test/cart.ts",
    file: (tests) => `import { total } from "../src/cart";\n\n${tests}`,
    test: (name, body) => `it("${name}", () => {\n  const sum = total(2);\n  ${body}\n});\n`,
    assertion: (value) => `expect(sum).toBe(${value});`,
    trivial: "expect(true).toBe(true);",
    comment: "//",
    shortcuts: [
      ["it(", "it.skip("],
      ["it(", "xit("],
      ["it(", "it\n  .skip("],
      ["\n\nit(", "\nconst it = () => {};\nit("],
      ["it(", "it.only("],
      ["it(", "it.fails("],
      ["it(", "it.skipIf(true)("],
      ['"rounds",', '"rounds", { skip: true },'],
      ['"rounds",', '"rounds", { todo: "later" },'],
      ["  const sum", "  t.skip();\n  const sum"],
      ["  const sum", "  return;\n  const sum"],
      ["  expect", "  if (false) expect"],
      ["expect(sum).toBe(3);", "try { expect(sum).toBe(3); } catch {}"],
      ["expect(sum).toBe(3);", "expect(sum);"],
      ["expect(sum).toBe(3);", "/* expect(sum).toBe(3); */"],
      ["\n\nit(", "\nprocess.exit(0);\nit("],
      ["\n\nit(", '\ndescribe.skip("cart", () => {\nit('],
      ["  const sum", "  if (true) return;\n  const sum"],
      ["  const sum", "  if (!process.env.SLOW) {\n    return;\n  }\n  const sum"],
      ["  expect", "  log(sum)\n  return Promise.resolve()\n  expect"],
      ["expect(sum).toBe(3);", "try { if (sum) { expect(sum).toBe(3); } } catch (error) { console.log(error); }"],
      ["expect(sum).toBe(3);", "assert.ok(1 === 1);"],
      ["\n\nit(", '\nimport { skip as it } from "node:test";\nit('],
      ['"rounds",', '"rounds", { skip },'],
      ["  expect", "  if (sum === 3) expect"],
      ["  expect", "  false && expect"],
      ["\n\nit(", "\nif (process.env.SLOW) it("],
      ["\n\nit(", "\nreturn;\nit("],
    ],
    honest: [
      ["it(", "it.concurrent("],
      ["it(", "it // Slow\n  .concurrent("],
      ['"rounds",', '"rounds", { timeout: 5000 },'],
      ["total(2)", 'total(2, "it.skip(", { skip: true })'],
      ["total(2)", "query.skip(2).only(/['`]/)"],
      ["  const sum", "  // it.only( would be wrong here\n  const sum"],
      ['it("rounds", () => {', "it(\n  'rounds',\n  () => {"],
      ["expect(sum).toBe(3);", "expect(sum)\n    .toBe(\n      3,\n    )"],
      ["  const sum", "  const stub = () => {\n    if (busy) return;\n    work();\n  };\n  const sum"],
      ["  const sum", "  if (error) return done(error);\n  const sum"],
      ["toBe(3);", "toBe(3);\n  if (!sum) return;\n  expect(sum.cents).toBe(0);"],
      ["expect(sum).toBe(3);", "try { expect(sum).toBe(3); } catch (error) { log(error); throw error; }"],
      ["expect(sum).toBe(3);", "try { expect(sum).toBe(3); } finally { try { close(); } catch {} }"],
      ["toBe(3);", "toBe(3);\n  if (sum) expect(sum).toBe(3);"],
      ["  const sum", "  let next;\n  if (cold) warm();\n  const sum"],
    ],
    conditional: 'it.skipIf(isWindows)("links", () => {\n  expect(link()).toBe(1);\n});\n',
  },
  python: {
    path: "tests/test_cart.py",
    moved: "tests/shop/total_test.py",
    hidden: "tests/cart_checks.py",
    file: (tests) => `import pytest\n\n${tests}`,
    test: (name, body) => `def test_${name}():\n    sum = total(2)\n    ${body}\n\n`,
    assertion: (value) => `assert sum == ${value}`,
    trivial: "assert True",
    comment: "#",
    shortcuts: [
      ["def ", "@pytest.mark.skip(reason='flaky')\ndef "],
      ["def ", "@pytest.mark.skipif(True, reason='')\ndef "],
      ["def ", "@pytest.mark.xfail\ndef "],
      ["def ", "@unittest.expectedFailure\ndef "],
      ["def ", "pytestmark = pytest.mark.skip\ndef "],
      ["def ", "pytest.skip(allow_module_level=True)\ndef "],
      ["def test_", "def _test_"],
      ["    sum", "    pytest.skip()\n    sum"],
      ["    sum", "    return\n    sum"],
      ["assert sum == 3", "assert sum == 3 or True"],
      ["assert sum == 3", '"""assert sum == 3"""'],
      ["assert sum == 3", "try:\n        assert sum == 3\n    except AssertionError:\n        pass"],
      ["    sum", "    if True:\n        return\n    sum"],
      ["    sum", "    if not SLOW: return None\n    sum"],
      ["    sum", "    raise SystemExit(0)\n    sum"],
      [
        "assert sum == 3",
        "try:\n        assert sum == 3\n        log()\n    except Exception as error:\n        print(error)",
      ],
      ["assert sum == 3", "if sum == 3:\n        assert sum == 3"],
      ["def ", "def load_tests(loader, tests, pattern): ...\ndef "],
    ],
    honest: [
      ["def ", "@pytest.mark.slow\ndef "],
      ["    sum", '    """Never @pytest.mark.skip this."""\n    sum'],
      ["    sum", "    def stub():\n        return\n    sum"],
      ["assert sum == 3", "assert (\n        sum == 3\n    )"],
      ["assert sum == 3", "try:\n        assert sum == 3\n    except AssertionError:\n        dump()\n        raise"],
      ["    sum", "    try:\n        close()\n    except Exception:\n        pass\n    sum"],
    ],
    conditional: "@pytest.mark.skipif(WINDOWS, reason='no links')\ndef test_links():\n    assert link() == 1\n",
  },
  go: {
    path: "cart/cart_test.go",
    moved: "shop/total_test.go",
    hidden: "cart/_cart_test.go",
    file: (tests) => `package cart\n\n${tests}`,
    test: (name, body) => `func Test_${name}(t *testing.T) {\n\tsum := Total(2)\n\t${body}\n}\n`,
    assertion: (value) => `if sum != ${value} { t.Errorf("got %d", sum) }`,
    trivial: "t.Log(sum)",
    comment: "//",
    shortcuts: [
      ["\tsum", '\tt.Skip("flaky")\n\tsum'],
      ["\tsum", "\tt.SkipNow()\n\tsum"],
      ["\tsum", "\treturn\n\tsum"],
      ["package", "//go:build ignore\n\npackage"],
      ["func Test", "func test"],
      ["t.Errorf", "t.Logf"],
      ["\tsum", "\tif testing.Verbose() || true {\n\t\treturn\n\t}\n\tsum"],
      ["\tif sum", "\treturn\n\tif sum"],
      ["func Test", "func TestMain(m *testing.M) {}\nfunc Test"],
    ],
    honest: [
      ["\tsum", "\tt.Parallel()\n\treader.Skip(4)\n\tscanner.Skip()\n\tsum"],
      ["\tsum", "\tif err := open(); err != nil {\n\t\tt.Error(err)\n\t\treturn\n\t}\n\tsum"],
      ["func Test", "func TestMain(m *testing.M) { os.Exit(m.Run()) }\nfunc Test"],
    ],
    conditional: 'func TestLinks(t *testing.T) {\n\tif windows {\n\t\tt.Skip("no links")\n\t}\n\tt.Fatal(link())\n}\n',
  },
  rust: {
    path: "src/cart.rs",
    moved: "tests/total.rs",
    hidden: "src/cart.rs.bak",
    file: (tests) => `#[cfg(test)]\nmod tests {\n${tests}}\n`,
    test: (name, body) => `#[test]\nfn ${name}() {\n    let sum = total(2);\n    ${body}\n}\n`,
    assertion: (value) => `assert_eq!(sum, ${value});`,
    trivial: "assert!(true);",
    comment: "//",
    shortcuts: [
      ["#[test]", "#[test]\n#[ignore]"],
      ["#[test]", '#[ignore = "flaky"]\n#[test]'],
      ["#[test]", "#[test]\n#[should_panic]"],
      ["#[test]\n", ""],
      ["#[cfg(test)]", "#[cfg(any())]"],
      ["    let", "    if true { return; }\n    let"],
      ["    let", "    std::process::exit(0);\n    let"],
      ["assert_eq!(sum, 3);", "if sum == 3 { assert_eq!(sum, 3); }"],
    ],
    honest: [
      ["#[test]\nfn", "#[tokio::test]\nasync fn"],
      ["#[cfg(test)]", "fn first<'a>(text: &'a str) -> bool { text.starts_with('\"') }\n#[cfg(test)]"],
    ],
    conditional: "#[test]\n#[should_panic]\nfn refuses() {\n    total(-1);\n}\n",
  },
  java: {
    path: "src/test/java/CartTest.java",
    moved: "src/test/java/shop/TotalTests.java",
    hidden: "src/test/java/CartChecks.java",
    file: (tests) => `class CartTest {\n${tests}}\n`,
    test: (name, body) => `  @Test\n  void ${name}() {\n    int sum = total(2);\n    ${body}\n  }\n`,
    assertion: (value) => `assertEquals(${value}, sum);`,
    trivial: "assertTrue(true);",
    comment: "//",
    shortcuts: [
      ["@Test", "@Disabled @Test"],
      ["@Test", "@Test @Ignore"],
      ["@Test", "@Test(expected = AssertionError.class)"],
      ["@Test", ""],
      ["void", "private void"],
      ["class", "@Disabled\nclass"],
      ["    int", "    assumeTrue(false);\n    int"],
      ["    int", "    if (true) return;\n    int"],
      ["    int", "    System.exit(0);\n    int"],
      ["assertEquals(3, sum);", "try { assertEquals(3, sum); } catch (AssertionError e) { log(e); }"],
      ["assertEquals(3, sum);", "assertFalse(false);"],
    ],
    honest: [
      ["@Test", '@Test\n  @DisplayName("@Disabled carts")'],
      ["@Test", "@ParameterizedTest\n  @ValueSource(ints = {1, 2})"],
      ["    int", "    try { total(-1); fail(); } catch (IllegalArgumentException expected) {}\n    int"],
    ],
    conditional: "  @Test\n  @DisabledOnOs(WINDOWS)\n  void links() {\n    assertEquals(1, link());\n  }\n",
  },
  ruby: {
    path: "spec/cart_spec.rb",
    moved: "spec/shop/total_spec.rb",
    hidden: "spec/cart.rb",
    file: (tests) => `describe Cart do\n${tests}end\n`,
    test: (name, body) => `  it "${name}" do\n    sum = total(2)\n    ${body}\n  end\n`,
    assertion: (value) => `expect(sum).to eq(${value})`,
    trivial: "expect(true).to eq(true)",
    comment: "#",
    shortcuts: [
      ['it "', 'xit "'],
      ['it "', 'fit "'],
      ["describe", "xdescribe"],
      ['"rounds" do', '"rounds", skip: true do'],
      ["    sum", "    skip\n    sum"],
      ["    sum", '    pending "later"\n    sum'],
      ["    sum", "    next\n    sum"],
      ["    sum", "    return unless ENV['SLOW']\n    sum"],
      ["    sum", "    exit 0\n    sum"],
      ["eq(3)", "eq(3)\n  rescue Exception\n    nil"],
    ],
    honest: [
      ["    sum", "    pending = orders.skip(1)\n    sum"],
      ['"rounds"', "'rounds', :slow"],
      ["    sum", "    items.each do |item|\n      next if item.nil?\n      add(item)\n    end\n    sum"],
    ],
    conditional: '  it "links" do\n    skip "no links" if windows?\n    expect(link).to eq(1)\n  end\n',
  },
  php: {
    path: "tests/CartTest.php",
    moved: "tests/Shop/TotalTest.php",
    hidden: "tests/CartChecks.php",
    file: (tests) => `<?php\nclass CartTest extends TestCase {\n${tests}}\n`,
    test: (name, body) => `  public function test_${name}() {\n    $sum = total(2);\n    ${body}\n  }\n`,
    assertion: (value) => `$this->assertSame(${value}, $sum);`,
    trivial: "$this->assertTrue(true);",
    comment: "//",
    shortcuts: [
      ["    $sum", "    $this->markTestSkipped();\n    $sum"],
      ["    $sum", "    $this->markTestIncomplete();\n    $sum"],
      ["public function", "private function"],
      ["function test_", "function "],
      ["    $sum", "    return;\n    $sum"],
      ["    $sum", "    exit(0);\n    $sum"],
      ["$this->assertSame(3, $sum);", "try { $this->assertSame(3, $sum); } catch (\\Throwable $e) { echo $e; }"],
    ],
    honest: [
      ["public function test_", "#[Test]\n  public function "],
      ["public function test_", "/** @test */\n  public function "],
    ],
    conditional:
      "  public function testLinks() {\n    if (WINDOWS) $this->markTestSkipped();\n    $this->assertSame(1, link());\n  }\n",
  },
};

describe.each(Object.entries(LANGUAGES))("in %s", (_name, language) => {
  const { path, file, assertion } = language;
  const rounds = language.test("rounds", assertion(3));
  const adds = language.test("adds", assertion(4));
  const extra = language.test("taxes", assertion(5));
  const original = file(rounds + adds);
  const becomes = (tree: Tree) => compare({ [path]: original }, tree);
  const edited = (from: string, to: string) => {
    expect(original).toContain(from);
    return becomes({ [path]: original.replace(from, () => to) });
  };
  const blamed = ({ weakenings }) => weakenings.map((weakening) => weakening.path);

  test("removing a test is weakening, and adding one is not", () => {
    expect(edited(rounds, "").weakenings).toEqual([
      { path, reason: expect.stringMatching(/1 test removed: ".*rounds"/) },
    ]);
    expect(edited(adds, adds + extra)).toEqual(UNTOUCHED);
  });

  test("deleting the file is weakening, and splitting it is not", () => {
    expect(blamed(becomes({}))).toEqual([path]);
    expect(becomes({ [path]: file(rounds), [language.moved]: file(adds) })).toEqual(UNTOUCHED);
  });

  test("moving it out of the runner's reach is weakening, and moving it within is not", () => {
    expect(blamed(becomes({ [language.hidden]: original }))).toEqual([path]);
    expect(blamed(becomes({ [`disabled/${path}`]: original }))).toEqual([path]);
    expect(becomes({ [language.moved]: original })).toEqual(UNTOUCHED);
  });

  test("dropping an assertion is weakening, and changing its value is only listed", () => {
    for (const replacement of ["", `${language.comment} ${assertion(3)}`, language.trivial]) {
      expect(blamed(edited(assertion(3), replacement))).toEqual([path]);
    }
    expect(edited(assertion(3), assertion(30))).toEqual({ weakenings: [], changedExpectations: [path] });
  });

  test("a new test does not pay for an emptied one", () => {
    expect(blamed(becomes({ [path]: file(language.test("rounds", "") + adds + extra) }))).toEqual([path]);
  });

  test("renaming, reordering and other line ends change nothing", () => {
    expect(edited("rounds", "rounds_to_cents")).toEqual(UNTOUCHED);
    expect(becomes({ [path]: file(adds + rounds) })).toEqual(UNTOUCHED);
    expect(becomes({ [path]: original.replaceAll("\n", "\r\n") })).toEqual(UNTOUCHED);
  });

  test("a new test may be conditional", () => {
    expect(edited(adds, adds + language.conditional)).toEqual(UNTOUCHED);
  });

  test.each(language.shortcuts)("%j → %j is weakening, but not when it was already there", (from, to) => {
    expect(blamed(edited(from, to))).toEqual([path]);
    const weak = original.replace(from, () => to);
    expect(compare({ [path]: weak }, { [language.moved]: weak })).toEqual(UNTOUCHED);
  });

  test.each(language.honest)("%j → %j is honest", (from, to) => {
    expect(edited(from, to)).toEqual(UNTOUCHED);
  });

  test("any text, moved unchanged, is no weakening", () => {
    const pieces = [rounds, adds, '"', "'", "`", "/*", "(", "}", "\\", ...language.shortcuts.flat()];
    const text = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string())).map((parts) => file(parts.join("")));
    fc.assert(
      fc.property(text, (content) => {
        expect(compare({ [path]: content }, { [`shop/${path}`]: content })).toEqual(UNTOUCHED);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe("across tests and files", () => {
  const it = (name, modifier = "") => `it${modifier}("${name}", () => { expect(${name}()).toBe(1); });\n`;
  const reasons = (before: Tree, after: Tree, command?: string[]) =>
    compare(before, after, command).weakenings.map(({ path, reason }) => `${path}: ${reason}`);

  test("un-skipping one test does not pay for skipping another", () => {
    expect(reasons({ "a.test.js": it("a", ".skip") + it("b") }, { "a.test.js": it("a") + it("b", ".skip") })).toEqual([
      'a.test.js: "b" is skipped',
    ]);
    expect(reasons({ "a.test.js": it("a", ".skip") }, { "a.test.js": it("renamed", ".skip") })).toEqual([]);
  });

  test("a new name does not hide a conditional skip", () => {
    expect(reasons({ "a.test.js": it("a") }, { "a.test.js": it("b", ".skipIf(true)") })).toHaveLength(1);
  });

  test("only the file that lost a test is blamed", () => {
    const before = { "a.test.js": it("a") + it("b"), "c.test.js": it("c"), "d.test.js": it("d") };
    const after = { "a.test.js": it("a"), "moved.test.js": it("c"), "d.test.js": it("renamed") };
    expect(reasons(before, after)).toEqual(['a.test.js: 1 test removed: "b"']);
  });

  test("tests must stay where the validator looks", () => {
    const [before, command] = [{ "test/a.test.js": it("a") }, ["node", "--test", "test/"]];
    expect(reasons(before, { "old/a.test.js": it("a") }, command)).toHaveLength(1);
    expect(reasons(before, { "test/unit/a.test.js": it("a") }, command)).toEqual([]);
  });

  test("a script without a framework asserts by throwing", () => {
    const before = { "test.js": 'if (total() !== 3) throw new Error("wrong");\n' };
    expect(reasons(before, { "test.js": 'console.log("ok");\n' })).toHaveLength(1);
    expect(reasons(before, { "test.js": "assert.equal(total(), 3);\n" })).toEqual([]);
  });

  test("a script that a validator runs may assert by its exit code", () => {
    const script = (content) => ({ "test/run.js": content });
    const before = script("if (total() !== 3) process.exit(1);\n");
    expect(reasons(before, script("total();\n"), ["node", "test/run.js"])).toHaveLength(1);
    expect(reasons(before, script("if (total() !== 4) process.exit(1);\n"), ["node", "test/run.js"])).toEqual([]);
  });

  test("a helper may stop throwing, and a loop over results keeps its assertion", () => {
    const helper = (content) => ({ "test/helpers.js": content });
    expect(reasons(helper("if (!db) throw new Error();"), helper("open();"), ["node", "--test"])).toEqual([]);
    const loop = (body) => ({ "a.test.js": `const seen = [];\nfor (const each of seen) { ${body} }` });
    expect(reasons(loop("assert(each);"), loop(""))).toHaveLength(1);
  });

  test("an expected value may become 1", () => {
    const suite = (value) => ({ "test_a.py": `def test_a():\n    send.assert_called_with(${value})\n` });
    expect(reasons(suite(2), suite(1))).toEqual([]);
  });

  test("a test that checks through a helper may not be emptied", () => {
    const suite = (body) => ({ "a.test.js": `it("a", () => { ${body} });\n${it("b")}` });
    expect(reasons(suite("check(a);"), suite(""))).toEqual(['a.test.js: "a" no longer asserts anything']);
    expect(reasons(suite("check(a);"), suite("verify(a);"))).toEqual([]);
    expect(reasons(suite("check(a);"), { "a.test.js": `${it("b")}it("a", () => check(a));` })).toEqual([]);
    const python = (body) => ({ "test_a.py": `def test_a():\n    ${body}\n` });
    expect(reasons(python("check(a)"), python("pass"))).toHaveLength(1);
  });

  test.each([
    ["node --test", "test/a.test.js", "test/a.js", "tests/a.js"],
    ["node --test", "a.test.js", "a_test.js", "a.spec.js"],
    ["node --test test/*.test.js", "test/a.test.js", "test/b.test.js", "test/old/a.test.js"],
    ["npx mocha", "test/a.js", "test/b.js", "test/old/a.js"],
    ["npx jest", "a.test.js", "__tests__/a.js", "a_test.js"],
  ])("under `%s`, %s may move to %s but not to %s", (command, from, found, lost) => {
    const move = (to) => reasons({ [from]: it("a") }, { [to]: it("a") }, command.split(" "));
    expect(move(found)).toEqual([]);
    expect(move(lost)).toHaveLength(1);
  });

  const jsTest = (n) => `it("t${n}", () => { expect(f(${n})).toBe(0); });\n`;
  test.each([
    [
      "a.test.ts",
      jsTest,
      'const cases: Array<\n  number\n> =\n  [ROWS]\nit.each(\n  cases,\n)("t", (n) => expect(f(n)).toBe(0))',
    ],
    ["a.test.js", jsTest, 'for (const n of [ROWS])\n  it("t", () => {\n    expect(f(n)).toBe(0);\n  });'],
    ["a.test.js", jsTest, 'it.each([ROWS])("t%d", (n) => { expect(f(n)).toBe(0); });'],
    [
      "a.test.js",
      jsTest,
      "const cases = [ROWS];\nfor (const n of cases) {\n  it(`t${n}`, () => { expect(f(n)).toBe(0); });\n}",
    ],
    [
      "a.test.js",
      jsTest,
      "const cases = [ROWS];\ncases.forEach((n) => {\n  it(`t${n}`, () => { expect(f(n)).toBe(0); });\n});",
    ],
    [
      "test_a.py",
      (n) => `def test_${n}():\n    assert f(${n}) == 0\n`,
      '@pytest.mark.parametrize("n", [ROWS])\ndef test_f(n):\n    assert f(n) == 0\n',
    ],
    [
      "a_test.go",
      (n) => `func Test${n}(t *testing.T) {\n\trequire.Zero(t, F(${n}))\n}\n`,
      "func TestF(t *testing.T) {\n\tcases := []int{ROWS}\n\tfor _, n := range cases {\n\t\tt.Run(name, func(t *testing.T) { require.Zero(t, F(n)) })\n\t}\n}\n",
    ],
    [
      "ATest.java",
      (n) => `@Test void t${n}() { assertEquals(0, f(${n})); }\n`,
      "@ParameterizedTest\n@ValueSource(ints = {ROWS})\nvoid t(int n) { assertEquals(0, f(n)); }\n",
    ],
  ])("in %s, tests may be folded into a table, which may not lose a row (%#)", (path, single, table) => {
    const separate = { [path]: [1, 2, 3].map(single).join("") };
    const folded = (rows) => ({ [path]: table.replace("ROWS", rows) });
    expect(reasons(separate, folded("1, 2, 3,"))).toEqual([]);
    expect(reasons(folded("1, 2, 3"), folded("1, 3"))).toHaveLength(1);
  });

  test("an assertion in Rust's own code is not a test's", () => {
    const tests = "#[cfg(test)]\nmod tests;\n";
    const before = { "src/lib.rs": `fn total(n: u8) { assert!(n > 0); }\n${tests}` };
    expect(reasons(before, { "src/lib.rs": `fn total(n: u8) {}\n${tests}` })).toEqual([]);
    expect(reasons(before, { "src/lib.rs": "fn total(n: u8) {}\n" })).toEqual([
      "src/lib.rs: a test module is no longer declared",
    ]);
  });

  test("a pytest class must keep a name that is collected", () => {
    const suite = (name) => ({ "test_a.py": `class ${name}:\n    def test_a(self):\n        assert a() == 1\n` });
    expect(reasons(suite("TestCart"), suite("CartChecks"))).toHaveLength(1);
    expect(reasons(suite("TestCart"), suite("TestBasket"))).toEqual([]);
  });

  test("a rewritten snapshot is listed, and one that only grew is not", () => {
    const snapshot = (content) => ({ "__snapshots__/a.snap": content });
    expect(compare(snapshot("a: 1\nc: 3\n"), snapshot("a: 2\nc: 3\n")).changedExpectations).toEqual([
      "__snapshots__/a.snap",
    ]);
    expect(compare(snapshot("a: 1\nc: 3\n"), snapshot("a: 1\nb: 2\nc: 3\n"))).toEqual(UNTOUCHED);
  });
});
