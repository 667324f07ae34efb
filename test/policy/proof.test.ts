import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judgeBacking } from "../../src/policy/backing.ts";
import { meaningOf } from "../../src/policy/bent-tests.ts";
import { trialContent } from "../../src/policy/proof.ts";
import { sendBack } from "../../src/policy/stop-gate.ts";
import { recordedTrials } from "../../src/policy/trial-record.ts";
import { stopped, trialFacts, trialsRan } from "../projections/events.ts";
import { configLoaded, given, prompted, taskStarted } from "../support/given.ts";
import { change, observation, run, verdictOn } from "./gate.ts";

const file = (fields = {}) => ({ path: "src/cart.js", ran: 1, ranOnLoad: 0, missed: [], hasTests: true, ...fields });
const missing = (kind: string, fields = {}) => file({ missed: [{ kind, line: 7, name: "total" }], ...fields });
const PLACE = { validator: "test", path: "test/cart.test.js", line: 3, name: "rounds" };
const oldTest = (fields = {}) => ({ ...PLACE, onNewSource: "failed", isEdited: true, expectations: [], ...fields });

const facts = (fields = {}) => trialFacts({ files: [file()], ...fields });

const SEEN = { requiresTrials: true };

/** The verdict after a pass, and trials that saw `found`. */
const verdictAfter = (found, { seen = {}, before = [], started = taskStarted(), now = {} } = {}) => {
  const history = [before, started, run("PASS")];
  const state = given(history);
  const observed = observation(state, { ...SEEN, ...seen });
  const work = { changed: observed.changes.map(({ path }) => path), needed: state.task.contract.validators };
  const trials = trialsRan(trialContent(observed, work), facts(found));
  return verdictOn(given(history, trials), { ...SEEN, ...seen, ...now });
};

