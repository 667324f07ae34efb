import { expect, test } from "vitest";
import { paths, seenBy } from "../../src/projections/read-set.ts";
import { created, edited, fileRead, fileWritten, given, taskStarted } from "../support/given.ts";

const seen = (...events) => seenBy(given(events).readSet, "main", "a");

const whole = (content: string) => ({ content, whole: true });
const part = (content: string) => ({ content, whole: false });

test("a read shows the content to its own actor only", () => {
  expect(seen(fileRead("a"))).toEqual(whole("old"));
  expect(seen(fileRead("a", "old", { actor: "sub" }))).toBeUndefined();
});

test("reading part of a file takes nothing from a whole read, unless the content has changed", () => {
  expect(seen(fileRead("a"), fileRead("a", "old", { whole: false }))).toEqual(whole("old"));
  expect(seen(fileRead("a", "old", { whole: false }), fileRead("a"))).toEqual(whole("old"));
  expect(seen(fileRead("a"), fileRead("a", "new", { whole: false }))).toEqual(part("new"));
});

test("an edit leaves as much of the file known as was known before", () => {
  expect(seen(fileRead("a"), edited("a", "old", "1"))).toEqual(whole("1"));
  expect(seen(fileRead("a", "old", { whole: false }), edited("a", "old", "1"))).toEqual(part("1"));
});

test("an edit of content that changed since the read leaves only part known", () => {
  expect(seen(fileRead("a"), edited("a", "theirs", "1"))).toEqual(part("1"));
});

test("a write amid other code leaves only part known", () => {
  expect(seen(fileRead("a"), fileWritten("a", "1", { amidOtherCode: true }))).toEqual(part("1"));
});

test("replacing or making a file shows all of it", () => {
  expect(seen(fileWritten("a", "1", { how: "replace" }))).toEqual(whole("1"));
  expect(seen(fileWritten("a", "1", { how: "append", created: true }))).toEqual(whole("1"));
});

test.each([
  ["appending to it", { how: "append" }],
  ["restoring it from git", { how: "restore", created: true }],
  ["copying it from an unread file", { how: "replace", from: "b", created: true }],
])("%s shows nothing of an unread file", (_, fields) => {
  expect(seen(fileWritten("a", "1", fields))).toBeUndefined();
});

test("what was read of a file goes with it when it moves", () => {
  expect(seen(fileRead("b"), fileWritten("a", "old", { how: "move", from: "b" }))).toEqual(whole("old"));
});

test("adding to content that was not seen calls for a fresh read", () => {
  expect(seen(fileRead("a"), fileWritten("a", "1", { how: "append", overUnseen: true }))).toBeUndefined();
});

test("a read outlasts the file's deletion and the task", () => {
  expect(seen(fileRead("a"), fileWritten("a", undefined, { how: "delete" }), taskStarted())).toEqual(whole("old"));
});

test("the paths of all actors are listed once each, spaces and all", () => {
  const { readSet } = given(fileRead("a b"), fileRead("a b", "old", { actor: "sub" }), created("c"));
  expect(paths(readSet)).toEqual(new Set(["a b", "c"]));
});
