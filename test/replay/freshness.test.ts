import { expect, test } from "vitest";
import { evolve, initialState } from "../../src/projections/state.ts";
import { rowOf } from "../../src/replay/describe.ts";
import { freshnessLanes } from "../../src/replay/freshness.ts";
import { call, contract, fileWritten, history, payload, taskStarted, TEST_VALIDATOR } from "../support/given.ts";

/** The changes of the first criterion's status, as `status: cause`. */
function laneAfter(...drafts) {
  const lanes = freshnessLanes();
  let before = initialState;
  for (const event of history(...drafts)) {
    const after = evolve(before, event);
    lanes.visit({ event, before, after });
    before = after;
  }
  return lanes.lanesAfter({ position: {} })[0].changes.map(({ status, cause }) => `${status}: ${cause}`);
}

const runOf = (request, result: string, inputs: string) => {
  const { id, definition } = contract(request).validators.at(-1);
  return { type: "ValidatorRan", validator: id, definition, result, inputs, exitCode: result === "PASS" ? 0 : 1 };
};

test("only a write to one of a validator's inputs makes its pass stale", () => {
  const request = { validators: [{ ...TEST_VALIDATOR, inputs: ["src"] }] };
  const writes = [fileWritten("README.md", "new"), fileWritten("src/cart.js", "new")];
  expect(laneAfter(taskStarted(request), runOf(request, "PASS", "one"), writes)).toEqual([
    "PENDING: the task was set",
    "PASS: test ran",
    "STALE: src/cart.js was written",
  ]);
});

test("as at the gate, an agent's own check passes only once it has been seen to fail", () => {
  const request = { validators: [], checks: [{ id: "mine", command: ["node", "check.js"] }] };
  const pass = runOf(request, "PASS", "two");
  expect(laneAfter(taskStarted(request), pass).at(-1)).toBe("UNPROVEN: mine ran");
  expect(laneAfter(taskStarted(request), runOf(request, "FAIL", "one"), pass).at(-1)).toBe("PASS: mine ran");
});

test("a refusal by a rule of a later release is shown with that rule's name", () => {
  const objection = { answer: "deny", rule: "not-yet-invented", reason: "No.", next: "Ask." };
  const [event] = history({ type: "CallDenied", call: call(), objection, payload });
  expect(rowOf({ event, before: initialState })).toMatchObject({ tone: "refusal", text: "tool (not-yet-invented)" });
});
