// Ways to pair the pieces of an earlier version with those of a later one.
import { END_OF_NODE } from "./outline.ts";
import { type Piece, piecesIn } from "./pieces.ts";

export type Pair = readonly [earlier: Piece, later: Piece];

export const groupedBy = <Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Array<Item>> => {
  const groups = new Map<Key, Array<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
};

/** Pairs those with the same key, in their order. */
export const pairsBy = (
  earlier: ReadonlyArray<Piece>,
  later: ReadonlyArray<Piece>,
  keyOf: (piece: Piece) => string | undefined,
): Array<Pair> => {
  if (earlier.length === 0 || later.length === 0) return [];
  const waiting = groupedBy(earlier.toReversed(), keyOf);
  waiting.delete(undefined);
  return later.flatMap((piece): Array<Pair> => {
    const counterpart = waiting.get(keyOf(piece))?.pop();
    return counterpart ? [[counterpart, piece]] : [];
  });
};

interface Bag {
  readonly counts: Map<string, number>;
  size: number;
}

const bags = new WeakMap<Piece, Bag>();

const bagOf = (piece: Piece): Bag => {
  const known = bags.get(piece);
  if (known) return known;
  const bag: Bag = { counts: new Map(), size: 0 };
  const tokens = piecesIn(piece).flatMap((inner) => inner.tokens);
  for (const token of [...tokens, ...(piece.arm?.test?.text.match(/\w+/g) ?? [])]) {
    if (token === END_OF_NODE) continue;
    bag.counts.set(token, (bag.counts.get(token) ?? 0) + 1);
    bag.size += 1;
  }
  bags.set(piece, bag);
  return bag;
};

export const sizeOf = (piece: Piece): number => bagOf(piece).size;

/** The share of their tokens that two pieces have in common, from 0 to 1. */
export const likenessOf = (one: Piece, other: Piece): number => {
  const [small, large] = sizeOf(one) < sizeOf(other) ? [bagOf(one), bagOf(other)] : [bagOf(other), bagOf(one)];
  let shared = 0;
  for (const [token, count] of small.counts) shared += Math.min(count, large.counts.get(token) ?? 0);
  return large.size === 0 ? 1 : (2 * shared) / (small.size + large.size);
};

/** How far from its own place in a list a piece looks for its like. It keeps a rewritten file from costing its square. */
const REACH = 30;

/** Pairs the most alike first, and none that score under `least`. */
export const closestPairs = (
  earlier: ReadonlyArray<Piece>,
  later: ReadonlyArray<Piece>,
  least: number,
  scoreOf: (earlier: Piece, later: Piece) => number = likenessOf,
): Array<Pair> => {
  const candidates = later.flatMap((piece, index) => {
    const place = Math.floor((index * earlier.length) / later.length);
    const first = Math.max(0, place - REACH);
    return earlier
      .slice(first, place + REACH)
      .map((old, offset) => ({ old, piece, score: scoreOf(old, piece), distance: Math.abs(first + offset - place) }))
      .filter(({ score }) => score >= least);
  });
  candidates.sort((one, other) => other.score - one.score || one.distance - other.distance);
  const taken = new Set<Piece>();
  return candidates.flatMap(({ old, piece }): Array<Pair> => {
    if (taken.has(old) || taken.has(piece)) return [];
    taken.add(old).add(piece);
    return [[old, piece]];
  });
};

/** The items that are left when a longest rising run of their places is taken out. */
export const outOfOrder = <Item>(items: ReadonlyArray<Item>, placeOf: (item: Item) => number): Array<Item> => {
  interface Run {
    readonly last: Item;
    readonly rest: Run | undefined;
  }
  const runs: Array<Run> = [];
  for (const item of items) {
    let [low, high] = [0, runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const run = runs[middle];
      if (run && placeOf(run.last) < placeOf(item)) low = middle + 1;
      else high = middle;
    }
    runs[low] = { last: item, rest: runs[low - 1] };
  }
  const inOrder = new Set<Item>();
  for (let run = runs.at(-1); run !== undefined; run = run.rest) inOrder.add(run.last);
  return items.filter((item) => !inOrder.has(item));
};
