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

const hashOf = (token: string): number => {
  let hash = 0;
  for (let index = 0; index < token.length; index += 1) hash = (Math.imul(hash, 31) + token.charCodeAt(index)) | 0;
  return hash;
};

const bags = new WeakMap<Piece, Int32Array>();

/** A number for each token in a piece, sorted, so that two pieces are compared in one pass. */
const bagOf = (piece: Piece): Int32Array => {
  const known = bags.get(piece);
  if (known) return known;
  const hashes = (piece.arm?.test?.text.match(/\w+/g) ?? []).map(hashOf);
  for (const { tokens } of piecesIn(piece))
    for (const token of tokens) if (token !== END_OF_NODE) hashes.push(hashOf(token));
  const bag = new Int32Array(hashes).sort();
  bags.set(piece, bag);
  return bag;
};

export const sizeOf = (piece: Piece): number => bagOf(piece).length;

/** The share of their tokens that two pieces have in common, from 0 to 1. */
export const likenessOf = (one: Piece, other: Piece): number => {
  const [ours, theirs] = [bagOf(one), bagOf(other)];
  let shared = 0;
  for (let here = 0, there = 0; here < ours.length && there < theirs.length;) {
    const difference = (ours[here] ?? 0) - (theirs[there] ?? 0);
    if (difference === 0) shared += 1;
    if (difference <= 0) here += 1;
    if (difference >= 0) there += 1;
  }
  return ours.length + theirs.length === 0 ? 1 : (2 * shared) / (ours.length + theirs.length);
};

/** In a long list, a piece looks for its like only near its own place, so that a rewrite does not cost its square. */
const MOST_COMPARISONS = 20_000;
const LEAST_REACH = 3;

/** Pairs the most alike first, and none that score under `least`. */
export const closestPairs = (
  earlier: ReadonlyArray<Piece>,
  later: ReadonlyArray<Piece>,
  least: number,
  scoreOf: (earlier: Piece, later: Piece) => number = likenessOf,
): Array<Pair> => {
  const reach = Math.max(LEAST_REACH, Math.floor(MOST_COMPARISONS / 2 / later.length));
  const candidates = later.flatMap((piece, index) => {
    const place = Math.floor((index * earlier.length) / later.length);
    const first = Math.max(0, place - reach);
    return earlier
      .slice(first, place + reach)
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
