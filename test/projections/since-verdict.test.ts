import { expect, test } from "vitest";
import { verdictOf } from "../../src/replay/outcome.ts";
import { edited, given, ran, script, shell, taskStarted } from "../support/given.ts";
import { verdictReached } from "./events.ts";

const verified = [taskStarted(), verdictReached("verified")];

test.each([
  ["nothing", [], "verified"],
  ["a command that only reads", ran(shell("ls")), "verified"],
  ["an edit", edited("a", "old", "1"), "unverified"],
  ["a script, whose writes no event names", ran(script()), "unverified"],
  ["an edit and a new verdict", [edited("a", "old", "1"), verdictReached("verified")], "verified"],
  ["a task that takes over", taskStarted({}, { inherits: true }), "unverified"],
  ["a task that a repair carried over", taskStarted({}, { carriedSince: 1 }), "unverified"],
  ["a task from a new baseline", taskStarted(), "idle"],
])("by its ledger alone, a verified session followed by %s", (_, later, verdict) => {
  expect(verdictOf({ state: given(verified, later) }).verdict).toBe(verdict);
});

test("the first event that may have changed the answer is the one that is named", () => {
  const state = given(verified, ran(script()), edited("a", "old", "1"));
  expect(state.sinceVerdict.outdatedAt).toBe(state.lastVerdict.seq + 1);
});
