// A file in which the new functions are there and do nothing. A test that still passes on it does not show them.
import { fieldOf, nodesIn, type SyntaxNode, type SyntaxTree, type TextEdit, withEdits } from "../syntax/tree.ts";
import { type Matching, matchingOf } from "./matching.ts";
import { type Outline, outlineOf } from "./outline.ts";
import {
  hasSameTokens,
  isInFunction,
  isName,
  isNamedFunction,
  type Piece,
  piecesIn,
  qualifiedNameOf,
} from "./pieces.ts";

interface Options {
  /** Also puts back the functions and constants that existed, as far as the file then still loads or compiles. */
  readonly undoesTheRest: boolean;
  /** As for `compareCode`: a function that only moved here goes on working. */
  readonly othersBefore?: ReadonlyArray<SyntaxTree>;
  readonly othersAfter?: ReadonlyArray<SyntaxTree>;
}

const namesUsedIn = (piece: Piece) => piecesIn(piece).flatMap(({ tokens }) => tokens.filter(isName));

const bindingsOf = ({ imports }: Outline) => imports.flatMap(({ binding }) => binding ?? []);

/** The names that a function can take from the rest of its file. */
const namesAround = (outline: Outline): Set<string> => {
  const outside = piecesIn(outline.file, ({ role }) => role !== "function");
  const names = outside.flatMap(({ role, name, tokens }) =>
    role === "function" ? (name ?? []) : tokens.filter(isName),
  );
  return new Set([...names, ...bindingsOf(outline)]);
};

/** Where the grammar lost its way, a function may not end where it seems to. */
const isSound = ({ node }: Piece, { hasError }: SyntaxTree) =>
  !hasError || nodesIn(node).every(({ type }) => type !== "ERROR");

const indentOf = ({ start }: SyntaxNode, { text }: SyntaxTree) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start) + 1, start))?.[0];

const replacing = ({ start, end }: SyntaxNode, text: string | undefined): Array<TextEdit> =>
  text === undefined ? [] : [{ start, end, text }];

const undoingEdits = (then: Outline, now: Outline, { earlierOf }: Matching): Array<TextEdit> => {
  const { restoredBody } = now.language;
  const [namesNow, ownPieces] = [namesAround(now), new Set(then.pieces)];
  const lost = new Set([...namesAround(then)].filter((name) => !namesNow.has(name)));
  const imported = new Set(bindingsOf(now));

  const restoredFunction = (earlier: Piece, later: Piece) => {
    if (restoredBody === undefined) {
      const canStandHere =
        earlier.node.type === later.node.type && indentOf(earlier.node, then.tree) === indentOf(later.node, now.tree);
      return canStandHere ? replacing(later.node, earlier.node.text) : [];
    }
    // Its callers are compiled against the new signature.
    if (!earlier.body || !later.body || !hasSameTokens(earlier, later)) return [];
    return replacing(later.body, restoredBody(earlier.body, later.body));
  };

  const restoredConstant = (earlier: Piece, later: Piece) => {
    const isPlain = (piece: Piece) => piecesIn(piece).every(({ role, name }) => role !== "block" && name === undefined);
    const isSame = (read: (piece: Piece) => string | undefined) => read(earlier) === read(later);
    if (!isPlain(earlier) || !isPlain(later) || !later.tokens.includes(" =") || isInFunction(later)) return [];
    if (!isSame(({ declares }) => declares?.join()) || !isSame(({ node }) => fieldOf(node, "type")?.text)) return [];
    const usedBefore = new Set(namesUsedIn(earlier));
    const idlesImport = namesUsedIn(later).some((name) => imported.has(name) && !usedBefore.has(name));
    const isType = /^(?:type|enum)_/.test(later.node.type);
    return isType || (restoredBody && idlesImport) ? [] : replacing(later.node, earlier.node.text);
  };

  return now.pieces.flatMap((later) => {
    const earlier = earlierOf.get(later);
    if (!earlier || !ownPieces.has(earlier) || earlier.content === later.content) return [];
    if (!isNamedFunction(later) && !later.declares?.length) return [];
    if (!isSound(earlier, then.tree) || !isSound(later, now.tree)) return [];
    if (qualifiedNameOf(earlier) !== qualifiedNameOf(later) || namesUsedIn(earlier).some((name) => lost.has(name)))
      return [];
    return isNamedFunction(later) ? restoredFunction(earlier, later) : restoredConstant(earlier, later);
  });
};

export const doingNothing = (before: SyntaxTree | undefined, after: SyntaxTree, options: Options): string => {
  const { undoesTheRest, othersBefore = [], othersAfter = [] } = options;
  const [then, now] = [before && outlineOf(before), outlineOf(after)];
  const earlier = othersBefore.filter(({ path }) => path !== before?.path);
  const matching = matchingOf(then, now, { earlier, later: othersAfter });
  const isNew = (piece: Piece) => isNamedFunction(piece) && !matching.earlierOf.has(piece);
  const emptying = piecesIn(now.file, (piece) => !isNew(piece))
    .filter((piece) => isNew(piece) && isSound(piece, after))
    .flatMap(({ node, body }) => (body ? now.language.returningAtOnce(node, body, after) : []));
  return withEdits(after.text, [...emptying, ...(then && undoesTheRest ? undoingEdits(then, now, matching) : [])]);
};
