// Loads tree-sitter from beside the bundle, and copies its trees into plain values.
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { wasmFileOf } from "../analysis/syntax/grammars.ts";
import type { SyntaxNode } from "../analysis/syntax/tree.ts";
import { bundleFolder, PARSER_FILE } from "./bundle.ts";

interface GrowingNode extends SyntaxNode {
  readonly parent: GrowingNode | undefined;
  readonly children: Array<SyntaxNode>;
}

const nodeAt = (cursor: TreeSitter.TreeCursor, text: string, parent: GrowingNode | undefined): GrowingNode => {
  const { startIndex: start, endIndex: end } = cursor;
  const node = {
    type: cursor.nodeType,
    field: cursor.currentFieldName ?? undefined,
    isNamed: cursor.nodeIsNamed,
    start,
    end,
    line: cursor.startPosition.row + 1,
    text: text.slice(start, end),
    parent,
    children: [],
  };
  parent?.children.push(node);
  return node;
};

const copyOf = (cursor: TreeSitter.TreeCursor, text: string): SyntaxNode => {
  const root = nodeAt(cursor, text, undefined);
  let node = root;
  while (true) {
    if (cursor.gotoFirstChild()) {
      node = nodeAt(cursor, text, node);
      continue;
    }
    while (!cursor.gotoNextSibling()) {
      if (!cursor.gotoParent() || node.parent === undefined) return root;
      node = node.parent;
    }
    node = nodeAt(cursor, text, node.parent);
  }
};

const wasmOf = (name: string) => brotliDecompressSync(readFileSync(join(bundleFolder, wasmFileOf(name))));

/** Gives a function that parses text with one grammar. */
export const loadGrammar = async (name: string) => {
  const library = join(bundleFolder, PARSER_FILE);
  const { Language, Parser }: typeof TreeSitter = createRequire(library)(library);
  // The package's types leave this option of Emscripten's out.
  await Parser.init({ wasmBinary: wasmOf("tree-sitter") } as never);
  const parser = new Parser().setLanguage(await Language.load(wasmOf(name)));
  return (text: string) => {
    const tree = parser.parse(text);
    if (tree === null) return undefined;
    const cursor = tree.walk();
    const parsed = { root: copyOf(cursor, text), hasError: tree.rootNode.hasError };
    cursor.delete();
    tree.delete();
    return parsed;
  };
};
