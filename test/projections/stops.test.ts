import { describe, expect, test } from "vitest";
import { mayBeUnverified, mayHaveChangedFiles } from "../../src/projections/unverified-work.ts";
import {
  allowed,
  call,
  edited,
  given,
  prompted,
  ran,
  script,
  shell,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { asked, denied, gravitas, stopped, verdictReached } from "./events.ts";

const stops = (...events) => given(events).stops;

describe("the Stop gate", () => {
  test.each([
    ["a task", taskStarted()],
    ["an edit", allowed(writing(target("a")))],
    ["a script that the person was asked about", asked(script())],
  ])("is engaged by %s, until a Stop lets the agent go", (_, event) => {
    expect(stops(event, stopped("sent-back"), stopped("deferred"), stopped("interrupted")).engaged).toBe(true);
    expect(stops(event, stopped("released")).engaged).toBe(false);
  });

  test("is not engaged by a read, a temp file or a denied script", () => {
    const temp = writing(target("/tmp/a", { zone: "free" }));
    expect(stops(ran(shell("ls")), ran(temp), denied(script())).engaged).toBe(false);
  });

  test("counts the times it sent the agent back since the person's prompt", () => {
    const twice = [prompted("One"), stopped("sent-back"), prompted("Go on", false), stopped("sent-back")];
    expect(stops(twice)).toMatchObject({ sendBacks: 2, promptDigest: "One" });
    expect(stops(twice, prompted("Two"))).toMatchObject({ sendBacks: 0, promptDigest: "Two" });
  });

  test.each(["released", "sent-back", "deferred", "interrupted"])("remembers a last answer of %s", (answer) => {
    expect(stops(stopped(), stopped(answer)).last).toMatchObject({ seq: 1, answer });
  });

  test("rests after a release or an interruption, unless background work goes on", () => {
    const ends = [stopped(), stopped("interrupted"), stopped("released", { busy: true }), stopped("deferred")];
    expect(ends.map((end) => stops(end).resting)).toEqual([true, true, false, false]);
  });

  test.each([prompted(), allowed(call()), taskStarted(), stopped("sent-back")])("is woken by $type", (event) => {
    expect(stops(taskStarted(), stopped("interrupted"), event).resting).toBe(false);
  });

  test("knows that a prove has not ended until that records its own verdict", () => {
    const prove = ran(gravitas("prove"));
    expect(stops(prove, verdictReached("unverified", "stop")).proving).toBe(true);
    expect(stops(prove, verdictReached("unverified", "prove")).proving).toBe(false);
    expect(stops(ran(gravitas("status"))).proving).toBe(false);
  });
});

const judged = (verdict: string) => [taskStarted(), verdictReached(verdict, "stop"), stopped()];

describe("by the ledger alone", () => {
  test.each([
    ["a script without a task", ran(script()), false, false],
    ["a task that has only read", [taskStarted(), ran(shell("ls"))], true, false],
    ["a task that has edited", [taskStarted(), edited("a", "old", "1")], true, true],
    ["a task that has run a script", [taskStarted(), ran(script())], true, true],
    ["a task whose script is still running", [allowed(script()), taskStarted()], true, true],
    ["a task that began after a script", [ran(script()), taskStarted()], true, false],
    [
      "a task whose script was found to change nothing",
      [taskStarted(), ran(script()), verdictReached("idle"), stopped()],
      false,
      false,
    ],
    ["a verified task", judged("verified"), false, true],
    ["an unverified task", judged("unverified"), true, true],
    ["an edit after a verified task", [judged("verified"), edited("a", "old", "1")], true, true],
  ])("it is known whether %s may be unverified or have changed files", (_, events, unverified, changed) => {
    expect([mayBeUnverified(given(events)), mayHaveChangedFiles(given(events))]).toEqual([unverified, changed]);
  });
});
