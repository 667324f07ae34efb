// Which of a run's failing tests are known, which fail on the baseline too, and which are new.
import * as Arr from "effect/Array";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import { sha256 } from "../domain/digest.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import { type Failures, hasFailed, testId, type TestResult } from "../domain/run.ts";

const MOST_NAME_LENGTH = 300;
const MOST_NEW = 20;

/** The runners' hooks know a shortened name by this ending. */
const markOf = (id: string): string => ` #${sha256(id).slice(0, 8)}`;

/** A test's name as a ledger or a config may hold it. One that had to be masked or cut ends in a digest of the whole. */
export const listedName = (id: string): string => {
  const shown = maskSecrets(id).slice(0, MOST_NAME_LENGTH);
  return shown === id ? id : shown + markOf(id);
};

/** The entry of `knownFailures` that stands for this test. */
export const knownName = ({ knownFailures = [] }: Pick<ValidatorConfig, "knownFailures">, id: string) => {
  if (knownFailures.length === 0) return undefined;
  if (knownFailures.includes(id)) return id;
  const mark = markOf(id);
  return knownFailures.find((name) => name.endsWith(mark));
};

/** The known failures, less those that pass here. A trial holds those to account like any other test. */
export const stillKnown = (validator: ValidatorConfig, tests: ReadonlyArray<TestResult> = []): Array<string> => {
  if (validator.knownFailures === undefined) return [];
  const listed = (some: ReadonlyArray<TestResult>) => new Set(some.map((test) => knownName(validator, testId(test))));
  const [passing, failing] = [
    listed(tests.filter(({ outcome }) => outcome === "passed")),
    listed(tests.filter(hasFailed)),
  ];
  return validator.knownFailures.filter((name) => failing.has(name) || !passing.has(name));
};

export const areAllOld = (failures: Failures): boolean => failures.old.length > 0 && failures.new.length === 0;

export const unknownFailures = (validator: ValidatorConfig, tests: ReadonlyArray<TestResult> = []) =>
  tests.filter((test) => hasFailed(test) && knownName(validator, testId(test)) === undefined);

const countsOf = (tests: ReadonlyArray<TestResult>) => {
  const counts = new Map<string, number>();
  for (const id of tests.filter(hasFailed).map(testId)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
};

/**
 * Those of `failing` that fail in `other` too. A file that does not load has a name of its own, so it says nothing of
 * the tests in it. Tests that share a name cannot be told apart, so none is taken if more of them fail here.
 */
export const alsoFailingIn = (failing: ReadonlyArray<TestResult>, other: ReadonlyArray<TestResult> = []) => {
  const [here, there] = [countsOf(failing), countsOf(other)];
  return failing.filter((test) => (there.get(testId(test)) ?? 0) >= (here.get(testId(test)) ?? Infinity));
};

const namesOf = (tests: ReadonlyArray<TestResult>) => Arr.dedupe(tests.map((test) => listedName(testId(test))));

/** What a run's event says of its failures. `old` are among `tests`. */
export const sortedFailures = (
  validator: ValidatorConfig,
  tests: ReadonlyArray<TestResult>,
  old: ReadonlyArray<TestResult>,
): Failures => {
  const isOld = new Set(old);
  const others = namesOf(unknownFailures(validator, tests).filter((test) => !isOld.has(test)));
  const known = tests.filter(hasFailed).flatMap((test) => knownName(validator, testId(test)) ?? []);
  return {
    old: namesOf(old),
    new: others.slice(0, MOST_NEW),
    omitted: others.length > MOST_NEW ? others.length - MOST_NEW : undefined,
    known: unlessEmpty(Arr.dedupe(known)),
  };
};
