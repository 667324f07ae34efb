import { expect, test } from "vitest";
import { failedOnOtherContent, failuresInARow, runsOf } from "../../src/projections/evidence.ts";
import { lookup } from "../../src/projections/string-map.ts";
import { fileWritten, given, taskStarted } from "../support/given.ts";
import { linesAdopted, probeRan, reproRan, reviewed, validatorRan } from "./events.ts";

const results = (...events) =>
  runsOf(given(events).evidence, "test").map(({ result, inputs }) => `${result} on ${inputs}`);

const wasSeenRed = (now, ...events) => failedOnOtherContent(given(events).evidence, "test", now);

test("each content keeps only its newest run, and the newest comes first", () => {
  expect(results(validatorRan("PASS", "1"), validatorRan("PASS", "2"), validatorRan("FAIL", "1"))).toEqual([
    "FAIL on 1",
    "PASS on 2",
  ]);
});

test("a run is filed under its definition, not its validator's id", () => {
  expect(results(validatorRan("PASS", "1", { definition: "other" }))).toEqual([]);
});

test("failures in a row are counted by content, back to the last run that did not fail", () => {
  const failures = ["2", "3", "3"].map((inputs) => validatorRan("FAIL", inputs));
  expect(failuresInARow(given(failures).evidence, "test")).toBe(2);
  expect(failuresInARow(given(validatorRan("FAIL", "0"), validatorRan("PASS", "1"), failures).evidence, "test")).toBe(
    2,
  );
  expect(failuresInARow(given(failures, validatorRan("PASS", "4")).evidence, "test")).toBe(0);
});

test("a check has shown that it can fail once it failed on other content", () => {
  expect(wasSeenRed({ inputs: "2" }, validatorRan("FAIL", "1"), validatorRan("PASS", "2"))).toBe(true);
  expect(wasSeenRed({ inputs: "1" }, validatorRan("FAIL", "1"), validatorRan("PASS", "1"))).toBe(false);
});

test("a timeout, a void run and the failure of a check that was since rewritten show nothing", () => {
  expect(wasSeenRed({ inputs: "2" }, validatorRan("FAIL", "1", { exitCode: null }))).toBe(false);
  expect(wasSeenRed({ inputs: "2" }, validatorRan("VOID", "1", { exitCode: 1 }))).toBe(false);
  expect(wasSeenRed({ inputs: "2", checkFiles: "new" }, validatorRan("FAIL", "1", { checkFiles: "old" }))).toBe(false);
});

test("a failure without the change shows that the check can fail, and is no run of the work", () => {
  const trial = validatorRan("FAIL", "1", { withoutChange: true });
  expect(wasSeenRed({ inputs: "2" }, trial)).toBe(true);
  expect(results(trial)).toEqual([]);
});

test("only the last few failures are remembered, and repeats on one content count as one", () => {
  const [first, now] = [validatorRan("FAIL", "0", { checkFiles: "first" }), { inputs: "now", checkFiles: "first" }];
  expect(
    wasSeenRed(
      now,
      first,
      Array.from({ length: 20 }, (_, n) => validatorRan("FAIL", `${n + 1}`)),
    ),
  ).toBe(false);
  expect(
    wasSeenRed(
      now,
      first,
      Array.from({ length: 20 }, () => validatorRan("FAIL", "1")),
    ),
  ).toBe(true);
});

test("every reproduction and review is kept, and only the last probe", () => {
  const { evidence } = given(
    reproRan({ passed: false }),
    reproRan(),
    reviewed(false),
    reviewed(true),
    probeRan(1),
    probeRan(2),
  );
  expect(evidence).toMatchObject({
    repros: [{ passed: false }, { passed: true }],
    reviews: [{ accepted: false }, { accepted: true }],
    probe: { tried: 2 },
  });
});

test("an adoption is noted only if it rejected a line", () => {
  expect(given(linesAdopted()).evidence.hasRejected).toBe(false);
  expect(given(linesAdopted(3), linesAdopted()).evidence.hasRejected).toBe(true);
});

test("a new task starts without evidence, unless it inherits", () => {
  expect(results(validatorRan("PASS", "1"), taskStarted())).toEqual([]);
  expect(results(validatorRan("PASS", "1"), taskStarted({}, { inherits: true }))).toEqual(["PASS on 1"]);
});

const leaving = (content: string) => validatorRan("PASS", "1", { left: [{ path: "out", content }] });

const byProduct = (...events) => lookup(given(events).evidence.byProducts, "out")?.content;

test("a by-product is known as the last run left it, in later tasks too", () => {
  expect(byProduct(leaving("1"), leaving("2"), taskStarted())).toBe("2");
});

test("a by-product that the agent writes becomes its work, and one that it deletes does not", () => {
  expect(byProduct(leaving("1"), fileWritten("out", "mine"))).toBeUndefined();
  expect(byProduct(leaving("1"), fileWritten("out", undefined))).toBe("1");
});
