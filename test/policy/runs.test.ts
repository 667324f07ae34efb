import { describe, expect, test } from "vitest";
import { isOutsideDigest, leftByRuns } from "../../src/policy/by-products.ts";
import { pin } from "../../src/policy/contract.ts";
import { reproFinding } from "../../src/policy/evidence.ts";
import { judgeEvidence, judgeRepro, judgeRun, resultAgain } from "../../src/policy/runs.ts";
import { reproRan } from "../projections/events.ts";
import { created, given, taskStarted, TEST_VALIDATOR } from "../support/given.ts";
import { run } from "./gate.ts";

const file = (content: string, fields = {}) => ({ content, mode: "file", tracked: false, ...fields });
const made = (path: string, fields = {}) => ({ path, after: file("new"), ...fields });
const rewritten = (path: string, fields = {}) => ({ path, before: file("old", fields), after: file("new", fields) });
const removed = (path: string) => ({ path, before: file("old") });
const TRACKED = { tracked: true };

/** An earlier run, which left this file with the content "old". */
const leftBefore = (path: string, fields = {}) => run("PASS", { left: [{ path, content: "old", ...fields }] });

/** Judges a run that exits 0 unless `facts` say otherwise. Its line, read back, must give the same result. */
const judged = (facts, { history = [], validator: settings = {} } = {}) => {
  const validator = { ...TEST_VALIDATOR, ...settings };
  const state = given(taskStarted({ validators: [validator] }), history);
  const { recorded, runsAgain } = judgeEvidence(state, pin(validator, "project"), { exitCode: 0, ...facts });
  expect(resultAgain(state, JSON.parse(JSON.stringify(recorded)))).toBe(recorded.result);
  return { ...recorded, runsAgain };
};

describe("a run", () => {
  const report = (...failed: Array<string>) => ({ ran: 3, failed });
  const validator = { knownFailures: ["old", "older"] };

  test.each([
    ["exits 0", { exitCode: 0 }, { passed: true }],
    ["exits 3", { exitCode: 3 }, { passed: false }],
    ["times out", { exitCode: null, ending: "it timed out" }, { passed: false, note: "it timed out" }],
    ["says that no tests ran", { exitCode: 0, noTestsRan: true }, { passed: false, note: "no tests ran" }],
    ["fails before any test", { exitCode: 2, noTestsRan: true }, { passed: false }],
    ["reports no tests", { exitCode: 0, report: { ran: 0, failed: [] } }, { passed: false, note: "no tests ran" }],
    ["fails only a known test", { exitCode: 1, report: report("old") }, { passed: true, knownFailures: ["old"] }],
    ["fails a new test too", { exitCode: 1, report: report("old", "new") }, { passed: false }],
    ["fails outside its tests", { exitCode: 1, report: report() }, { passed: false }],
    ["is killed after a known failure", { exitCode: null, report: report("old") }, { passed: false }],
  ])("that %s", (_name, facts, judgement) => {
    expect(judgeRun({ ...TEST_VALIDATOR, ...validator }, facts)).toEqual(judgement);
    const { passed, ...rest } = judgement;
    expect(judged(facts, { validator })).toMatchObject({ result: passed ? "PASS" : "FAIL", ...rest });
  });
});

