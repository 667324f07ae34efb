import { expect, test } from "vitest";
import { attempt, banned, longestStreak } from "../../src/projections/retries.ts";
import {
  allowed,
  edited,
  finished,
  given,
  prompted,
  ran,
  script,
  shell,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { gravitas } from "./events.ts";

const build = script("make");
const failed = (facts = build, exitCode = 2) => ran(facts, { outcome: "failed", exitCode });

const bans = (...events) =>
  banned(given(events).retries)
    .map((ban) => ban.call.fingerprint)
    .toSorted();

const streak = (...events) => longestStreak(given(events).retries);

test("a failed call is banned, with its exit code", () => {
  expect(banned(given(failed()).retries)).toEqual([{ call: build, outcome: "failed", exitCode: 2 }]);
});

test.each(["ok", "cancelled", "running"])("the outcome %s lifts the call's own ban", (outcome) => {
  expect(bans(failed(), ran(build, { outcome }))).toEqual([]);
});

test("an unknown outcome is remembered, and bans nothing", () => {
  const { retries } = given(ran(build, { outcome: "unknown" }));
  expect([attempt(retries, "make").outcome, banned(retries)]).toEqual(["unknown", []]);
});

test("exit code 1 is no failure where it is an answer", () => {
  const grep = shell("grep x", { exitOneIsAnswer: true });
  expect(bans(failed(grep, 1))).toEqual([]);
  expect(bans(failed(grep, 2))).toEqual(["grep x"]);
  expect(bans(failed(build, 1))).toEqual(["make"]);
});

test("a gravitas command is never banned", () => {
  expect(bans(failed(gravitas("prove")))).toEqual([]);
});

test("a failure with no before-hook counts only if it brings its call along", () => {
  expect(bans(finished(build, { outcome: "failed" }))).toEqual([]);
  expect(bans(finished(build, { outcome: "failed", call: build }))).toEqual(["make"]);
});

test.each([
  ["an edit", edited("a", "old", "1")],
  ["the start of another command that may change files", allowed(script("npm install"))],
  ["the end of such a command", finished(build, { call: script("npm install") })],
  ["the person's prompt", prompted()],
  ["resolving the failure", { type: "FailureResolved", fingerprints: ["make"], reason: "The disk was full" }],
])("%s lifts a ban", (_, events) => {
  expect(bans(failed(), events)).toEqual([]);
});

test.each([
  ["a command that only reads", ran(shell("ls"))],
  ["an edit that has not finished", allowed(writing(target("a")))],
  ["an edit that failed", ran(writing(target("a")), { outcome: "failed" })],
  ["an edit that was cancelled", ran(writing(target("a")), { outcome: "cancelled" })],
  ["the start of the same command", allowed(build)],
  ["a prompt that the host made", prompted("Go on", false)],
  ["resolving another failure", { type: "FailureResolved", fingerprints: ["other"], reason: "It is mended" }],
  ["a new task", taskStarted()],
])("%s does not lift a ban", (_, events) => {
  expect(bans(failed(), events)).toContain("make");
});

test("a streak of failures outlasts edits and prompts, and ends with a success or a new task", () => {
  const twice = [failed(), edited("a", "old", "1"), prompted(), failed(), failed(shell("ls"))];
  expect([streak(twice), streak(twice, ran(build)), streak(twice, taskStarted())]).toEqual([2, 1, 0]);
});
