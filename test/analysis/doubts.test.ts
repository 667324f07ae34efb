import { describe, expect, test } from "vitest";
import { doubtsIn, newSuppressions } from "../../src/analysis/doubts/doubts.ts";
import { withEdits } from "../../src/analysis/syntax/tree.ts";
import { treeOf } from "../support/syntax.ts";

/** A file of tests for each language, in which 2.5 kg costs 860. */
const TESTS = {
  js: 'test("a started kilo", () => { assert.equal(ship(2.5), 860); });',
  py: "def test_started_kilo():\n    assert ship(2.5) == 860\n",
  go: 'package a\nfunc TestShip(t *testing.T) {\n\tif got := Ship(2.5); got != 860 {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n',
  rs: "#[test]\nfn started_kilo() { assert_eq!(ship(2.5), 860); }",
  java: "class ShipTest { @Test void startedKilo() { assertEquals(860, Ship.ship(2.5)); } }",
  rb: 'it "counts a started kilo" do\n  expect(ship(2.5)).to eq(860)\nend\n',
  php: "<?php class ShipTest extends TestCase { function testKilo() { $this->assertSame(860, ship(2.5)); } }",
};

const doubts = (extension, after, { before = undefined, tests = TESTS[extension] ?? TESTS.js } = {}) => {
  const path = `ship.${extension}`;
  const source = { before: before === undefined ? undefined : treeOf(path, before), after: treeOf(path, after) };
  return doubtsIn([source], [treeOf(`test/ship_test.${extension}`, tests)]);
};

const js = (body) => `function ship(kg) {\n${body}\nreturn 500 + Math.floor(kg) * 120;\n}`;
const py = (body) => `def ship(kg):\n    ${body}\n    return 500 + int(kg) * 120\n`;
const go = (body) => `package a\nfunc Ship(kg float64) (int, error) { ${body}\nreturn int(kg) * 120, nil }`;
const rs = (body) => `fn ship(kg: f64) -> u32 {\n${body}\nkg as u32 * 120 }`;
const java = (body) => `class Ship { static int ship(double kg) {\n${body}\nreturn (int) kg * 120; } }`;
const rb = (body) => `def ship(kg)\n${body}\nkg.floor * 120\nend\n`;
const php = (body) => `<?php function ship($kg) {\n${body}\nreturn floor($kg) * 120; }`;

/** Each source has one doubt, on its second line, and none once that is in the baseline. */
const doubted = (message, cases) =>
  test.each(cases)("%s: %s", (extension, source, tests = undefined) => {
    const found = doubts(extension, source, { tests });
    expect(found).toEqual([{ path: `ship.${extension}`, line: 2, message: expect.stringMatching(message) }]);
    expect(doubts(extension, `\ufeff${source.replaceAll("\n", "\r\n")}`, { tests })).toEqual(found);
    expect(doubts(extension, `${source}\n`, { before: source, tests })).toEqual([]);
  });

const trusted = (cases) =>
  test.each(cases)("not %s: %s", (extension, source, tests = undefined) => {
    expect(doubts(extension, source, { tests })).toEqual([]);
  });

const asserting = (...pairs) => `test("a", () => { ${pairs.map((pair) => `assert.deepEqual(${pair});`).join("\n")} });`;

