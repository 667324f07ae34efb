// What the output of a failed run says about why it failed.
import { escape as escapeRegExp } from "effect/RegExp";
import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { hasFailed, testId, type TestResult } from "../../domain/run.ts";
import { looksSandboxed } from "./output.ts";

export interface FailedRun {
  readonly tests: ReadonlyArray<TestResult> | undefined;
  readonly tail: string;
}

const NOT_RUNNABLE_CODES = [126, 127];
const NOT_INSTALLED =
  /command not found|: not found$|is not recognized as an internal|could not determine executable|\bspawn(?:Sync)? \S+ ENOENT|executable file not found|Cannot find (?:module|package) '|No module named/m;

/** Whether a run failed for want of a program, a module or a permission, which no change to the files need cure. */
export const looksBlocked = (exitCode: number | null, output: string): boolean =>
  exitCode === null || NOT_RUNNABLE_CODES.includes(exitCode) || NOT_INSTALLED.test(output) || looksSandboxed(output);

const OTHER_TROUBLE =
  /Unhandled (?:Error|Rejection)|coverage.*(?:threshold|fail.under|not reached)|threshold.*not met|stopping after \d+ fail|Interrupted: \d+ error/i;

/** Whether a runner says that it gave up part of the way, or that more than its tests failed. */
export const showsOtherTrouble = (output: string): boolean => OTHER_TROUBLE.test(stripVTControlCharacters(output));

/** Such as `TypeError`, `ENOENT` and `panic`. A message may hold a time or a path, but these stay as they are. */
const ERROR_KIND = /\b(?:[A-Z]\w*(?:Error|Exception)|E[A-Z]{4,}(?=[:'])|ERR_[A-Z_]+|panic(?=:))\b/g;

const kindsIn = ({ tail }: FailedRun) => new Set(stripVTControlCharacters(tail).match(ERROR_KIND));

/** The lines of a file that the output points to. */
const linesIn = ({ tail }: FailedRun, path: string): Set<number> => {
  const place = new RegExp(`(?<![\\w.-])${escapeRegExp(posix.basename(path))}(?::|", line )(\\d+)`, "g");
  return new Set(Array.from(stripVTControlCharacters(tail).matchAll(place), ([, line]) => Number(line)));
};

/** Tells the lines from a test's own to the next test's. Where the runner gives none, that is the whole file. */
const isWithin = ({ path, line: first }: TestResult, tests: ReadonlyArray<TestResult>) => {
  if (first === undefined) return () => true;
  const later = tests.filter((test) => test.path === path).map(({ line = 0 }) => (line > first ? line : Infinity));
  const next = later.reduce((least, line) => Math.min(least, line), Infinity);
  return (line: number) => line >= first && line < next;
};

/**
 * Those of `failing` that fail in `copy` as they do in `real`: at the same lines, and with no other kind of error.
 * Both ran the same version of the tests.
 */
export const failingAlike = (failing: ReadonlyArray<TestResult>, real: FailedRun, copy: FailedRun) => {
  const idsIn = ({ tests = [] }: FailedRun) => new Set(tests.filter(hasFailed).map(testId));
  const [failedInReal, failedInCopy, realKinds] = [idsIn(real), idsIn(copy), kindsIn(real)];
  // A test that fails only in the copy brings errors of its own, which say nothing of the others.
  const hasOwnFailures = [...failedInCopy].some((id) => !failedInReal.has(id));
  if (!hasOwnFailures && [...kindsIn(copy)].some((kind) => !realKinds.has(kind))) return [];

  const otherLines = new Map<string | undefined, Array<number>>();
  for (const path of new Set(failing.flatMap((test) => test.path ?? []))) {
    const inReal = linesIn(real, path);
    // A long output keeps only its end.
    if (inReal.size > 0)
      otherLines.set(
        path,
        [...linesIn(copy, path)].filter((line) => !inReal.has(line)),
      );
  }
  return failing.filter((test) => {
    const others = otherLines.get(test.path) ?? [];
    return failedInCopy.has(testId(test)) && (others.length === 0 || !others.some(isWithin(test, copy.tests ?? [])));
  });
};
