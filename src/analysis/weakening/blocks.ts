// The shape of code whose comments and strings are blanked, from its brackets or its indentation.
import type { Language } from "./languages/language.ts";

export interface BlockSpan {
  readonly start: number;
  readonly end: number;
}

interface Bracket extends BlockSpan {
  /** How many items its commas separate. */
  readonly items: number;
}

export interface Blocks {
  readonly code: string;
  /** The bracket that opens at an offset, if one does and it closes. */
  readonly bracketAt: (offset: number) => Bracket | undefined;
  /** The body of the function, loop or handler whose header begins at an offset. */
  readonly bodyAt: (offset: number) => BlockSpan;
  /** The headers of the blocks that open in a span and are still open at its end, such as `if (slow)`. */
  readonly openIn: (span: BlockSpan) => Array<string>;
  /** What runs only if some `if` allows it. */
  readonly branches: ReadonlyArray<BlockSpan>;
}

export const within = ({ start, end }: BlockSpan, offset: number): boolean => start <= offset && offset < end;

const lineStart = (code: string, offset: number) => code.lastIndexOf("\n", offset - 1) + 1;
const indentOf = (line: string) => line.length - line.trimStart().length;

const bracketsOf = (code: string): Blocks["bracketAt"] => {
  const closed = new Map<number, Bracket>();
  const open: Array<{ start: number; commas: number }> = [];
  // A trailing comma separates nothing.
  for (const { 0: token, index } of code.matchAll(/[()[\]{}]|,(?!\s*[)\]}])/g)) {
    const innermost = open.at(-1);
    if ("([{".includes(token)) open.push({ start: index, commas: 0 });
    else if (innermost && token === ",") innermost.commas++;
    else if (innermost) {
      open.pop();
      closed.set(innermost.start, { start: innermost.start, end: index, items: innermost.commas + 1 });
    }
  }
  return (offset) => closed.get(offset);
};

/** A brace that opens statements, as opposed to an object or a destructured parameter. */
const OPENS_BLOCK = /(?:=>|\bcatch|\)(?:[^{}(),;]|\(\)|,(?= ?\w)){0,80})\s{0,80}\{/;
const LONGEST_HEADER = 2000;

/** The block of the `if` whose condition begins at `start`, or the first word of its one statement. */
const branchAt = (code: string, bracketAt: Blocks["bracketAt"], start: number): BlockSpan | undefined => {
  const condition = bracketAt(start);
  // Go and Rust put no brackets around a condition.
  if (condition === undefined) return bracketAt(code.indexOf("{", start));
  const first = condition.end + 1 + (/^\s*(?:await )?/.exec(code.slice(condition.end + 1))?.[0].length ?? 0);
  return bracketAt(first) ?? { start: first, end: first + 1 };
};

const byBraces = (code: string, bracketAt: Blocks["bracketAt"]): Blocks => ({
  code,
  bracketAt,
  branches: [...code.matchAll(/\bif\b ?/g)].flatMap(
    ({ 0: word, index }) => branchAt(code, bracketAt, index + word.length) ?? [],
  ),
  bodyAt: (start) => {
    const header = OPENS_BLOCK.exec(code.slice(start, start + LONGEST_HEADER));
    return (header && bracketAt(start + header.index + header[0].length - 1)) ?? { start, end: start };
  },
  openIn: ({ start, end }) => {
    const text = code.slice(start, end);
    return [...text.matchAll(/\{/g)]
      .filter(({ index }) => (bracketAt(start + index)?.end ?? end) >= end)
      .map(({ index }) => text.slice(lineStart(text, index), index));
  },
});

/** The indentation of a line that is not blank, and that closes no bracket. */
const NEXT_LINE = /\n([ \t]*)(?![\s)\]}]|$)/g;

const indentedUnder = (code: string, start: number): BlockSpan => {
  const indent = indentOf(code.slice(lineStart(code, start), start + 1));
  for (const { index, 1: margin = "" } of code.slice(start).matchAll(NEXT_LINE)) {
    if (margin.length <= indent) return { start, end: start + index };
  }
  return { start, end: code.length };
};

const byIndentation = (code: string, bracketAt: Blocks["bracketAt"]): Blocks => ({
  code,
  bracketAt,
  branches: Array.from(code.matchAll(/\b(?=if |unless )(?<=^[ \t]*)/gm), ({ index }) => indentedUnder(code, index)),
  bodyAt: (start) => indentedUnder(code, start),
  openIn: ({ start, end }) => {
    const [last = "", ...earlier] = code.slice(start, end).split("\n").slice(1).reverse();
    let indent = indentOf(last);
    return earlier.filter((line) => {
      const encloses = line.trim() !== "" && indentOf(line) < indent;
      if (encloses) indent = indentOf(line);
      return encloses;
    });
  },
});

export const blocksOf = (code: string, { indented }: Language): Blocks =>
  (indented ? byIndentation : byBraces)(code, bracketsOf(code));
