// A file as functions, arms, blocks and statements inside one another.
import type { SyntaxNode } from "../syntax/tree.ts";
import type { Arm } from "./language.ts";
import { codeOf } from "./sites.ts";

export interface Piece {
  readonly role: "file" | "function" | "arm" | "block" | "statement";
  readonly node: SyntaxNode;
  readonly decorators: ReadonlyArray<SyntaxNode>;
  readonly parent: Piece | undefined;
  readonly children: Array<Piece>;
  /** Its own code, without noise, the pieces inside it, or a function's name. */
  readonly tokens: Array<string>;
  readonly body?: SyntaxNode | undefined;
  readonly arm?: Arm;
  /** A function's name. A callback has none. */
  readonly name?: string | undefined;
  readonly owner?: string | undefined;
  /** What a statement outside any function declares. */
  readonly declares?: ReadonlyArray<string>;
  /** Equal for equal code, with all that is inside. */
  content: string;
  /** The same, whatever the names. */
  shape: string;
}

export type NamedFunction = Piece & { readonly name: string };

export const isNamedFunction = (piece: Piece): piece is NamedFunction => piece.name !== undefined;

/** Other tokens start with a space, a quote, a digit or an angle bracket. */
export const isName = (token: string): boolean => /^[\p{L}_$@#]/u.test(token);

export const hasSameTokens = ({ tokens }: Piece, other: Piece): boolean =>
  tokens.length === other.tokens.length && tokens.every((token, index) => token === other.tokens[index]);

/** A piece and all that is in it, in the text's order. It does not look inside a piece for which `enters` is false. */
export const piecesIn = (top: Piece, enters: (piece: Piece) => boolean = () => true): Array<Piece> => {
  const found: Array<Piece> = [];
  const waiting = [top];
  for (let piece = waiting.pop(); piece !== undefined; piece = waiting.pop()) {
    found.push(piece);
    if (piece === top || enters(piece)) for (const child of piece.children.toReversed()) waiting.push(child);
  }
  return found;
};

/** A piece and those around it, the nearest first. */
export const outwardFrom = (piece: Piece): Array<Piece> => {
  const found: Array<Piece> = [];
  for (let next: Piece | undefined = piece; next !== undefined; next = next.parent) found.push(next);
  return found;
};

export const isInFunction = (piece: Piece): boolean => outwardFrom(piece).some(({ role }) => role === "function");

/** The named function that a piece is or is in, else the file. */
export const homeOf = (piece: Piece): Piece => {
  let home = piece;
  while (home.name === undefined && home.parent !== undefined) home = home.parent;
  return home;
};

/** Whether a statement does nothing but define one named function. */
export const onlyDefines = ({ role, children, node, tokens }: Piece): boolean => {
  const [defined] = children;
  if (role !== "statement" || children.length !== 1 || defined?.name === undefined) return false;
  const assignments = tokens.filter((token) => token === " =").length;
  return /^[\s;)]*$/.test(codeOf(node).slice(defined.node.end - node.start)) && assignments <= 1;
};

/** The children that are known by their place. A named function is known by its name, anywhere in the file. */
export const placedIn = ({ children }: Piece): Array<Piece> =>
  children.filter((child) => !isNamedFunction(child) && !onlyDefines(child));

/** Equal for equal code. An arm's includes its condition. */
export const contentOf = ({ role, content, arm }: Piece): string =>
  role + content + (arm?.test?.text.replace(/\s/g, "") ?? "");

export const qualifiedNameOf = (piece: Piece): string =>
  outwardFrom(piece)
    .flatMap((outer) => (onlyDefines(outer) ? [] : [outer.name, outer.owner, outer.declares?.[0]]))
    .filter((name) => name !== undefined)
    .join(" in ");
