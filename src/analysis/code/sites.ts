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

/** Where a node's code ends. A statement without a semicolon takes in the comment after it. */
export const endOf = (node: SyntaxNode): number => {
  let last = node;
  while (endsInComment(last)) {
    const code = last.children.findLast((child) => !isComment(child));
    if (code === undefined) break;
    last = code;
  }
  return last.end;
};

const endsInComment = (node: SyntaxNode): boolean => {
  let last: SyntaxNode | undefined = node;
  while (last !== undefined && !isComment(last)) last = last.children.at(-1);
  return last !== undefined;
};

export const codeOf = (node: SyntaxNode): string => node.text.slice(0, endOf(node) - node.start);

export const around = (node: SyntaxNode, opening: string, closing: string): Site => ({
  start: node.start,
  end: endOf(node),
  opening,
  closing,
});

export const before = (node: SyntaxNode): Site => around(node, `${MARKER}; `, "");

export const after = (node: SyntaxNode, separator = ""): Site => around(node, "", `${separator} ${MARKER};`);

export const inBraces = (node: SyntaxNode): Site => around(node, `{ ${MARKER}; `, " }");

/** Just inside a block's brace, or after a case's colon. */
export const afterOpening = (block: SyntaxNode): Site | undefined => {
  const opening = block.children.find(({ type }) => type === "{" || type === ":");
  return opening && after(opening);
};

export const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

export const wrapping = (node: SyntaxNode, opening: string, closing: string): Array<TextEdit> => [
  insertion(node.start, opening),
  insertion(endOf(node), closing),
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
