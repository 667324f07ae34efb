import * as Schema from "effect/Schema";
import { Anything, maybe, MaybeNumber, MaybeString } from "../payload.ts";
import { type CallEnding, exitedWith } from "../tools.ts";
import { plainArguments } from "./tools.ts";
import { jsonLines } from "../../domain/primitives.ts";

const Row = Schema.Struct({
  step_index: MaybeNumber,
  type: MaybeString,
  content: MaybeString,
  tool_calls: maybe(Schema.Array(Schema.Struct({ args: Anything }))),
});
type Row = typeof Row.Type;

const NOT_RESULTS = new Set(["USER_INPUT", "PLANNER_RESPONSE", "SYSTEM_MESSAGE", "EPHEMERAL_MESSAGE", "CHECKPOINT"]);

/** Who started the conversation, going by its first row. `undefined` when there is none yet. */
export const startedBy = (head: string): "person" | { readonly parent: string } | undefined => {
  const [first] = jsonLines(Row, head.split("\n", 1).join(""));
  if (first?.type === "USER_INPUT") return "person";
  const parent = first?.type === "SYSTEM_MESSAGE" && /\bsender=["']?([\w-]+)/.exec(first.content ?? "")?.[1];
  return parent ? { parent } : undefined;
};

const EXIT_LINE = /\bcommand (?:exited with code|failed with exit code:) (-?\d+)|\bcommand completed successfully/i;

const OUTPUT_HEADING = /^\s*(?:Command output|Output):[^\S\n]*\n?/im;

/** The host's own words come first. What the command printed follows them, and may say anything. */
const partsOf = (content: string | null | undefined) => {
  const text = content ?? "";
  const heading = OUTPUT_HEADING.exec(text);
  if (!heading) return { header: text };
  return { header: text.slice(0, heading.index), printed: text.slice(heading.index + heading[0].length) };
};

const exitIn = (content: string | null | undefined): CallEnding | undefined => {
  const match = EXIT_LINE.exec(partsOf(content).header);
  if (!match) return undefined;
  // The builds that say "completed successfully" also say it of a command that a signal killed.
  return match[1] === undefined ? { outcome: "ok" } : exitedWith(Number(match[1]));
};

const endingOf = (result: Row | undefined, rows: ReadonlyArray<Row>): CallEnding | undefined => {
  const task = /as a background task with task id: (\S+\d)/.exec(result?.content ?? "")?.[1];
  if (task === undefined) return exitIn(result?.content);
  const finished = `Task id "${task}" finished`;
  const ending = exitIn(
    rows.findLast((row) => row.type === "SYSTEM_MESSAGE" && row.content?.includes(finished))?.content,
  );
  // The agent can type into a background task, and so make it quit with 0.
  return ending?.outcome === "ok" ? { outcome: "ok" } : ending;
};

/** What the transcript has of a step's result, which the host may not have written yet. */
export const resultOfStep = (tail: string, step: number) => {
  const rows = jsonLines(Row, tail);
  const result = rows.findLast((row) => row.step_index === step && !NOT_RESULTS.has(row.type ?? ""));
  const { header, printed } = partsOf(result?.content);
  // A row that only says how a command ended does not tell what it printed.
  return { ending: endingOf(result, rows), shown: printed ?? (EXIT_LINE.test(header) ? undefined : header) };
};

/** How the newest run of a command ended. Result rows name no call: they follow the model's row, in call order. */
export const endingOfCommand = (tail: string, command: string): CallEnding | undefined => {
  const rows = jsonLines(Row, tail);
  let awaited: Array<unknown> = [];
  let newest: Row | undefined;
  for (const row of rows) {
    if (row.type === "PLANNER_RESPONSE") {
      awaited = (row.tool_calls ?? []).map(({ args }) => plainArguments(args).CommandLine);
    } else if (!NOT_RESULTS.has(row.type ?? "")) {
      const answersCommand = awaited.shift() === command;
      if (answersCommand && !row.content?.includes("denied by pre-tool hook")) newest = row;
    }
  }
  return endingOf(newest, rows);
};
