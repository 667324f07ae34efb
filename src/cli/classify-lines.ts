import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import * as Stdio from "effect/Stdio";
import * as Stream from "effect/Stream";
import type { ShellContext } from "../domain/classification.ts";
import { plural } from "../domain/text.ts";
import { classify } from "../analysis/shell/classify.ts";
import { summary } from "./classify-view.ts";
import { exitWith } from "./output.ts";

const decodeLine = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Struct({ command: Schema.String })));

const UNCLASSIFIED = { level: "unknown", reads: [], writes: [] };
const EXPECTED = 'it is not UTF-8 JSON of the form {"command": "…"}';

/** One line out for each line in, blank ones aside, so that a bad line never shifts the answers after it. */
export const classifyLines = Effect.fnUntraced(function* (context: ShellContext) {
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
});
