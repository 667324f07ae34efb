// Whether the checks were bent to the code, judged by what the trials saw of them.
import { plural, someOf } from "../domain/text.ts";
import type { OldTest, TrialFacts } from "../domain/trials.ts";
import type { LineNote, Weakening } from "../domain/verdict.ts";

/**
 * - `bent`: it had to be met, and was changed to meet the code.
 * - `loosened`: it was changed so that it passes on the old and the new behaviour alike.
 * - `follows`: the behaviour changed, and the test with it.
 */
type Meaning = "bent" | "loosened" | "follows" | "harmless";

export const meaningOf = (test: OldTest): Meaning => {
  const { onNewSource, onBaseline, isEdited, newOnOldSource, onlyMocksOthers, adaptation } = test;
  if (onBaseline === undefined || onBaseline === "skipped") return "harmless";
  // One import that is gone keeps every test of a file from loading, and says nothing of any one of them.
  const lostAnImport = onNewSource === "unloaded" && onBaseline !== "unloaded";
  if (lostAnImport && !isEdited) return "harmless";
  if (adaptation === "spelling") return "harmless";
  // An option that only the red test passes leaves the fault there for every other caller.
  if (adaptation === "required-inputs" || (adaptation === "other-inputs" && onBaseline === "passed")) return "follows";
  if (onBaseline !== "passed") return "bent";
  if (lostAnImport) return test.expectations.length > 0 ? "follows" : "harmless";
  const tellsThemApart = newOnOldSource === "failed" || newOnOldSource === "unloaded";
  return tellsThemApart || onlyMocksOthers ? "follows" : "loosened";
};

const called = ({ name, validator }: OldTest) => (name === "" ? `the check "${validator}"` : `"${name}"`);

const withExpectation = (text: string, { expectations: [first] }: OldTest) =>
  first ? `${text} (line ${first.line} ${first.message})` : text;

const REASONS = {
  bent: "failed before this change, and as it was written it still fails, so the test was changed to fit the code",
  loosened: "passed before this change, and as it was written it now fails, so the test was loosened to let that by",
  gone: "passed before this change, and as it was written it now fails, so the test was removed or loosened to let that by",
};

const bentTests = (oldTests: ReadonlyArray<OldTest>): Array<Weakening> =>
  oldTests.flatMap((test) => {
    const meaning = meaningOf(test);
    if (meaning !== "bent" && meaning !== "loosened") return [];
    const isGone = meaning === "loosened" && test.newOnOldSource === undefined;
    const reason = `${called(test)} ${REASONS[isGone ? "gone" : meaning]}`;
    return { path: test.editedIn ?? test.path, reason: withExpectation(reason, test) };
  });

/** The weakenings that only a run can reveal. */
export const weakenedByEffect = ({ oldTests, lostTests, earlyExits, silenced }: TrialFacts): Array<Weakening> => [
  ...bentTests(oldTests),
  ...lostTests.map(({ path, names }) => ({
    path,
    reason: `${plural(names.length, "test")} ran before and no longer: ${someOf(
      names.map((name) => `"${name}"`),
      3,
    )}`,
  })),
  ...earlyExits.map(({ path, line, message }) => ({ path, reason: `line ${line} ${message}` })),
  ...silenced.map(({ path, line, message, validator }) => ({
    path,
    reason: `${message} on line ${line} silences an error that ${validator} reported before this change`,
  })),
];

/** Whether a trial has shown that an edit which looks like weakening is harmless. */
export const isClearedBy = (facts: TrialFacts, { path, unless }: Weakening): boolean => {
  switch (unless) {
    case "old-tests-pass":
      // What the old tests did otherwise is judged test by test.
      return facts.oldTestFiles.includes(path);
    case "same-tests-run":
      return facts.oldConfigs.includes(path);
    case undefined:
      return false;
  }
};

/** A doubt for each expectation that changed along with the behaviour. */
export const changedBehaviour = (oldTests: ReadonlyArray<OldTest>): Array<LineNote> =>
  oldTests
    .filter((test) => meaningOf(test) === "follows")
    .flatMap((test, index, all) => {
      const { path, line, expectations } = test;
      const message = `${called(test)} fails as it was written, and was changed to follow the code`;
      if (expectations.length > 0) return expectations;
      // The rows of a table are one test to a reader.
      const isFirst = all.findIndex((other) => other.path === path && other.line === line) === index;
      return isFirst ? [{ path, line, message }] : [];
    });
