import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { looksSandboxed, outputReader } from "../../src/analysis/test-output/output.ts";
import { junitCases } from "../../src/analysis/test-output/junit.ts";

const read = (output: string) => {
  const reader = outputReader();
  // A pipe may cut the output anywhere.
  const bytes = Buffer.from(output);
  for (let start = 0; start < bytes.length; start += 7) reader.add(bytes.subarray(start, start + 7));
  return reader.finish();
};
const noTestsRan = (output: string) => read(output).noTestsRan;

const unittest = (marks: string, ran: number, skipped: number) =>
  `${marks}\n${"-".repeat(70)}\nRan ${ran} tests in 0.000s\n\nOK (skipped=${skipped})\n`;
const goTest = (result: string) => `=== RUN   TestA\n--- ${result}: TestA (0.00s)\nPASS\nok  \tshop/a\t0.1s\n`;
const goSubtest = (result: string) =>
  `=== RUN   TestA\n=== RUN   TestA/x\n--- PASS: TestA (0.00s)\n    --- ${result}: TestA/x (0.00s)\nPASS\nok  \ta\t(cached)\n`;

describe("noTestsRan", () => {
  test.each([
    ["node:test", "1..0\n# tests 0\n# pass 0\n# fail 0\n", "ok 1 - a\n# tests 1\n# pass 1\n"],
    ["node:test, all skipped", "ok 1 - cart\nℹ tests 1\r\nℹ pass 0\r\nℹ skipped 1\r\n", "ℹ tests 12\nℹ pass 12\n"],
    ["jest", "No tests found, exiting with code 0\n", "Tests:       1 skipped, 2 passed, 3 total\n"],
    ["jest, all skipped", "Tests:       2 skipped, 2 total\n", "Tests:       10 passed, 10 total\n"],
    ["vitest", "\u001b[31mNo test files found, exiting with code 0\u001b[39m\n", "  Tests  3 passed (3)\n"],
    ["mocha", "\n  0 passing (1ms)\n", "  10 passing (4ms)\n"],
    ["pytest", "==== no tests ran in 0.01s ====\n", "==== 2 passed, 1 skipped in 0.01s ====\n"],
    ["pytest, all skipped", "3 skipped in 0.01s\n", "1 xfailed in 0.01s\n"],
    ["pytest -qq", "ss      [100%]\n", "s.  [ 50%]\nss  [100%]\n"],
    ["unittest, with output among its marks", unittest("hellos", 1, 1), unittest("hello.s", 1, 1)],
    ["unittest", "Ran 0 tests in 0.000s\n\nOK\n", "Ran 1 test in 0.000s\n\nOK\n"],
    ["unittest, all skipped", unittest("ss", 2, 2), unittest("s.", 2, 1)],
    ["unittest, a skipped class", unittest("s", 0, 1), unittest("s.", 1, 1)],
    ["unittest, skipped subtests", unittest("sss", 1, 3), unittest("test_b (t.B.test_b) ... ok", 2, 3)],
    ["go, all skipped", goTest("SKIP"), goTest("PASS")],
    ["go, skipped subtests", goSubtest("SKIP"), goSubtest("PASS")],
    [
      "vitest, skipped while running",
      " Test Files  1 passed (1)\n      Tests  1 skipped (1)\n",
      " Tests  1 passed | 1 skipped (2)\n",
    ],
    [
      "jest, to do",
      "Test Suites: 1 passed, 1 total\nTests:       1 skipped, 1 todo, 2 total\n",
      "Tests: 1 todo, 1 passed, 2 total\n",
    ],
    ["playwright", "  2 skipped\n", "  1 skipped\n  1 passed (2s)\n"],
    ["jasmine", "2 specs, 0 failures, 2 pending specs\n", "2 specs, 0 failures, 1 pending spec\n"],
    ["deno", "ok | 0 passed | 0 failed | 1 ignored (7ms)\n", "ok | 1 passed | 0 failed | 1 ignored (7ms)\n"],
    [
      "maven, all skipped",
      "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2\n",
      "[WARNING] Tests run: 22, Failures: 0, Errors: 0, Skipped: 2\n",
    ],
    ["rspec, all pending", "2 examples, 0 failures, 2 pending\n", "3 examples, 0 failures, 2 pending\n"],
    [
      "minitest",
      "1 runs, 0 assertions, 0 failures, 0 errors, 1 skips\n",
      "2 runs, 1 assertions, 0 failures, 0 errors, 1 skips\n",
    ],
    [
      "phpunit, all skipped",
      "Tests: 2, Assertions: 0, Skipped: 1, Incomplete: 1.\n",
      "Tests: 3, Assertions: 1, Skipped: 1, Incomplete: 1.\n",
    ],
    [
      "ctest",
      "1/1 Test #1: a ...***Skipped   0.00 sec\n100% tests passed, 0 tests failed out of 1\n",
      "2/2 Test #2: b ...   Passed    0.00 sec\n",
    ],
    [
      "dotnet",
      "Skipped! - Failed:     0, Passed:     0, Skipped:     2, Total:     2\n",
      "Passed!  - Failed:     0, Passed:     1, Skipped:     1, Total:     2\n",
    ],
    ["packages behind a prefix", "packages/a test: 2 specs, 0 failures, 2 pending specs\n", "@shop/b:test:  1 pass\n"],
    ["go", "?   \tshop/cmd\t[no test files]\nok  \tshop/a\t0.1s [no tests to run]\n", "ok  \tshop/cart\t(cached)\n"],
    ["cargo", "test result: ok. 0 passed; 0 failed;\n", "test result: ok. 20 passed; 0 failed;\n"],
    ["maven", "[INFO] No tests to run.\n", "[INFO] Tests run: 4, Failures: 0\n"],
    ["gradle", "> Task :app:test NO-SOURCE\n", "> Task :lib:test\n"],
    ["rspec", "0 examples, 0 failures\n", "10 examples, 0 failures\n"],
    ["phpunit", "No tests executed!\n", "OK (3 tests, 3 assertions)\n"],
  ])("%s: an empty run counts only if no other package ran tests", (_runner, empty, full) => {
    expect([empty, full, empty + full, full + empty].map(noTestsRan)).toEqual([true, false, false, false]);
  });

  test("a package with no tests does not fail one whose runner says nothing", () => {
    const npm = (script: string, output = "") => `\n> a@1.0.0 test\n> ${script}\n\n${output}`;
    const empty = npm("npm test --workspaces") + npm("node --test", "# pass 0\n");
    const pnpm = "a test$ node --test\nb test$ node t.js\na test: # pass 0\nb test: Done\n";
    const yarn = "> a\n$ tsc\n$ node --test\n# pass 0\n";
    expect([empty, yarn].map(noTestsRan)).toEqual([true, true]);
    expect([empty + npm("node t.js"), pnpm, `${yarn}> b\n$ node t.js\n`].filter(noTestsRan)).toEqual([]);
  });

  test("output that no runner wrote says nothing", () => {
    expect(["", "All good\n", "✓ warns when no tests ran in a package\n"].filter(noTestsRan)).toEqual([]);
  });
});

