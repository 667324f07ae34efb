import * as Effect from "effect/Effect";
import { randomUUID } from "node:crypto";
import { ExternalError } from "../../domain/problem.ts";
import { commandLine } from "../../domain/text.ts";
import { Environment } from "../../platform/environment.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { resolveEdits, writeContents } from "./edits.ts";
import { openStore } from "./store.ts";
import type { Task, Validator } from "./task.ts";
import { exitCodeOf, Processes } from "../../platform/processes.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;
const SHOWN_CHARACTERS = 300;

/** A program that cannot start says nothing about the work, so that is an error and not a failure. */
const run = Effect.fnUntraced(function* (task: Task, cwd: string, command: ReadonlyArray<string>, input?: string) {
  const timeoutSeconds = task.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const env = { ...(yield* Environment), PWD: cwd };
  const ran = yield* (yield* Processes).capture({ command, cwd, env, input, timeoutSeconds });
  if (ran.end.type !== "not-started") return { ...ran, succeeded: exitCodeOf(ran) === 0 };
  return yield* new ExternalError({ message: `${ran.end.cause}.`, next: `Install ${command[0]}.` });
});

/** A module goes in on stdin, so it is never a file, and must reach its last line: `process.exit(0)` is no pass. */
const passes = Effect.fnUntraced(function* (task: Task, root: string, validator: Validator) {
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

const setUp = Effect.fnUntraced(function* (task: Task, root: string, setup: ReadonlyArray<string>) {
  const { succeeded, stdout, stderr } = yield* run(task, root, setup);
  if (succeeded) return;
  const lastWords = (stderr.trim() || stdout.trim()).slice(-SHOWN_CHARACTERS);
  return yield* new ExternalError({
    message: `The set-up \`${commandLine(setup)}\` failed. ${lastWords}`.trim(),
    next: "Make it work in a fresh checkout.",
  });
});

/** A task made ready to play and to score, until the scope closes. */
export const openFixture = Effect.fnUntraced(function* (task: Task) {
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
    passes: (root: string, validator: Validator) => passes(task, root, validator),
  };
});

export type Fixture = Effect.Success<ReturnType<typeof openFixture>>;
