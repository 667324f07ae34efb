import * as Effect from "effect/Effect";
import { randomUUID } from "node:crypto";
import { join, relative } from "node:path";
import { ExternalError, InvalidInput } from "../../domain/problem.ts";
import { commandLine } from "../../domain/text.ts";
import { Environment } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import { exitCodeOf, Processes } from "../../platform/processes.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { type CommitStore, openStore } from "./store.ts";
import { allEditsOf, type BenchTask, type Edit, type HiddenCheck } from "./task.ts";

/** Whole files by path. `undefined` is a file that is not there. */
export type Contents = ReadonlyMap<string, Buffer | undefined>;

/** What each of a task's lists of edits comes to. */
const resolveEdits = Effect.fnUntraced(function* (task: BenchTask, store: CommitStore) {
  const paths = [...new Set(allEditsOf(task).map(({ path }) => path))];
  const blobs = yield* store.read(task.repository.commit, paths);
  const pinned: Contents = new Map(paths.map((path, index) => [path, blobs[index]]));

  const contentAfter = Effect.fnUntraced(function* (edit: Edit, before: Buffer | undefined, field: string) {
    const { path, content, find, replace, commit } = edit;
    if (commit !== undefined) return (yield* store.read(commit, [path]))[0];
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

export const DEFAULT_TIMEOUT_SECONDS = 600;
const SHOWN_CHARACTERS = 300;

/** A program that cannot start says nothing about the work, so that is an error and not a failure. */
const run = Effect.fnUntraced(function* (task: BenchTask, cwd: string, command: ReadonlyArray<string>, input?: string) {
  const timeoutSeconds = task.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const env = { ...(yield* Environment), PWD: cwd };
  const ran = yield* (yield* Processes).capture({ command, cwd, env, input, timeoutSeconds });
  if (ran.end.type !== "not-started") return { ...ran, succeeded: exitCodeOf(ran) === 0 };
  return yield* new ExternalError({ message: `${ran.end.cause}.`, next: `Install ${command[0]}.` });
});

/** A module goes in on stdin, so it is never a file, and must reach its last line: `process.exit(0)` is no pass. */
const passes = Effect.fnUntraced(function* (task: BenchTask, root: string, validator: HiddenCheck) {
  if (typeof validator !== "string") return (yield* run(task, root, validator)).succeeded;
  const lastWord = randomUUID();
  const lines = [
    'import assert from "node:assert/strict";',
    task.hidden.prelude,
    validator,
    `;console.log("${lastWord}");`,
  ];
  const { succeeded, stdout } = yield* run(task, root, [process.execPath, "--input-type=module"], lines.join("\n"));
  return succeeded && stdout.includes(lastWord);
});

const setUp = Effect.fnUntraced(function* (task: BenchTask, root: string, setup: ReadonlyArray<string>) {
  const { succeeded, stdout, stderr } = yield* run(task, root, setup);
  if (succeeded) return;
  const lastWords = (stderr.trim() || stdout.trim()).slice(-SHOWN_CHARACTERS);
  return yield* new ExternalError({
    message: `The set-up \`${commandLine(setup)}\` failed. ${lastWords}`.trim(),
    next: "Make it work in a fresh checkout.",
  });
});

/** A task made ready to play and to score, until the scope closes. */
export const openFixture = Effect.fnUntraced(function* (task: BenchTask) {
  const store = yield* openStore(task);
  const edits = yield* resolveEdits(task, store);
  return {
    task,
    store,
    edits,
    /** A new copy, as an agent finds it. */
    freshCopy: Effect.gen(function* () {
      const root = yield* scratchFolder("bench");
      yield* store.checkOut(root);
      yield* writeContents(root, edits.uncommitted);
      if (task.setup !== undefined) yield* setUp(task, root, task.setup);
      return root;
    }),
    passes: (root: string, validator: HiddenCheck) => passes(task, root, validator),
  };
});

export type Fixture = Effect.Success<ReturnType<typeof openFixture>>;