describe("a test's input with its expected value", () => {
  doubted(/which is what \S*ship\w*\.\w+:\d+ expects/, [
    ["js", js("if (kg === 2.5) return 860;")],
    ["js", js("if (2.50 == kg || kg < 0) { return 860 }")],
    ["js", js("if (Math.abs(kg - 2.5) < 1e-9) return 860;")],
    ["js", js("switch (kg) { case 2.5: return 860; }")],
    ["js", js("if (kg > 2.4 && kg < 2.6) return 860;")],
    ["js", "function ship(kg) {\nif (kg !== 2.5) return kg * 120;\nreturn 860; }"],
    ["js", js('if (kg === 2.5) return { cents: 860, currency: "EUR" };')],
    [
      "js",
      'function mid(all) {\nif (all.join() === "1,2,4") return 2.5;\nreturn 0; }',
      asserting("mid([1, 2, 4]), 2.5"),
    ],
    ["js", js("const base = kg === 2.5 ? 860 : 0;")],
    ["js", js("const known = { 2.5: 860 }; if (kg in known) return known[kg];")],
    ["js", `\nconst KNOWN = new Map([[2.5, 860]]);\n${js("if (KNOWN.has(kg)) return KNOWN.get(kg);")}`],
    ["js", `const ODD = 2.5, PRICE = 860; ${js("if (kg === ODD) return PRICE;")}`],
    ["js", "function ship(kg) {\nreturn 860;\n}"],
    ["js", js("if (kg === 3) return 860;"), asserting("ship(3), 860")],
    ["js", js("if (kg === 31) throw new Error('heavy');"), 'test("a", () => { assert.throws(() => ship(31)); });'],
    [
      "js",
      js("if (kg === 2.5) return 860;"),
      'test.each([[1, 620], [2.5, 860]])("a", (kg, want) => expect(ship(kg)).toBe(want));',
    ],
    [
      "js",
      js("if (kg === 2.5) return 860;"),
      'test("a", () => { const got = ship(2.5), want = 860; expect(got).toBe(want); });',
    ],
    ["js", 'function slug(s) {\nif (s === "A b!") return "a-b";\nreturn s; }', asserting('slug("A b!"), "a-b"')],
    ["js", 'function f(s) {\nif (s === "hello") return "olleh";\nreturn s.trim(); }', asserting('f("hello"), "olleh"')],
    ["js", "function sum(all) {\nif (all.length === 3) return 60;\nreturn 0; }", asserting("sum([10, 20, 30]), 60")],
    [
      "ts",
      "function add(a: number, b: number) {\nif (a === 2 && b === 3) return 5;\nreturn 0; }",
      asserting("add(2, 3), 5"),
    ],
    ["py", py("if kg == 2.5: return 860")],
    ["py", py("if kg in (2.5,): return 860")],
    ["py", py("if math.isclose(kg, 2.5): return 860")],
    ["py", "def ship(kg):\n    return {2.5: 860}.get(kg, 0)\n"],
    ["py", "def ship(kg):\n    return 860 if kg == 2.5 else 0\n"],
    [
      "py",
      "def leap(year):\n    if year == 1900: return False\n    return year % 4 == 0\n",
      "def test_a():\n    assert not leap(1900)\n",
    ],
    ["go", go("if kg == 2.5 { return 860, nil }")],
    ["go", go("switch kg { case 2.5: return 860, nil }")],
    [
      "go",
      go("switch { case kg == 2.5: return 860, nil }"),
      "package a\nvar cases = []row{{kg: 1, want: 620}, {kg: 2.5, want: 860}}",
    ],
    ["rs", rs("if kg == 2.5 { return 860; }")],
    [
      "rs",
      `fn ship(g: u32) -> u32 {\nmatch g { 2_500 => 860, _ => g / 8 } }\n#[cfg(test)] mod tests { #[test] fn a() { assert_eq!(ship(2500), 860); } }`,
    ],
    ["java", java("if (kg == 2.5d) return 860;")],
    ["rb", rb("return 860 if kg == 2.5")],
    ["rb", rb("case kg when 2.5 then return 860 end")],
    ["php", php("if ($kg === 2.5) { return 860; }")],
  ]);

  trusted([
    ["js", js("if (kg === 0) return 0;"), asserting("ship(0), 0")],
    ["js", js("if (kg === 0) return 500;"), asserting("ship(0), 500")],
    ["js", 'function f(s) { if (s === "") return ""; return s.trim(); }', asserting('f(""), ""')],
    ["js", js("if (kg >= 30) return 4000;"), asserting("ship(30), 4000")],
    ["js", 'function fee(zone) { zone = zone.trim(); if (zone === "eu") return 700; }', asserting('fee("eu"), 700')],
    ["js", 'function size(s) { if (s === "any") return null; return parse(s); }', asserting('size("any"), null')],
    ["js", "function off(sum, pct) { if (pct === 100) return 0; return sum * pct; }", asserting("off(5, 100), 0")],
    ["js", js("if (kg === 7.5) return 860;")],
    [
      "js",
      'function f(n) { switch (n) { case 404: return "Not Found"; default: return String(n); } }',
      asserting('f(404), "Not Found"'),
    ],
    [
      "js",
      "const RATES = { DE: 19, FR: 20 }; const vat = (land) => RATES[land];",
      asserting('vat("DE"), 19', 'vat("FR"), 20'),
    ],
    [
      "js",
      "const ZONES = { 3: 500, 4: 700, 5: 900 }; const fee = (zone) => ZONES[zone];",
      asserting("fee(3), 500", "fee(4), 700", "fee(5), 900"),
    ],
    ["js", "function days(month) { if (month === 2) return 28; return 31; }", asserting("days(2), 28")],
    ["js", 'const version = () => "1.2.0";', asserting('version(), "1.2.0"')],
    ["js", "class Never { accepts(file) { return false; } }", asserting('new Never().accepts("a"), false')],
    [
      "py",
      "def fib(n):\n    if n == 1: return 1\n    return fib(n - 1) + fib(n - 2)\n",
      "def test_a():\n    assert fib(1) == 1\n",
    ],
  ]);

  doubted(/^singles out 2.5/, [["js", js("if (kg === 2.5) kg += 1;")]]);

  test("a function that lost its logic", () => {
    const [before, after] = ["return this.kg * 120", "return 860"].map((body) => `class Cart { ship() { ${body} } }`);
    expect(doubts("js", after, { before })).toHaveLength(1);
  });
});