describe("junitCases", () => {
  test("names failures and errors by class, and tells skipped tests", () => {
    const xml = `<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest">
      <testcase classname="tests.test_cart" name="test_rounds[a&amp;b]" time="0.1"><failure>\u001b[31mred</failure></testcase>
      <testcase classname="tests.test_cart" name="test_adds"><error><![CDATA[<boom>]]></error></testcase>
      <testcase classname="tests.test_cart" name="test_later"><skipped/></testcase>
      <testcase classname="tests.test_cart" name="test_passes"/></testsuite></testsuites>`;
    expect(junitCases(xml)).toEqual([
      { name: "tests.test_cart > test_rounds[a&b]", outcome: "failed" },
      { name: "tests.test_cart > test_adds", outcome: "failed" },
      { name: "tests.test_cart > test_later", outcome: "skipped" },
      { name: "tests.test_cart > test_passes", outcome: "passed" },
    ]);
  });

  test("tells Node's namesakes apart by their suites", () => {
    const suite = (name) =>
      `<testsuite name="${name}"><testcase classname="test" name="adds"><failure/></testcase></testsuite>`;
    expect(junitCases(`<testsuites>${suite("cart")}${suite("tax")}</testsuites>`)?.map(({ name }) => name)).toEqual([
      "cart > adds",
      "tax > adds",
    ]);
  });

  test("counts a suite that could not load as a failure", () => {
    expect(junitCases('<testsuite name="cart"><error/></testsuite>')).toEqual([{ name: "cart", outcome: "failed" }]);
  });

  test("gives nothing for a cut report, or any other text", () => {
    const report = '<testsuite name="a"><testcase name="b"><failure/></testcase></testsuite>';
    const cut = fc.nat(report.length - 1).map((length) => report.slice(0, length));
    fc.assert(
      fc.property(fc.oneof(cut, fc.string(), fc.constant("<html/>")), (text) => junitCases(text) === undefined),
      { seed: 1 },
    );
  });
});

test("a sandbox's refusals are told from ordinary failures", () => {
  const refusals = [
    "Error: listen EPERM: operation not permitted",
    "OSError: Read-only file system",
    "getaddrinfo EAI_AGAIN",
  ];
  expect(refusals.filter(looksSandboxed)).toEqual(refusals);
  expect(looksSandboxed("AssertionError: expected 403 permission denied")).toBe(false);
});
