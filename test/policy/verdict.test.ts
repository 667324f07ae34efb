import { describe, expect, test } from "vitest";
import { pin } from "../../src/policy/contract.ts";
import { judge, unverified } from "../../src/policy/verdict.ts";
import { probeRan, reproRan, reviewed } from "../projections/events.ts";
import { edited, given, taskStarted, TEST_VALIDATOR } from "../support/given.ts";
import { byOther, change, CHECK, observation, run, verdictOn } from "./gate.ts";

describe("the verdict", () => {
  test("is idle without a task", () => {
    expect(verdictOn(given())).toMatchObject({ verdict: "idle", gaps: [], changed: [] });
  });

  test("is idle while only someone else has changed anything, even if that weakened a check", () => {
    const seen = { changes: [byOther("a.test.js")], weakenings: [{ path: "a.test.js", reason: "it is gone" }] };
    expect(verdictOn(given(taskStarted()), seen)).toMatchObject({ verdict: "idle", changedByOthers: ["a.test.js"] });
  });

  test("is verified once the validator has passed on these files", () => {
    const state = given(taskStarted({}, { waivers: ["drop lint"] }), run("PASS", { knownFailures: ["old"] }));
    const changes = [change("src/cart.js"), byOther("README.md")];
    expect(verdictOn(state, { changes, changedExpectations: ["src/cart.test.js"] })).toEqual({
      verdict: "verified",
      gaps: [],
      criteria: [{ id: "AC1", statement: "Round the total", status: "PASS", validators: ["test"] }],
      validators: [{ id: "test", status: "PASS", needed: true }],
      changed: ["src/cart.js"],
      changedByOthers: ["README.md"],
      waivers: ["drop lint"],
      knownFailures: ["old"],
      changedExpectations: ["src/cart.test.js"],
      support: [],
      oldFailures: [],
      backing: "unknown",
      backingNote: "it was recorded by a release that ran no trials",
      witnesses: [],
      untested: [],
      doubts: [],
    });
  });

  test.each([
    ["anyone's change in scope", { changes: [byOther("src/cart.js")] }, "src/cart.js"],
    ["a write to an ignored file", { changes: [], ignoredWrites: [".env"] }, ".env"],
  ])("counts %s as the task's work", (_name, seen, path) => {
    expect(verdictOn(given(taskStarted()), seen)).toMatchObject({ verdict: "unverified", changed: [path] });
  });

  test("spells the CLI as its reader has to", () => {
    const state = given(taskStarted());
    expect(judge(state, observation(state), "npx gravitas").gaps[0].next).toBe("Run: npx gravitas prove");
  });

  test("is unverified when the files cannot be judged", () => {
    const gap = { kind: "ledger", message: "It is broken.", next: "Repair it." } as const;
    expect(unverified(gap)).toMatchObject({ verdict: "unverified", gaps: [gap], criteria: [] });
  });
});

describe("a validator's status", () => {
  const statusAfter = (history, seen = {}) => verdictOn(given(taskStarted(), history), seen).validators[0].status;

  test.each([
    ["PENDING", "no run", []],
    ["PENDING", "a pass of another command under the same id", run("PASS", { definition: "other" })],
    ["PENDING", "a pass in an earlier task", [run("PASS"), taskStarted()]],
    ["PASS", "a pass in a task that this one inherits from", [run("PASS"), taskStarted({}, { inherits: true })]],
    ["STALE", "a pass on other files (original fault 3)", run("PASS", { inputs: "earlier" })],
    ["STALE", "a void run", [run("PASS"), run("VOID")]],
    ["FAIL", "a pass and then a failure on the same files", [run("PASS"), run("FAIL")]],
    ["PASS", "a failure and then a pass on the same files", [run("FAIL"), run("PASS")]],
    ["PASS", "an edit that failed and was undone", [run("PASS"), run("FAIL", { inputs: "undone" })]],
  ])("is %s after %s", (status, _name, history) => {
    expect(statusAfter(history)).toBe(status);
  });

  test("is STALE when an ignored file was written after its pass, and not before", () => {
    const [write, seen] = [edited(".env", "old", "new"), { ignoredWrites: [".env"] }];
    expect(statusAfter([run("PASS"), write], seen)).toBe("STALE");
    expect(statusAfter([write, run("PASS")], seen)).toBe("PASS");
  });
});

