// Syntax trees as plain values, so that the code that reads them is pure and has no parser's memory to free.
import type { LanguageId } from "./grammars.ts";

export interface SyntaxNode {
  /** The grammar's name for it, such as `call_expression`. For a keyword or punctuation, that very text. */
  readonly type: string;
  /** Its role in its parent, such as `name` or `body`. */
  readonly field: string | undefined;
  /** False for keywords and punctuation. */
  readonly isNamed: boolean;
  /** Indexes into the file's text. */
  readonly start: number;
  readonly end: number;
  /** Counted from 1. */
  readonly line: number;
  readonly text: string;
  readonly parent: SyntaxNode | undefined;
  readonly children: ReadonlyArray<SyntaxNode>;
}

export interface SyntaxTree {
  readonly path: string;
  readonly language: LanguageId;
  readonly text: string;
  readonly root: SyntaxNode;
  /** The grammar could not read some part. That part is under an `ERROR` node, and the rest is sound. */
  readonly hasError: boolean;
}

/** Gives `undefined` for a file that has no grammar. */
export type Parse = (path: string, text: string) => SyntaxTree | undefined;

export const isComment = ({ type }: SyntaxNode): boolean => type.endsWith("comment");

export const fieldOf = (node: SyntaxNode | undefined, field: string): SyntaxNode | undefined =>
  node?.children.find((child) => child.field === field);

/** The children that are neither punctuation, keywords nor comments. */
export const partsOf = (node: SyntaxNode | undefined): Array<SyntaxNode> =>
  node?.children.filter((child) => child.isNamed && !isComment(child)) ?? [];

/** A node and all that is in it, in the text's order. It does not look inside a node for which `enters` is false. */
export const nodesIn = (top: SyntaxNode, enters: (node: SyntaxNode) => boolean = () => true): Array<SyntaxNode> => {
  const found: Array<SyntaxNode> = [];
  // A long chain of calls or operators is deeper than the call stack.
  const waiting = [top];
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    found.push(node);
    if (node === top || enters(node)) for (const child of node.children.toReversed()) waiting.push(child);
  }
  return found;
};

/** The nodes around a node, the nearest first. */
export const ancestorsOf = (node: SyntaxNode): Array<SyntaxNode> => {
  const found: Array<SyntaxNode> = [];
  for (let above = node.parent; above !== undefined; above = above.parent) found.push(above);
  return found;
};

/** Puts `text` in place of what lies from `start` to `end`. They are equal for an insertion. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Insertions at one place keep their order. An edit inside what an earlier one replaced is dropped. */
export const withEdits = (text: string, edits: ReadonlyArray<TextEdit>): string => {
  let [edited, reached] = ["", 0];
  for (const edit of edits.toSorted((one, other) => one.start - other.start || one.end - other.end)) {
    if (edit.start < reached) continue;
    edited += text.slice(reached, edit.start) + edit.text;
    reached = edit.end;
  }
  return edited + text.slice(reached);
};
