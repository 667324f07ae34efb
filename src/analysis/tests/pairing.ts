import { addTo } from "./outline.ts";

export interface Pairing<Item> {
  readonly pairs: Array<readonly [before: Item, after: Item]>;
  readonly gone: Array<Item>;
  readonly added: Array<Item>;
}

/** Pairs items that agree on the first key, then the rest on the next, and so on. An item without a key sits a round out. */
export const paired = <Item>(
  before: ReadonlyArray<Item>,
  after: ReadonlyArray<Item>,
  keys: ReadonlyArray<(item: Item) => string | undefined>,
): Pairing<Item> => {
  const pairs: Array<readonly [Item, Item]> = [];
  let [gone, added] = [[...before], [...after]];
  for (const keyOf of keys) {
    if (gone.length === 0 || added.length === 0) break;
    const waiting = new Map<string | undefined, Array<Item>>();
    for (const item of gone.toReversed()) addTo(waiting, keyOf(item), item);
    waiting.delete(undefined);
    const taken = new Set<Item>();
    added = added.filter((item) => {
      const match = waiting.get(keyOf(item))?.pop();
      if (match === undefined) return true;
      taken.add(match);
      pairs.push([match, item]);
      return false;
    });
    gone = gone.filter((item) => !taken.has(item));
  }
  return { pairs, gone, added };
};
