import * as Effect from "effect/Effect";
import { basename, extname, join, resolve } from "node:path";
import { parse } from "yaml";
import { InvalidInput, messageOf } from "../../domain/problem.ts";
import { firstRepeated } from "../../domain/text.ts";
import { bundleFolder } from "../../platform/bundle.ts";
import { Files, namesIn, textAt } from "../../platform/files.ts";
import { decodeFile } from "../../platform/json.ts";
import { type BenchTask, TaskFile } from "./task.ts";

const BUILT_IN = join(bundleFolder, "..", "benchmarks", "tasks");

const idOf = (file: string) => basename(file, extname(file));

const loadTask = Effect.fnUntraced(function* (file: string) {
  const text = yield* textAt(file);
  // Effect's parser rejects `%YAML 1.1`, explicit keys and most tags, which people's task files may hold.
  const parsed = yield* Effect.try({
    try: (): unknown => parse(text, { logLevel: "error" }),
    catch: (cause) => {
      const [summary = ""] = messageOf(cause).split(/:?\n/);
      return new InvalidInput({ message: `${file} is not valid YAML: ${summary}.`, next: `Fix ${file}.` });
    },
  });
  return { ...(yield* decodeFile(TaskFile, parsed, file, "error")), id: idOf(file), file } satisfies BenchTask;
});

const taskFilesAt = Effect.fnUntraced(function* (path: string) {
  const files = yield* Files;
  if ((yield* files.stat(path))?.isFile()) return [path];
  const names = (yield* namesIn(path)).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  if (names.length > 0) return names.sort().map((name) => join(path, name));
  return yield* new InvalidInput({
    message: `There are no task files at ${path}.`,
    next: "Give --tasks a YAML file, or a folder of them.",
  });
});

/** `tasks` is a file or a folder, by default of the built-in tasks. With no ids in `only`, all are loaded. */
export const loadTasks = Effect.fnUntraced(function* (tasks: string | undefined, only: ReadonlyArray<string> = []) {
  const path = resolve(tasks ?? BUILT_IN);
  const found = yield* taskFilesAt(path);
  const ids = found.map(idOf);
  const repeated = firstRepeated(ids);
  if (repeated !== undefined) {
    return yield* new InvalidInput({ message: `Two files in ${path} are the task ${repeated}.`, next: "Rename one." });
  }
  const unknown = only.find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    return yield* new InvalidInput({
      message: `${path} has no task ${unknown}.`,
      next: `Use one of: ${ids.join(", ")}.`,
    });
  }
  const chosen = found.filter((file) => only.length === 0 || only.includes(idOf(file)));
  return yield* Effect.forEach(chosen, loadTask);
});
