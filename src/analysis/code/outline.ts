// Reads a syntax tree into pieces, and leaves out all that is no code.
import { createHash } from "node:crypto";
import { nodesIn, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import type { Import, Language } from "./language.ts";
import { LANGUAGES } from "./languages/table.ts";
import { isName, isNamedFunction, type NamedFunction, type Piece, piecesIn } from "./pieces.ts";
import { setOf, siblingAfter } from "./sites.ts";

export interface Outline {
  readonly tree: SyntaxTree;
  readonly language: Language;
  readonly file: Piece;
  readonly pieces: ReadonlyArray<Piece>;
  readonly functions: ReadonlyArray<NamedFunction>;
  /** The file's imports are no pieces, since their order does not count. */
  readonly imports: ReadonlyArray<Import & { readonly node: SyntaxNode }>;
}

interface Visit {
  readonly node: SyntaxNode;
  readonly piece: Piece;
  readonly decorators: ReadonlyArray<SyntaxNode>;
}

/** The tree's structure already says what these do. */
const BRACKETS = setOf("( ) { }");
const CLOSERS = setOf(") ] }");
/** An array can have holes, and the input of a macro has no structure. */
const COMMAS_COUNT = setOf("array token_tree");
export const END_OF_NODE = ">";

const isLayout = (node: SyntaxNode): boolean => {
  if (node.isNamed) return false;
  if (BRACKETS.has(node.type) || node.text.trim() === "") return true;
  if (node.type !== "," && node.type !== ";") return false;
  const { type = "", children = [] } = node.parent ?? {};
  // In Python, `table[1,]` has a tuple for its key.
  if (type === "subscript" && children.length === 5) return false;
  if (node.type === "," && !COMMAS_COUNT.has(type)) return true;
  const next = siblingAfter(node);
  return next === undefined || CLOSERS.has(next.type);
};

const opened = (parent: Piece, parts: Omit<Piece, "parent" | "children" | "tokens" | "content" | "shape">): Piece => {
  const piece = { ...parts, parent, children: [], tokens: [], content: "", shape: "" };
  parent.children.push(piece);
  if (parts.role !== "statement") parent.tokens.push(`<${parts.role}`);
  return piece;
};

/** Opens each piece that starts at a node, and gives the innermost. */
const pieceAt = ({ node, piece: outer, decorators }: Visit, language: Language): Piece => {
  let piece = outer;
  const arm = language.armAt(node);
  if (arm) piece = opened(piece, { role: "arm", node, decorators, arm, body: arm.body });
  const isBlock = language.isBlock(node);
  const isBody = piece.body === node;
  const isGroup = isBlock && piece.role !== "statement" && language.groups?.has(node.type) === true;
  if (isBody ? !isBlock : !arm && !isGroup && language.isStatement(node)) {
    // A body without braces is the same as one with them.
    if (piece.role === "statement") piece = opened(piece, { role: "block", node, decorators: [], body: node });
    piece = opened(piece, { role: "statement", node, decorators, declares: language.namesIn(node) });
  }
  const parts = language.functionAt(node);
  if (parts) return opened(piece, { role: "function", node, decorators, ...parts });
  return isBlock && !isBody && !isGroup ? opened(piece, { role: "block", node, decorators: [], body: node }) : piece;
};

const digestOf = (parts: ReadonlyArray<string>) => createHash("sha1").update(parts.join("\0")).digest("base64");

const seal = (piece: Piece) => {
  const { tokens, children } = piece;
  piece.content = digestOf([...tokens, ...children.map(({ name = "", content }) => name + content)]);
  piece.shape = digestOf([
    ...tokens.map((token) => (isName(token) ? "" : token)),
    ...children.map(({ shape }) => shape),
  ]);
};

const read = (tree: SyntaxTree, language: Language): Outline => {
  const { root } = tree;
  const file: Piece = { ...EMPTY, node: root, body: root, children: [], tokens: [] };
  const imports: Array<Outline["imports"][number]> = [];
  const noise: Array<SyntaxNode> = [];

  const visitsIn = (node: SyntaxNode, piece: Piece): Array<Visit> => {
    const isBlock = language.isBlock(node);
    const visits: Array<Visit> = [];
    let decorators: Array<SyntaxNode> = [];
    for (const child of node.children) {
      if (isLayout(child) || (isBlock && !child.isNamed)) continue;
      if (language.isNoise(child) || language.isInlineTest?.(child)) {
        noise.push(child);
        if (child.type !== language.decorator && !child.type.endsWith("comment") && isBlock) decorators = [];
      } else if (child.type === language.decorator) decorators.push(child);
      else if (!(piece.name !== undefined && piece.node === node && child.field === "name")) {
        visits.push({ node: child, piece, decorators });
        decorators = [];
      }
    }
    return visits;
  };

  // A long chain of calls or operators is deeper than the call stack. A piece in this list ends one of its nodes.
  const waiting: Array<Visit | Piece> = /\.d\.[cm]?ts$|\.pyi$/.test(tree.path) ? [] : visitsIn(root, file).reverse();
  for (let visit = waiting.pop(); visit !== undefined; visit = waiting.pop()) {
    if ("role" in visit) {
      visit.tokens.push(END_OF_NODE);
      continue;
    }
    const { node, decorators } = visit;
    const imported = visit.piece === file ? language.importsIn(node) : undefined;
    if (imported) {
      const condition = decorators.map(({ text }) => text).join("");
      for (const { binding, key } of imported) imports.push({ binding, key: condition + key, node });
      continue;
    }
    const piece = node.isNamed ? pieceAt(visit, language) : visit.piece;
    const inner = language.standsFor(node);
    const spelling = language.spellingOf?.(node);
    if (inner) {
      for (const child of node.children) if (child !== inner) noise.push(child);
      waiting.push({ node: inner, piece, decorators: [] });
    } else if (language.isBlock(node)) {
      for (const next of visitsIn(node, piece).reverse()) waiting.push(next);
    } else if (spelling !== undefined || node.children.length === 0) {
      piece.tokens.push((node.isNamed ? "" : " ") + (spelling ?? node.text).replace(/\r$/gm, ""));
    } else {
      piece.tokens.push(`<${language.synonyms?.get(node.type) ?? node.type}`);
      waiting.push(piece);
      for (const next of visitsIn(node, piece).reverse()) waiting.push(next);
    }
    for (const decorator of decorators) for (const next of visitsIn(decorator, piece).reverse()) waiting.push(next);
  }

  const pieces = piecesIn(file);
  for (const piece of pieces.toReversed()) seal(piece);
  const functions = pieces.filter(isNamedFunction);
  return { tree, language, file, pieces, functions, imports: inUse(imports, { tree, language, pieces, noise }) };
};

const EMPTY = { role: "file", decorators: [], parent: undefined, content: "", shape: "" } as const;

const inUse = (
  imports: Outline["imports"],
  { tree, language, pieces, noise }: Pick<Outline, "tree" | "language" | "pieces"> & { noise: Array<SyntaxNode> },
) => {
  const { keepsIdleImport } = language;
  if (keepsIdleImport === undefined || imports.length === 0) return imports;
  const inCode = new Set(pieces.flatMap(({ tokens }) => tokens));
  const inTypes = new Set(
    noise
      .flatMap((node) => nodesIn(node))
      .filter(({ type, children }) => children.length === 0 && !type.endsWith("comment"))
      .flatMap(({ text }) => text.split(/[[\],|.]\s*/)),
  );
  return imports.filter(
    ({ binding }) => binding === undefined || inCode.has(binding) || keepsIdleImport(tree, inTypes.has(binding)),
  );
};

/** Each changed file is compared with all the others, so a tree is read only once. */
const outlines = new WeakMap<SyntaxTree, Outline>();

export const outlineOf = (tree: SyntaxTree): Outline => {
  const outline = outlines.get(tree) ?? read(tree, LANGUAGES[tree.language]);
  outlines.set(tree, outline);
  return outline;
};

/** An outline in which the tests that a source file holds are code like any other. */
export const outlineWithTests = (tree: SyntaxTree): Outline =>
  read(tree, { ...LANGUAGES[tree.language], isInlineTest: () => false });
