// The code that the other files of a change have lost, and that may therefore have moved to this one.
import type { LanguageId } from "../syntax/grammars.ts";
import type { SyntaxTree } from "../syntax/tree.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { pairsBy } from "./pairing.ts";
import { contentOf, type Piece, placedIn, qualifiedNameOf } from "./pieces.ts";

export interface Elsewhere {
  readonly earlier: ReadonlyArray<SyntaxTree>;
  /** What these still hold was copied, and not moved. */
  readonly later: ReadonlyArray<SyntaxTree>;
}

type Losses = Readonly<Record<"functions" | "statements" | "arms", ReadonlyArray<Piece>>>;

const lossesOf = (earlier: SyntaxTree, later: SyntaxTree | undefined): Losses => {
  const lost = (pick: (outline: Outline) => ReadonlyArray<Piece>, keyOf: (piece: Piece) => string) => {
    const had = pick(outlineOf(earlier));
    const kept = new Set(pairsBy(had, later ? pick(outlineOf(later)) : [], keyOf).map(([piece]) => piece));
    return had.filter((piece) => !kept.has(piece));
  };
  return {
    functions: lost(({ functions }) => functions, qualifiedNameOf),
    statements: lost(({ file }) => placedIn(file), contentOf),
    arms: lost(({ pieces }) => pieces.filter(({ arm }) => arm), contentOf),
  };
};

/** Every file of a change asks about every other, so each answer is worked out once. */
const known = new WeakMap<SyntaxTree, { readonly later: SyntaxTree | undefined; readonly losses: Losses }>();

export const lostElsewhere = (elsewhere: Elsewhere, language: LanguageId, kind: keyof Losses): Array<Piece> => {
  const laterTrees = new Map(elsewhere.later.map((tree) => [tree.path, tree]));
  return elsewhere.earlier
    .filter((earlier) => earlier.language === language)
    .flatMap((earlier) => {
      const later = laterTrees.get(earlier.path);
      const remembered = known.get(earlier);
      const losses = remembered && remembered.later === later ? remembered.losses : lossesOf(earlier, later);
      known.set(earlier, { later, losses });
      return losses[kind];
    });
};
