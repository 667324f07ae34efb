// What a change asks of the code that calls it.
import { fieldOf, partsOf } from "../syntax/tree.ts";
import type { MovedNumber } from "../tests/adaptation.ts";
import type { Matching } from "./matching.ts";
import type { Outline } from "./outline.ts";
import { outwardFrom, type Piece } from "./pieces.ts";

const MAY_BE_LEFT_OUT = /default|optional|assignment|splat|rest|spread|variadic|separator/;
const CONSTRUCTOR = /^(?:constructor|__init__|__construct|initialize)$/;

const requiredCountOf = ({ node }: Piece): number => {
  if (fieldOf(node, "parameter")) return 1;
  return (
    partsOf(fieldOf(node, "parameters"))
      .filter((each) => !MAY_BE_LEFT_OUT.test(each.type) && !fieldOf(each, "value") && !fieldOf(each, "default_value"))
      .filter((each) => fieldOf(each, "pattern")?.type !== "rest_pattern")
      // Go's `a, b int` is one declaration.
      .reduce((count, { children }) => count + Math.max(1, children.filter(({ field }) => field === "name").length), 0)
  );
};

/** The functions that need more arguments than they did. */
export const demandingNamesIn = ({ functions }: Outline, { earlierOf }: Matching): Array<string> =>
  functions.flatMap((piece) => {
    const earlier = earlierOf.get(piece);
    if (earlier === undefined || requiredCountOf(piece) <= requiredCountOf(earlier)) return [];
    const classes = outwardFrom(piece).flatMap(({ declares = [] }) => declares);
    return CONSTRUCTOR.test(piece.name) ? classes.filter((name) => name !== piece.name) : [piece.name];
  });

/** The numbers that were replaced in statements which are otherwise as they were. */
export const movedNumbersIn = ({ pieces }: Outline, { earlierOf }: Matching): Array<MovedNumber> =>
  pieces.flatMap((piece) => {
    const earlier = earlierOf.get(piece)?.tokens;
    if (earlier?.length !== piece.tokens.length) return [];
    return piece.tokens
      .map((token, index): MovedNumber => [Number(earlier[index]), Number(token)])
      .filter(([old, now]) => Number.isFinite(old) && Number.isFinite(now) && old !== now);
  });