describe("an agent's own check that passes", () => {
  const failed = (fields = {}) => run("FAIL", { validator: CHECK, inputs: "earlier", checkFiles: "tests", ...fields });
  const checkFiles = { [pin(CHECK, "agent").definition]: "tests" };

  const statusAfter = (history, by = "agent") => {
    const started = taskStarted({ validators: [], checks: [CHECK], by });
    return verdictOn(given(started, history, run("PASS", { validator: CHECK })), { checkFiles }).criteria[0].status;
  };

  test.each([
    ["PASS", "failed on other files", failed()],
    ["PASS", "failed in a copy without the change", failed({ withoutChange: true })],
    ["UNPROVEN", "never failed", []],
    ["UNPROVEN", "failed on these very files", failed({ inputs: "tree" })],
    ["UNPROVEN", "only timed out", failed({ exitCode: null })],
    ["UNPROVEN", "was rewritten after it failed", failed({ checkFiles: "other tests" })],
  ])("is %s if it %s", (status, _name, history) => {
    expect(statusAfter(history)).toBe(status);
  });

  test("needs no failure when it is the person's", () => {
    expect(statusAfter([], "person")).toBe("PASS");
  });
});

describe("the validators that are needed", () => {
  const web = { id: "web", command: ["web"], inputs: ["src"], required: true };
  const api = { id: "api", command: ["api"], inputs: ["api"], required: true };
  const lint = { id: "lint", command: ["lint"] };
  const neededIn = ({ validators }) => validators.filter(({ needed }) => needed).map(({ id }) => id);

  test("are those with one of the task's own changes among their inputs", () => {
    const changes = [change("src/cart.js"), byOther("api/server.js")];
    expect(neededIn(verdictOn(given(taskStarted({ validators: [web, api] })), { changes }))).toEqual(["web"]);
  });

  test("are none when only someone else has changed their inputs", () => {
    const state = given(taskStarted({ validators: [web], scope: ["docs"] }));
    const verdict = verdictOn(state, { changes: [change("docs/a.md"), byOther("src/cart.js")] });
    expect(verdict).toMatchObject({ verdict: "unverified", criteria: [{ status: "UNCHECKED" }] });
  });

  test("are a criterion's own checks and the required ones", () => {
    const criteria = [{ statement: "It rounds", validators: ["check"] }];
    const state = given(taskStarted({ validators: [web, lint], checks: [CHECK], criteria }));
    expect(neededIn(verdictOn(state))).toEqual(["web", "check"]);
  });

  test("give a criterion the worst of their statuses", () => {
    const statusAfter = (...runs) =>
      verdictOn(given(taskStarted({ validators: [TEST_VALIDATOR, lint] }), runs)).criteria[0].status;
    expect(statusAfter(run("PASS"))).toBe("PENDING");
    expect(statusAfter(run("PASS", { inputs: "earlier" }))).toBe("STALE");
    expect(statusAfter(run("PASS", { inputs: "earlier" }), run("FAIL", { validator: lint }))).toBe("FAIL");
  });
});

describe("support", () => {
  const after = (...history) => verdictOn(given(taskStarted(), history, run("PASS")));
  const red = (fields = {}) => reproRan({ passed: false, exitCode: 1, tree: "earlier", ...fields });

  test("a reproducer that went from red to green is named", () => {
    expect(after(red(), reproRan(), reproRan())).toMatchObject({
      support: ["reproducer repro failed before the change and passes now"],
    });
  });

  test.each([
    ["never failed", [reproRan()]],
    ["failed on the same files", [red({ tree: "tree" }), reproRan()]],
    ["only timed out", [red({ exitCode: null }), reproRan()]],
    ["was rewritten", [red({ definition: "other" }), reproRan()]],
    ["has failed again", [red(), reproRan(), red({ tree: "tree" })]],
    ["passed on other files", [red(), reproRan({ tree: "between" })]],
  ])("a reproducer that %s gives none", (_name, history) => {
    expect(after(history)).toMatchObject({ support: [] });
  });

  test.each([
    [probeRan(2), "probe: the validators noticed the undoing of each of 2 changes"],
    [{ ...probeRan(2), unnoticed: ["src/tax.js"] }, "probe: the validators still pass without src/tax.js"],
    [reviewed(true), "the review panel accepted this change"],
    [reviewed(false), "the review panel rejected this change"],
  ])("a probe or a review of these files is told, and does not block: %#", (event, line) => {
    expect(after(event)).toMatchObject({ verdict: "verified", support: [line] });
    expect(after({ ...event, tree: "earlier" }).support).toEqual([]);
  });
});
