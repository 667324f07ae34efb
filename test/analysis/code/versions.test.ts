import { describe, expect, it } from "vitest";
import { doingNothing } from "../../../src/analysis/code/doing-nothing.ts";
import { inlineTestsDiffer, withTestsOf } from "../../../src/analysis/code/inline-tests.ts";
import { treeOf } from "../../support/syntax.ts";

describe("new functions that do nothing", () => {
  const results = (before: string, after: string, undoesTheRest: boolean) =>
    new Function(
      `${doingNothing(treeOf("a.js", before), treeOf("a.js", after), { undoesTheRest })}; return [old(), added(), RATE]`,
    )();
  const after = "const RATE = 2; function old() { return 2 } const added = () => [1, 2, 3].length";

  it("leave the rest as it is now", () => {
    expect(results("const RATE = 1; function old() { return 1 }", after, false)).toEqual([2, undefined, 2]);
  });

  it("can have the rest as it was", () => {
    expect(results("const RATE = 1; function old() { return 1 }", after, true)).toEqual([1, undefined, 1]);
  });

  it("do not bring back a function that needs something which is gone", () => {
    expect(results("const RATE = 1, GONE = 1; function old() { return GONE }", after, true)).toEqual([2, undefined, 2]);
  });

  it("do not include one that was only renamed", () => {
    expect(results("const first = () => [1, 2, 3].length; function old() { return 1 }", after, true)).toEqual([
      1, 3, 2,
    ]);
  });
});

describe("Rust's inline tests", () => {
  const file = (value: number, expected: number) =>
    treeOf(
      "a.rs",
      `fn f() -> u8 { ${value} }\nmod inner {\n#[test]\nfn a() { g(${expected}) }\n}\n/// Tests.\n#[cfg(test)]\nmod tests { fn b() { g(${expected}) } }\n`,
    );

  it("go with the code of another version, each in its own module", () => {
    const mixed = treeOf("a.rs", withTestsOf(file(1, 1), file(2, 2)));
    expect(mixed.text.replace(/\s+/g, " ").trim()).toBe(
      "fn f() -> u8 { 1 } mod inner { #[test] fn a() { g(2) } } #[cfg(test)] mod tests { fn b() { g(2) } }",
    );
  });

  it("are left out for a version that does not exist", () => {
    expect(withTestsOf(file(1, 1), undefined).replace(/\s+/g, " ").trim()).toBe("fn f() -> u8 { 1 } mod inner { }");
  });

  it("differ only by their own code", () => {
    const commented = treeOf("a.rs", file(1, 1).text.replace("g(1)", "g(/* why */ 1,)"));
    expect([file(2, 1), commented, file(1, 2), undefined].map((other) => inlineTestsDiffer(file(1, 1), other))).toEqual(
      [false, false, true, true],
    );
  });
});
