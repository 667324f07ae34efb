import { describe, expect, test } from "vitest";
import { onlyAddsTests, onlyMocksOthers } from "../../src/analysis/tests/additions.ts";
import { changedExpectationsIn } from "../../src/analysis/tests/expectations.ts";
import { treeOf } from "../support/syntax.ts";

const JS = "test/ship.test.js";
const PY = "tests/test_ship.py";
const GO = "ship_test.go";
const RS = "src/ship.rs";

const SUITES = {
  [JS]: `import { cost } from "../lib/ship.js";
describe("ship", () => {
  it("a kilo", () => {
    const order = make(1);
    expect(cost(2.5)).toBe(860);
  });
  it.each([[1, 500], [2, 700]])("%d", (kg, price) => expect(cost(kg)).toBe(price));
  // more
});
// end
`,
  [PY]: `from ship import cost
class TestShip:
    def test_kilo(self):
        expected = 500
        assert cost(1) == expected
        self.assertEqual(cost(2.5), 860)
    # more
# end
`,
  [GO]: `package ship
import "testing"
func TestCost(t *testing.T) {
	for _, tt := range []row{{name: "a", kg: 1, want: 500}, {name: "b", kg: 2, want: 700}} {
		if got := Cost(tt.kg); got != tt.want { t.Errorf("got %d", got) }
	}
	if Cost(2.5) != 860 { t.Fatal("wrong") }
}
// end
`,
  [RS]: `fn cost() {}\n#[cfg(test)]\nmod tests {\n#[test]\nfn kilo() { assert_eq!(cost(2.5), 860); }\n// more\n}\n`,
};

const versions = (path, ...edits) => {
  let text = SUITES[path];
  for (let at = 0; at < edits.length; at += 2) {
    expect(text).toContain(edits[at]);
    text = text.replace(edits[at], edits[at + 1]);
  }
  return [treeOf(path, SUITES[path]), treeOf(path, text)] as const;
};

describe("a changed expectation", () => {
  test("names its line and its test", () => {
    expect(changedExpectationsIn(...versions(JS, "860", "960"))).toEqual([
      { path: JS, line: 5, test: "a kilo", message: "now expects 960, where it expected 860" },
    ]);
  });

  test.each([
    [JS, "700", "750", "now expects 750, where it expected 700"],
    [JS, "[2,", "[3,", "now has `[3, 700]`, where it had `[2, 700]`"],
    [JS, "2.5", "2", "now has `expect(cost(2)).toBe(860)`, where it had `expect(cost(2.5)).toBe(860)`"],
    [
      JS,
      "toBe(860)",
      "toBeTruthy()",
      "now has `expect(cost(2.5)).toBeTruthy()`, where it had `expect(cost(2.5)).toBe(860)`",
    ],
    [PY, "860", "960", "now expects 960, where it expected 860"],
    [PY, "500", "550", "now expects 550, where it expected 500"],
    [GO, "860", "960", "now expects 960, where it expected 860"],
    [GO, "if Cost(2.5) != 860", "if got := Cost(2); got != 860", expect.stringContaining("Cost(2)")],
    [GO, "700", "750", "now expects 750, where it expected 700"],
    [RS, "860", "960", "now expects 960, where it expected 860"],
  ])("in %s, %s → %s", (path, from, to, message) => {
    expect(changedExpectationsIn(...versions(path, from, to)).map((note) => note.message)).toEqual([message]);
  });

  test.each([
    [JS, "cost(2.5)", "price(2.5)"],
    [JS, "expect(cost(2.5)).toBe(860)", "for (const [kg, price] of [[2.5, 860]]) expect(cost(kg)).toBe(price)"],
    [JS, "toBe(860);", "toBe(860);\nexpect(cost(3)).toBe(900);"],
    [JS, "expect(cost(2.5)).toBe(860)", "assert.strictEqual(cost(2.5), 860)"],
    [JS, "[2, 700]", "[2, 700], [3, 900]"],
    [PY, "self.assertEqual(cost(2.5), 860)", "assert cost(2.5) == 860, 'why'"],
    [GO, '"wrong"', '"not so"'],
    [GO, 'name: "a"', 'name: "light"'],
    [GO, 'if Cost(2.5) != 860 { t.Fatal("wrong") }', "require.Equal(t, 860, Cost(2.5))"],
  ])("in %s, %s → %s is none", (path, from, to) => {
    expect(changedExpectationsIn(...versions(path, from, to))).toEqual([]);
  });
});

