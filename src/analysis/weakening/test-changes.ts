import { grammarOf, type LanguageId } from "../syntax/grammars.ts";
import type { Parse, SyntaxTree } from "../syntax/tree.ts";
import { changedExpectationsOf } from "../tests/expectations.ts";
import { addTo } from "../tests/outline.ts";
import { suiteOf } from "../tests/suite.ts";
import { takeCensus } from "./census.ts";
import { CONVENTIONS } from "./collected.ts";
import { compareTests } from "./comparison.ts";
import type { ChangedFile } from "./config-changes.ts";
import { emptiedTests, fewerAssertions, madeConditional } from "./lost-assertions.ts";
import { movedOutOfReach, removedTests, unhookedModules } from "./lost-tests.ts";
import { newMarks } from "./new-marks.ts";
import { switchedOff } from "./remains.ts";
import { isHelper } from "./test-files.ts";
import { weakenedUnread } from "./unread-tests.ts";
import { namedByValidator, reachOf, type ValidatorCommand } from "./validator-commands.ts";

interface Setting {
  readonly validators: ReadonlyArray<ValidatorCommand>;
  readonly parse: Parse;
  /** A runner's config or script changed too. */
  readonly configChanged: boolean;
}

interface Parsed {
  readonly path: string;
  readonly before: SyntaxTree | undefined;
  readonly after: SyntaxTree | undefined;
}

/** The files of one language are judged together, so that what moves between them is no loss. */
const judgeLanguage = (files: ReadonlyArray<Parsed>, language: LanguageId, { validators, configChanged }: Setting) => {
  const existing = files.filter(({ before }) => before !== undefined).map(({ path }) => path);
  const isInReach = reachOf(validators, CONVENTIONS[language], existing);
  const comparison = compareTests(
    files.map(({ path, before, after }) => {
      const inReach = isInReach(path);
      const isRun = (inReach && !isHelper(path)) || namedByValidator(path, validators);
      const censusOf = (tree: SyntaxTree | undefined) => tree && takeCensus(suiteOf(tree), { inReach, isRun });
      return { path, before: censusOf(before), after: censusOf(after) };
    }),
  );
  const removed = removedTests(comparison, configChanged);
  const weakenings = [
    ...switchedOff(comparison),
    ...removed,
    ...movedOutOfReach(comparison, configChanged),
    ...newMarks(comparison),
    ...emptiedTests(comparison),
    ...unhookedModules(comparison),
    ...madeConditional(comparison),
    // The assertions of a lost test are not lost a second time.
    ...fewerAssertions(comparison).filter(({ path }) => !removed.some((each) => each.path === path)),
  ];
  return { weakenings, changedExpectations: changedExpectationsOf(comparison.pairs).map(({ path }) => path) };
};

export const judgeTestFiles = (files: ReadonlyArray<ChangedFile>, setting: Setting) => {
  const byLanguage = new Map<LanguageId, Array<Parsed>>();
  const unread: Array<ChangedFile> = [];
  for (const file of files) {
    const { path } = file;
    const texts = [file.before, file.after];
    const trees = texts.map((text) => (text === undefined ? undefined : setting.parse(path, text)));
    const language = grammarOf(path)?.language;
    const isRead = texts.every((text, index) => text === undefined || trees[index] !== undefined);
    if (language && isRead) addTo(byLanguage, language, { path, before: trees[0], after: trees[1] });
    else unread.push(file);
  }
  const judged = [...byLanguage].map(([language, parsed]) => judgeLanguage(parsed, language, setting));
  return {
    weakenings: [...judged.flatMap(({ weakenings }) => weakenings), ...weakenedUnread(unread)],
    changedExpectations: judged.flatMap(({ changedExpectations }) => changedExpectations),
  };
};
