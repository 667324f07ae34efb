import { describe, expect, test } from "vitest";
import { admits, rejectedLines } from "../../src/projections/adoption.ts";
import { grants } from "../../src/projections/consent.ts";
import {
  allowed,
  call,
  fileRead,
  finished,
  given,
  history,
  payload,
  prompted,
  ran,
  script,
  shell,
  taskStarted,
} from "../support/given.ts";
import { amended, asked, denied, gravitas, linesAdopted, stopped, validatorRan } from "./events.ts";

const amend = gravitas("task amend", {}, { argv: "argv", consent: ["drop a check"] });

const isGranted = (...events) => grants(given(events).consent, "argv");

const counts = (before, event) => admits(given(before), history(event)[0]);

describe("consent", () => {
  test("a question grants the command that it was about, and no other", () => {
    const { consent } = given(asked(amend));
    expect([grants(consent, "argv"), grants(consent, "other"), grants(consent, undefined)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("a call that nobody was asked about grants nothing", () => {
    expect(isGranted(allowed(amend))).toBe(false);
  });

  test("a question about something else in the command grants nothing", () => {
    expect(isGranted(asked(gravitas("task amend", {}, { argv: "argv" })))).toBe(false);
  });

  test.each([
    ["another command", allowed(shell("ls", { id: "other" }))],
    ["a denied command", denied(shell("ls", { id: "other" }))],
    ["a tool that may run code", allowed(call({ id: "other", kind: "unknown", opaque: true }))],
    ["another question", asked(shell("rm a", { id: "other" }))],
    ["the end of its call", finished(amend)],
    ["a prompt", prompted()],
    ["a Stop", stopped()],
    ["the amendment that uses it", amended({}, { consent: "argv" })],
    ["the task that uses it", taskStarted({}, { consent: "argv" })],
  ])("it ends with %s", (_, event) => {
    expect(isGranted(asked(amend), event)).toBe(false);
  });

  test("it outlasts a read beside it, and an amendment that did not need it", () => {
    expect(isGranted(asked(amend), ran(call({ id: "read" })), amended())).toBe(true);
  });
});

describe("a line that its writer could not anchor", () => {
  const pass = validatorRan("PASS", "1");

  test("counts only while a command that writes such lines is running", () => {
    expect(counts(allowed(gravitas("prove")), pass)).toBe(true);
    expect(counts(ran(gravitas("prove")), pass)).toBe(false);
    expect(counts(allowed(gravitas("status")), pass)).toBe(false);
    expect(counts(allowed(script()), pass)).toBe(false);
  });

  test("never counts as a read", () => {
    expect(counts(allowed(gravitas("prove")), fileRead("a"))).toBe(false);
  });

  test("always counts when it only sets a torn line aside", () => {
    expect(counts([], { type: "TornLineSetAside", file: "torn", line: payload })).toBe(true);
  });

  test("waives something only with the person's consent", () => {
    const waiver = amended({}, { waivers: ["drop a check"], consent: "argv" });
    expect(counts(asked(amend), waiver)).toBe(true);
    expect(counts(allowed(amend), waiver)).toBe(false);
    expect(counts(allowed(amend), amended())).toBe(true);
  });

  test("rejects nothing by posing as an adoption, once it is rejected itself", () => {
    const adoptions = [
      { ...linesAdopted(1), seq: 2 },
      { ...linesAdopted(3), seq: 5 },
      { ...linesAdopted(5), seq: 6 },
    ];
    expect(rejectedLines(adoptions)).toEqual(new Set([1, 5]));
  });
});
