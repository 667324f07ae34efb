import { expect, test } from "vitest";
import { lineageOf, startsFromNothing, wasWritten } from "../../src/projections/authorship.ts";
import {
  allowed,
  created,
  edited,
  fileWritten,
  given,
  newFile,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { asked } from "./events.ts";

const lineage = (path: string, content: string | undefined, ...events) =>
  lineageOf(given(events).authorship, path, content);

const moved = (from: string, to: string, content: string) => [
  allowed(writing(target(from, { how: "delete", content }), newFile(to, { how: "move", from }))),
  fileWritten(from, undefined, { how: "delete" }),
  fileWritten(to, content, { how: "move", from, created: true }),
];

test("a lineage runs from the content that was found through each write", () => {
  expect(lineage("a", "2", edited("a", "old", "1"), edited("a", "1", "2"))).toEqual(["old", "1", "2"]);
});

test("only the content of the session's last write counts as written", () => {
  const { authorship } = given(edited("a", "old", "1"));
  expect(wasWritten(authorship, "a", "1")).toBe(true);
  expect(wasWritten(authorship, "a", "theirs")).toBe(false);
  expect(wasWritten(authorship, "b", "1")).toBe(false);
});

test("a deletion is a write", () => {
  expect(wasWritten(given(edited("a", "old", undefined)).authorship, "a", undefined)).toBe(true);
});

test("someone else's save between two writes starts the lineage again", () => {
  expect(lineage("a", "2", created("a"), edited("a", "theirs", "2"))).toEqual(["theirs", "2"]);
});

test("a file that the session made starts from nothing, and one that it edited does not", () => {
  expect(startsFromNothing(lineage("a", "new", created("a")))).toBe(true);
  expect(startsFromNothing(lineage("a", "1", edited("a", "old", "1")))).toBe(false);
});

test("a write with no before-hook starts from nothing only if it made the file, and not by a move", () => {
  expect(startsFromNothing(lineage("a", "1", fileWritten("a", "1", { created: true })))).toBe(true);
  expect(lineage("a", "1", fileWritten("a", "1", { created: true, how: "move" }))).toEqual(["1"]);
  expect(lineage("a", "1", fileWritten("a", "1"))).toEqual(["1"]);
});

test("content that is put back is whose it was before", () => {
  expect(lineage("a", "old", edited("a", "old", "1"), edited("a", "1", "old"))).toEqual(["old"]);
});

test("a long lineage keeps what was found and the newest contents", () => {
  const edits = Array.from({ length: 40 }, (_, index) => edited("a", `${index}`, `${index + 1}`));
  const contents = lineage("a", "40", edits);
  expect([contents.length, contents[0], contents[1], contents.at(-1)]).toEqual([17, "0", "25", "40"]);
});

test("a question about a file ends its lineage, since the person may save it meanwhile", () => {
  expect(lineage("a", "new", created("a"), asked(writing(target("a", { content: "new" }))))).toEqual(["new"]);
});

test("a write amid other code puts an existing file's origin in doubt, but not a new file's", () => {
  const write = fileWritten("a", "1", { amidOtherCode: true });
  expect(lineage("a", "1", allowed(writing(target("a"))), write)).toEqual(["anyone's", "1"]);
  expect(startsFromNothing(lineage("a", "1", allowed(writing(newFile("a"))), write))).toBe(true);
});

test("a log that the session made stays its own as it grows, and no other file does", () => {
  expect(startsFromNothing(lineage("a.log", "longer", created("a.log")))).toBe(true);
  expect(lineage("a.txt", "longer", created("a.txt"))).toEqual(["longer"]);
  expect(lineage("a.log", "longer", edited("a.log", "old", "1"))).toEqual(["longer"]);
});

test("other people's work stays theirs under another name, and the session's own stays its own", () => {
  expect(lineage("b", "1", edited("a", "old", "1"), moved("a", "b", "1"))).toEqual(["old", "1"]);
  expect(startsFromNothing(lineage("b", "new", created("a"), moved("a", "b", "new")))).toBe(true);
});

test("the files of a moved folder keep their lineages", () => {
  const move = allowed(writing(newFile("to", { how: "move", from: "dir", folder: true })));
  const edits = [edited("dir/a", "old", "1"), edited("dir2/a", "old", "2")];
  expect(lineage("to/a", "1", edits, move)).toEqual(["old", "1"]);
  expect(lineage("to2/a", "2", edits, move)).toEqual(["2"]);
});

test("what was found is noted outside the workspace too, but not in a free folder", () => {
  const write = fileWritten("/x", "1");
  expect(lineage("/x", "1", allowed(writing(target("/x", { zone: "outside" }))), write)).toEqual(["old", "1"]);
  expect(lineage("/x", "1", allowed(writing(target("/x", { zone: "free" }))), write)).toEqual(["1"]);
});

test("a lineage outlasts the task", () => {
  expect(lineage("a", "1", edited("a", "old", "1"), taskStarted())).toEqual(["old", "1"]);
});