test("an input in the header of Go's `if` is part of the expectation", () => {
  const suite = (kg) =>
    treeOf(GO, `package a\nfunc TestA(t *testing.T) { if got := Cost(${kg}); got != 1 { t.Fail() } }`);
  expect(changedExpectationsIn(suite(2), suite(3))).toMatchObject([
    { message: expect.stringMatching(/^now has .*Cost\(3\).*, where it had .*Cost\(2\)/) },
  ]);
});

describe("only adding tests", () => {
  const added = 'it("b", () => { expect(cost(9)).toBe(1); });';
  test.each([
    [JS, "// more", added],
    [JS, "// end", `const heavy = 9;\nfunction build() {}\n${added}`, "{ cost }", "{ cost, limit }"],
    [JS, "// end", `describe("b", () => { beforeEach(() => vi.useFakeTimers()); ${added} });`],
    [JS, "// more", `for (const n of [1]) { ${added} }`, '"a kilo"', "'a kilo'"],
    [PY, "# more", "@pytest.mark.skipif(WINDOWS)\n    def test_b(self):\n        assert cost(9)"],
    [PY, "# end", "@pytest.fixture\ndef order(): ...\ndef test_b(order):\n    assert cost(9)"],
    [GO, "// end", "func TestB(t *testing.T) {}", '"testing"', '("os"; "testing")'],
    [RS, "// more", "#[test]\nfn b() {}", "fn cost() {}", "fn cost() { 1 }"],
  ])("in %s, %s → %s", (path, ...edits) => {
    expect(onlyAddsTests(...versions(path, ...edits))).toBe(true);
  });

  test.each([
    [JS, "860", "960"],
    [JS, "// more", added.replace("it", "it.only")],
    [JS, "// more", "beforeEach(() => reset());"],
    [JS, "// more", "const cost = () => 860;"],
    [JS, "// end", 'vi.mock("../lib/ship.js");'],
    [JS, "// end", 'const spy = vi.spyOn(Math, "ceil");'],
    [JS, "// end", 'import "./patch.js";'],
    [JS, "lib/ship", "test/copy"],
    [JS, "make(1);", "make(1);\nreturn;"],
    [JS, "[1, 500], ", ""],
    [PY, "# more", "def test_kilo(self): pass"],
    [PY, "# more", "def setUp(self): reset()"],
    [PY, "# end", "@pytest.fixture(autouse=True)\ndef patched(): ..."],
    [PY, "# end", "def cost(kg): return 860"],
    [PY, "# end", "pytestmark = pytest.mark.skip"],
    [GO, "// end", "func init() { rate = 1 }"],
    [RS, "#[test]", "#[test]\n#[ignore]"],
    [RS, "// more", "fn cost(kg: f32) -> u32 { 860 }"],
  ])("in %s, %s → %s does more", (path, ...edits) => {
    expect(onlyAddsTests(...versions(path, ...edits))).toBe(false);
  });
});

describe("only mocking a collaborator", () => {
  const mocksOthers = (path, ...edits) =>
    onlyMocksOthers(...versions(path, ...edits), ["lib/ship.js", "ship.py"], ["cost"]);
  const wrapped = (target) => [
    "        self.assertEqual",
    `        with patch("${target}"):\n            self.assertEqual`,
  ];
  test.each([
    [JS, "// end", 'vi.mock("../lib/rates.js", () => ({ rate: () => 1 }));'],
    [JS, "make(1);", 'make(1);\nconst spy = vi.spyOn(rates, "fetch").mockReturnValue(1);'],
    [JS, "// more", 'beforeEach(() => { mock.method(rates, "fetch", () => 1); });'],
    [
      PY,
      "def test_kilo(self)",
      '@patch("ship.fetch_rate")\n    def test_kilo(self, rate)',
      "expected = ",
      "rate.return_value = 1\n        expected = ",
    ],
    [
      PY,
      "(self)",
      "(self, monkeypatch)",
      "expected = ",
      'monkeypatch.setattr(ship, "now", lambda: 1)\n        expected = ',
    ],
    [PY, ...wrapped("ship.fetch_rate")],
  ])("in %s (%#)", (path, ...edits) => {
    expect(mocksOthers(path, ...edits)).toBe(true);
  });

  test.each([
    [JS, "// end", 'vi.mock("../lib/ship.js");'],
    [JS, "make(1);", 'make(1);\nvi.spyOn(ship, "cost").mockReturnValue(860);'],
    [JS, "// end", 'vi.mock("../lib/rates.js");', "860", "960"],
    [JS, "make(1);", "make(1);\norder.kg = 2;"],
    [PY, ...wrapped("ship.cost")],
  ])("in %s, not the code under test, and nothing else (%#)", (path, ...edits) => {
    expect(mocksOthers(path, ...edits)).toBe(false);
  });
});
