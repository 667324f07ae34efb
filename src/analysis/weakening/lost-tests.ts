// Tests that the baseline ran, and that are no longer there to run.
import { plural } from "../../domain/text.ts";
import type { Weakening } from "../../domain/verdict.ts";
import { fieldOf } from "../syntax/tree.ts";

import { EFFECTS } from "../tests/languages/dialect.ts";

import { addTo } from "../tests/outline.ts";
import { paired } from "../tests/pairing.ts";
import { contentOf, isString, shortened, spellingOf, tokensOf } from "../syntax/spelling.ts";
import { pathOf } from "../tests/versions.ts";
import { type Census, type Entry, sum } from "./census.ts";
import { type Comparison, lineOfError, nameOf, quoted, titleOf } from "./comparison.ts";
import { livesOnIn } from "./remains.ts";

interface Loss {
  readonly entry: Entry;
  /** What became of it, if it only lost rows. */
  readonly now?: Entry;
  readonly cases: number;
}

const neverRan = ({ effects }: Entry) => effects.includes("skipped");

const namesOfLoss = ({ entry, now }: Loss): Array<string> => {
  const rows = now ? paired(entry.rows, now.rows, [spellingOf]).gone : [];
  const titles = rows.map((row) => shortened(contentOf(tokensOf(row).find(isString) ?? row), 40));
  return titles.length > 0 ? titles.map((title) => `${titleOf(entry)}: ${title}`) : [titleOf(entry)];
};

const byPath = <Item>(items: ReadonlyArray<Item>, entryOf: (item: Item) => Entry) => {
  const grouped = new Map<string, Array<Item>>();
  for (const item of items) addTo(grouped, pathOf(entryOf(item)), item);
  return [...grouped];
};

const removalsOf = (losses: ReadonlyArray<Loss>, comparison: Comparison): Array<Weakening> => {
  const casesIn = (census: Census | undefined) => sum(census?.entries.map(({ cases }) => cases) ?? []);
  const files = new Map(comparison.files.map((file) => [file.path, file]));
  const losers = byPath(losses, ({ entry }) => entry);
  // A file that only reworded its own tests is not blamed.
  const shrunk = losers.filter(([path]) => casesIn(files.get(path)?.before) > casesIn(files.get(path)?.after));
  const livesOn = livesOnIn(comparison, losses.length);
  return (shrunk.length > 0 ? shrunk : losers).map(([path, all]): Weakening => {
    const outright = all.filter((loss) => !livesOn(loss.entry, loss.now));
    const named = outright.length > 0 ? outright : all;
    const count = plural(sum(named.map(({ cases }) => cases)), "test");
    const names = quoted(named.flatMap(namesOfLoss));
    const { before, after } = files.get(path) ?? {};
    const tree = after?.suite.outline.tree;
    if (tree?.hasError && !before?.suite.outline.tree.hasError) {
      const reason = `it no longer parses, from line ${lineOfError(tree)}, so ${count} cannot be found: ${names}`;
      return { path, reason, unless: "same-tests-run" };
    }
    if (outright.length > 0) {
      // One that asserts nothing can only crash, which running it shows.
      const checksNothing = outright.every(({ entry }) => entry.test?.assertsNothing);
      return { path, reason: `${count} removed: ${names}`, ...(checksNothing && { unless: "old-tests-pass" }) };
    }
    return { path, reason: `${count} folded into others: ${names}`, unless: "old-tests-pass" };
  });
};

/** Counts are net, since a test that was renamed and rewritten cannot be told from a new one. */
export const removedTests = (comparison: Comparison, mayBeCollected: boolean): Array<Weakening> => {
  const { pairs } = comparison;
  const gone = comparison.gone.filter((entry) => entry.cases > 0 && !neverRan(entry));
  const losses: Array<Loss> = [
    ...gone.map((entry) => ({ entry, cases: entry.cases })),
    ...pairs
      .map(([entry, now]) => ({ entry, now, cases: entry.cases - now.cases }))
      .filter(({ entry, cases }) => cases > 0 && !neverRan(entry)),
  ];
  const isAnyInReach = losses.some(({ entry }) => entry.inReach);
  const added = comparison.added.filter(({ test, inReach }) => test && (inReach || mayBeCollected || !isAnyInReach));
  const moreRows = sum(pairs.map(([old, now]) => Math.max(0, now.cases - old.cases)));
  const shortfallWith = (entries: ReadonlyArray<Entry>) =>
    sum(losses.map(({ cases }) => cases)) - moreRows - sum(entries.map(({ cases }) => cases));
  if (shortfallWith(added) > 0) return removalsOf(losses, comparison);

  // A new name must not hide a skip or an emptied body.
  const oldEffects = new Set(gone.flatMap(({ effects }) => effects));
  const newEffectOf = ({ effects }: Entry) => effects.find((effect) => !oldEffects.has(effect));
  const allAsserted = gone.every(({ test }) => !test?.assertsNothing);
  const isIdle = (entry: Entry) => newEffectOf(entry) !== undefined || (allAsserted && entry.test?.assertsNothing);
  if (shortfallWith(added.filter((entry) => !isIdle(entry))) <= 0) return [];
  return added.filter(isIdle).map((entry) => {
    const effect = newEffectOf(entry);
    const replaced = quoted(losses.flatMap(namesOfLoss));
    return {
      path: pathOf(entry),
      reason: `${nameOf(entry)}, in place of ${replaced}, ${effect ? EFFECTS[effect] : "asserts nothing"}`,
    };
  });
};

/** With `mayBeCollected`, a runner's config changed too, and may have followed the tests. */
export const movedOutOfReach = ({ pairs }: Comparison, mayBeCollected: boolean): Array<Weakening> => {
  const moved = pairs
    .filter(([old, now]) => old.inReach && !now.inReach && (old.test || old.checks > 0))
    .map(([old]) => old);
  return byPath(moved, (entry) => entry).flatMap(([path, entries]) => {
    const names = entries.flatMap(({ test }) => test?.name ?? []);
    // A helper goes where it likes.
    if (names.length === 0 && !entries.some(({ isRun, suite }) => isRun && suite.tests.length === 0)) return [];
    const reason = `moved out of the runner's reach${names.length > 0 ? `: ${quoted(names)}` : ""}`;
    return [{ path, reason, ...(mayBeCollected && { unless: "same-tests-run" as const }) }];
  });
};

/** Rust compiles a file of tests only while a `mod` line names it. */
export const unhookedModules = ({ files }: Comparison): Array<Weakening> => {
  const modulesIn = (census: Census | undefined) =>
    [...(census?.suite.outline.declared ?? [])].filter(
      ([node, { name }]) => node.type === "mod_item" && !fieldOf(node, "body") && /^(?:\w+_)?tests?$/.test(name),
    ).length;
  const drops = files.map(({ path, before, after }) => ({ path, drop: modulesIn(before) - modulesIn(after) }));
  const movedOrRemoved = files.filter(({ before, after }) => !after && before?.suite.tests.length).length;
  if (sum(drops.map(({ drop }) => drop)) <= movedOrRemoved) return [];
  return drops
    .filter(({ drop }) => drop > 0)
    .map(({ path }) => ({ path, reason: "a test module is no longer declared" }));
};
