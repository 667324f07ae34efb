// The places where a marker can go, and the small steps through a tree that every language takes to find them.
import { isComment, type SyntaxNode, type TextEdit } from "../syntax/tree.ts";

/** Stands for the marker in a site's text. */
export const MARKER = "<marker>";

/** `opening` goes in at `start`, and `closing` at `end`. */
export interface Site {
  readonly start: number;
  readonly end: number;
  readonly opening: string;
  readonly closing: string;
}

export const around = ({ start, end }: Pick<Site, "start" | "end">, opening: string, closing: string): Site => ({
  start,
  end,
  opening,
  closing,
});

export const before = (node: Pick<Site, "start" | "end">): Site => around(node, `${MARKER}; `, "");

export const after = (node: SyntaxNode, separator = ""): Site => around(node, "", `${separator} ${MARKER};`);

export const inBraces = (node: SyntaxNode): Site => around(node, `{ ${MARKER}; `, " }");

/** Just inside a block's brace, or after a case's colon. */
export const afterOpening = (block: SyntaxNode): Site | undefined => {
  const opening = block.children.find(({ type }) => type === "{" || type === ":");
  return opening && around({ start: opening.end, end: opening.end }, ` ${MARKER}; `, "");
};

export const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

export const wrapping = ({ start, end }: SyntaxNode, opening: string, closing: string): Array<TextEdit> => [
  insertion(start, opening),
  insertion(end, closing),
];

/** Found by halving, since a file can have thousands of statements side by side. */
const indexOf = (node: SyntaxNode, siblings: ReadonlyArray<SyntaxNode>): number => {
  let [low, high] = [0, siblings.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((siblings[middle]?.start ?? 0) < node.start) low = middle + 1;
    else high = middle;
  }
  return siblings.indexOf(node, low);
};

const neighbourOf = (node: SyntaxNode, step: 1 | -1): SyntaxNode | undefined => {
  const siblings = node.parent?.children ?? [];
  for (let index = indexOf(node, siblings) + step; ; index += step) {
    const sibling = siblings[index];
    if (sibling === undefined || !isComment(sibling)) return sibling;
  }
};

export const siblingBefore = (node: SyntaxNode) => neighbourOf(node, -1);
export const siblingAfter = (node: SyntaxNode) => neighbourOf(node, 1);

export const isIn = (node: SyntaxNode, types: ReadonlySet<string>): boolean => types.has(node.parent?.type ?? "");

export const childOfType = (node: SyntaxNode | undefined, type: string): SyntaxNode | undefined =>
  node?.children.find((child) => child.type === type);

export const textsOf = (nodes: ReadonlyArray<SyntaxNode | undefined>): Array<string> =>
  nodes.flatMap((node) => (node ? [node.text] : []));

/** A set, from words with spaces between them. */
export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** A string's content, the same whichever quotes were around it. */
export const quoted = (content: string): string => `"${content.replace(/\\(["'`\\])/g, unescapedQuote)}`;

const unescapedQuote = (escape: string, character: string) => (character === "\\" ? escape : character);
