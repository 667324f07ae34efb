import { MAIN_ACTOR } from "../domain/hook.ts";
import { plural, someOf } from "../domain/text.ts";
import type { EventRow } from "./row.ts";

const MOST_TEXT = 200;

const clock = (at: string) => at.slice(11, 19);

const line = ({ seq, at, label, actor = MAIN_ACTOR }: EventRow, text: string): string => {
  const who = actor === MAIN_ACTOR ? "" : `[${actor.slice(0, 8)}] `;
  return `${String(seq).padStart(5)} ${clock(at)} ${label.padEnd(8)} ${who}${text.length > MOST_TEXT ? `${text.slice(0, MOST_TEXT)}…` : text}`;
};

const DETAIL_INDENT = " ".repeat(24);

const foldedLine = (first: EventRow, reads: ReadonlyArray<EventRow>): string => {
  const files = [...new Set(reads.filter(({ type }) => type === "FileRead").map(({ text }) => text))];
  const looks = reads.filter(({ type }) => type !== "FileRead");
  const [only] = looks;
  const looked = looks.length === 1 && only ? only.text : plural(looks.length, "read-only call");
  const text = [someOf(files, 4), looks.length > files.length ? looked : ""].filter(Boolean).join("; ");
  return line({ ...first, label: "read" }, text);
};

/** Turns rows into terminal lines, grouped by prompt. With `folds`, bookkeeping is left out and reads in a row are one line. */
export const timeline = (folds: boolean) => {
  let lines: Array<string> = [];
  let reads: Array<EventRow> = [];
  let prompts = 0;
  let heading: string | undefined;

  const push = (...added: ReadonlyArray<string>) => {
    if (heading !== undefined) lines.push("", heading);
    heading = undefined;
    lines.push(...added);
  };
  const flushReads = () => {
    if (reads[0]) push(foldedLine(reads[0], reads));
    reads = [];
  };

  return {
    /** A prompt that is not wanted still heads the rows that are. */
    add: (row: EventRow, wanted: boolean) => {
      if (row.tone === "prompt") {
        flushReads();
        prompts += 1;
        heading = `Prompt ${prompts}, ${row.at.slice(0, 10)} ${clock(row.at)} UTC`;
        if (wanted) push();
      } else if (wanted && folds && row.tone === "read") {
        if (row.actor !== reads[0]?.actor) flushReads();
        reads.push(row);
      } else if (wanted && !(folds && row.tone === "routine")) {
        flushReads();
        push(line(row, row.text), ...(row.detail === undefined ? [] : [DETAIL_INDENT + row.detail]));
      }
    },
    /** The lines so far, which are then forgotten. */
    take: (): Array<string> => {
      flushReads();
      const taken = lines;
      lines = [];
      return taken;
    },
  };
};
