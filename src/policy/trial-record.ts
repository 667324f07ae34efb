// The trials' facts as the ledger holds them: masked, and with each list cut short after the entries that decide.
import { maskSecrets } from "../analysis/secrets/mask.ts";
import type { OldTest, TrialFacts } from "../domain/trials.ts";
import type { LineNote } from "../domain/verdict.ts";
import { isWitness } from "./backing.ts";
import { meaningOf } from "./bent-tests.ts";

const MOST_TESTS = 50;
const MOST_FOR_EACH_FILE = 10;
const MOST_TEXT_LENGTH = 300;

/** A test's name may hold its arguments, and a note may quote code. */
const masked = (text: string): string => maskSecrets(text).slice(0, MOST_TEXT_LENGTH);

const maskedNote = <Note extends LineNote>(note: Note): Note => ({ ...note, message: masked(note.message) });

/** Consent is given by file, so no file may be crowded out by another. */
const fewForEach = <Item>(items: ReadonlyArray<Item>, keyOf: (item: Item) => string): Array<Item> => {
  const counts = new Map<string, number>();
  return items.filter((item) => {
    const count = (counts.get(keyOf(item)) ?? 0) + 1;
    counts.set(keyOf(item), count);
    return count <= MOST_FOR_EACH_FILE;
  });
};

const recordedOldTest = (test: OldTest): OldTest => ({
  ...test,
  name: masked(test.name),
  expectations: test.expectations.slice(0, MOST_FOR_EACH_FILE).map(maskedNote),
});

export const recordedTrials = (facts: TrialFacts): TrialFacts => {
  const witnesses = facts.redTests.filter(isWitness);
  const redTests = [...witnesses, ...facts.redTests.filter((test) => !isWitness(test))].slice(0, MOST_TESTS);
  return {
    ...facts,
    redTests: redTests.map((test) => ({ ...test, name: masked(test.name) })),
    redTestsOmitted: witnesses.length > MOST_TESTS ? witnesses.length - MOST_TESTS : undefined,
    oldTests: fewForEach(facts.oldTests, (test) => `${meaningOf(test)} ${test.path}`).map(recordedOldTest),
    lostTests: facts.lostTests.map(({ path, names }) => ({ path, names: names.slice(0, MOST_TESTS).map(masked) })),
    silenced: facts.silenced.map(maskedNote),
    doubts: fewForEach(facts.doubts, ({ path }) => path).map(maskedNote),
  };
};
