// Finds what each piece of a file was before: in its place, under another name, or in another file.
import { type Elsewhere, lostElsewhere } from "./elsewhere.ts";
import type { Outline } from "./outline.ts";
import { closestPairs, groupedBy, likenessOf, outOfOrder, type Pair, pairsBy, sizeOf } from "./pairing.ts";
import {
  contentOf,
  hasSameTokens,
  homeOf,
  isNamedFunction,
  type Piece,
  piecesIn,
  placedIn,
  qualifiedNameOf,
} from "./pieces.ts";

export interface Matching {
  readonly earlierOf: ReadonlyMap<Piece, Piece>;
  readonly laterOf: ReadonlyMap<Piece, Piece>;
  /** Statements that changed places with their neighbours. */
  readonly reordered: ReadonlySet<Piece>;
}

/** How alike two pieces must be to count as one that was edited: in one block, and anywhere. */
const ALIKE_IN_PLACE = 0.5;
const ALIKE_ANYWHERE = 0.72;
/** Smaller code than this is the same in two files by chance. */
const TELLING_SIZE = 12;

const nameAndContentOf = (piece: Piece) => `${qualifiedNameOf(piece)} ${piece.content}`;
const bodyOf = ({ children }: Piece) => children.map(({ content }) => content).join() || undefined;
const isArm = ({ role }: Piece) => role === "arm";
const ifTelling = (keyOf: (piece: Piece) => string | undefined) => (piece: Piece) =>
  sizeOf(piece) < TELLING_SIZE ? undefined : keyOf(piece);

const scoreInPlace = (earlier: Piece, later: Piece): number => {
  if (earlier.role !== later.role) return 0;
  const isSameKind = earlier.node.type === later.node.type;
  // The blocks and callbacks of one statement are its own, however much they changed.
  const isPart = later.role === "block" || later.role === "function";
  const hasSameHead = later.role === "statement" && hasSameTokens(earlier, later);
  return likenessOf(earlier, later) * (isSameKind ? 1 : 0.8) + (isPart || hasSameHead ? ALIKE_IN_PLACE : 0);
};

export const matchingOf = (then: Outline | undefined, now: Outline, elsewhere: Elsewhere): Matching => {
  const earlierOf = new Map<Piece, Piece>();
  const laterOf = new Map<Piece, Piece>();
  const reordered = new Set<Piece>();
  const free = (pieces: ReadonlyArray<Piece>) => pieces.filter((piece) => !earlierOf.has(piece) && !laterOf.has(piece));

  const join = (pairs: ReadonlyArray<Pair>) => {
    for (const [earlier, later] of pairs) {
      if (laterOf.has(earlier) || earlierOf.has(later)) continue;
      earlierOf.set(later, earlier);
      laterOf.set(earlier, later);
      joinChildren(placedIn(earlier), placedIn(later));
    }
  };

  const joinChildren = (earlier: Array<Piece>, later: Array<Piece>) => {
    if (earlier.length === 0 || later.length === 0) return;
    // The ends come first, so that a statement which a block repeats is paired with the right one.
    for (const [olds, news] of [
      [earlier, later],
      [earlier.toReversed(), later.toReversed()],
    ] as const) {
      for (const [index, piece] of news.entries()) {
        const old = olds[index];
        if (old === undefined || contentOf(old) !== contentOf(piece)) break;
        join([[old, piece]]);
      }
    }
    if (free(later).length > 0) joinEdited(earlier, later);
    const paired = later.filter((piece) => earlierOf.has(piece));
    for (const piece of outOfOrder(paired, (one) => earlierOf.get(one)?.node.start ?? 0)) reordered.add(piece);
  };

  const joinEdited = (earlier: Array<Piece>, later: Array<Piece>) => {
    joinBy(earlier, later, contentOf);
    joinBy(earlier, later, ({ declares }) => declares?.[0]);
    join(closestPairs(free(earlier), free(later), ALIKE_IN_PLACE, scoreInPlace));
  };

  const joinBy = (earlier: ReadonlyArray<Piece>, later: ReadonlyArray<Piece>, keyOf: Parameters<typeof pairsBy>[2]) =>
    join(pairsBy(free(earlier), free(later), keyOf));

  /** Pairs the most alike within each group that has one key. */
  const joinWithin = (
    earlier: ReadonlyArray<Piece>,
    later: ReadonlyArray<Piece>,
    keyOf: (piece: Piece) => unknown,
    least = 0,
  ) => {
    const groups = groupedBy(free(earlier), keyOf);
    for (const [key, group] of groupedBy(free(later), keyOf))
      join(closestPairs(free(groups.get(key) ?? []), free(group), least));
  };

  const joinFunctions = (earlier: ReadonlyArray<Piece>, later: ReadonlyArray<Piece>) => {
    joinBy(earlier, later, nameAndContentOf);
    joinWithin(earlier, later, qualifiedNameOf);
    joinBy(earlier, later, ({ name, content }) => `${name} ${content}`);
    joinBy(earlier, later, ({ content }) => content);
    joinWithin(earlier, later, ({ name }) => name);
    joinBy(earlier, later, ({ shape }) => shape);
    join(closestPairs(free(earlier), free(later), ALIKE_ANYWHERE));
    if (free(later).length === 0) return;
    // A callback can be given a name, and a function can become a method.
    joinBy(then?.pieces.filter(({ role }) => role === "function") ?? [], later, ifTelling(bodyOf));
    const lost = lostElsewhere(elsewhere, now.tree.language, "functions");
    joinBy(lost, later, nameAndContentOf);
    joinBy(lost, later, ifTelling(bodyOf));
    joinWithin(lost, later, ({ name }) => name, ALIKE_IN_PLACE);
  };

  /** A renamed file, or a class or a constant that came from another. */
  const joinMovedStatements = () => {
    const later = free(placedIn(now.file));
    if (later.length > 0) joinBy(lostElsewhere(elsewhere, now.tree.language, "statements"), later, contentOf);
  };

  const joinArms = (earlier: ReadonlyArray<Piece>, later: ReadonlyArray<Piece>) => {
    joinBy(earlier, later, contentOf);
    join(closestPairs(free(earlier), free(later), ALIKE_ANYWHERE));
    // A function that lost one branch and gained another has had a branch rewritten.
    for (const isDefault of [false, true]) {
      const ofKind = (arms: ReadonlyArray<Piece>) => arms.filter(({ arm }) => (arm?.isDefault ?? false) === isDefault);
      joinWithin(ofKind(earlier), ofKind(later), (piece) => laterOf.get(homeOf(piece)) ?? homeOf(piece));
    }
    joinBy(earlier, later, ({ shape }) => shape);
    if (free(later).length === 0) return;
    const lost = lostElsewhere(elsewhere, now.tree.language, "arms");
    joinBy(lost, later, contentOf);
    joinBy(
      lost,
      later,
      ifTelling(({ shape }) => shape),
    );
  };

  if (then) join([[then.file, now.file]]);
  joinFunctions(then?.functions ?? [], now.functions);
  joinMovedStatements();
  // A function that came from another file brings its earlier arms with it.
  const arrived = now.functions.flatMap((piece) => earlierOf.get(piece) ?? []);
  const earlierArms = new Set(
    [
      ...(then?.pieces ?? []),
      ...arrived.flatMap((piece) => piecesIn(piece, (inner) => !isNamedFunction(inner))),
    ].filter(isArm),
  );
  joinArms([...earlierArms], now.pieces.filter(isArm));
  return { earlierOf, laterOf, reordered };
};
