import { expect, test } from "vitest";
import { allowed, call, configLoaded, finished, given, prompted, START, taskStarted } from "../support/given.ts";
import { asked, denied, hookReceived, stopped, subagentStarted, subagentStopped } from "./events.ts";

test("the first line names the session and its host", () => {
  const started = { type: "SessionStarted", format: 1, session: "s", host: "codex" };
  expect(given(started).activity).toMatchObject({ session: "s", host: "codex", hooked: false });
});

test.each([
  hookReceived(),
  prompted(),
  subagentStopped("a"),
  allowed(call()),
  asked(call()),
  denied(call()),
  finished(call()),
  stopped(),
])("$type shows that hooks write to the ledger", (event) => {
  expect(given(event).activity.hooked).toBe(true);
});

test("what the CLI writes does not show that there are hooks", () => {
  expect(given(taskStarted(), configLoaded(), subagentStarted("a")).activity.hooked).toBe(false);
});

test("a subagent works from its start to its stop", () => {
  expect(given(subagentStarted("a"), subagentStarted("b"), subagentStopped("a")).activity.subagents).toEqual([
    { actor: "b", working: true },
    { actor: "a", working: false },
  ]);
});

test("the person's prompt ends every subagent's work, and a prompt that the host made does not", () => {
  expect(given(subagentStarted("a"), prompted()).activity.subagents[0].working).toBe(false);
  expect(given(subagentStarted("a"), prompted("Go on", false)).activity.subagents[0].working).toBe(true);
});

test("calls that were allowed or asked about are counted from the first, and denied ones are not", () => {
  const { activity } = given(denied(call()), allowed(call()), asked(call()));
  expect(activity).toMatchObject({ toolCalls: 2, firstCallAt: START + 1000, spawnedAt: 0 });
});

test("the time of the last call for a subagent is kept", () => {
  const spawn = allowed(call({ kind: "subagent" }));
  expect(given(spawn, spawn, allowed(call())).activity.spawnedAt).toBe(START + 1000);
});

test("each host that calls went to is listed once", () => {
  const urls = ["https://a.example/1", "https://b.example/", "https://a.example/2"];
  const fetches = urls.map((url) => allowed(call({ requests: [{ url, method: "GET" }] })));
  expect(given(fetches, allowed(call())).activity.hosts).toEqual(["a.example", "b.example"]);
});

const told = (actor: string, sha256: string) => ({ type: "ContextGiven", actor, text: { sha256, bytes: 1 } });

test("the last context given is kept for each actor", () => {
  expect(given(told("main", "1"), told("a", "2"), told("main", "3")).activity.context).toEqual({ main: "3", a: "2" });
});