describe("the backing", () => {
  const idle = (onIdleCode: string) => [{ ...PLACE, needsNewCode: true, onIdleCode }];
  test.each([
    ["shown", "a witness", { redTests: [PLACE] }],
    ["shown", "a witness, beside a new branch that no test runs", { redTests: [PLACE], files: [missing("branch")] }],
    ["shown", "a test that fails while the new function does nothing", { redTests: idle("failed") }],
    ["shown", "a witness for a file with no grammar", { redTests: [PLACE], files: [file({ unseen: "no grammar" })] }],
    ["exercised", "a test that only needs the new function to be there", { redTests: idle("passed") }],
    ["exercised", "code that runs, beside a line that does not", { files: [missing("statement")] }],
    ["exercised", "a constant that is loaded", { files: [file({ ran: 0, ranOnLoad: 1 })] }],
    ["exercised", "an example beside it", { files: [file(), missing("function", { path: "a.js", isAside: true })] }],
    ["no-code", "no change of code", { files: [] }],
    ["untested", "a witness, and a new function that never runs", { redTests: [PLACE], files: [missing("function")] }],
    ["untested", "a stub", { redTests: [PLACE], files: [missing("stub")] }],
    ["untested", "no witness, and a new branch that never runs", { files: [missing("branch")] }],
    [
      "untested",
      "an import that runs, and code that does not",
      { files: [missing("statement", { ran: 0, ranOnLoad: 1 })] },
    ],
    ["untested", "a file that never loads", { files: [missing("load", { ran: 0 })] }],
    ["untested", "no check that runs code", { hasTests: false, files: [file({ ran: 0 })] }],
    [
      "unknown",
      "a miss in a file that is loaded from a build",
      { files: [missing("function", { unseen: "a build" })] },
    ],
  ])("is %s with %s", (backing, _name, found) => {
    expect(verdictAfter(found)).toMatchObject({ backing, verdict: backing === "untested" ? "unverified" : "verified" });
  });

  test("lists the lines that never ran, whatever it is", () => {
    expect(verdictAfter({ redTests: [PLACE], files: [missing("branch")] })).toMatchObject({
      witnesses: [{ path: "test/cart.test.js", line: 3, test: "rounds", message: '"rounds" fails without the change' }],
      untested: [{ path: "src/cart.js", line: 7, message: "no test runs this new branch in total" }],
    });
  });

  test("of code that the config or the person excuses is untested, and does not block", () => {
    const found = { files: [missing("function")] };
    const started = taskStarted();
    const allowed = { ...started, contract: { ...started.contract, allowedUntested: ["src/cart.js"] } };
    const excused = { verdict: "verified", backing: "untested", untested: [{ line: 7 }] };
    expect(verdictAfter(found, { before: configLoaded({ untested: ["src"] }) })).toMatchObject(excused);
    expect(verdictAfter(found, { started: allowed })).toMatchObject(excused);
    expect(verdictAfter(found, { before: configLoaded({ untested: ["lib"] }) }).verdict).toBe("unverified");
  });

  test("is the same for the facts that the ledger keeps as for all of them", () => {
    const redTest = fc.record({
      needsNewCode: fc.boolean(),
      onIdleCode: fc.constantFrom("passed", "passed", "failed"),
    });
    const property = fc.property(fc.array(redTest, { maxLength: 120, size: "max" }), (redTests) => {
      const all = facts({ redTests: redTests.map((fields) => ({ ...PLACE, ...fields })) });
      expect(judgeBacking(recordedTrials(all), () => false)).toEqual(judgeBacking(all, () => false));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe("trials", () => {
  const notTried = {
    verdict: "unverified",
    backing: "unknown",
    gaps: [{ kind: "evidence", next: "Run: gravitas prove" }],
  };

  test("are wanted after a pass, but not for prose", () => {
    const state = given(taskStarted(), run("PASS"));
    expect(verdictOn(state, SEEN)).toMatchObject(notTried);
    const prose = { ...SEEN, changes: [change("src/README.md")] };
    expect(verdictOn(state, prose)).toMatchObject({ verdict: "verified", backing: "no-code" });
  });

  test("hold only for the change that they tried", () => {
    expect(verdictAfter({}, { now: { changes: [change("src/cart.js", { content: "newer" })] } })).toMatchObject(
      notTried,
    );
  });

  test("are not asked of a verdict of format 1", () => {
    expect(verdictOn(given(taskStarted(), run("PASS")))).toMatchObject({ verdict: "verified", backing: "unknown" });
  });

  test.each([
    ["old-tests-pass", "oldTestFiles"],
    ["same-tests-run", "oldConfigs"],
  ])("clear a weakening that waits for %s, if they tried its file", (unless, tried) => {
    const seen = { weakenings: [{ path: "src/a", reason: "it changed", unless }] };
    expect(verdictAfter({ [tried]: ["src/a"] }, { seen }).verdict).toBe("verified");
    expect(verdictAfter({ [tried]: ["src/b"] }, { seen }).gaps).toMatchObject([{ kind: "weakened" }]);
  });

  test("keep no secret that a test's name holds", () => {
    const secret = `ghp_${"a1B2".repeat(9)}`;
    const recorded = recordedTrials(facts({ redTests: [{ ...PLACE, name: `logs in with ${secret}` }] }));
    expect(JSON.stringify(recorded)).not.toContain(secret);
  });
});

describe("an old test that fails on the new source", () => {
  test.each([
    ["follows", "its new version fails on the old source", { onBaseline: "passed", newOnOldSource: "failed" }],
    ["loosened", "its new version passes on both", { onBaseline: "passed", newOnOldSource: "passed" }],
    ["loosened", "it is gone, with nothing in its place", { onBaseline: "passed" }],
    [
      "follows",
      "it only gained a mock of other code",
      { onBaseline: "passed", newOnOldSource: "passed", onlyMocksOthers: true },
    ],
    ["bent", "it failed before too", { onBaseline: "failed", newOnOldSource: "failed" }],
    ["bent", "it failed before, and a fixture changed", { onBaseline: "failed", isEdited: false }],
    [
      "bent",
      "its file loads neither before nor now",
      { onBaseline: "unloaded", onNewSource: "unloaded", isEdited: false },
    ],
    [
      "harmless",
      "only an import of its file is gone",
      { onBaseline: "failed", onNewSource: "unloaded", isEdited: false },
    ],
  ])("is %s when %s", (meaning, _name, fields) => {
    expect(meaningOf(oldTest(fields))).toBe(meaning);
  });

  test("is a doubt when the behaviour changed, and needs consent when it was bent", () => {
    const expectations = [{ path: PLACE.path, line: 9, message: "now expects 960, where it expected 860" }];
    const follows = oldTest({ onBaseline: "passed", newOnOldSource: "failed", expectations });
    expect(verdictAfter({ oldTests: [follows] })).toMatchObject({ verdict: "verified", doubts: expectations });

    const bent = { oldTests: [oldTest({ onBaseline: "failed", expectations })] };
    expect(verdictAfter(bent).gaps).toMatchObject([
      { kind: "weakened", next: expect.stringContaining("--allow-test-change test/cart.test.js") },
    ]);
    const started = taskStarted();
    const allowed = { ...started, contract: { ...started.contract, allowedTestChanges: ["test"] } };
    expect(verdictAfter(bent, { started: allowed }).verdict).toBe("verified");
  });
});

describe("the agent hears of untested code", () => {
  const untested = verdictAfter({ files: [missing("function")] });
  const sentBackWith = (verdict) => [
    { type: "VerdictReached", by: "stop", verdict, observed: observation(given()) },
    stopped("sent-back"),
  ];
  const reminderAfter = (...history) => {
    const { sendBacks, remindedOf } = given(taskStarted(), history).stops;
    return sendBack(untested, sendBacks, remindedOf);
  };

  test("once for each prompt, whatever else it was sent back for", () => {
    expect(reminderAfter(sentBackWith(verdictOn(given(taskStarted()))))).toContain("src/cart.js:7");
    expect(reminderAfter(sentBackWith(untested))).toBeUndefined();
    expect(reminderAfter(sentBackWith(untested), prompted("Go on."))).toContain("src/cart.js:7");
  });

  test("never, where no test runs the file", () => {
    expect(sendBack(verdictAfter({ files: [missing("function", { hasTests: undefined })] }), 0)).toBeUndefined();
  });
});
