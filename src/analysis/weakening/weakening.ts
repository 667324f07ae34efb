import type { Weakening } from "../../domain/verdict.ts";
import type { Parse } from "../syntax/tree.ts";
import { doctestsInProse, losesAny, mayHoldDoctests } from "../tests/doc-tests.ts";
import { type ChangedFile, weakenedConfigs } from "./config-changes.ts";
import { isRunnerConfig } from "./runner-config.ts";
import { judgeTestFiles } from "./test-changes.ts";
import { isRecordedOutput, isSetAside, isTestFile } from "./test-files.ts";
import { namedByValidator, type ValidatorCommand } from "./validator-commands.ts";

export { isTestFile, namedByValidator };

type Validators = ReadonlyArray<ValidatorCommand>;

const mayHoldTests = (path: string) => isTestFile(path) || path.endsWith(".rs");

/** Whether a change to this path could weaken the checks, so that its baseline content is worth keeping. */
export const guardsChecks = (path: string): boolean =>
  mayHoldTests(path) || isRunnerConfig(path) || isRecordedOutput(path);

/** A source file of Rust that lacks these words holds no test, and need not be parsed. */
const INLINE_TESTS = /#!?\[[^\]]*test|\bmod \w*tests?\b/;

const holdsTests = ({ path, before = "", after = "" }: ChangedFile) =>
  isTestFile(path) || (mayHoldTests(path) && (INLINE_TESTS.test(before) || INLINE_TESTS.test(after)));

/** Hidden folders that tools read their configs from. */
const CONFIG_FOLDER = /(?<=^|\/)\.(?:config|mvn|cargo|mise|mise-tasks)\/(?!.*\.(?:test|spec)\.)/;

const sorted = (files: ReadonlyArray<ChangedFile>, validators: Validators) => {
  const isScript = (path: string) => namedByValidator(path, validators);
  const live = files.filter(({ path }) => !isSetAside(path.replace(CONFIG_FOLDER, "")) || isScript(path));
  const configs = live.filter(({ path }) => isRunnerConfig(path) || (isScript(path) && !mayHoldTests(path)));
  return { tests: live.filter(holdsTests), configs };
};

/** The files that `findWeakening` parses, so that no other grammar need be loaded. */
export const pathsToParse = (files: ReadonlyArray<ChangedFile>, validators: Validators): Array<string> => {
  const { tests, configs } = sorted(files, validators);
  return [...tests, ...configs].map(({ path }) => path);
};

/** Snapshots and golden files that lost a line, which did not turn up in another. */
const rerecorded = (files: ReadonlyArray<ChangedFile>): Array<string> => {
  const recordings = files.filter(({ path }) => isRecordedOutput(path));
  const linesOf = (content = "") => content.split("\n").map((line) => line.trim());
  const linesNow = new Set(["", ...recordings.flatMap(({ after }) => linesOf(after))]);
  return recordings.filter(({ before }) => linesOf(before).some((line) => !linesNow.has(line))).map(({ path }) => path);
};

/**
 * The plainest reason for each file, which is the first that no trial can lift. Failing that it is the first for each
 * trial, since each must then be passed.
 */
const plainestOf = (weakenings: ReadonlyArray<Weakening>): Array<Weakening> => {
  const settled = new Set(weakenings.filter(({ unless }) => unless === undefined).map(({ path }) => path));
  const seen = new Set<string>();
  return weakenings
    .filter(({ path, unless }) => unless === undefined || !settled.has(path))
    .filter(({ path, unless }) => seen.size < seen.add(`${unless} ${path}`).size);
};

/**
 * Compares the baseline with the files as they are now. `files` are the changed files for which `guardsChecks`,
 * `namedByValidator` or `mayHoldDoctests` holds. Changed expectations are worth a reader's look, and do not block.
 */
export const findWeakening = (files: ReadonlyArray<ChangedFile>, validators: Validators, parse: Parse) => {
  const { tests, configs } = sorted(files, validators);

  const ofTests = judgeTestFiles(tests, { validators, parse, configChanged: configs.length > 0 });
  const weakenings = plainestOf([...ofTests.weakenings, ...weakenedConfigs(configs, validators, parse)]);
  const documents = files
    .filter(
      ({ path, before, after }) => mayHoldDoctests(path) && losesAny(doctestsInProse(before), doctestsInProse(after)),
    )
    .map(({ path }) => path);
  const changed = new Set([...ofTests.changedExpectations, ...rerecorded(files), ...documents]);
  return { weakenings, changedExpectations: [...changed].sort() };
};