describe("a file that is touched during a run", () => {
  test.each([
    ["tracked data", rewritten("rates.json", TRACKED)],
    ["new source", made("src/version.js")],
    ["a new test", made("test/new.test.js")],
    ["source in a folder called build", made("src/build/rate.js")],
    ["a test in a folder called build", made("test/build/new.test.js")],
    ["a file that no run had left, and that is gone", removed("notes.txt")],
    ["a file of the baseline where there is no git", { ...rewritten("rates.json"), inBaseline: true }],
    ["a script's mode", { path: "run.sh", before: file("old"), after: file("old", { mode: "executable" }) }],
  ])("voids it if it is %s (original fault 14)", (_name, touched) => {
    expect(judged({ touched: [touched] })).toMatchObject({
      result: "VOID",
      note: `${touched.path} changed while it ran, so it proves nothing`,
      disturbed: [touched.path],
      left: undefined,
      runsAgain: false,
    });
  });

  test("voids it if the session wrote it by name, even when the run fails", () => {
    const facts = { exitCode: 1, touched: [rewritten("rates.json")] };
    expect(judged(facts, { history: created("rates.json", "old") }).result).toBe("VOID");
  });

  test("voids it if a call named it meanwhile, unless it is a log", () => {
    expect(judged({ namedMeanwhile: ["src/cart.js"] }).result).toBe("VOID");
    expect(judged({ namedMeanwhile: ["seed.json"], touched: [made("seed.json")] }).left).toBeUndefined();
    expect(judged({ namedMeanwhile: ["out.log"] }).result).toBe("PASS");
  });

  test("does not void it if its content is the same, or if it is not among the inputs", () => {
    const same = { path: "src/cart.js", before: file("old", TRACKED), after: file("old", TRACKED) };
    expect(judged({ touched: [same] })).toMatchObject({ result: "PASS", disturbed: undefined });
    const elsewhere = judged({ touched: [made("api/a.js"), made("a.dat")] }, { validator: { inputs: ["src"] } });
    expect(elsewhere).toMatchObject({ result: "PASS", disturbed: ["api/a.js"], byProducts: ["a.dat"] });
  });

  test.each([
    ["a report", rewritten("junit.xml"), {}],
    ["coverage", made("coverage/lcov.info"), {}],
    ["a coverage page's script", made("coverage/lcov-report/sorter.js"), {}],
    ["a lock file", made("Cargo.lock"), {}],
    [
      "the report that the validator names",
      rewritten("sub/out.xml", TRACKED),
      { validator: { report: "out.xml", cwd: "sub" } },
    ],
    ["a build that is cleared away", removed("dist/old.js"), {}],
    ["a by-product that is cleared away", removed("a.dat"), { history: leftBefore("a.dat") }],
    ["a build that an earlier run made too", rewritten("dist/cart.js"), { history: leftBefore("dist/cart.js") }],
    ["known to recur", rewritten("a.dat"), { history: leftBefore("a.dat", { recurs: true }) }],
  ])("is a by-product after one run if it is %s", (_name, touched, setting) => {
    const { result, left } = judged({ touched: [touched] }, setting);
    expect(result).toBe("PASS");
    expect(left).toMatchObject([{ path: touched.path, content: touched.after?.content, wasInput: undefined }]);
  });

  test.each([
    ["new data", made("cases/new.json"), []],
    ["a first build", made("dist/cart.js"), []],
    ["data that one earlier run left", rewritten("case.json"), leftBefore("case.json")],
  ])("may be someone's save if it is %s, so the validator runs again", (_name, touched, history) => {
    expect(judged({ touched: [touched] }, { history })).toMatchObject({
      result: "VOID",
      note: `${touched.path} was written while it ran, so it runs once more`,
      byProducts: [touched.path],
      runsAgain: true,
    });
  });

  test("is the validator's own once the repeated run writes it too", () => {
    const touched = [{ ...rewritten("a.dat"), leftByLastRun: true }];
    expect(judged({ touched, repeats: 1 }, { history: leftBefore("a.dat") })).toMatchObject({
      result: "PASS",
      left: [{ path: "a.dat", recurs: true }],
    });
  });

  test("under a new name each time takes three runs, and after a failure none more", () => {
    expect(judged({ touched: [made("2.dat")], repeats: 1 }).runsAgain).toBe(true);
    expect(judged({ touched: [made("3.dat")], repeats: 2 }).result).toBe("PASS");
    expect(judged({ touched: [made("1.dat")], exitCode: 1 })).toMatchObject({ result: "FAIL", runsAgain: false });
  });

  test.each([
    ["data that was there before", rewritten("rates.json")],
    ["tracked, and only named like a report", rewritten("report.xml", TRACKED)],
    ["among the sources, and only named like a report", rewritten("src/report.xml")],
  ])("stays an input if it is %s", (_name, touched) => {
    expect(judged({ touched: [touched] }).left).toMatchObject([{ wasInput: true }]);
  });
});

describe("a by-product", () => {
  const isLeftOut = (history, path: string, now) => {
    const state = given(taskStarted(), history);
    return {
      ofDigest: isOutsideDigest(state.evidence.byProducts, path, now),
      ofChanges: leftByRuns(state, state.task)(path, now),
    };
  };
  const [LEFT_OUT, COUNTED] = [
    { ofDigest: true, ofChanges: true },
    { ofDigest: false, ofChanges: false },
  ];

  test.each([
    ["is as the run left it", "a.dat", file("old"), LEFT_OUT],
    ["is cleared away", "a.dat", undefined, LEFT_OUT],
    ["someone has rewritten", "junit.xml", file("by hand"), COUNTED],
    ["git has come to track", "a.dat", file("old", TRACKED), COUNTED],
    ["git has come to track, and that is a report", "junit.xml", file("old", TRACKED), LEFT_OUT],
  ])("that %s", (_name, path, now, expected) => {
    expect(isLeftOut(leftBefore(path), path, now)).toEqual(expected);
  });

  test("that the agent then writes by name is its work", () => {
    expect(isLeftOut([leftBefore("a.dat"), created("a.dat", "old")], "a.dat", file("old"))).toEqual(COUNTED);
  });

  test("that was an input stays in the digest, and in scope is the task's work", () => {
    const reformatted = (path: string) => isLeftOut(leftBefore(path, { wasInput: true }), path, file("old"));
    expect(reformatted("rates.json")).toEqual({ ofDigest: false, ofChanges: true });
    expect(reformatted("src/rates.json")).toEqual(COUNTED);
  });
});

