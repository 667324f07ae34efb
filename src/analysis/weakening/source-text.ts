import type { Language } from "./languages/language.ts";

/** Two views of a file, in which every offset means the same place. */
export interface SourceText {
  /** Comments are blanked. */
  readonly text: string;
  /** The contents of strings are blanked too, so that a pattern finds only code. */
  readonly code: string;
}

/** None for a pattern that the language lacks. */
export const matchesIn = (code: string, pattern: RegExp | undefined) => (pattern ? [...code.matchAll(pattern)] : []);

const blank = (text: string) => text.replace(/[^\n]/g, " ");

/** Puts each chain of calls on one line, so that no pattern depends on where a formatter broke it. */
const joinChains = ({ text, code }: SourceText): SourceText => {
  const breaks = [...code.matchAll(/(?<=[\w)])\s+(?=\.\w|->\w)/g)];
  const starts = [0, ...breaks.map((gap) => gap.index + gap[0].length)];
  const joined = (view: string) => starts.map((start, index) => view.slice(start, breaks[index]?.index)).join("");
  return { text: joined(text), code: joined(code) };
};

export const readSource = (content: string, { comment, string }: Pick<Language, "comment" | "string">): SourceText => {
  const tokens = new RegExp(`(${comment.source})|${string.source}`, "gm");
  const rewrite = (onString: (literal: string) => string) =>
    content
      .replace(/\r\n?/g, "\n")
      .replace(tokens, (token, isComment?: string) => (isComment === undefined ? onString(token) : blank(token)));
  return joinChains({
    text: rewrite((literal) => literal),
    code: rewrite((literal) => `${literal.at(0)}${" ".repeat(literal.length - 2)}${literal.at(-1)}`),
  });
};

/** Leaves out what a formatter changes: white space, the kind of quotes, semicolons and trailing commas. */
export const withoutLayout = (text: string): string =>
  text
    .replace(/[\s;]+/g, "")
    .replace(/\\?['"`]/g, '"')
    .replace(/,(?=[)\]}]|$)/g, "");

/** The statement that begins at `start`: up to the end of its line, or of the brackets that it opens. */
export const statementAt = ({ text, code }: SourceText, start: number, longest = 2000): string => {
  const limit = Math.min(code.length, start + longest);
  let depth = 0;
  let end = start;
  for (; end < limit; end++) {
    const character = code.charAt(end);
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && --depth < 0) break;
    else if (depth === 0 && ";\n".includes(character)) break;
  }
  return text.slice(start, end);
};
