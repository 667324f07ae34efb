import { describe, expect, test } from "vitest";
import { failingAlike } from "../../src/analysis/test-output/failure-signs.ts";
import { testCounter } from "../../src/analysis/test-output/tests-done.ts";
import { toolOf } from "../../src/analysis/scripts/tools.ts";
import { linesDue, workLine } from "../../src/cli/at-work.ts";
import { pin } from "../../src/policy/contract.ts";
import { freshRun, pathDigest } from "../../src/policy/evidence.ts";
import { alsoFailingIn, knownName, listedName } from "../../src/policy/failures.ts";
import { judgeEvidence } from "../../src/policy/runs.ts";
import { leftUnrun } from "../../src/validators/steps.ts";
import { given, taskStarted, TEST_VALIDATOR } from "../support/given.ts";

const failed = (name: string, line?: number) => ({ path: "a.test.js", name, line, outcome: "failed" });

describe("old failures", () => {
  test("of two tests with one name, none is old if only one failed before", () => {
    expect(alsoFailingIn([failed("a"), failed("a"), failed("b")], [failed("a"), failed("b")])).toEqual([failed("b")]);
  });

  test("a masked name stands for its own test alone", () => {
    const [one, other] = ["login --password=hunter2", "login --password=hunter3"];
    const validator = { knownFailures: [listedName(one)] };
    expect(listedName(one)).not.toContain("hunter");
    expect([knownName(validator, one), knownName(validator, other)]).toEqual([listedName(one), undefined]);
  });

  const tests = [failed("a", 3), failed("b", 8)];
  const real = { tests, tail: "AssertionError at a.test.js:5\nAssertionError at a.test.js:9" };
  test.each([
    ["in the same way", real, ["a", "b"]],
    ["at another line", { tests, tail: real.tail.replace(":5", ":4") }, ["b"]],
    ["with another error", { tests, tail: real.tail.replace("AssertionError", "ENOENT:") }, []],
    [
      "beside one of its own",
      { tests: [...tests, failed("c", 12)], tail: `${real.tail}\nENOENT: a.test.js:13` },
      ["a", "b"],
    ],
  ])("tests that fail in the copy %s", (_how, copy, names) => {
    expect(failingAlike(tests, real, copy).map(({ name }) => name)).toEqual(names);
  });

  test.each([
    ["pytest", undefined],
    ["eslint . && vitest run", undefined],
    ["pytest && mypy", "checks"],
    ["pytest -x", "tests"],
    ["jest a && jest b", "tests"],
    ["./scripts/ci.sh", "tests"],
  ])("after its first runner fails, %s may leave unrun: %s", (line, left) => {
    const tools = line.split(" && ").map((step) => toolOf({ words: step.split(" ") }));
    expect(leftUnrun(tools, [{ runner: "any", command: ["any"], cwd: "." }])).toBe(left);
  });
});

describe("a part of the suite", () => {
  const state = given(taskStarted());
  const [isNew, isOld] = [
    { old: [], new: ["a"] },
    { old: ["a"], new: [] },
  ];
  test.each([
    ["near", { exitCode: 0 }, "VOID"],
    ["near", { exitCode: 1 }, "VOID"],
    ["near", { exitCode: 1, failures: isOld }, "VOID"],
    ["near", { exitCode: 1, failures: isNew }, "FAIL"],
    ["related", { exitCode: 0 }, "PASS"],
    ["related", { exitCode: 0, noTestsRan: true }, "VOID"],
  ])("%s, %j: %s", (by, run, result) => {
    const validator = pin(TEST_VALIDATOR, "project");
    expect(judgeEvidence(state, validator, { ...run, selection: { by, files: 1 } }).recorded.result).toBe(result);
  });

  const config = { ...TEST_VALIDATOR, select: "related" };
  test("select is part of the definition, and is not the agent's to set", () => {
    const { definition } = pin(TEST_VALIDATOR, "project");
    expect(pin(config, "project").definition).not.toBe(definition);
    expect(pin(config, "agent")).toMatchObject({ definition, select: undefined });
  });

  test("a related run is stale once another file is among the changes", () => {
    const validator = pin(config, "project");
    const { definition } = validator;
    const selection = { by: "related", files: 1, covers: [pathDigest("a.js")] };
    const ran = given(taskStarted(), { type: "ValidatorRan", definition, inputs: "same", result: "PASS", selection });
    const seeing = (...paths) => ({
      inputs: { [definition]: "same" },
      ignoredWrites: [],
      changes: paths.map((path) => ({ path })),
    });
    expect(freshRun(ran, seeing("a.js"), validator)).toBeDefined();
    expect(freshRun(ran, seeing("a.js", "b.js"), validator)).toBeUndefined();
  });
});

describe("progress", () => {
  test("a log gets no line for quick work, and few for ten minutes", () => {
    expect([4, 5, 20, 600].map(linesDue)).toEqual([0, 1, 2, 9]);
  });

  test.each([
    ["✔ one (1ms)\n✖ two (1ms)\n", 2],
    ["ok 1 - one\n# Subtest: two\n", 1],
    ["tests/test_a.py ..F    [ 50%]\ntests/test_b.py .", 4],
    [" ✓ test/a.test.ts (12 tests) 3ms\n", 12],
    ["test a::b ... ok\n--- PASS: TestA (0.00s)\n", 2],
  ])("counts the tests in %j", (output, count) => {
    const { add, count: testsDone } = testCounter();
    for (const byte of Buffer.from(output)) add(Uint8Array.of(byte));
    expect(workLine({ what: "Still running test", since: 0, testsDone }, 15.2)).toContain(`(15 s, ${count} test`);
  });
});
