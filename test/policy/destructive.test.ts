import { describe, test } from "vitest";
import { EMPTY_CONTENT } from "../../src/domain/digest.ts";
import {
  created,
  edited,
  fileRead,
  given,
  justAfter,
  newFile,
  ran,
  script,
  shell,
  target,
  taskStarted,
  writing,
} from "../support/given.ts";
import { when } from "../support/when.ts";

const inTask = (...events) => given(taskStarted(), ...events);

const place = (path: string, what: string, fields = {}) => ({ path, what, zone: "workspace", count: 1, ...fields });

const discarding = (discards, uncommitted = [], fields = {}) =>
  shell("discard", { level: "destructive", hazards: [{ reason: "it discards", discards }], uncommitted, ...fields });

const untracked = (path = "src/a.js", fields = {}) => ({ path, content: "theirs", ...fields });
const modified = (fields = {}) => untracked("src/a.js", { committed: "old", staged: ["old"], ...fields });

describe("a command that is destructive by its verb", () => {
  test("asks when its harm names no path", () => {
    when(inTask(), discarding(undefined)).thenAskedBy("destructive", "`discard` cannot be undone: it discards.");
  });

  test("names the files that are nowhere else, and goes unasked when there are none", () => {
    const removal = [place("src", "all")];
    when(inTask(), discarding(removal, [untracked()])).thenAskedBy(
      "destructive",
      "what src/a.js holds is not committed",
    );
    when(inTask(), discarding(removal)).thenAllowed();
  });

  test.each([
    ["outside the workspace", place("~/notes", "all", { zone: "outside", count: undefined })],
    ["where the files could not be counted", place("src", "all", { count: undefined })],
    ["for ignored files, other than in an output folder", place("src", "ignored")],
    ["for all changes, beyond the scope", place(".", "changes")],
    ["for a clean beyond the scope that takes none of the session's files", place("docs", "untracked", { count: 0 })],
  ])("asks %s", (_, discard) => when(inTask(), discarding([discard])).thenAskedBy("destructive"));

  test.each([
    ["in a temp folder", place("/tmp/a", "all", { zone: "free", count: undefined })],
    ["where nothing is", place("~/gone", "all", { zone: "outside", count: 0 })],
    ["for ignored files in an output folder", place("dist", "ignored", { count: 0 })],
    ["for a clean inside the scope", place("src", "untracked", { count: 0 })],
  ])("does not ask %s", (_, discard) => when(inTask(), discarding([discard])).thenAllowed());

  test("all changes may go when the whole tree is in scope and all of them are the session's", () => {
    const state = given(taskStarted({ scope: ["."] }), edited("src/a.js", "old", "mine"));
    when(state, discarding([place(".", "changes")], [modified({ content: "mine" })])).thenAllowed();
    when(state, discarding([place(".", "changes")], [modified()])).thenAskedBy("destructive");
  });

  test("each kind of discard takes only its own kind of file, in its own place", () => {
    when(inTask(), discarding([place("src", "changes")], [untracked()])).thenAllowed();
    when(inTask(), discarding([place("src", "untracked")], [modified()])).thenAllowed();
    when(inTask(), discarding([place("src/b", "all")], [untracked()])).thenAllowed();
  });

  test("asks when git could not be asked", () => {
    when(inTask(), discarding([place("src", "all")], undefined, { unexamined: "too-many-files" })).thenAskedBy(
      "destructive",
    );
  });

  test("a push with a lease asks only for a shared branch", () => {
    const push = (lease) => shell("git push", { level: "destructive", hazards: [{ reason: "it rewrites", lease }] });
    when(inTask(), push({ branches: ["topic"], defaultBranch: "stable" })).thenAllowed();
    when(inTask(), push({ branches: ["topic", "stable"], defaultBranch: "stable" })).thenAskedBy("destructive");
    when(inTask(), push({ branches: ["main"] })).thenAskedBy("destructive");
  });
});

