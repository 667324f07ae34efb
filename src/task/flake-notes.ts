// Where to point for a flaky test or validator.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { CONFIG_PATH } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import type { TestResult } from "../domain/run.ts";
import type { LineNote } from "../domain/verdict.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { orIfUnreadable, textAt } from "../platform/files.ts";
import { type Flake, flakeText } from "../policy/flaky.ts";

/** The script that a validator runs, or else the file that says what it runs. */
const fileOf = ({ command, cwd = "." }: Validator, snapshot: Snapshot): string => {
  const manifests = /^(?:npm|pnpm|yarn|bun)$/.test(command[0]) ? ["package.json"] : [];
  const words = [...command.flatMap((word) => word.split(/\s+/)), ...manifests];
  return words.map((word) => posix.join(cwd, word)).find((path) => snapshot.has(path)) ?? CONFIG_PATH;
};

/** For a runner that gives no line: the first that holds the test's own name or, failing that, a group's. */
const lineOf = Effect.fnUntraced(function* (file: string, { name }: TestResult) {
  const lines = (yield* textAt(file).pipe(orIfUnreadable(""))).split("\n");
  const names = name.split(/ > |::/).map((part) => part.replace(/\[.*\]$/, ""));
  const found = names.map((part) => lines.findIndex((line) => line.includes(part)) + 1);
  return found.findLast((line) => line > 0) ?? 1;
});

export const flakeNote = Effect.fnUntraced(function* (
  root: string,
  validator: Validator,
  snapshot: Snapshot,
  flake: Flake,
) {
  const { test } = flake;
  const path = test?.path ?? fileOf(validator, snapshot);
  const line = test?.path === undefined ? 1 : (test.line ?? (yield* lineOf(`${root}/${path}`, test)));
  const note: LineNote = { path, line, message: flakeText(validator.id, flake) };
  return note;
});
