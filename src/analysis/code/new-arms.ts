// Which arms are new ways through the code, and not old ways that are written differently.
import type { Matching } from "./matching.ts";
import type { Outline } from "./outline.ts";
import { groupedBy } from "./pairing.ts";
import { homeOf, isNamedFunction, type Piece, piecesIn } from "./pieces.ts";

/** Operators and calls that choose without an arm. Writing one out as an `if` adds no way through. */
const HIDDEN_CHOICE =
  /^(?: (?:&&|\|\||\?\?|\|\|=|\?\?=|&\.|\?->|and|or)|<(?:if_clause|try_expression|while_statement)|\?\.|filter\w*|find\w*|some|every|any|all|m(?:ax|in)|get|setdefault|(?:unwrap|map|ok)_or\w*|orElse\w*|and_then|catch|suppress)$/;

const ownPiecesOf = (home: Piece | undefined) => (home ? piecesIn(home, (piece) => !isNamedFunction(piece)) : []);

const hiddenChoicesIn = (pieces: ReadonlyArray<Piece>) =>
  pieces.flatMap(({ tokens }) => tokens).filter((token) => HIDDEN_CHOICE.test(token)).length;

/** An `else` only names a way that was always there, unless its condition or its code is new. */
const isNewDefault = (arm: Piece, fresh: ReadonlySet<Piece>, lostShapes: ReadonlySet<string>, matching: Matching) => {
  const { earlierOf, laterOf } = matching;
  const chosen = arm.parent?.children.findLast(
    (other) => other.arm && !other.arm.isDefault && other.node.start < arm.node.end,
  );
  if (chosen === undefined || fresh.has(chosen)) return true;
  const earlierChoice = earlierOf.get(chosen)?.parent;
  const isSameChoice =
    earlierChoice && laterOf.get(earlierChoice) === arm.parent && earlierChoice.node.type === arm.parent?.node.type;
  return isSameChoice === true && !arm.children.every(({ shape }) => lostShapes.has(shape));
};

export const newArmsOf = (now: Outline, matching: Matching): Set<Piece> => {
  const fresh = new Set<Piece>();
  const unmatched = now.pieces.filter((piece) => piece.arm && !matching.earlierOf.has(piece));
  for (const [home, arms] of groupedBy(unmatched, homeOf)) {
    const earlier = ownPiecesOf(matching.earlierOf.get(home));
    const writtenOut = Math.max(0, hiddenChoicesIn(earlier) - hiddenChoicesIn(ownPiecesOf(home)));
    for (const arm of arms.filter((piece) => !piece.arm?.isDefault).slice(writtenOut)) fresh.add(arm);
    const lostShapes = new Set(earlier.filter((piece) => !matching.laterOf.has(piece)).map(({ shape }) => shape));
    for (const arm of arms) if (arm.arm?.isDefault && isNewDefault(arm, fresh, lostShapes, matching)) fresh.add(arm);
  }
  return fresh;
};
