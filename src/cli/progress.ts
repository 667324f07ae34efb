import { stripVTControlCharacters } from "node:util";
import { commandLine } from "../domain/text.ts";
import type { ProveProgress } from "../task/progress.ts";
import { looksSandboxed } from "../analysis/test-output/output.ts";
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

const linesFor = (progress: ProveProgress, leaveSandbox: string | undefined): Array<string> => {
  switch (progress.type) {
    case "running":
      return [`Running ${progress.validator.id}: ${commandLine(progress.validator.command)}`];
    case "trying":
      return [`${progress.validator.id} has never failed. Trying it without the change, in a temporary copy.`];
    case "tried":
      return [`${progress.validator.id}: ${progress.finding}.`];
    case "trial":
      return [`Trying ${progress.what}.`];
    case "ran": {
      const { validator, result, exitCode, durationMs, note } = progress.run;
      const line = `${result} ${validator} (${note ?? `exit ${exitCode}`}, ${(durationMs / 1000).toFixed(1)} s)`;
      if (result === "PASS") return [line];
      const hint =
        leaveSandbox && looksSandboxed(progress.tail)
          ? [`The sandbox may be the cause. Run prove outside it: ${leaveSandbox}`]
          : [];
      return [...tailLines(progress.tail), line, ...hint];
    }
  }
};

export const showProgress =
  ({ toStderr, leaveSandbox }: { readonly toStderr: boolean; readonly leaveSandbox?: string }) =>
  (progress: ProveProgress) =>
    (toStderr ? remark : printLines)(linesFor(progress, leaveSandbox));
