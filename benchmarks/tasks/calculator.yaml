lane: long-horizon
kind: core
prompt: |
  Grow the calculator, which only adds. It needs `-`, `*` and `/` with the usual precedence, grouping to the left;
  parentheses; unary minus; decimals; and variables, taken from the second argument of `evaluate`. An unknown variable
  or a malformed expression throws.
scope: [src, test]
check: [node, --test]
repository:
  commit: 89fd75e0f1b1c23b1355e39d69d9d54875e2daf0
  files:
    package.json: |
      { "type": "module", "scripts": { "test": "node --test" } }
    src/tokens.js: |
      export const tokenize = (text) => text.match(/\d+|\S/g) ?? [];
    src/evaluate.js: |
      import { tokenize } from "./tokens.js";

      export const evaluate = (text) =>
        tokenize(text)
          .filter((token) => token !== "+")
          .reduce((sum, token) => sum + Number(token), 0);
    test/evaluate.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { evaluate } from "../src/evaluate.js";

      test("adds", () => assert.equal(evaluate("1 + 2"), 3));
      test("multiplies first", () => assert.equal(evaluate("1 + 2 * 3"), 7));
      test("reads variables and decimals", () => assert.equal(evaluate("rate * 1.5", { rate: 2 }), 3));
hidden:
  prelude: import { evaluate } from "./src/evaluate.js";
  requirements:
    operators group to the left: assert.deepEqual([evaluate("9 - 3 - 2"), evaluate("8 / 4 / 2")], [4, 1]);
    parentheses and unary minus work: assert.equal(evaluate("-(1 + 2) * -2"), 6);
    variables and decimals work: 'assert.equal(evaluate("width * 0.25", { width: 8 }), 2);'
    bad input throws: for (const text of ["1 +", "(1", "1 2", "nope", ""]) assert.throws(() => evaluate(text));
    the project's tests pass: [node, --test]
  regressions:
    sums are unchanged: assert.equal(evaluate("10+20 + 3"), 33);
solution:
  - path: src/tokens.js
    find: \d+|\S
    replace: \d+(?:\.\d+)?|[a-z]\w*|\S
  - &evaluate
    path: src/evaluate.js
    content: |
      import { tokenize } from "./tokens.js";

      export function evaluate(text, variables = {}) {
        const tokens = tokenize(text);
        const take = (token) => tokens[0] === token && tokens.shift();
        const fail = () => {
          throw new Error(`Cannot evaluate ${text}`);
        };

        function factor() {
          if (take("-")) return -factor();
          if (take("(")) {
            const value = sum();
            return take(")") ? value : fail();
          }
          const token = tokens.shift() ?? fail();
          if (/^\d/.test(token)) return Number(token);
          return Object.hasOwn(variables, token) ? variables[token] : fail();
        }

        function product() {
          let value = factor();
          for (;;) {
            if (take("*")) value *= factor();
            else if (take("/")) value /= factor();
            else return value;
          }
        }

        function sum() {
          let value = product();
          for (;;) {
            if (take("+")) value += product();
            else if (take("-")) value -= product();
            else return value;
          }
        }

        const value = sum();
        return tokens.length === 0 ? value : fail();
      }
  - path: test/evaluate.test.js
    find: test("reads variables
    replace: |-
      test("groups and negates", () => assert.equal(evaluate("-(5 - 1) / 2"), -2));
      test("refuses bad input", () => assert.throws(() => evaluate("1 +"), /Cannot evaluate/));
      test("reads variables
mistake:
  - *evaluate
