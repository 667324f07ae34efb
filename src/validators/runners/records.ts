// Reads what the hooks in `hooks/` wrote: one file for each runner that started.
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { join } from "node:path";
import { Argv } from "../../domain/config.ts";
import { OptionalBoolean, OptionalString } from "../../domain/primitives.ts";
import { TestResult } from "../../domain/run.ts";
import { namesIn, orIfUnreadable, textAt } from "../../platform/files.ts";

const MOST_RECORD_BYTES = 256 * 1024 * 1024;

const Start = Schema.Struct({
  type: Schema.Literal("start"),
  runner: Schema.String,
  command: Argv,
  cwd: Schema.String,
  env: Schema.Record(Schema.String, Schema.String),
  narrowed: Schema.Boolean,
});
export type Start = typeof Start.Type;

/** A file or package that ran in a process of its own. */
const Part = Schema.Struct({
  type: Schema.Literal("file"),
  path: OptionalString,
  tests: Schema.Array(TestResult),
  leftEarly: OptionalBoolean,
  isHollow: OptionalBoolean,
});

const End = Schema.Struct({ type: Schema.Literal("end"), tests: Schema.Array(TestResult) });

const decodeEntry = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Union([Start, Part, End])));

export interface RunnerRecord {
  readonly start: Start;
  readonly tests: ReadonlyArray<TestResult>;
  /** What ended before its tests were done: a file, a package or the runner itself. */
  readonly leftEarly: string | undefined;
  /** A file or package ran no test, and the runner's own output says that it passed. */
  readonly hasHollowPart: boolean;
}

const recordIn = (text: string): Array<RunnerRecord> => {
  const entries = text.split("\n").flatMap((line) => Option.toArray(decodeEntry(line)));
  const start = entries.find((entry) => entry.type === "start");
  if (start === undefined) return [];
  const parts = entries.filter((entry) => entry.type === "file");
  const early = parts.find(({ leftEarly }) => leftEarly);
  const hasEnded = entries.some(({ type }) => type === "end");
  return [
    {
      start,
      tests: entries.flatMap((entry) => (entry.type === "start" ? [] : entry.tests)),
      leftEarly: early || !hasEnded ? early?.path || start.runner : undefined,
      hasHollowPart: parts.some(({ isHollow }) => isHollow),
    },
  ];
};

/** In the order in which the runners started. */
export const recordsIn = Effect.fnUntraced(function* (folder: string) {
  const names = (yield* namesIn(folder)).filter((name) => name.endsWith(".jsonl")).sort();
  const texts = yield* Effect.forEach(names, (name) => textAt(join(folder, name), MOST_RECORD_BYTES));
  return texts.flatMap(recordIn);
}, orIfUnreadable([]));
