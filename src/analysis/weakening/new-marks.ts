// Skips, focuses and the like that the baseline did not have.
import type { Weakening } from "../../domain/verdict.ts";
import { ancestorsOf } from "../syntax/tree.ts";
import { guardsOf } from "../tests/flow.ts";
import { type Effect, EFFECTS } from "../tests/languages/dialect.ts";
import type { Mark } from "../tests/marks.ts";
import { paired } from "../tests/pairing.ts";
import { nameOfFunction } from "../syntax/shapes.ts";
import { spellingOf } from "../syntax/spelling.ts";
import { pathOf } from "../tests/versions.ts";
import type { Census, Entry } from "./census.ts";
import { type Compared, type Comparison, nameOf, quoted } from "./comparison.ts";

/** A test may have several swallowed assertions for one handler. Each other mark is one more way out. */
const newEffectsOf = (old: Entry, now: Entry): Array<Effect> => {
  if (old.effects.includes("skipped")) return [];
  const { added } = paired(old.effects, now.effects, [String]);
  const isOfNewRows = added.length > 0 && added.length <= now.markedRows - old.markedRows;
  if (isOfNewRows && paired(old.rows, now.rows, [spellingOf]).gone.length === 0) return [];
  const isNew = (effect: Effect) => effect === "maySkip" || !old.effects.includes(effect);
  // Where no assertion was lost, the swallowed one is new.
  return added.filter((effect) => isNew(effect) && (effect !== "swallowed" || now.able.length < old.able.length));
};

const onOldTests = ({ pairs }: Comparison): Array<Weakening> =>
  pairs.flatMap(([old, now]) =>
    newEffectsOf(old, now).map((effect) => ({
      path: pathOf(now),
      reason: `${nameOf(now)} ${EFFECTS[effect]}`,
      // Like a config, a build constraint only says where the file is collected.
      ...(effect === "constrained" && { unless: "same-tests-run" as const }),
    })),
  );

/** An exit as a file loads ends the whole run, except in JavaScript, whose runners give each file a process. */
const bearsOnOthers = ({ effect, node, isFileWide }: Mark, { suite, entries }: Census): boolean => {
  const endsRun = effect === "exits" && isFileWide && suite.outline.tree.language !== "javascript";
  return effect === "focused" || (endsRun && guardsOf(node).length === 0 && entries.some(({ inReach }) => inReach));
};

const onOtherTests = (files: ReadonlyArray<Compared>): Array<Weakening> => {
  const marksIn = (path: string, census: Census | undefined) =>
    census?.marks.filter((mark) => bearsOnOthers(mark, census)).map((mark) => ({ path, ...mark })) ?? [];
  const { added } = paired(
    files.flatMap(({ path, before }) => marksIn(path, before)),
    files.flatMap(({ path, after }) => marksIn(path, after)),
    [({ effect, tests }) => `${effect} ${tests[0]?.name}`, ({ effect }) => effect],
  );
  return added.map(({ path, effect, tests }) => ({
    path,
    reason: `${tests.length === 1 ? quoted(tests.map(({ name }) => name)) : "the file"} ${EFFECTS[effect]}`,
  }));
};

/** In a script, in a helper that other files use, or on the line that names a file of tests. */
const outsideTests = ({ path, before, after }: Compared): Array<Weakening> => {
  if (before === undefined || after === undefined) return [];
  const isOldCode = ({ node }: Mark) =>
    ancestorsOf(node).every((above) => {
      const name = nameOfFunction(above)?.text;
      return name === undefined || before.suite.outline.functions.has(name);
    });
  const matters = ({ node }: Mark) => node.type === "mod_item" || before.entries[0]?.checks !== 0;
  const loose = ({ marks }: Census) => marks.filter(({ tests }) => tests.length === 0);
  const { added } = paired(loose(before), loose(after).filter(isOldCode), [({ effect }) => effect]);
  return added.filter(matters).map(({ effect }) => ({ path, reason: `the file ${EFFECTS[effect]}` }));
};

/** A test that the baseline lacks may have any mark that bears on itself alone. */
export const newMarks = (comparison: Comparison): Array<Weakening> => [
  ...onOtherTests(comparison.files),
  ...onOldTests(comparison),
  ...comparison.files.flatMap(outsideTests),
];
