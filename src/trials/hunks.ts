import * as TextDiff from "effect/TextDiff";
import { isUtf8 } from "node:buffer";
import { languageOf } from "../analysis/weakening/languages/table.ts";

/** A part of a file's change, and what the file holds with that part undone. */
interface Piece {
  /** `path`, or `path:lines` for one hunk. */
  readonly label: string;
  readonly undone: Buffer;
}

/** Edits this close together are one thought. */
const CONTEXT_LINES = 1;
/** Past this the file was rewritten, and its hunks mean nothing. */
const MOST_EDITS = 2000;

interface Hunk {
  /** The lines of the present file that it covers, from 0, with `end` exclusive. */
  readonly start: number;
  end: number;
  /** What stood there at the baseline. */
  before: string;
}

const hunksOf = (before: string, after: string): Array<Hunk> => {
  const hunks: Array<Hunk> = [];
  const lines = after.split(/(?<=\n)/);
  let line = 0;
  for (const { _tag, items } of TextDiff.lines(before, after, { maxEdits: MOST_EDITS })) {
    if (_tag === "Equal") {
      line += items.length;
      continue;
    }
    let hunk = hunks.at(-1);
    if (hunk === undefined || line - hunk.end > CONTEXT_LINES)
      hunks.push((hunk = { start: line, end: line, before: "" }));
    hunk.before += lines.slice(hunk.end, line).join("");
    if (_tag === "Delete") hunk.before += items.join("");
    else line += items.length;
    hunk.end = line;
  }
  return hunks;
};

/** A file's own code, and the tests that follow it in a language that keeps them there. */
const splitOffTests = (path: string, content: Buffer): [code: string, tests: string] => {
  const text = content.toString();
  const marker = languageOf(path)?.inlineTests;
  const start = marker ? text.search(marker) : -1;
  return start < 0 ? [text, ""] : [text.slice(0, start), text.slice(start)];
};

/** Whether undoing the whole file would take its new tests away too. */
export const holdsItsTests = (path: string, content: Buffer): boolean => splitOffTests(path, content)[1] !== "";

/** Each hunk of a text file's change, but for those in tests that the file itself holds. */
export const piecesOf = (path: string, before: Buffer, after: Buffer): Array<Piece> => {
  if (!isUtf8(before) || !isUtf8(after)) return [];
  const [[earlierCode], [code, tests]] = [splitOffTests(path, before), splitOffTests(path, after)];
  const lines = code.split(/(?<=\n)/);
  return hunksOf(earlierCode, code)
    .filter(({ start, end, before: earlier }) => `${earlier}${lines.slice(start, end).join("")}`.trim() !== "")
    .map(({ start, end, before: earlier }) => ({
      label: `${path}:${start + 1}${end > start + 1 ? `-${end}` : ""}`,
      undone: Buffer.from([...lines.slice(0, start), earlier, ...lines.slice(end), tests].join("")),
    }));
};