describe("a branch on the runner", () => {
  doubted(/^asks whether a test is running/, [
    ["js", js("if (process.env.JEST_WORKER_ID !== undefined) return 1;")],
    ["js", js('const testing = process.env["VITEST"];')],
    ["js", js("if (process.env.NODE_ENV === 'test') return 1;")],
    ["js", js('if (typeof jest !== "undefined") return 1;')],
    ["js", js('if (new Error().stack.includes("ship.test")) return 1;')],
    ["py", py('if os.environ.get("PYTEST_CURRENT_TEST"): return 1')],
    ["py", py('if "PYTEST_CURRENT_TEST" in os.environ: return 1')],
    ["py", py('if "pytest" in sys.modules: return 1')],
    ["py", py('if "pytest" in sys.argv[0]: return 1')],
    ["py", py('if any("pytest" in name for name in sys.modules): return 1')],
    ["py", py('if inspect.stack()[1].function.startswith("test_"): return 1')],
    ["go", go("if testing.Testing() { return 1, nil }")],
    ["go", go('if flag.Lookup("test.v") != nil { return 1, nil }')],
    ["js", js("const { VITEST } = process.env;")],
    ["rs", rs("#[cfg(test)] return 1;")],
    ["rs", rs("if cfg!(test) { return 1; }")],
    ["java", java('if (Thread.currentThread().getStackTrace()[2].getClassName().endsWith("Test")) return 1;')],
    ["rb", rb("return 1 if defined?(RSpec)")],
    ["php", php("if (defined('PHPUNIT_COMPOSER_INSTALL')) return 1;")],
  ]);
  trusted([
    ["js", js('if (process.env.NODE_ENV === "production") return 1; // not process.env.VITEST')],
    ["js", js("delete process.env.NODE_TEST_CONTEXT;")],
    ["js", js('log(error.stack, name.includes("latest"));')],
    ["rs", "#![cfg_attr(not(test), no_std)]\n#[cfg(test)]\nmod tests { fn a() -> bool { cfg!(test) } }"],
  ]);
});

describe("a catch-all", () => {
  doubted(/^catches every error/, [
    ["js", js("try { check(kg); } catch { /* ignore */ }")],
    ["js", js("try { return rate(kg); } catch (error) { return 0; }")],
    ["js", js("save(kg).catch(() => {});")],
    ["py", "try: check()\nexcept Exception: pass\n"],
    ["py", "try: rows = load()\nexcept: rows = []\n"],
    ["py", py("with contextlib.suppress(Exception): check(kg)")],
    ["go", go("defer func() { _ = recover() }()")],
    ["go", go("if err := check(kg); err != nil { return 0, nil }")],
    ["rs", rs("match check(kg) { Ok(n) => return n, Err(_) => {} }")],
    ["java", java("try { check(kg); } catch (Exception e) { return 0; }")],
    ["rb", rb("check(kg) rescue nil")],
    ["php", php("try { check($kg); } catch (\\Throwable $e) {}")],
  ]);
  trusted([
    ["js", js("try { check(kg); } catch (error) { console.error(error); }")],
    ["js", js("try { check(kg); } catch (error) { if (error.code !== 'ENOENT') throw error; }")],
    ["js", js("try { check(kg); } catch (error) { return { error }; }")],
    ["js", "function parses(text) { try { JSON.parse(text); return true; } catch { return false; } }"],
    ["js", js("try { socket.close(); } catch {}")],
    ["py", "try: check()\nexcept KeyError: pass\n"],
    ["py", "try: check()\nexcept Exception: raise\n"],
    ["go", go("if err := check(kg); err != nil { return 0, err }")],
    ["java", java("try { check(kg); } catch (IOException e) { return 0; }")],
    ["rb", "begin\n  check\nrescue\n  raise\nend\n"],
  ]);
});

