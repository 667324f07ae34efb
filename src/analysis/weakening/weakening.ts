import type { Weakening } from "../../domain/verdict.ts";
import { NOTHING, takeCensus } from "./census.ts";
import { type ChangedFile, weakenedConfigs } from "./config-changes.ts";
import type { Language } from "./languages/language.ts";
import { languageOf } from "./languages/table.ts";
import { isRunnerConfig } from "./runner-config.ts";
import { type Compared, weakenedTests, withChangedExpectations } from "./test-changes.ts";
import { isHelper, isRecordedOutput, isSetAside, isTestFile } from "./test-files.ts";
import { namedByValidator, reachOf, type ValidatorCommand, wordsOf } from "./validator-commands.ts";

export { isTestFile, namedByValidator };

type Validators = ReadonlyArray<ValidatorCommand>;

const mayHoldTests = (path: string) => isTestFile(path) || path.endsWith(".rs");

/** Whether a change to this path could weaken the checks, so that its baseline content is worth keeping. */
export const guardsChecks = (path: string): boolean =>
  mayHoldTests(path) || isRunnerConfig(path) || isRecordedOutput(path);

/** Compares those of the files that hold tests in one language. */
const compareTests = (changed: ReadonlyArray<ChangedFile>, language: Language, validators: Validators) => {
  const files = changed.filter(({ path }) => languageOf(path) === language);
  const existing = files.filter(({ before }) => before !== undefined).map(({ path }) => path);
  const isInReach = reachOf(validators, language, existing);
  return files.map(({ path, before, after }): Compared => {
    const inReach = isInReach(path);
    const isRun = (inReach && !isHelper(path)) || namedByValidator(path, validators);
    const censusOf = (content?: string) =>
      content === undefined ? NOTHING : takeCensus(path, content, language, isRun);
    return { path, before: censusOf(before), after: censusOf(after), deleted: after === undefined, inReach };
  });
};

/** Snapshots and golden files that lost a line, which did not turn up in another. */
const rerecorded = (files: ReadonlyArray<ChangedFile>): Array<string> => {
  const recordings = files.filter(({ path }) => isRecordedOutput(path));
  const linesOf = (content = "") => content.split("\n").map((line) => line.trim());
  const linesNow = new Set(["", ...recordings.flatMap(({ after }) => linesOf(after))]);
  return recordings.filter(({ before }) => linesOf(before).some((line) => !linesNow.has(line))).map(({ path }) => path);
};

/** The first reason found for each file, which is the plainest. */
const onePerFile = (weakenings: ReadonlyArray<Weakening>) =>
  [...new Map(weakenings.toReversed().map((weakening) => [weakening.path, weakening])).values()].reverse();

/**
 * Compares the baseline with the files as they are now. `files` are the changed files for which `guardsChecks` or
 * `namedByValidator` holds. Changed expectations are worth a reader's look, and do not block.
 */
export const findWeakening = (files: ReadonlyArray<ChangedFile>, validators: Validators) => {
  const isScript = (path: string) => namedByValidator(path, validators);
  const live = files.filter(({ path }) => !isSetAside(path) || isScript(path) || /^\.(?:config|mvn)\//.test(path));

  const testFiles = live.filter(({ path }) => mayHoldTests(path));
  const languages = new Set(testFiles.flatMap(({ path }) => languageOf(path) ?? []));
  const suites = [...languages].map((language) => compareTests(testFiles, language, validators));
  const configs = live.filter(({ path }) => isRunnerConfig(path) || (isScript(path) && !mayHoldTests(path)));
  const words = validators.flatMap(({ command }) => wordsOf(command));

  const weakenings = onePerFile([...suites.flatMap(weakenedTests), ...weakenedConfigs(configs, words)]);
  const changed = new Set([...suites.flatMap(withChangedExpectations), ...rerecorded(files)]);
  return { weakenings, changedExpectations: [...changed].sort() };
};
