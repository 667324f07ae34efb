import * as Effect from "effect/Effect";
import { stripVTControlCharacters } from "node:util";
import { commandLine, plural } from "../domain/text.ts";
import { isPrelude } from "../projections/evidence.ts";
import type { OnProgress, ProveProgress } from "../task/progress.ts";
import { looksSandboxed } from "../analysis/test-output/output.ts";
import { linesDue, terminalLine, type Work, workLine } from "./at-work.ts";
import { printLines, remark } from "./output.ts";

const MOST_LINES = 60;
const MOST_LINE_LENGTH = 300;

/** The end of a run's output, short enough for a model's context. */
export const tailLines = (output: string): Array<string> => {
  const lines = stripVTControlCharacters(output).trimEnd().split(/\r?\n/);
  const shown = lines.slice(-MOST_LINES).map((line) => {
    const latest = line.slice(line.lastIndexOf("\r") + 1).replaceAll("\t", "  ");
    return `  | ${latest.length > MOST_LINE_LENGTH ? `${latest.slice(0, MOST_LINE_LENGTH)}…` : latest}`;
  });
  if (output.trim() === "") return [];
  return lines.length > MOST_LINES ? ["  | …", ...shown] : shown;
};

const droppedLines = (dropped: ReadonlyArray<string> = []): Array<string> =>
  dropped.map(
    (what) =>
      `  It ran without ${what}, which could leave tests out or forgive a failure. If that is meant, set it in the validator's "env".`,
  );

const linesFor = (progress: ProveProgress, leaveSandbox: string | undefined): Array<string> => {
  switch (progress.type) {
    case "running":
      return [`Running ${progress.validator.id}: ${commandLine(progress.validator.command)}`];
    case "trying":
      return [`${progress.validator.id} has never failed. Trying it without the change, in a temporary copy.`];
    case "tried":
      return [`${progress.validator.id}: ${progress.finding}.`];
    case "trial":
    case "tick":
    case "done":
      return [];
    case "ran": {
      const { validator, result, exitCode, durationMs, note, selection } = progress.run;
      const time = `${(durationMs / 1000).toFixed(1)} s`;
      const files = selection && plural(selection.files, "related test file");
      if (isPrelude(progress.run))
        return [`${validator}: nothing new fails in ${files} (${time}). Its whole suite is next.`];
      const line = `${result} ${validator} (${note ?? `exit ${exitCode}`}, ${time}${selection?.files ? `, ${files}` : ""})`;
      const leftOut = droppedLines(progress.dropped);
      if (result === "PASS") return [line, ...leftOut];
      const hint =
        leaveSandbox && looksSandboxed(progress.tail)
          ? [`The sandbox may be the cause. Run prove outside it: ${leaveSandbox}`]
          : [];
      return [...tailLines(progress.tail), line, ...leftOut, ...hint];
    }
  }
};

/** What is at work after this news. Trials in a row count as one piece of work, so quick ones print nothing. */
const workAfter = (progress: ProveProgress, work: Work | undefined): Work | undefined => {
  const now = performance.now();
  switch (progress.type) {
    case "running":
      return { what: `Still running ${progress.validator.id}`, since: now, testsDone: progress.testsDone };
    case "trying":
      return { what: `Still trying ${progress.validator.id}`, since: now };
    case "trial":
      return { what: `Trying ${progress.what}`, since: work && !work.testsDone ? work.since : now };
    case "tick":
      return work;
    case "ran":
    case "tried":
    case "done":
      return undefined;
  }
};

interface ProgressOptions {
  readonly toStderr: boolean;
  readonly leaveSandbox?: string;
  /** Makes a line safe for where it is read. */
  readonly escape?: (line: string) => string;
}

export const showProgress = (options: ProgressOptions): OnProgress => {
  const { toStderr, escape = (line) => line } = options;
  const print = (lines: ReadonlyArray<string>) => (toStderr ? remark : printLines)(lines.map(escape));
  const terminal = terminalLine();
  let work: Work | undefined;
  let logged = 0;

  return Effect.fnUntraced(function* (progress) {
    const since = work?.since;
    work = workAfter(progress, work);
    if (work?.since !== since) logged = 0;
    const lines = linesFor(progress, options.leaveSandbox);
    if (work === undefined || lines.length > 0) terminal?.clear();
    if (lines.length > 0) yield* print(lines);
    if (work === undefined || progress.type !== "tick") return;

    const seconds = (performance.now() - work.since) / 1000;
    if (terminal) return terminal.draw(workLine(work, seconds));
    if (linesDue(seconds) > logged) yield* print([workLine(work, seconds)]);
    logged = linesDue(seconds);
  });
};
