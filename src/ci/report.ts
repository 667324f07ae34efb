import * as Arr from "effect/Array";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { appendFileSync } from "node:fs";
import type { Problem } from "../domain/problem.ts";
import { printable } from "../domain/text.ts";
import { Environment } from "../platform/environment.ts";
import { attempt } from "../platform/files.ts";

export interface Note {
  readonly level: "error" | "warning" | "notice";
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

/** What a CI gate tells people. */
export interface GateReport {
  readonly gate: string;
  readonly headline: string;
  readonly notes: ReadonlyArray<Note>;
}

/** GitHub shows ten annotations of each level for a step, and drops a job summary that is over 1 MiB. The log has every note. */
const MOST_ANNOTATIONS = 10;
const MOST_ANNOTATION_LENGTH = 2000;
const MOST_SUMMARY_ROWS = 200;
const MOST_CELL_LENGTH = 500;

const placeOf = ({ file = "", line }: Note) => (line === undefined ? file : `${file}:${line}`);

/** A CI runner would obey `##[` as a command, anywhere in a line. */
export const inert = (line: string): string => line.replaceAll("##[", "## [");

/** No line starts with other people's text, where a runner would take `::` for a command. */
const plainLines = ({ gate, headline, notes }: GateReport) =>
  [
    ...notes.map((note) => [note.level, placeOf(note), note.message].filter(Boolean).join(": ")),
    `${gate}: ${headline}`,
  ].map(inert);

const annotation = (gate: string, { level, message, file, line }: Note) => {
  const properties = Object.entries({ file, line, title: gate })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(",")}::${message.slice(0, MOST_ANNOTATION_LENGTH).replace(/[%\r\n]/g, encodeURIComponent)}`;
};

/** Where there are too many, each file gets one before any gets a second, and the last says how many are left out. */
const mostTelling = (notes: ReadonlyArray<Note>): ReadonlyArray<Note> => {
  const [first] = notes;
  if (first === undefined || notes.length <= MOST_ANNOTATIONS) return notes;
  const counts = new Map<string | undefined, number>();
  const ranked = notes.map((note) => {
    const turn = counts.get(note.file) ?? 0;
    counts.set(note.file, turn + 1);
    return { note, turn };
  });
  const shown = ranked.toSorted((one, other) => one.turn - other.turn).slice(0, MOST_ANNOTATIONS - 1);
  const message = `${notes.length - shown.length} more of these are in the job's summary and its log.`;
  return [...shown.map(({ note }) => note), { level: first.level, message }];
};

/** Markdown reads a character reference as text, and links nothing inside `<code>`. */
const asText = (text: string) =>
  printable(text)
    .slice(0, MOST_CELL_LENGTH)
    .replace(/[!#$&*:<>@[\\\]_`|~]/g, (character) => `&#${character.charCodeAt(0)};`);

const summary = ({ gate, headline, notes }: GateReport) => {
  const rows = notes
    .slice(0, MOST_SUMMARY_ROWS)
    .map((note) => `| ${note.level} | <code>${asText(placeOf(note))}</code> | ${asText(note.message)} |`);
  const table = rows.length === 0 ? [] : ["| Level | File | Finding |", "|---|---|---|", ...rows, ""];
  const more = notes.length > rows.length ? [`The log has ${notes.length - rows.length} more.`, ""] : [];
  return [`### ${gate}: ${asText(headline)}`, "", ...table, ...more, ""].join("\n");
};

/** The lines to print. On GitHub Actions they include annotations, and the job's summary is written too. */
export const publish = Effect.fnUntraced(function* (report: GateReport) {
  const { GITHUB_ACTIONS: onGitHub, GITHUB_STEP_SUMMARY: summaryFile } = yield* Environment;
  // The log and the exit code tell the result, so a summary that cannot be written must not change it.
  if (summaryFile)
    yield* Effect.ignore(attempt("write", summaryFile, () => appendFileSync(summaryFile, summary(report))));
  const byLevel = Object.values(Arr.groupBy(report.notes, ({ level }): string => level));
  const annotated = onGitHub === "true" ? byLevel.flatMap(mostTelling) : [];
  return [...annotated.map((note) => annotation(report.gate, note)), ...plainLines(report)];
});

/** Says on stderr why a gate could not check, and how to fix that. */
export const publishProblem = Effect.fnUntraced(function* (gate: string, { message, next }: Problem) {
  const notes = [{ level: "error", message: `${message} ${next}` } as const];
  const lines = yield* publish({ gate, headline: "could not check", notes });
  yield* Console.error(lines.map(printable).join("\n"));
});
