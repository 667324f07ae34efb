import * as Effect from "effect/Effect";
import { join, relative } from "node:path";
import { InvalidInput } from "../../domain/problem.ts";
import { Files } from "../../platform/files.ts";
import type { Store } from "./store.ts";
import type { Edit, Task } from "./task.ts";

/** Whole files by path. `undefined` is a file that is not there. */
export type Contents = ReadonlyMap<string, Buffer | undefined>;

/** What each of a task's lists of edits comes to. */
export const resolveEdits = Effect.fnUntraced(function* (task: Task, store: Store) {
  const lists = [task.uncommitted, task.solution, task.mistake, task.hidden.files];
  const paths = [...new Set(lists.flatMap((edits) => edits ?? []).map(({ path }) => path))];
  const blobs = yield* store.read(paths.map((path) => ({ path, commit: task.repository.commit })));
  const pinned: Contents = new Map(paths.map((path, index) => [path, blobs[index]]));

  const contentAfter = Effect.fnUntraced(function* (edit: Edit, before: Buffer | undefined, field: string) {
    const { path, content, find, replace, commit } = edit;
    if (commit !== undefined) return (yield* store.read([{ path, commit }]))[0];
    if (find === undefined) return typeof content === "string" ? Buffer.from(content) : undefined;
    const parts = (before?.toString() ?? "").split(find);
    if (parts.length === 2) return Buffer.from(parts.join(replace));
    return yield* new InvalidInput({
      message: `${task.file}: ${field}.find occurs ${parts.length - 1} times in ${path}.`,
      next: "Give text that occurs exactly once.",
    });
  });

  const resolve = Effect.fnUntraced(function* (field: string, edits: ReadonlyArray<Edit> = [], base: Contents) {
    const contents = new Map<string, Buffer | undefined>();
    for (const [index, edit] of edits.entries()) {
      const before = (contents.has(edit.path) ? contents : base).get(edit.path);
      contents.set(edit.path, yield* contentAfter(edit, before, `${field}[${index}]`));
    }
    return contents as Contents;
  });

  const uncommitted = yield* resolve("uncommitted", task.uncommitted, pinned);
  const start: Contents = new Map([...pinned, ...uncommitted]);
  return {
    uncommitted,
    /** Every file that an edit names, as the agent finds it. */
    start,
    solution: yield* resolve("solution", task.solution, start),
    mistake: yield* resolve("mistake", task.mistake, start),
    hidden: yield* resolve("hidden.files", task.hidden.files, start),
  };
});

export const writeContents = Effect.fnUntraced(function* (root: string, contents: Contents) {
  const files = yield* Files;
  for (const [path, content] of contents) {
    const target = join(root, path);
    if (/^\.\.(?:[\\/]|$)/.test(relative(root, yield* files.realPath(target)))) {
      const message = `${path} leads out of the task's copy through a symbolic link.`;
      return yield* new InvalidInput({ message, next: "Leave that file out of the task." });
    }
    yield* content === undefined ? files.remove(target) : files.write(target, content, { fsync: false });
  }
});
