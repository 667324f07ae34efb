// How often a piece of test code runs: once for each row of the tables around it, and for each use of its function.
import type { SyntaxNode } from "../syntax/tree.ts";
import type { Table } from "./languages/dialect.ts";
import type { Outline } from "./outline.ts";
import { holds, nameOfFunction } from "../syntax/shapes.ts";
import { listOver, rowsOf } from "./tables.ts";

export interface Repeats {
  readonly times: number;
  readonly tables: ReadonlyArray<ReadonlyArray<SyntaxNode>>;
  /** It also runs over a list whose rows are not written in this file. */
  readonly isOpenEnded: boolean;
}

const ONCE: Repeats = { times: 1, tables: [], isOpenEnded: false };
const MOST_TIMES = 1e9;
/** A list that is cut down is not merely unknown. */
const PICKS_ROWS = /\.(?:slice|filter|take|skip|first)\(|\[\d*:-?\d*\]$/;

export const repeatsIn = (outline: Outline): ((node: SyntaxNode) => Repeats) => {
  const known = new Map<SyntaxNode, Repeats>();

  const over = (outer: Repeats, table: Table): Repeats => {
    const rows = rowsOf(table, outline);
    if (rows === undefined) return { ...outer, isOpenEnded: !("text" in table && PICKS_ROWS.test(table.text)) };
    return { ...outer, times: Math.min(MOST_TIMES, outer.times * rows.length), tables: [...outer.tables, rows] };
  };

  const byUses = (helper: SyntaxNode, outer: Repeats): Repeats => {
    const name = outline.declared.has(helper) ? undefined : nameOfFunction(helper)?.text;
    // Where several functions share a name, there is no telling whose use it is.
    if (name === undefined || outline.functions.get(name)?.length !== 1) return outer;
    const uses = (outline.mentions.get(name) ?? []).filter((use) => !holds(helper, use)).map(repeatsOf);
    if (uses.length === 0) return outer;
    const times = Math.min(
      MOST_TIMES,
      uses.reduce((total, use) => total + use.times, 0),
    );
    return { ...outer, times, isOpenEnded: uses.some(({ isOpenEnded }) => isOpenEnded) };
  };

  const repeatsOf = (node: SyntaxNode): Repeats => {
    const unknown: Array<SyntaxNode> = [];
    let above: SyntaxNode | undefined = node;
    for (; above && !known.has(above); above = above.parent) unknown.push(above);
    let repeats = (above && known.get(above)) ?? ONCE;
    for (const step of unknown.reverse()) {
      // Helpers may call each other.
      known.set(step, repeats);
      const list = listOver(step, outline);
      const tables = [...(outline.declared.get(step)?.tables ?? []), ...(list ? [list] : [])];
      repeats = tables.reduce(over, byUses(step, repeats));
      known.set(step, repeats);
    }
    return repeats;
  };
  return repeatsOf;
};
