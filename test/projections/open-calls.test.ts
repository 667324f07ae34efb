import { expect, test } from "vitest";
import { allowed, call, finished, given, prompted, ran } from "../support/given.ts";
import { asked, denied, gravitas, stopped } from "./events.ts";

const open = (...events) => given(events).openCalls.map(({ id }) => id);

const [read, prove] = [call({ id: "read" }), gravitas("prove", { id: "prove" })];

test("a call is open from being allowed or asked about until it finishes", () => {
  expect(open(allowed(read), asked(prove), denied(call()))).toEqual(["read", "prove"]);
  expect(open(allowed(read), asked(prove), finished(read))).toEqual(["prove"]);
});

test("a command that runs on after the host has answered stays open", () => {
  expect(open(ran(read, { outcome: "running" }))).toEqual(["read"]);
});

test("another actor's call with the same id is another call", () => {
  expect(open(allowed(read), finished({ ...read, actor: "a" }))).toEqual(["read"]);
});

test("a call that begins twice is open once", () => {
  expect(open(allowed(read), allowed(prove), allowed(read))).toEqual(["prove", "read"]);
});

test("with too many open, the oldest goes, but never a gravitas call", () => {
  const ids = open(
    allowed(prove),
    Array.from({ length: 70 }, (_, id) => allowed(call({ id: `${id}` }))),
  );
  expect([ids.length, ids[0], ids[1]]).toEqual([64, "prove", "7"]);
});

test("a killed prove ends with the same actor's next prove, and with nothing else", () => {
  expect(open(allowed(read), allowed(prove), ran(gravitas("prove")))).toEqual(["read"]);
  expect(open(allowed(prove), ran(gravitas("prove", { actor: "a" })), ran(read))).toEqual(["prove"]);
});

test("the person's prompt ends the gravitas calls, and a prompt that the host made does not", () => {
  expect(open(allowed(read), allowed(prove), prompted())).toEqual(["read"]);
  expect(open(allowed(prove), prompted("Go on", false))).toEqual(["prove"]);
});

test("a Stop ends every call, unless it is deferred", () => {
  expect(open(allowed(read), allowed(prove), stopped("sent-back"))).toEqual([]);
  expect(open(allowed(prove), stopped("deferred"))).toEqual(["prove"]);
});