describe("what may go unasked", () => {
  const removing = (file) => discarding([place("src", "all")], [file]);
  const resetting = (file) => discarding([place("src", "changes")], [file]);
  const mine = edited("src/a.js", "old", "mine");

  test.each([
    [
      "a file that the session wrote from nothing",
      [created("src/a.js", "mine")],
      untracked("src/a.js", { content: "mine" }),
    ],
    ["the session's edit of a committed file", [mine], modified({ content: "mine" })],
    ["its edit of a copy of one", [mine], untracked("src/a.js", { content: "mine", copyOf: "old" })],
    ["an empty file", [], untracked("src/a.js", { content: EMPTY_CONTENT })],
    ["a file that is staged as it is", [], untracked("src/a.js", { staged: ["filtered"], asStaged: true })],
    [
      "a conflict that still has its markers",
      [],
      modified({ staged: ["ours", "other"], conflict: { hasMarkers: true } }),
    ],
  ])("%s", (_, events, file) => when(inTask(...events), removing(file)).thenAllowed());

  test.each([
    ["the person's edit", [], modified()],
    [
      "the session's edit on top of the person's",
      [edited("src/a.js", "theirs", "mine")],
      modified({ content: "mine" }),
    ],
    ["the person's save over the session's file", [created("src/a.js", "mine")], untracked()],
    [
      "a conflict that someone has resolved",
      [],
      modified({ staged: ["ours", "other"], conflict: { hasMarkers: false } }),
    ],
  ])("but not %s", (_, events, file) => when(inTask(...events), removing(file)).thenAskedBy("destructive"));

  test("a file that appeared while the session's script ran is not the session's to destroy", () => {
    const stray = target("src/a.js", { how: "delete", content: "theirs", baseline: "absent", changedAt: justAfter(1) });
    const removal = shell("rm src/a.js", { level: "write", targets: [stray], uncommitted: [untracked()] });
    when(inTask(ran(script())), removal).thenAskedBy("destructive");
  });

  test("the index keeps a file from rm, and not from git's own discarding", () => {
    const staged = modified({ staged: ["theirs"], asStaged: true });
    when(inTask(), removing(staged)).thenAllowed();
    when(inTask(), resetting(staged)).thenAskedBy("destructive");
    when(inTask(), resetting(modified({ content: "old", staged: ["theirs"], asCommitted: true }))).thenAskedBy(
      "destructive",
    );
    when(inTask(mine), resetting(modified({ content: "mine", staged: ["mine"], asStaged: true }))).thenAllowed();
  });
});

describe("a call that is destructive by its target", () => {
  const env = (fields = {}) => target("src/.env", { content: "theirs", ...fields });
  const uncommitted = [untracked("src/.env")];
  const command = (...targets) => shell("command", { level: "write", targets, uncommitted });
  const arrival = (path: string, fields = {}) => newFile(path, { how: "move", from: "src/.env", ...fields });
  const hasRead = inTask(fileRead("src/.env", "theirs"));

  test("removing or restoring an uncommitted file asks, by a command or by a tool", () => {
    when(inTask(), command(env({ how: "delete" }))).thenAskedBy("destructive", "what src/.env holds is not committed");
    when(hasRead, command(env({ how: "restore" }))).thenAskedBy("destructive");
    when(inTask(), { ...writing(env({ how: "delete" })), uncommitted }).thenAskedBy("destructive");
  });

  test("an edit, an append and a file tool's rewrite are left to Read first", () => {
    for (const how of ["edit", "append", "touch"]) when(hasRead, command(env({ how }))).thenAllowed();
    when(hasRead, { ...writing(env({ how: "replace", ignored: true })), uncommitted }).thenAllowed();
  });

  test("a moved file lives on, unless it goes to a temp folder or an output, or is then removed", () => {
    const leaves = env({ how: "delete" });
    when(inTask(), command(leaves, arrival("src/b"))).thenAllowed();
    when(inTask(), command(leaves, arrival("/tmp/b", { zone: "free" }))).thenAskedBy("destructive");
    when(inTask(), command(leaves, arrival("src/dist/b", { isOutput: true }))).thenAskedBy("destructive");
    when(inTask(), command(leaves, arrival("src/b"), newFile("src/b", { how: "delete" }))).thenAskedBy("destructive");
  });

  test("covering a file asks, unless it is kept under another name", () => {
    const covered = { how: "move", from: "src/example", source: { zone: "workspace", content: "example" } };
    when(hasRead, command(env(covered))).thenAskedBy("destructive");
    when(hasRead, command(env({ ...covered, keepsExisting: true }))).thenAllowed();
  });

  test("rewriting a file that was read whole is an edit, unless git ignores it", () => {
    const fromTemp = { how: "move", from: "/tmp/new", source: { zone: "free" } };
    when(hasRead, command(env(fromTemp))).thenAllowed();
    when(inTask(), command(env(fromTemp))).thenAskedBy("destructive");
    when(hasRead, command(env({ how: "replace" }))).thenAllowed();
    when(hasRead, command(env({ how: "replace", ignored: true }))).thenAskedBy("destructive");
  });

  test("a folder takes its files along when a tool removes it or a copy covers it, and not with rmdir", () => {
    const folder = (fields) => target("src", { found: "folder", content: undefined, ...fields });
    when(inTask(), { ...writing(folder({ how: "delete" })), uncommitted }).thenAskedBy("destructive");
    when(inTask(), command(folder({ how: "replace", from: "template" }))).thenAskedBy("destructive");
    when(inTask(), command(folder({ how: "delete" }))).thenAllowed();
  });

  test("git has no file outside the workspace, not even an empty one", () => {
    const outside = { path: "~/notes/a", content: EMPTY_CONTENT };
    const removal = shell("rm", { targets: [target(outside.path, { ...outside, how: "delete", zone: "outside" })] });
    when(given(taskStarted({ scope: ["~/notes"] })), { ...removal, uncommitted: [outside] }).thenAskedBy("destructive");
  });

  test("asks when git could not be asked", () => {
    const removal = shell("rm", { targets: [env({ how: "delete" })], unexamined: "unreadable" });
    when(inTask(), removal).thenAskedBy("destructive", "could not be compared with git");
  });
});
