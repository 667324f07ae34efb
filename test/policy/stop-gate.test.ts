import { describe, expect, test } from "vitest";
import { answerUnjudged, sendBack } from "../../src/policy/stop-gate.ts";
import { gravitas, stopped, subagentStarted, subagentStopped, verdictReached } from "../projections/events.ts";
import { allowed, edited, given, prompted, ran, script, shell, taskStarted } from "../support/given.ts";
import { run, verdictOn } from "./gate.ts";

describe("a Stop", () => {
  const answerTo = (history, stop = {}) =>
    answerUnjudged(given(history), { type: "stop", finished: true, pending: "none", ...stop }) ?? "judged";
  const proving = allowed(gravitas("prove"));

  test.each([
    ["released", "only reads", ran(shell("ls"))],
    ["judged", "a task's start", taskStarted()],
    ["judged", "a reminder", [taskStarted(), stopped("sent-back")]],
    ["judged", "an interruption", [taskStarted(), stopped("interrupted")]],
    ["released", "a question that followed a release", [taskStarted(), stopped(), prompted("Why did you stop?")]],
    ["judged", "an edit that followed a release", [taskStarted(), stopped(), edited("src/cart.js", "old", "new")]],
  ])("is %s after %s", (answer, _name, history) => {
    expect(answerTo(history)).toBe(answer);
  });

  test("that a cancel or an error caused is not judged", () => {
    expect(answerTo(taskStarted(), { finished: false })).toBe("interrupted");
  });

  test("waits for a subagent that the host knows to be working", () => {
    expect(answerTo(taskStarted(), { pending: "subagent" })).toBe("deferred");
  });

  test.each([
    ["deferred", "a prove", proving],
    ["deferred", "a subagent", subagentStarted("helper")],
    ["judged", "a dev server", allowed(script("npm run dev"))],
    ["judged", "a prove that has its verdict", [proving, verdictReached("unverified")]],
    ["judged", "a prove that was killed before the last prompt", [proving, prompted("Go on.")]],
    ["judged", "a subagent that has stopped", [subagentStarted("helper"), subagentStopped("helper")]],
  ])("with work in the background is %s beside %s", (answer, _name, history) => {
    expect(answerTo([taskStarted(), history], { pending: "some" })).toBe(answer);
  });

  test("with nothing in the background does not wait for a prove", () => {
    expect(answerTo([taskStarted(), proving])).toBe("judged");
  });
});

describe("a reminder", () => {
  const pending = verdictOn(given(taskStarted()));

  test("names each gap with its next step", () => {
    expect(sendBack(pending, 0)).toBe(
      "Gravitas: the work is not verified yet (reminder 1 of 3).\n- test (npm test) has no run that counts. Run: gravitas prove",
    );
  });

  test("is given three times, and the last says so (original fault 8)", () => {
    expect(sendBack(pending, 1)).not.toContain("last reminder");
    expect(sendBack(pending, 2)).toContain("This is the last reminder. If you cannot close these, say plainly");
    expect(sendBack(pending, 3)).toBeUndefined();
  });

  test("shows eight gaps and counts the rest", () => {
    const lines = sendBack({ ...pending, gaps: Array(11).fill(pending.gaps[0]) }, 0).split("\n");
    expect(lines).toHaveLength(10);
    expect(lines.at(-1)).toBe("- And 3 more.");
  });

  const blocked = taskStarted({ criteria: [{ statement: "It is fast", validators: [], blocked: "No benchmark." }] });

  test.each([
    ["is verified", verdictOn(given(taskStarted(), run("PASS")))],
    ["changed nothing", verdictOn(given(taskStarted()), { changes: [] })],
    ["no check covers", verdictOn(given(taskStarted({ validators: [] })))],
    ["is only blocked", verdictOn(given(blocked, run("PASS")))],
  ])("is not given for work that %s", (_name, verdict) => {
    expect(sendBack(verdict, 0)).toBeUndefined();
  });

  test("is given for blocked work that has another gap too", () => {
    expect(sendBack(verdictOn(given(blocked)), 0)).toContain("has no run that counts");
  });
});
