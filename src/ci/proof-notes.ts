// What a pull request is told of a proof: a receipt's, or the one that CI has just made.
import { CONFIG_PATH } from "../domain/config.ts";
import { commandLine, someOf } from "../domain/text.ts";
import type { Gap, LineNote, Verdict } from "../domain/verdict.ts";
import { backingText } from "../policy/proof-text.ts";
import type { Note } from "./report.ts";
import type { Rerun } from "./rerun.ts";

const onLine = (level: Note["level"], label: string, { path, line, message }: LineNote): Note => ({
  level,
  file: path,
  line,
  message: `${label}: ${message}`,
});

/** GitHub shows few warnings, so a line that never ran is one only where the verdict turns on it. */
export const lineNotes = ({ gaps, untested, doubts }: Verdict): Array<Note> => {
  const unreached = new Set(gaps.flatMap(({ kind, paths = [] }) => (kind === "untested" ? paths : [])));
  return [
    ...doubts.map((doubt) => onLine("warning", "Doubt", doubt)),
    ...untested.map((line) => onLine(unreached.has(line.path) ? "warning" : "notice", "Untested", line)),
  ];
};

const gapNote = ({ failings }: Rerun, gap: Gap): Note => {
  const isFailing = failings.includes(gap);
  if (gap.kind === "weakened") {
    const next = isFailing ? `${gap.next} and commit the receipt.` : "A receipt waives that.";
    return {
      level: isFailing ? "error" : "warning",
      file: gap.paths?.[0],
      message: `Weakened: ${gap.message} ${next}`,
    };
  }
  if (gap.kind === "old-failures") {
    const next = `Fix them, or have the base list them as "knownFailures" in ${CONFIG_PATH}.`;
    return { level: "error", message: `${gap.message} ${next}` };
  }
  if (isFailing) return { level: "error", message: gap.message };
  return { level: gap.kind === "untested" ? "warning" : "notice", message: gap.message };
};

const runNote = ({ validator, command, result, note, exitCode }: Rerun["runs"][number]): Note => {
  const outcome = result === "PASS" ? "passed" : `failed: ${note ?? `exit ${exitCode}`}`;
  return {
    level: result === "PASS" ? "notice" : "error",
    message: `${validator} (${commandLine(command)}) ${outcome}.`,
  };
};

const warningIf = (holds: boolean, message: string): Array<Note> => (holds ? [{ level: "warning", message }] : []);

export const rerunNotes = (rerun: Rerun): Array<Note> => {
  const { configured, discovered, runs, rewritten, verdict } = rerun;
  const source = configured === 0 ? "None was found, so only receipts count." : "They were discovered in the change.";
  const backed: Note = {
    level: verdict.backing === "unknown" ? "warning" : "notice",
    message: `Verified: ${backingText(verdict)}.`,
  };
  return [
    ...verdict.gaps.filter(({ kind }) => kind !== "no-check" || configured > 0).map((gap) => gapNote(rerun, gap)),
    ...(verdict.verdict === "verified" ? [backed] : []),
    ...lineNotes(verdict),
    ...runs.map(runNote),
    ...warningIf(
      rewritten.length > 0,
      `The validators wrote ${someOf(rewritten)}, so what they ran on is not quite what is committed.`,
    ),
    ...warningIf(discovered || configured === 0, `The base's ${CONFIG_PATH} names no validator. ${source}`),
  ];
};
