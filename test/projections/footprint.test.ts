import { expect, test } from "vitest";
import { namedAs } from "../../src/projections/footprint.ts";
import {
  allowed,
  edited,
  fileWritten,
  given,
  prompted,
  shell,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { asked, denied, reproRan, validatorRan, verdictReached } from "./events.ts";

const named = (...events) => namedAs(given(events).footprint, "a");

const naming = (fields = {}) => allowed(writing(target("a", fields)));

test("an allowed call names its target, which is not yet written", () => {
  expect(named(prompted(), naming())).toEqual({
    seq: 1,
    first: "old",
    last: "old",
    written: false,
    byRun: false,
    conflicted: false,
    folder: false,
  });
});

test("a call that was denied or only asked about names nothing", () => {
  expect(named(denied(writing(target("a"))), asked(writing(target("a"))))).toBeUndefined();
});

test("a path keeps the content from before its first write and after its last", () => {
  expect(named(edited("a", "old", "1"), edited("a", "1", "2"))).toMatchObject({
    seq: 4,
    first: "old",
    last: "2",
    written: true,
  });
});

test("a write with no before-hook names its path too", () => {
  expect(named(fileWritten("a", "1"))).toMatchObject({ last: "1", written: true });
});

test("a path outside the workspace is not named", () => {
  expect(named(naming({ zone: "outside" }))).toBeUndefined();
});

test("a folder is named only by its deletion", () => {
  expect(named(naming({ found: "folder", how: "touch" }))).toBeUndefined();
  expect(named(naming({ found: "folder", how: "delete" })).folder).toBe(true);
});

test("a file that was once found in conflict stays marked", () => {
  expect(named(naming({ conflicted: true }), naming()).conflicted).toBe(true);
});

test("what a validator disturbs is put down to the run, and its by-products are not", () => {
  expect(named(validatorRan("VOID", "1", { disturbed: ["a"] })).byRun).toBe(true);
  expect(named(validatorRan("PASS", "1", { byProducts: ["a"] }))).toBeUndefined();
});

test.each(["disturbed", "byProducts"])("a reproducer's %s files are put down to the run", (list) => {
  expect(named(reproRan({ [list]: ["a"] })).byRun).toBe(true);
});

test("a call that names a path outranks a run that disturbs it, in either order", () => {
  const run = validatorRan("VOID", "1", { disturbed: ["a"] });
  expect(named(naming(), run)).toMatchObject({ byRun: false, seq: 0 });
  expect(named(run, naming())).toMatchObject({ byRun: false, first: "old" });
  expect(named(run, fileWritten("a", "1")).byRun).toBe(false);
});

const theirs = (path: string) => ({ path, kind: "modified", content: "1", by: "other" });

test("a verdict replaces the known owners of changes, and a stash adds to them", () => {
  const stash = allowed(shell("git stash", { changesByOthers: [theirs("c")] }));
  const verdicts = ["a", "b"].map((path) => verdictReached("idle", "stop", [theirs(path)]));
  expect(given(verdicts, stash).footprint.attributed).toEqual([theirs("b"), theirs("c")]);
});

test("a new task starts with no footprint, unless it inherits", () => {
  expect(named(naming(), taskStarted())).toBeUndefined();
  expect(named(naming(), taskStarted({}, { inherits: true }))).toMatchObject({ seq: 0 });
});
