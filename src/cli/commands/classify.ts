import * as Effect from "effect/Effect";
import type { Classification, ShellContext } from "../../domain/classification.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import { classify } from "../../analysis/shell/classify.ts";
import { realHome, realPath } from "../../platform/files.ts";
import { loadConfig } from "../../project/config.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { posix } from "node:path";
import { relativeInside } from "../../domain/paths.ts";
import * as NodeStdio from "@effect/platform-node/NodeStdio";
import * as Console from "effect/Console";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import * as Stdio from "effect/Stdio";
import * as Stream from "effect/Stream";
import { plural } from "../../domain/text.ts";

const LONGEST_SEGMENT = 100;

/** Relative to the current folder, unless the two share no more than a root. */
function nearbyPath(path: string, cwd: string): string {
  const isNearby = path.split("/", 2).join("/") === cwd.split("/", 2).join("/");
  return relativeInside(cwd, path) ?? (isNearby ? posix.relative(`/${cwd}`, `/${path}`) : path);
}

const pathsOf = (files: ReadonlyArray<{ readonly path: string }>, cwd: string): string[] => [
  ...new Set(files.map(({ path }) => nearbyPath(path, cwd))),
];

/** The files that a command reads, whether or not their lines are shown, and the files that it writes. */
const summary = ({ level, reads, uses, writes }: Classification, cwd: string) => ({
  level,
  reads: pathsOf([...reads, ...uses.filter(({ op }) => op === "read")], cwd),
  writes: pathsOf(
    writes.filter(({ folder }) => !folder),
    cwd,
  ),
});

const shortened = (text: string): string =>
  text.length > LONGEST_SEGMENT ? `${text.slice(0, LONGEST_SEGMENT - 1)}…` : text;

function explanation(result: Classification, cwd: string): string[] {
  const row = (label: string, text: string) => `  ${label.padEnd(12)} ${text}`;
  const segments = result.segments.length > 1 ? result.segments : [];
  return [
    `${result.level}: ${result.reason}`,
    ...new Set(segments.map(({ level, text, reason }) => row(level, `${shortened(text)}  (${reason})`))),
    ...summary(result, cwd).reads.map((path) => row("reads", path)),
    ...result.writes.map(({ path, how }) => row("writes", `${nearbyPath(path, cwd)} (${how})`)),
    ...result.requests.map(({ method, url }) => row("requests", `${method} ${url}`)),
  ];
}

const decodeLine = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Struct({ command: Schema.String })));

const UNCLASSIFIED = { level: "unknown", reads: [], writes: [] };
const EXPECTED = 'it is not UTF-8 JSON of the form {"command": "…"}';

/** One line out for each line in, blank ones aside, so that a bad line never shifts the answers after it. */
const classifyLines = Effect.fnUntraced(function* (context: ShellContext) {
  const stdio = yield* Stdio.Stdio;
  let lineNumber = 0;
  let badLines = 0;
  let firstBadLine: number | undefined;

  const answerTo = (line: string): object => {
    const decoded = decodeLine(line);
    if (Option.isNone(decoded)) {
      badLines++;
      firstBadLine ??= lineNumber;
      return { ...UNCLASSIFIED, error: `line ${lineNumber}: ${EXPECTED}` };
    }
    const result = classify(decoded.value.command, context);
    if (result.refused === undefined) return summary(result, context.cwd);
    return { ...UNCLASSIFIED, error: `line ${lineNumber}: ${result.refused}` };
  };

  const answersTo = (lines: ReadonlyArray<string>): string => {
    let text = "";
    for (const line of lines) {
      lineNumber++;
      if (line.trim() !== "") text += `${JSON.stringify(answerTo(line))}\n`;
    }
    return text;
  };

  yield* stdio.stdin.pipe(
    Stream.decodeText(),
    Stream.splitLines,
    Stream.mapArray((lines) => [answersTo(lines)]),
    Stream.run(stdio.stdout()),
    // A reader such as `head` may leave early.
    Effect.catchIf(
      ({ reason }) => reason.method === "stdout",
      () => Effect.void,
    ),
  );

  if (firstBadLine === undefined) return;
  yield* Console.error(
    `gravitas: ${plural(badLines, "line")} could not be read. The first is line ${firstBadLine}: ${EXPECTED}.`,
  );
  yield* exitWith(2);
}, Effect.provide(NodeStdio.layer));

const shellContext = Effect.gen(function* () {
  const { commands } = yield* loadConfig(yield* currentRoot);
  const { TMPDIR } = yield* Environment;
  const context: ShellContext = { cwd: yield* realPath(process.cwd()), home: yield* realHome, variables: { TMPDIR } };
  return { ...context, ...commands };
});

const details = ({ reason, segments, requests, losses, opaque }: Classification) => ({
  reason,
  opaque,
  segments,
  requests,
  losses,
});

export const command = handler("classify", function* ({ command: text, jsonl, json }) {
  if (jsonl === (text !== undefined)) {
    return yield* new InvalidInput({
      message: jsonl ? "--jsonl takes its commands from stdin." : "There is no command to classify.",
      next: "Run `gravitas classify 'git status'`, or `gravitas classify --jsonl < commands.jsonl`.",
    });
  }
  const context = yield* shellContext;
  if (text === undefined) return yield* classifyLines(context);

  const result = classify(text, context);
  if (result.refused !== undefined) {
    const message = `The command was not classified: ${result.refused}.`;
    return yield* new InvalidInput({ message, next: "Split it into smaller commands." });
  }
  const { cwd } = context;
  yield* json ? printJson({ ...summary(result, cwd), ...details(result) }) : printLines(explanation(result, cwd));
});
