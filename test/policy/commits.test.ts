import { expect, test } from "vitest";
import { committedBySession, committedForSession, sessionsOwnAmong } from "../../src/policy/commits.ts";
import { edited, given, justAfter, prompted, ran, script, START, taskStarted } from "../support/given.ts";

test("a commit is the session's if its second touches a command, or if there are no hooks to tell", () => {
  const state = given(prompted(), ran(script()));
  expect([0, 1, 2, 3].map((second) => committedBySession(state, START + second * 1000))).toEqual([
    false,
    true,
    true,
    false,
  ]);
  expect(committedBySession(given(taskStarted()), START + 9000)).toBe(true);
});

test("the session's commit does not make its own what it swept up from before the task", () => {
  const committed = new Map([
    ["swept.js", { content: "draft" }],
    ["edited.js", { content: "new" }],
    ["added.js", { content: "new" }],
    ["deleted.js", undefined],
  ]);
  const differences = [
    { path: "swept.js", before: { content: "draft" } },
    { path: "edited.js", before: { content: "old" } },
    { path: "added.js", before: undefined },
    { path: "deleted.js", before: { content: "old" } },
  ];
  expect([...sessionsOwnAmong(committed, differences)]).toEqual(["edited.js", "added.js", "deleted.js"]);
});

const [BEFORE, DURING, AFTER] = [justAfter(0), justAfter(1), justAfter(2)];

test.each([
  [true, "a script changed before that commit", ran(script()), DURING, AFTER],
  [true, "a call named, whenever it changed", edited("a.js", "old", "new"), AFTER, START],
  [false, "a command changed after that commit, as a checkout does", ran(script()), DURING, START],
  [false, "changed while no command ran", ran(script()), BEFORE, AFTER],
])("%s: the person committed for the session a file that %s", (expected, _name, history, changedAt, newestByPerson) => {
  const here = { bySession: new Set(), byPerson: new Set(["a.js"]), newestByPerson };
  const isForSession = committedForSession(given(taskStarted(), history), here);
  expect(isForSession({ path: "a.js", content: "new", changedAt })).toBe(expected);
  expect(isForSession({ path: "not-committed.js", content: "new", changedAt })).toBe(false);
});
