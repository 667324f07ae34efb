import { plural, someOf } from "../../domain/text.ts";
import type { Weakening } from "../../domain/verdict.ts";
import type { Census, Marked } from "./census.ts";
import type { Mark } from "./languages/language.ts";

/** A file of tests, at the baseline and now. */
export interface Compared {
  readonly path: string;
  readonly before: Census;
  readonly after: Census;
  readonly deleted: boolean;
  /** Whether the runner is expected to find it. */
  readonly inReach: boolean;
}

type Items = (census: Census) => ReadonlyArray<string>;

const testNames: Items = ({ tests }) => tests.flatMap(({ name, cases }) => Array<string>(cases).fill(name));
const inQuotes = (name: string) => `"${name}"`;
const quoted = (names: ReadonlyArray<string>) => someOf([...new Set(names)].map(inQuotes), 3);
const sum = (numbers: ReadonlyArray<number>) => numbers.reduce((total, number) => total + number, 0);

/** Returns a filter that takes each of `pool` out once, across all the lists that it is given. */
const remover = (pool: ReadonlyArray<string>) => {
  const left = new Map<string, number>();
  for (const item of pool) left.set(item, (left.get(item) ?? 0) + 1);
  return (items: ReadonlyArray<string>) =>
    items.filter((item) => {
      const count = left.get(item) ?? 0;
      left.set(item, count - 1);
      return count <= 0;
    });
};

/** What each file had that is now neither in it nor new in another. */
const vanished = (files: ReadonlyArray<Compared>, itemsOf: Items) => {
  const arrived = files.flatMap(({ before, after }) => remover(itemsOf(before))(itemsOf(after)));
  const notMoved = remover(arrived);
  return files
    .map((file) => ({ ...file, gone: notMoved(remover(itemsOf(file.after))(itemsOf(file.before))) }))
    .filter(({ gone }) => gone.length > 0);
};

/** The files that lost items, if there are now fewer in all. A file that only reworded its own is not blamed. */
const netLosses = (files: ReadonlyArray<Compared>, itemsOf: Items) => {
  const drop = ({ before, after }: Compared) => itemsOf(before).length - itemsOf(after).length;
  if (sum(files.map(drop)) <= 0) return [];
  const losers = vanished(files, itemsOf);
  const shrunk = losers.filter((file) => drop(file) > 0);
  return shrunk.length > 0 ? shrunk : losers;
};

const removals = (files: ReadonlyArray<Compared>): Array<Weakening> => {
  const stillWritten = new Set(files.flatMap(({ after }) => testNames(after)));
  const removed = netLosses(files, testNames);
  const reachable = files.filter(({ inReach }) => inReach);
  const unreached = netLosses(reachable, testNames).filter(
    ({ gone }) => removed.length === 0 || gone.every((name) => stillWritten.has(name)),
  );
  return [
    ...removed.map(({ path, gone }) => ({ path, reason: `${plural(gone.length, "test")} removed: ${quoted(gone)}` })),
    ...unreached.map(({ path, gone }) => ({ path, reason: `moved out of the runner's reach: ${quoted(gone)}` })),
    ...netLosses(files, ({ assertions }) => assertions).map(({ path, gone }) => ({
      path,
      reason: `${plural(gone.length, "assertion")} removed, commented out or made unable to fail`,
    })),
  ];
};

/** A test that lost every assertion and calls nothing new was emptied, whatever was added elsewhere. */
const emptied = ({ path, before, after }: Compared): Array<Weakening> => {
  const earlier = new Map(before.tests.map((test) => [test.name, test]));
  const alreadyEmpty = new Set(before.tests.filter(({ assertions }) => assertions === 0).map(({ name }) => name));
  // Grouping a test's assertions into subtests leaves it none of its own.
  const lostAny = remover(after.expectations)(before.expectations).length > 0;
  const hollowBefore = new Set(before.tests.filter(({ isHollow }) => isHollow).map(({ name }) => name));
  return after.tests
    .filter(({ name, assertions, calls, isHollow }) => {
      const old = earlier.get(name);
      if (old === undefined || assertions > 0) return false;
      // It checked through a helper, or by throwing.
      if (alreadyEmpty.has(name)) return isHollow && !hollowBefore.has(name);
      return lostAny && [...calls].every((call) => old.calls.has(call));
    })
    .map(({ name }) => ({ path, reason: `"${name}" no longer asserts anything` }));
};

/** A test or an assertion that always ran, and now stands unchanged under an `if`. */
const madeConditional = (files: ReadonlyArray<Compared>): Array<Weakening> =>
  vanished(files, ({ unconditional }) => unconditional)
    .filter(({ before, after, gone }) =>
      remover(before.conditional)(after.conditional).some((check) => gone.includes(check)),
    )
    .map(({ path }) => ({ path, reason: "a test or an assertion now runs only under a condition" }));

const markKey = ({ mark, tests }: Marked) => `${mark.effect}:${tests.length === 1 ? tests[0] : ""}`;

const newMarks = (files: ReadonlyArray<Compared>): Array<Weakening> => {
  const oldNames = new Set(files.flatMap(({ before }) => testNames(before)));
  const anyRenamed = vanished(files, testNames).length > 0;
  const oldMarks = files.flatMap(({ before }) => before.marks);
  const notAtBaseline = remover(oldMarks.map(markKey));
  const growth = new Map<Mark, number>();
  for (const { mark } of oldMarks) growth.set(mark, (growth.get(mark) ?? 0) - 1);
  for (const { mark } of files.flatMap(({ after }) => after.marks)) growth.set(mark, (growth.get(mark) ?? 0) + 1);

  const weakens = (marked: Marked, before: Census) => {
    if (notAtBaseline([markKey(marked)]).length === 0) return false;
    const multiplied = (growth.get(marked.mark) ?? 0) > 0;
    if (marked.tests.length !== 1 && !multiplied) return false;
    if (marked.tests.some((name) => oldNames.has(name))) return true;
    if (marked.tests.length === 0 && before.assertions.length > 0) return multiplied;
    // Under a new name it is a new test, or an old one that was renamed with its mark or to hide one.
    return multiplied && (!marked.mark.fineWhenNew || anyRenamed);
  };

  return files.flatMap(({ path, before, after }) =>
    after.marks
      .filter((marked) => weakens(marked, before))
      .map(({ mark, tests }) => ({
        path,
        reason: `${tests.length === 1 ? quoted(tests) : "the file"} ${mark.effect}`,
      })),
  );
};

/** Rust compiles a file of tests only while a `mod` line names it. */
const unhookedModules = (files: ReadonlyArray<Compared>): Array<Weakening> => {
  const drop = ({ before, after }: Compared) => before.testModules - after.testModules;
  const movedOrRemoved = files.filter(({ deleted, before }) => deleted && before.tests.length > 0).length;
  if (sum(files.map(drop)) <= movedOrRemoved) return [];
  return files
    .filter((file) => drop(file) > 0)
    .map(({ path }) => ({ path, reason: "a test module is no longer declared" }));
};

/** Judges the changed test files of one language together, so that what moves between them is no loss. */
export const weakenedTests = (files: ReadonlyArray<Compared>): Array<Weakening> => [
  ...removals(files),
  ...newMarks(files),
  ...files.flatMap(emptied),
  ...madeConditional(files),
  ...unhookedModules(files),
];

export const withChangedExpectations = (files: ReadonlyArray<Compared>): Array<string> =>
  vanished(files, ({ expectations }) => expectations).map(({ path }) => path);
