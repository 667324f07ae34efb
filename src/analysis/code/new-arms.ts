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
  return isSameChoice === true && !arm.children.some(({ shape }) => lostShapes.has(shape));
};

const namesIn = (pieces: ReadonlyArray<Piece>) => new Set(pieces.flatMap(({ tokens }) => tokens));

/** The functions that lost arms or hidden choices, and how many. Each of those accounts for one arm that seems new. */
const lostChoicesIn = (then: Outline | undefined, { laterOf }: Matching) =>
  (then ? [then.file, ...then.functions] : []).flatMap((home) => {
    const later = laterOf.get(home);
    if (later?.content === home.content) return [];
    const [had, has] = [ownPiecesOf(home), ownPiecesOf(later)];
    const arms = had.filter((piece) => piece.arm && !piece.arm.isDefault && !laterOf.has(piece)).length;
    const count = arms + Math.max(0, hiddenChoicesIn(had) - hiddenChoicesIn(has));
    return count > 0 ? [{ home, later, calls: namesIn(has), count }] : [];
  });

export const newArmsOf = (then: Outline | undefined, now: Outline, matching: Matching): Set<Piece> => {
  const { earlierOf, laterOf } = matching;
  const fresh = new Set<Piece>();
  const lost = lostChoicesIn(then, matching);
  const newNames = now.functions.filter((piece) => !earlierOf.has(piece)).map(({ name }) => name);
  const extractedFrom = new Set(lost.filter(({ calls }) => newNames.some((name) => calls.has(name))));
  const unmatched = now.pieces.filter((piece) => piece.arm && !earlierOf.has(piece));

  for (const [home, arms] of groupedBy(unmatched, homeOf)) {
    const earlier = ownPiecesOf(earlierOf.get(home));
    const called = namesIn(earlier);
    // A choice can move, in any form, into a function that is extracted, or between a caller and what it calls.
    const related = lost.filter((source) => {
      if (!earlierOf.has(home)) return extractedFrom.has(source);
      return source.later === home || called.has(source.home.name ?? "") || source.calls.has(home.name ?? "");
    });
    for (const arm of arms.filter((piece) => !piece.arm?.isDefault)) {
      const source = related.find(({ count }) => count > 0);
      if (source) source.count -= 1;
      else fresh.add(arm);
    }
    const lostShapes = new Set(earlier.filter((piece) => !laterOf.has(piece)).map(({ shape }) => shape));
    for (const arm of arms) if (arm.arm?.isDefault && isNewDefault(arm, fresh, lostShapes, matching)) fresh.add(arm);
  }
  return fresh;
};
