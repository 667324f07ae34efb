import { expect, test } from "vitest";
import { childOf } from "../../src/projections/task.ts";
import { configLoaded, contract, fileWritten, given, prompted, START, taskStarted } from "../support/given.ts";
import { amended, delegated, subagentStarted, verdictReached } from "./events.ts";

const task = (...events) => given(events).task;

const paused = { type: "TaskPaused", reason: "Which currency?" };
const planned = { type: "PlanRecorded", plan: { planning: "deep" } };
const handedOff = (child: string) => ({ type: "TaskHandedOff", child });

test("there is no task until one starts", () => {
  expect(task(amended(), paused, fileWritten("a", "1"))).toBeUndefined();
});

test("a task holds its contract, its baseline and when it began", () => {
  expect(task(prompted(), taskStarted())).toMatchObject({
    contract: contract(),
    baseline: { tree: "baseline" },
    since: START + 1000,
  });
});

test("a task that was carried over from a damaged chain keeps its first start", () => {
  expect(task(taskStarted({}, { carriedSince: 7 })).since).toBe(7);
});

test("only a task that inherits takes over the start, waivers, children and writing mode of the last", () => {
  const earlier = [taskStarted({}, { waivers: ["1"] }), delegated("child")];
  const next = (fields = {}) => task(earlier, taskStarted({ mode: "review" }, { waivers: ["2"], ...fields }));
  expect(next({ inherits: true })).toMatchObject({
    since: START,
    waivers: ["1", "2"],
    children: [{ id: "child" }],
    hasWritingMode: true,
  });
  expect(next()).toMatchObject({ since: START + 2000, waivers: ["2"], children: [], hasWritingMode: false });
});

test("a task is opted out only if Gravitas was switched off when it began", () => {
  expect(task(configLoaded({ enabled: false }), taskStarted(), configLoaded()).optedOut).toBe(true);
  expect(task(taskStarted(), configLoaded({ enabled: false })).optedOut).toBe(false);
});

test("an amendment replaces the contract and adds its waivers", () => {
  expect(task(taskStarted({}, { waivers: ["1"] }), amended({ objective: "New" }, { waivers: ["2"] }))).toMatchObject({
    contract: { objective: "New" },
    waivers: ["1", "2"],
    scopeWidened: false,
  });
});

test("a wider scope and a writing mode are remembered after they are taken back", () => {
  const review = { mode: "review" };
  expect(task(taskStarted(review), amended({ scope: ["src", "docs"] }), amended(review))).toMatchObject({
    scopeWidened: true,
    hasWritingMode: true,
  });
  expect(task(taskStarted(review), amended(review)).hasWritingMode).toBe(false);
});

test("a pause lasts until the person's next prompt", () => {
  expect(task(taskStarted(), paused, prompted("Go on", false)).paused).toBe("Which currency?");
  expect(task(taskStarted(), paused, prompted()).paused).toBeUndefined();
});

test("a plan belongs to one task", () => {
  expect(task(taskStarted(), planned).plan).toEqual(planned.plan);
  expect(task(taskStarted(), planned, taskStarted({}, { inherits: true })).plan).toBeUndefined();
});

test("waiting children bind subagents in order, one each", () => {
  const team = task(
    taskStarted(),
    delegated("1"),
    delegated("2"),
    ["a", "a", "b", "c"].map((actor) => subagentStarted(actor)),
  );
  expect(["a", "b", "c"].map((actor) => childOf(team, actor)?.id)).toEqual(["1", "2", undefined]);
});

test("a child that was handed off binds no new subagent, and goes on binding its own", () => {
  const children = [delegated("1"), delegated("2", { actor: "a" }), delegated("3")];
  const team = task(taskStarted(), children, handedOff("1"), handedOff("2"), subagentStarted("b"));
  expect([childOf(team, "a"), childOf(team, "b")]).toMatchObject([
    { id: "2", handedOff: true },
    { id: "3", handedOff: false },
  ]);
});

test("a task is settled by a Stop that finds it verified, until a write or a worse Stop", () => {
  const verified = [taskStarted(), verdictReached("verified", "stop")];
  expect(task(verified).settled).toBe(true);
  expect(task(verified, fileWritten("a", "1")).settled).toBe(false);
  expect(task(verified, verdictReached("unverified", "stop")).settled).toBe(false);
  expect(task(taskStarted(), verdictReached("verified", "prove")).settled).toBe(false);
});
