// Examples that a runner takes from comments and prose: doctests, Rust's doc tests, and the output of Go's examples.
import * as Arr from "effect/Array";
import * as TextDiff from "effect/TextDiff";
import { isString } from "../syntax/spelling.ts";
import { isComment, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";

const DOCTEST = /^[ \t]*>>>.*(?:\r?\n[ \t]*(?!```|"""|''')\S.*)*/gm;

const EXAMPLES: Partial<Record<SyntaxTree["language"], RegExp>> = {
  python: DOCTEST,
  rust: /^[ \t]*\/\/[/!] *```[^]*?```/gm,
  go: /^[ \t]*\/\/ *(?:unordered )?output:.*(?:\r?\n[ \t]*\/\/.*)*/gim,
};

const found = (text: string, pattern: RegExp | undefined): Array<string> =>
  (pattern ? (text.match(pattern) ?? []) : []).map((example) => example.replace(/\s+/g, " ").trim());

export const docTestsIn = (tree: SyntaxTree | undefined): Array<string> =>
  tree ? found(tree.text, EXAMPLES[tree.language]) : [];

export const mayHoldDoctests = (path: string): boolean => /\.(?:md|rst|txt)$/i.test(path);

/** Those of a document, which pytest and doctest can be told to run. */
export const doctestsInProse = (text = ""): Array<string> => found(text, DOCTEST);

export const losesAny = (before: ReadonlyArray<string>, after: ReadonlyArray<string>): boolean =>
  before.some((example) => !after.includes(example));

const isDocumentation = (node: SyntaxNode) =>
  isComment(node) ? /^\/\/[/!]/.test(node.text) : node.type === "expression_statement" && isString(partsOf(node)[0]);

const documentationLines = ({ root }: SyntaxTree): Set<number> =>
  new Set(
    nodesIn(root, (node) => !isDocumentation(node))
      .filter(isDocumentation)
      .flatMap(({ line, text }) => Arr.range(line, line + text.trimEnd().split("\n").length - 1)),
  );

/** `code`, with each edit towards `documented` that touches nothing but documentation. */
export const withDocumentationOf = (code: SyntaxTree, documented: SyntaxTree): string => {
  const [own, other] = [documentationLines(code), documentationLines(documented)];
  const lines = code.text.split(/(?<=\n)/);
  for (const hunk of TextDiff.hunks(TextDiff.lines(code.text, documented.text), { context: 0 }).toReversed()) {
    const textsOf = (tag: "Delete" | "Insert") => hunk.lines.filter(({ _tag }) => _tag === tag).map(({ text }) => text);
    const allLieIn = (documentation: Set<number>, texts: Array<string>, start: number) =>
      texts.every((text, index) => text.trim() === "" || documentation.has(start + index + 1));
    if (allLieIn(own, textsOf("Delete"), hunk.beforeStart) && allLieIn(other, textsOf("Insert"), hunk.afterStart))
      lines.splice(hunk.beforeStart, hunk.beforeLines, ...textsOf("Insert"));
  }
  return lines.join("");
};
