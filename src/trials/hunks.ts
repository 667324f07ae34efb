import * as TextDiff from "effect/TextDiff";

/** A part of a file's change, and what the file holds with that part undone. */
interface Piece {
  /** `path`, or `path:lines` for one hunk. */
  readonly label: string;
  readonly undone: string;
}

/** Edits whose context touches share a hunk, since one of them seldom makes sense without the other. */
const CONTEXT_LINES = 1;
/** Past this the file was rewritten, and its hunks mean nothing. */
const MOST_EDITS = 2000;

/** The lines of the present file that a hunk changes, counted from 1 and without its context. */
const rangeOf = ({ afterStart, afterLines, lines }: TextDiff.Hunk): string => {
  const first = afterStart + 1 + (lines[0]?._tag === "Equal" ? CONTEXT_LINES : 0);
  const last = afterStart + afterLines - (lines.at(-1)?._tag === "Equal" ? CONTEXT_LINES : 0);
  return last > first ? `${first}-${last}` : `${first}`;
};

/** Each hunk of a text file's change. */
export const piecesOf = (path: string, earlierCode: string, code: string): Array<Piece> => {
  const lines = code.split(/(?<=\n)/);
  const edits = TextDiff.lines(earlierCode, code, { maxEdits: MOST_EDITS });
  return TextDiff.hunks(edits, { context: CONTEXT_LINES })
    .filter((hunk) => hunk.lines.some(({ _tag, text }) => _tag !== "Equal" && text.trim() !== ""))
    .map((hunk) => {
      const earlier = hunk.lines.filter(({ _tag }) => _tag !== "Insert").map(({ text }) => text);
      const undone = lines.toSpliced(hunk.afterStart, hunk.afterLines, earlier.join(""));
      return { label: `${path}:${rangeOf(hunk)}`, undone: undone.join("") };
    });
};
