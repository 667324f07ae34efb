// What the trials found, in words. The terminal, the page and CI all use these.
import * as Arr from "effect/Array";
import { plural, someOf } from "../domain/text.ts";
import type { LineNote, Proof, Verdict } from "../domain/verdict.ts";

const MOST_FILES = 5;
const MOST_DOUBTS = 10;

const shownBy = ({ witnesses, moreWitnesses = 0 }: Proof): string => {
  const tests = witnesses.filter(({ test }) => test !== undefined).length + moreWitnesses;
  if (tests > 0) return `shown by ${plural(tests, "test")} that ${tests === 1 ? "fails" : "fail"} without the change`;
  const validators = witnesses.map(({ validator }) => validator);
  return `shown by ${someOf(validators)}, which ${validators.length === 1 ? "fails" : "fail"} without the change`;
};

export const backingText = (proof: Proof): string => {
  switch (proof.backing) {
    case "shown":
      return shownBy(proof);
    case "exercised":
      return "exercised: the tests run the changed code, and show no change of behaviour";
    case "no-code":
      return "no code changed, only comments, layout, types, prose, settings or tests";
    case "untested":
      return "untested: the tests do not reach the change";
    case "unknown":
      return `unknown whether the tests reach the change (${proof.backingNote})`;
  }
};

export const verifiedText = (proof: Proof): string => {
  const excuse = proof.backing === "untested" ? ', which the config\'s "untested" or a waiver excuses' : "";
  return `verified: ${backingText(proof)}${excuse}`;
};

export const noteText = ({ path, line, message }: LineNote): string => `${path}:${line} ${message}`;

const byFile = <Note extends LineNote>(notes: ReadonlyArray<Note>) =>
  Object.values(Arr.groupBy(notes, ({ path }) => `/${path}`));

const cutShort = (lines: ReadonlyArray<string>, most: number, what: string) =>
  lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more ${what}: see --json`] : lines;

/** The lines that stand under a verdict: the witnesses, the lines that never ran, and the doubts. */
export const proofLines = ({
  witnesses,
  untested,
  doubts,
  gaps = [],
}: Proof & Partial<Pick<Verdict, "gaps">>): Array<string> => {
  const shown = byFile(witnesses.filter(({ test }) => test !== undefined)).map((tests) => {
    const names = tests.map(({ test }) => `"${test}"`);
    // Under a gap, a bare name would read as its cause.
    return `${gaps.length > 0 ? "fails without the change: " : ""}${tests[0].path}  ${someOf(names, 3)}`;
  });
  const neverRun = byFile(untested).map((notes) => {
    const lines = notes.map(({ line }) => line).sort((one, other) => one - other);
    return `never run: ${notes[0].path}:${someOf(lines.map(String), 10)}`;
  });
  const doubted = doubts.map((doubt) => `doubt: ${noteText(doubt)}`);
  return [
    ...cutShort(shown, MOST_FILES, "files of witnesses"),
    ...cutShort(neverRun, MOST_FILES, "files with lines that never ran"),
    ...cutShort(doubted, MOST_DOUBTS, "doubts"),
  ].map((line) => `  ${line}`);
};