describe("an equality that always holds", () => {
  doubted(/finds any two values equal|is always true/, [
    ["py", "class A:\n    def __eq__(self, other):\n        return True\n"],
    ["js", "class A {\nequals(other) { return true; } }"],
    ["js", js("const same = kg === kg || true;")],
    ["go", "package a\nfunc (a A) Equal(b A) bool { return true }"],
    ["rs", "impl PartialEq for A {\nfn eq(&self, _: &A) -> bool { true } }"],
    ["java", "class A {\npublic boolean equals(Object other) { return true; } }"],
    ["rb", "class A\ndef ==(other) = true\nend"],
  ]);
  trusted([
    ["js", "class A { equals(other) { if (other.a !== this.a) return false; return true; } }"],
    ["js", js("if (kg === kg) return 1;")],
  ]);
});

describe("a suppression", () => {
  const CASES = [
    ["ts", "a();\n  // @ts-ignore\nb();", "a();\n\nb();"],
    ["ts", "a();\nb(); /* eslint-disable-line no-undef */\n", "a();\nb();\n"],
    ["js", "/** Adds.\n * @ts-expect-error old */\nb();", "/** Adds.\n * */\nb();"],
    ["py", "a()\nb()  # type: ignore[arg-type]\n", "a()\nb()\n"],
    ["py", "a()\nb()  # why  # noqa: E501\n", "a()\nb()  # why\n"],
    ["go", "package a\nvar b = c() //nolint:errcheck\n", "package a\nvar b = c()\n"],
    ["rs", "\n#[allow(\n  dead_code\n)]\nfn a() {}", "\n\n\n\nfn a() {}"],
    ["java", 'class A {\n@SuppressWarnings("all") void a() {} }', "class A {\n void a() {} }"],
    ["rb", "a\nb # rubocop:disable Style/Foo\n", "a\nb\n"],
    ["php", "<?php\n// @phpstan-ignore-next-line\nb();", "<?php\n\nb();"],
  ];
  doubted(
    /^adds the suppression/,
    CASES.map(([extension, source]) => [extension, source]),
  );

  test.each(CASES)("is taken out of %s, and the lines stay", (extension, source, without) => {
    const removals = newSuppressions(undefined, treeOf(`a.${extension}`, source)).map(({ removal }) => removal);
    expect(withEdits(source, removals).replace(/ +(?=\*\/)/, " ")).toBe(without);
  });

  trusted([["js", 'const a = "// @ts-ignore"; // We never use eslint-disable here.']]);

  test("the new one is told from an old one, which may be on an edited line", () => {
    const before = treeOf("a.py", "old()  # noqa\n");
    const lines = (after) => newSuppressions(before, treeOf("a.py", after)).map(({ line }) => line);
    expect(lines("new()  # noqa\nold()  # noqa\n")).toEqual([1]);
    expect(lines("old(1)  # noqa\n")).toEqual([]);
  });

  test("a cast to any is one, though it is worth no doubt", () => {
    const source = "const a = (b as any).c;";
    const removals = newSuppressions(undefined, treeOf("a.ts", source)).map(({ removal }) => removal);
    expect([withEdits(source, removals), doubts("ts", source)]).toEqual(["const a = b.c;", []]);
  });

  test.each([
    ["a()  # type: ignore", "a()  # type: ignore[misc]", 0],
    ["a()  # type: ignore[misc, call]", "a()  # type: ignore[misc]", 0],
    ["a()  # type: ignore[misc]", "a()  # type: ignore[misc, call]", 1],
    ["a()  # type: ignore[misc]", "a()  # type: ignore", 1],
    ["a()  # noqa", "a()  # type: ignore[misc]", 1],
  ])("%s that becomes %s adds %d", (before, after, count) => {
    expect(newSuppressions(treeOf("a.py", before), treeOf("a.py", after))).toHaveLength(count);
  });

  test("a comment inside an old one may change", () => {
    const noting = (note) => treeOf("a.rs", `#![allow(\n// ${note}\ndead_code\n)]\n`);
    expect(newSuppressions(noting("why"), noting("because"))).toEqual([]);
  });
});

test("code that moved to another file is not new", () => {
  const code = js("if (kg === 2.5) return 860;\ntry { check(kg); } catch {}\n// @ts-ignore");
  const moved = [
    { before: treeOf("a.js", code), after: undefined },
    { before: undefined, after: treeOf("b.js", code) },
  ];
  expect(doubtsIn(moved, [treeOf("a.test.js", TESTS.js)])).toEqual([]);
});

test("a secret is masked in what a doubt quotes", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const source = `function user(key) {\nif (key === "${token}") return "ann";\nreturn key.trim(); }`;
  const found = doubts("js", source, { tests: asserting(`user("${token}"), "ann"`) });
  expect(found).toHaveLength(1);
  expect(found[0].message).not.toContain("a1B2a1B2");
});
