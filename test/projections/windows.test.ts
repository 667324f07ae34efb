import { expect, test } from "vitest";
import { evolve } from "../../src/projections/state.ts";
import { endsWindow, isOpen, mayHaveWrittenAt, ranCodeAt } from "../../src/projections/windows.ts";
import {
  allowed,
  call,
  fileRead,
  finished,
  given,
  history,
  justAfter,
  prompted,
  ran,
  script,
  shell,
  START,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { asked, denied, gravitas, reproRan, stopped, subagentStopped, validatorRan } from "./events.ts";

/** The places in a history just after which the session's commands may have been writing. */
const writingAfter = (...events) => {
  const { windows } = given(events);
  return history(events)
    .map(({ seq }) => seq)
    .filter((seq) => mayHaveWrittenAt(windows, justAfter(seq)));
};

const idle = fileRead("a");
const commit = shell("git commit", { level: "mutation", programs: ["git"] });

test("a script may write from its before-hook to its after-hook", () => {
  expect(writingAfter(idle, allowed(script()), idle, finished(script()), idle)).toEqual([1, 2]);
});

test("a ctime in the after-hook's own millisecond is inside the window", () => {
  const { windows } = given(ran(script()));
  const times = [-0.5, 0, 1000.9, 1001].map((offset) => START + offset);
  expect(times.map((time) => mayHaveWrittenAt(windows, time))).toEqual([false, true, true, false]);
});

test.each([
  ["a script", script(), true, true],
  ["a prove", gravitas("prove"), false, true],
  ["a commit", commit, false, false],
  ["a command that only reads", shell("ls"), false, false],
  ["a file tool", writing(target("a")), false, false],
])("it is known whether %s may write unnamed files, and whether it runs code", (_, facts, writes, runsCode) => {
  const { windows } = given(ran(facts));
  expect([mayHaveWrittenAt(windows, justAfter(0)), ranCodeAt(windows, justAfter(0))]).toEqual([writes, runsCode]);
  expect([isOpen(given(allowed(facts)).windows), isOpen(windows)]).toEqual([runsCode, false]);
});

test("a window can be asked for by actor", () => {
  const { windows } = given(ran(script("make", { actor: "a" })), ran(script()));
  expect(["a", "main"].map((actor) => mayHaveWrittenAt(windows, justAfter(0), actor))).toEqual([true, false]);
});

test.each([
  allowed(call({ id: "next" })),
  denied(call({ id: "next" })),
  prompted(),
  stopped(),
  subagentStopped("main"),
])("with no after-hook, a window ends at $type", (event) => {
  expect(writingAfter(allowed(script()), idle, event, idle)).toEqual([0, 1]);
});

test("another actor's call or stop does not end a window", () => {
  expect(writingAfter(allowed(script()), ran(call({ actor: "a" })), subagentStopped("a"))).toEqual([0, 1, 2, 3]);
});

test("a late after-hook makes its window longer", () => {
  expect(writingAfter(allowed(script()), ran(call({ id: "next" })), finished(script()))).toEqual([0, 1, 2]);
});

test("a command that runs on after the host has answered keeps its window open", () => {
  expect(writingAfter(ran(script(), { outcome: "running" }))).toEqual([0, 1]);
});

test.each([
  ["nothing more", idle, []],
  ["a refusal", finished(script(), { outcome: "cancelled" }), []],
  ["its after-hook", finished(script()), [0]],
  ["word that it is running", finished(script(), { outcome: "running" }), [0, 1]],
  ["a validator's run", validatorRan("PASS", "1"), [0, 1]],
  ["a reproducer's run", reproRan(), [0, 1]],
  ["a prompt, and only then a run", [prompted(), reproRan()], []],
])("a call that was asked about has a window only once it is seen to run: %s", (_, events, places) => {
  expect(writingAfter(asked(script()), events)).toEqual(places);
});

test("an allowed call that is cancelled has run until then", () => {
  expect(writingAfter(ran(script(), { outcome: "cancelled" }))).toEqual([0]);
});

test("a call that is being asked about may already be running code", () => {
  const { windows } = given(idle, asked(script()));
  expect([ranCodeAt(windows, justAfter(0)), ranCodeAt(windows, justAfter(1))]).toEqual([false, true]);
});

test("with too many calls waiting, the oldest is closed, or dropped if it was only asked about", () => {
  const others = Array.from({ length: 32 }, (_, id) => asked(script("make", { id: `${id}`, actor: "a" })));
  expect(writingAfter(allowed(script()), others, idle).at(-1)).toBe(31);
  expect(writingAfter(asked(script()), others)).toEqual([]);
});

test("a long session keeps every window, and the gaps between them", () => {
  const scripts = Array.from({ length: 400 }, (_, index) => ran(index % 4 === 0 ? gravitas("prove") : script()));
  const starts = scripts.flatMap((_, index) => (index % 4 === 0 ? [] : [2 * index]));
  expect(writingAfter(scripts)).toEqual(starts);
});

test("a window across which the clock stepped back holds the times on both sides of the step", () => {
  const { windows } = given(ran(script(), { at: new Date(START - 5000).toISOString() }));
  expect([500, -2000, -6000].map((offset) => mayHaveWrittenAt(windows, START + offset))).toEqual([true, false, true]);
});

test("all the time of a damaged chain counts as the session's", () => {
  expect(writingAfter(idle, idle, taskStarted({}, { carriedSince: START + 1000 }), taskStarted())).toEqual([1]);
});

test.each([
  ["a script's after-hook", allowed(script()), finished(script()), true],
  ["a commit's after-hook", allowed(commit), finished(commit), true],
  ["a prompt during a script", allowed(script()), prompted(), true],
  ["a read's after-hook", allowed(call()), finished(call()), false],
  ["a script's start", idle, allowed(script()), false],
])("it is known whether %s ends a window", (_, first, second, ends) => {
  const before = given(first);
  expect(endsWindow(before.windows, evolve(before, history(first, second)[1]).windows)).toBe(ends);
});