describe("a run's recorded facts", () => {
  const many = (name: (index: number) => string) => Array.from({ length: 5000 }, (_, index) => name(index));

  test("stay few for thousands of files, and begin with the one that voided it", () => {
    const touched = [...many((index) => `coverage/${index}.html`).map((path) => made(path)), made("src/late.js")];
    const { facts, result } = judged({ touched });
    expect([result, facts.touched[0].path, facts.touched.length, facts.omitted]).toEqual([
      "VOID",
      "src/late.js",
      20,
      4981,
    ]);
  });

  test("stay few for thousands of failures, and begin with the new one", () => {
    const knownFailures = many((index) => `old ${index}`);
    const report = { ran: 9000, failed: [...knownFailures, "zebra"] };
    const { facts, result } = judged({ exitCode: 1, report }, { validator: { knownFailures } });
    expect([result, facts.report.failed[0], facts.report.omitted]).toEqual(["FAIL", "zebra", 4981]);
  });

  test("hold no secret of a test's name, and nothing else of a snapshot's file", () => {
    const token = "ghp_0123456789abcdefghijABCDEFGHIJ012345";
    const touched = [made("a.log", { after: file("new", { size: 3 }) })];
    const { facts } = judged({ exitCode: 1, report: { ran: 1, failed: [`test_login[${token}]`] }, touched });
    expect(facts.report.failed).toEqual(["test_login[REDACTED]"]);
    expect(facts.touched).toEqual([made("a.log")]);
  });

  test("show up a result that was edited, and say nothing of a line without them", () => {
    const state = given(taskStarted());
    expect(resultAgain(state, run("PASS", { facts: { noTestsRan: true } }))).toBe("FAIL");
    expect(resultAgain(state, run("PASS"))).toBeUndefined();
    expect(resultAgain(state, run("PASS", { facts: {}, definition: "dropped" }))).toBeUndefined();
  });
});

describe("a reproducer's run", () => {
  const recordedAs = (facts, history = []) => judgeRepro(given(taskStarted(), history), TEST_VALIDATOR, facts);
  const NEITHER = { exitCode: null, passed: false };

  test("is red or green by its exit code", () => {
    expect(recordedAs({ exitCode: 1 }).recorded).toEqual({ exitCode: 1, passed: false });
    expect(recordedAs({ exitCode: 0 }).recorded).toEqual({ exitCode: 0, passed: true });
  });

  test("is neither when it ran no tests, or the work changed under it", () => {
    expect(recordedAs({ exitCode: 0, noTestsRan: true })).toEqual({ recorded: NEITHER, note: "no tests ran" });
    expect(recordedAs({ exitCode: 1, touched: [made("src/a.js")] })).toEqual({
      recorded: { ...NEITHER, disturbed: ["src/a.js"] },
      note: "src/a.js changed while it ran",
    });
  });

  test("owns what it leaves behind, but for the validators' by-products", () => {
    const touched = [made("out.dat"), rewritten("junit.xml")];
    expect(recordedAs({ exitCode: 0, touched }, leftBefore("junit.xml")).recorded.byProducts).toEqual(["out.dat"]);
  });

  const red = (tree: string) => reproRan({ passed: false, exitCode: 1, tree });

  test.each([
    ["reproduced", [], red("tree")],
    ["still-failing", red("earlier"), red("tree")],
    ["fixed", red("earlier"), reproRan()],
    ["flaky", red("tree"), reproRan()],
    ["not-reproduced", reproRan({ ...NEITHER, tree: "earlier" }), reproRan()],
    ["void", red("earlier"), reproRan(NEITHER)],
  ])("shows %s", (finding, history, newest) => {
    expect(reproFinding(given(taskStarted(), history), newest)).toBe(finding);
  });
});
