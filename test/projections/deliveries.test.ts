import { expect, test } from "vitest";
import { isTwin } from "../../src/projections/deliveries.ts";
import { allowed, call, fileRead, finished, given, prompted, ran, taskStarted } from "../support/given.ts";
import { asked, denied, hookReceived, stopped } from "./events.ts";

const repeats = (draft, ...events) => isTwin(given(events).deliveries, draft);

const otherCalls = (count: number) => Array.from({ length: count }, (_, id) => allowed(call({ id: `${id}` })));

test.each([allowed(call()), asked(call()), denied(call()), finished(call()), prompted(), hookReceived(), stopped()])(
  "a second $type with the same payload is a twin",
  (event) => {
    expect(repeats(event)).toBe(false);
    expect(repeats(event, event)).toBe(true);
  },
);

test("another payload, hook, actor or kind of event is no twin", () => {
  expect(repeats({ ...prompted(), payload: { sha256: "other", bytes: 1 } }, prompted())).toBe(false);
  expect(repeats(hookReceived("A"), hookReceived("B"))).toBe(false);
  expect(repeats(allowed(call({ actor: "a" })), allowed(call()))).toBe(false);
  expect(repeats(finished(call()), allowed(call()))).toBe(false);
});

test("a call's twin is known across the other calls of a parallel batch", () => {
  expect(repeats(allowed(call()), allowed(call()), otherCalls(10))).toBe(true);
  expect(repeats(allowed(call()), otherCalls(120), allowed(call()), otherCalls(60))).toBe(true);
});

test("a call that is made again after it finished is no twin", () => {
  expect(repeats(allowed(call()), ran(call()))).toBe(false);
});

test("a prompt is a twin only of the newest delivery, whatever the CLI wrote since", () => {
  expect(repeats(prompted(), prompted(), allowed(call()))).toBe(false);
  expect(repeats(prompted(), prompted(), taskStarted())).toBe(true);
});

test("a delivery of long ago is forgotten", () => {
  expect(repeats(allowed(call()), allowed(call()), otherCalls(200))).toBe(false);
});

test("an event that no hook delivered is never a twin", () => {
  expect(repeats(fileRead("a"), fileRead("a"))).toBe(false);
});
