import { printable } from "../domain/text.ts";
import type { Beat } from "./demo.ts";
import type { MoveEnding } from "./story.ts";

export interface Screen {
  readonly columns: number;
  readonly colour: boolean;
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;
const COLOURS = { worked: "green", failed: "yellow", refused: "red" } as const satisfies Record<MoveEnding, string>;

/** Breaks at spaces. The later lines keep the first one's indent. */
const wrapped = (line: string, columns: number): Array<string> => {
  const margin = " ".repeat(line.length - line.trimStart().length);
  const cut = line.lastIndexOf(" ", columns);
  if (line.length <= columns || cut <= margin.length) return [line];
  return [line.slice(0, cut), ...wrapped(margin + line.slice(cut).trimStart(), columns)];
};

const GUTTER = "         │ ";

export const beatLines = (beat: Beat, { columns, colour }: Screen): Array<string> => {
  const paint = (style: keyof typeof STYLES, text: string) => (colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  if (beat.type !== "move") return beat.type === "title" ? ["", paint("bold", beat.text)] : wrapped(beat.text, columns);

  const { actor, did, ending, result, answer } = beat;
  const said = answer.split(/\r?\n/).filter((line) => line.trim() !== "");
  return [
    `  ${paint("dim", actor.padEnd(6))} ${did}  ${paint(COLOURS[ending], `→ ${result}`)}`,
    ...said
      .flatMap((line) => wrapped(printable(line), columns - GUTTER.length))
      .map((line) => paint(COLOURS[ending], GUTTER) + line),
  ];
};
