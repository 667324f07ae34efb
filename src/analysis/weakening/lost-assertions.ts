// Tests that are still there, and check less.
import { plural } from "../../domain/text.ts";
import type { Weakening } from "../../domain/verdict.ts";
import { fieldOf } from "../syntax/tree.ts";
import type { Assertion } from "../tests/assertions.ts";
import { alwaysPasses, guardsOf } from "../tests/flow.ts";
import { mergedInto } from "../tests/merging.ts";
import { paired } from "../tests/pairing.ts";
import { lyingIn } from "../syntax/shapes.ts";
import { pathOf } from "../tests/versions.ts";
import { type Entry, sum } from "./census.ts";
import { type Comparison, nameOf } from "./comparison.ts";

type Pair = readonly [Entry, Entry];

const byKey = [({ key }: Assertion) => key];

const callsOf = ({ suite: { outline }, test }: Entry): Array<string> => {
  const actions = test?.declared.runs ? lyingIn(outline.actions, test.declared.runs) : [];
  const isNoHelper = (path: string) =>
    outline.dialect.assertion.test(path) || /(?:^|\.)(?:log|print)\w*\(\)$/i.test(path);
  return actions.flatMap(({ chain }) => (chain?.path.includes("(") && !isNoHelper(chain.path) ? [chain.path] : []));
};

/** A test that lost every assertion and calls nothing new was emptied, whatever was added elsewhere. */
const isEmptied = ([old, now]: Pair, arrived: ReadonlySet<string>): boolean => {
  // Its assertions are in a loop over nothing.
  if (old.checks > 0 && now.checks === 0 && now.able.length > 0 && now.cases > 0) return true;
  if (!old.test || !now.test || now.test.assertions.length > 0 || now.test.declared.isChecked) return false;
  const [oldCalls, calls] = [new Set(callsOf(old)), callsOf(now)];
  // It checked that nothing throws.
  if (old.test.assertsNothing) return oldCalls.size > 0 && calls.length === 0 && now.test.assertsNothing;
  if (now.test.assertsNothing) return true;
  const hasMoved = old.able.every(({ key }) => arrived.has(key));
  return !hasMoved && calls.every((call) => oldCalls.has(call));
};

const madeUnableToFail = ([old, now]: Pair): boolean => {
  const flawedIn = ({ assertions }: Entry) => assertions.filter(({ flaw, isBare }) => flaw && !isBare).length;
  return flawedIn(now) > flawedIn(old) && now.able.length < old.able.length;
};

export const emptiedTests = ({ pairs, added }: Comparison): Array<Weakening> => {
  const grown = pairs.flatMap(([old, now]) => paired(old.able, now.able, byKey).added);
  const arrived = new Set([...grown, ...added.flatMap(({ able }) => able)].map(({ key }) => key));
  return pairs.flatMap((pair) => {
    const [path, name] = [pathOf(pair[1]), nameOf(pair[1])];
    if (isEmptied(pair, arrived)) return [{ path, reason: `${name} no longer asserts anything` }];
    return madeUnableToFail(pair) ? [{ path, reason: `${name} has an assertion that can no longer fail` }] : [];
  });
};

/** A test's assertions, by whether they always run. */
const byCertainty = ({ able, test }: Entry) => {
  const own = new Set(able.map(({ node }) => node));
  // What follows the `else` of a check is put off only by that check's failure.
  const guardsOver = ({ node }: Assertion) =>
    guardsOf(node, test?.node).filter((guard) => !own.has(guard.node) && !alwaysPasses(guard));
  const isSure = (assertion: Assertion) => guardsOver(assertion).length === 0;
  return { sure: able.filter(isSure), unsure: able.filter((each) => !isSure(each)), guardsOver };
};

/** An assertion that always ran, and now stands unchanged under an `if`. */
export const madeConditional = ({ pairs }: Comparison): Array<Weakening> =>
  pairs.flatMap(([old, now]): Array<Weakening> => {
    const [before, after] = [byCertainty(old), byCertainty(now)];
    const noLongerSure = paired(before.sure, after.sure, byKey).gone;
    const guarded = paired(noLongerSure, paired(before.unsure, after.unsure, byKey).added, byKey).pairs;
    if (guarded.length === 0) return [];
    const hasOtherBranch = ([, assertion]: readonly [Assertion, Assertion]) =>
      after.guardsOver(assertion).every(({ node, when }) => {
        const other = fieldOf(node, when ? "alternative" : "consequence");
        return other !== undefined && lyingIn(now.able, other).length > 0;
      });
    const stillAsserts = after.sure.length > 0 || guarded.every(hasOtherBranch);
    const reason = `an assertion of ${nameOf(now)} now runs only under a condition`;
    return [{ path: pathOf(now), reason, ...(stillAsserts && { unless: "old-tests-pass" as const }) }];
  });

/** How many checks a test lost, less those that a stronger one now makes. */
const dropOf = ([old, now]: Pair): number => {
  const drop = old.checks - now.checks;
  if (drop <= 0) return drop;
  const { gone, added } = paired(old.able, now.able, byKey);
  const merged = mergedInto(gone, added);
  return gone.length > 0 && merged.length === gone.length && now.cases >= old.cases ? 0 : drop;
};

/** Counts are net over all files, so an assertion that moves to a helper or to another test is no loss. */
export const fewerAssertions = ({ pairs, gone, added, files }: Comparison): Array<Weakening> => {
  const drops = new Map<string, number>();
  const count = (entry: Entry, drop: number) => drops.set(pathOf(entry), (drops.get(pathOf(entry)) ?? 0) + drop);
  for (const pair of pairs) count(pair[1], dropOf(pair));
  for (const entry of gone) count(entry, entry.effects.includes("skipped") ? 0 : entry.checks);
  for (const entry of added) count(entry, -entry.checks);
  if (sum([...drops.values()]) <= 0) return [];

  return files.flatMap(({ path, before, after }): Array<Weakening> => {
    const drop = drops.get(path) ?? 0;
    if (drop <= 0) return [];
    const isScript = before?.suite.tests.length === 0 && before.entries.some(({ isRun }) => isRun);
    const isLeftIdle = isScript && !after?.suite.tests.length && !after?.entries.some(({ checks }) => checks > 0);
    if (isLeftIdle) return [{ path, reason: "the file no longer asserts anything" }];
    return [{ path, reason: `${plural(drop, "assertion")} removed`, unless: "old-tests-pass" }];
  });
};
