import { describe, expect, test } from "vitest";
import { compareCode } from "../../src/analysis/code/compare.ts";
import { adaptationsBetween, gravestOf } from "../../src/analysis/tests/adaptation.ts";
import { docTestsIn, withDocumentationOf } from "../../src/analysis/tests/doc-tests.ts";
import { treeOf } from "../support/syntax.ts";

const SHIP = "export function cost(kg) { if (kg > 30) throw e; return kg * 2 }";
const asserting = (claim: string, from = "./ship.js") =>
  `import { cost, price } from "${from}";\ntest("costs", async () => { ${claim} });`;

const adaptation = (source: string, before: string, after: string) => {
  const change = { ...compareCode(treeOf("a.js", SHIP), treeOf("a.js", source)), lostPaths: [] };
  return gravestOf([
    adaptationsBetween([treeOf("a.test.js", before), treeOf("a.test.js", after)], change, { includes: () => true }),
  ]);
};

describe("a test that follows the way in which code is called", () => {
  const OLD = asserting("expect(cost(31)).toBeCloseTo(62, 30)");
  const renamed = SHIP.replace("cost", "price");
  const demanding = SHIP.replace("(kg)", "(kg, zone)");
  const raised = SHIP.replace("30", "50");

  test.each([
    [renamed, "expect(price(31)).toBeCloseTo(62, 30)", "spelling"],
    [SHIP.replace("function", "async function"), "expect(await cost(31)).toBeCloseTo(62, 30)", "spelling"],
    [demanding, "expect(cost(31, 1)).toBeCloseTo(62, 30)", "required-inputs"],
    [SHIP.replace("(kg)", "(kg, zone = 0)"), "expect(cost(31, 1)).toBeCloseTo(62, 30)", "other-inputs"],
    [SHIP.replace("(kg)", "({ kg })"), "expect(cost({ kg: 31 })).toBeCloseTo(62, 30)", "required-inputs"],
    [raised, "expect(cost(51)).toBeCloseTo(62, 30)", "other-inputs"],
  ])("%s: %s is %s", (source, claim, kind) => expect(adaptation(source, OLD, asserting(claim))).toBe(kind));

  test("an argument is not required if another test does without it", () => {
    const other = '\ntest("other", () => expect(cost(1)).toBe(2));';
    const after = asserting("expect(cost(31, true)).toBeCloseTo(62, 30)");
    expect(adaptation(demanding, OLD + other, after + other)).toBe("other-inputs");
  });

  test.each([
    ["another expected value", renamed, asserting("expect(price(31)).toBeCloseTo(61, 30)")],
    ["another input", demanding, asserting("expect(cost(3, 1)).toBeCloseTo(62, 30)")],
    ["an input that moved further than the limit", raised, asserting("expect(cost(99)).toBeCloseTo(62, 30)")],
    ["a tolerance that moved as the limit did", raised, asserting("expect(cost(31)).toBeCloseTo(62, 50)")],
    ["an argument to the matcher", demanding, asserting("expect(cost(31, 1)).toBeCloseTo(62, 30, 1)")],
    ["another function beside the old", `${SHIP}\n${renamed}`, asserting("expect(price(31)).toBeCloseTo(62, 30)")],
    ["another module", renamed, asserting("expect(price(31)).toBeCloseTo(62, 30)", "./fake.js")],
    ["a mock", renamed, `${asserting("expect(price(31)).toBeCloseTo(62, 30)")}\nvi.mock("./ship.js");`],
    ["no edit at all", renamed, OLD],
  ])("has not done so with %s", (_what, source, after) => expect(adaptation(source, OLD, after)).toBeUndefined());
});

test("in Python too, a renamed function must come from the same module", () => {
  const change = { ...compareCode(treeOf("a.py", "def a(): f()"), treeOf("a.py", "def b(): f()")), lostPaths: [] };
  const testing = (from, name) => treeOf("test_a.py", `from ${from} import ${name}\ndef test(): assert ${name}()`);
  const from = (module) =>
    gravestOf([adaptationsBetween([testing("shop", "a"), testing(module, "b")], change, { includes: () => true })]);
  expect([from("shop"), from("fake")]).toEqual(["spelling", undefined]);
});

test("a setting that the change brought is an option like any other, and an old one is not", () => {
  const source = (more) => treeOf("a.go", `package a\nvar Fast = true\n${more}`);
  const change = { ...compareCode(source(""), source("var Lenient = true\n")), lostPaths: [] };
  const testing = (first) => treeOf("a_test.go", `package a\nfunc TestA(t *testing.T) {\n${first}\ncheck(t, A())\n}`);
  const setting = (text) =>
    gravestOf([adaptationsBetween([testing(""), testing(text)], change, { includes: () => true })]);
  expect(setting("Lenient = false\ndefer func() { Lenient = true }()")).toBe("other-inputs");
  expect(setting("Fast = false")).toBeUndefined();
});

describe("examples in documentation", () => {
  const python = (value: string, body: string) =>
    treeOf("a.py", `def f():\n    """\n    >>> f()\n    ${value}\n    """\n    return ${body}\n`);

  test("are put back without the code around them", () => {
    expect(withDocumentationOf(python("2", "2"), python("1", "0"))).toBe(python("1", "2").text);
  });

  test("stay gone along with their function", () => {
    const emptied = treeOf("a.py", "x = 1\n");
    expect(withDocumentationOf(emptied, treeOf("a.py", `x = 1\n${python("1", "1").text}`))).toBe(emptied.text);
  });

  test.each([
    ["a.py", '"""Adds.\r\n\r\n>>> f()\r\n1\r\n"""', ">>> f() 1"],
    ["a.rs", "/// Adds.\n/// ```ignore\n/// f();\n/// ```\nfn f() {}", "/// ```ignore /// f(); /// ```"],
    ["a_test.go", "package a\nfunc Example() {\n// Prints.\nf()\n// Output:\n// 1\n}", "// Output: // 1"],
  ])("are found in %s, apart from the prose", (path, text, example) => {
    expect(docTestsIn(treeOf(path, text))).toEqual([example]);
  });
});
