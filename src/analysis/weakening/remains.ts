// What is left of a test that is no longer one.
import type { Weakening } from "../../domain/verdict.ts";
import { fieldOf, isComment } from "../syntax/tree.ts";
import type { Assertion } from "../tests/assertions.ts";
import { EFFECTS } from "../tests/languages/dialect.ts";
import { mergedInto, MOST_COMPARISONS } from "../tests/merging.ts";
import { paired } from "../tests/pairing.ts";
import { literalsIn, namesIn, spellingOf } from "../syntax/spelling.ts";
import { pathOf } from "../tests/versions.ts";
import type { Census, Entry } from "./census.ts";
import { type Comparison, nameOf } from "./comparison.ts";

const bodyOf = ({ test }: Entry) => fieldOf(test?.declared.runs, "body");

/**
 * Tells a test whose checks may all live on: in other tests, or in a table that is not written in its file. `now` is
 * what became of one that only lost rows.
 */
export const livesOnIn = ({ pairs, added }: Comparison, losses: number) => {
  const keyOf = ({ key }: Assertion) => key;
  const grown = pairs.map(([old, now]) => ({ now, gained: paired(old.able, now.able, [keyOf]).added }));
  const takers = [...added, ...grown.filter(({ gained }) => gained.length > 0).map(({ now }) => now)];
  const arrived = [...added.flatMap(({ able }) => able), ...grown.flatMap(({ gained }) => gained)];
  const keys = new Set(arrived.map(keyOf));
  const values = new Set(takers.flatMap(({ test }) => (test ? literalsIn(test.node) : [])));
  const newTables = [...added, ...pairs.flatMap(([old, now]) => (old.isOpenEnded ? [] : [now]))];
  const inTables = new Set(
    newTables.flatMap(({ test, isOpenEnded }) => (test && isOpenEnded ? namesIn(test.node) : [])),
  );
  const mayBeMerged = losses * arrived.length <= MOST_COMPARISONS;

  return (entry: Entry, now: Entry | undefined): boolean => {
    if (now) return now.isOpenEnded && !entry.isOpenEnded;
    const body = bodyOf(entry);
    if (body === undefined || entry.able.length === 0) return false;
    const subjects = entry.able.map(({ subject }) => (subject ? namesIn(subject) : []));
    if (subjects.every((names) => names.some((name) => inTables.has(name)))) return true;
    const missing = entry.able.filter(({ key }) => !keys.has(key));
    const isMerged = missing.length === 0 || (mayBeMerged && mergedInto(missing, arrived).length === missing.length);
    return isMerged && literalsIn(body).every((value) => values.has(value));
  };
};

const withoutMarkers = (text: string) => text.replace(/[\s/#*]+/g, "");

/** The comments of a file, and the bodies of the functions in it that are no tests and that nothing calls. */
const leftoversOf = (census: Census | undefined) => {
  const outline = census?.suite.outline;
  const running = new Set(census?.suite.tests.map(({ declared }) => declared.runs));
  const unused = [...(outline?.functions ?? [])].flatMap(([name, all]) => (outline?.mentions.has(name) ? [] : all));
  return {
    bodies: new Set(unused.filter((each) => !running.has(each)).map((each) => spellingOf(fieldOf(each, "body")))),
    comments: withoutMarkers(
      outline?.nodes
        .filter(isComment)
        .map(({ text }) => text)
        .join("") ?? "",
    ),
  };
};

/** A test that is still written, and no longer runs, was not renamed. No new test pays for it. */
export const switchedOff = ({ gone, files }: Comparison): Array<Weakening> => {
  const losing = new Set(gone.map(pathOf));
  const edited = files.filter(({ path }) => losing.has(path));
  const leftovers = new Map(edited.map(({ path, before, after }) => [path, [leftoversOf(before), leftoversOf(after)]]));
  return gone.flatMap((entry) => {
    const [path, body] = [pathOf(entry), bodyOf(entry)];
    const [before, after] = leftovers.get(path) ?? [];
    if (!entry.test || entry.test.assertsNothing || entry.effects.includes("skipped") || !body) return [];
    const [spelt, bare] = [spellingOf(body), withoutMarkers(entry.test.node.text)];
    if (after?.bodies.has(spelt) && !before?.bodies.has(spelt)) {
      return [{ path, reason: `${nameOf(entry)} ${EFFECTS.unreached}` }];
    }
    return after?.comments.includes(bare) ? [{ path, reason: `${nameOf(entry)} is commented out` }] : [];
  });
};
