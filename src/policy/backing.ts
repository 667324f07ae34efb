// What backs a change: its witnesses, and which of its code the tests run.
import type { Matcher } from "../domain/globs.ts";
import type { Miss, RedTest, TrialFacts, TriedFile } from "../domain/trials.ts";
import type { Backing, LineNote } from "../domain/verdict.ts";

/** Failing for want of a new function shows nothing. The test must fail when that is there and does nothing. */
export const isWitness = ({ needsNewCode, onIdleCode }: RedTest): boolean => !needsNewCode || onIdleCode === "failed";

const missedIn = (files: ReadonlyArray<TriedFile>, ...kinds: Array<Miss["kind"]>) =>
  files.filter(({ missed }) => missed.some(({ kind }) => kinds.includes(kind)));

/** An import runs whenever its file loads, so what runs on load counts only where nothing else changed. */
const filesNotReached = (files: ReadonlyArray<TriedFile>): Array<TriedFile> => {
  if (files.some(({ ran }) => ran > 0)) return [];
  const inFunctions = missedIn(files, "statement");
  if (inFunctions.length > 0) return inFunctions;
  return files.some(({ ranOnLoad }) => ranOnLoad > 0) ? [] : missedIn(files, "load");
};

interface Backed {
  readonly backing: Backing;
  /** The files that make it `untested` or `unknown`. */
  readonly because: ReadonlyArray<TriedFile>;
}

const backingOf = (files: ReadonlyArray<TriedFile>, { redTests, hasTests }: TrialFacts): Backed => {
  if (files.length === 0) return { backing: "no-code", because: [] };
  const seen = files.filter(({ unseen }) => unseen === undefined);
  const withIdleFunctions = missedIn(seen, "stub", "function", "unchecked");
  if (withIdleFunctions.length > 0) return { backing: "untested", because: withIdleFunctions };
  if (redTests.some(isWitness)) return { backing: "shown", because: [] };

  const notRun = hasTests ? [...new Set([...missedIn(seen, "branch"), ...filesNotReached(seen)])] : seen;
  if (notRun.length > 0) return { backing: "untested", because: notRun };
  const unseen = files.filter((file) => !seen.includes(file));
  return unseen.length > 0 ? { backing: "unknown", because: unseen } : { backing: "exercised", because: [] };
};

/** `blocking` are the files for which the work is unverified. Excused code speaks only where no other code changed. */
export const judgeBacking = (facts: TrialFacts, isExcused: Matcher) => {
  const unexcused = facts.files.filter(({ path }) => !isExcused(path));
  const product = unexcused.filter(({ isAside }) => !isAside);
  const counted = [product, unexcused].find((files) => files.length > 0);
  const { backing, because } = backingOf(counted ?? facts.files, facts);
  return { backing, because, blocking: backing === "untested" && counted !== undefined ? because : [] };
};

const missText = ({ kind, name }: Miss): string => {
  const within = name === undefined ? "" : ` in ${name}`;
  switch (kind) {
    case "stub":
      return `the new function ${name} is a stub`;
    case "function":
      return `no test runs the new function ${name}`;
    case "unchecked":
      return `the checks pass when the new function ${name} does nothing`;
    case "branch":
      return `no test runs this new branch${within}`;
    case "statement":
    case "load":
      return `no test runs this line${within}`;
  }
};

export const untestedLines = (files: ReadonlyArray<TriedFile>): Array<LineNote> =>
  files
    .filter(({ unseen }) => unseen === undefined)
    .flatMap(({ path, missed }) => missed.map((miss) => ({ path, line: miss.line, message: missText(miss) })));
