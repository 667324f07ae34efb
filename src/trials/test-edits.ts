// What a change did to an old test, as far as reading its two versions tells.
import { ancestorsOf, type SyntaxNode, type SyntaxTree } from "../analysis/syntax/tree.ts";
import { adaptationsBetween, gravestOf, type Judged } from "../analysis/tests/adaptation.ts";
import { onlyMocksOthers } from "../analysis/tests/additions.ts";
import { changedExpectationsIn } from "../analysis/tests/expectations.ts";
import { findWritten } from "../analysis/tests/result-names.ts";
import { testsIn, type WrittenTest } from "../analysis/tests/suite.ts";
import type { TestResult } from "../domain/run.ts";
import type { LineNote } from "../domain/verdict.ts";
import type { ChangedFile, TriedChange } from "./change.ts";
import type { OldRun } from "./old-run.ts";

/** Each is compared with a test that lost its title, to see whether it is that test. */
const MOST_NEW_TITLES = 20;

const testsOf = (tree: SyntaxTree | undefined) => (tree ? testsIn(tree) : []);

/** The files that the run undid. A test file that moved is one file, under its old path. */
const filesUndone = ({ files }: TriedChange, { edits }: OldRun): Array<ChangedFile> => {
  const undone = files.filter(({ path }) => edits.has(path));
  const added = new Set(undone.filter(({ kind }) => kind === "added"));
  const kept = undone
    .filter((file) => !added.has(file))
    .map((file) => {
      const titles = new Set(file.kind === "deleted" ? testsOf(file.before).map(({ name }) => name) : []);
      const successor = [...added].find(({ after }) => testsOf(after).some(({ name }) => titles.has(name)));
      if (successor) added.delete(successor);
      return successor ? { ...file, after: successor.after } : file;
    });
  return [...kept, ...added];
};

const expectationsIn = ({ before, after }: ChangedFile) =>
  before && after ? changedExpectationsIn(before, after) : [];

const asNote = ({ path, line, message }: LineNote): LineNote => ({ path, line, message });

/** What is found in each file. Nothing is, in one that is neither new tests nor code in two versions. */
const forEachEdit = <Found>(
  files: ReadonlyArray<ChangedFile>,
  ofNewTests: Found,
  ofEdit: (before: SyntaxTree, after: SyntaxTree) => Found,
): Array<Found | undefined> =>
  files.map(({ kind, before, after }) => {
    if (kind === "added") return testsOf(after).length > 0 ? ofNewTests : undefined;
    return before && after && ofEdit(before, after);
  });

const areNested = (one: SyntaxNode, other: SyntaxNode) =>
  one === other || ancestorsOf(one).includes(other) || ancestorsOf(other).includes(one);

const judging = (old: WrittenTest | undefined, now: WrittenTest | undefined): Judged => ({
  includes: (test) => [old, now].some((each) => each && areNested(each.node, test)),
  titles: old && now && [old.name, now.name],
});

export const testEditsIn = (change: TriedChange, run: OldRun) => {
  const files = filesUndone(change, run);
  const expectations = new Map(files.map((file) => [file, expectationsIn(file)]));
  const sourcePaths = change.source.map(({ path }) => path);
  const mocksOthers = forEachEdit(change.tests, true, (before, after) =>
    onlyMocksOthers(before, after, sourcePaths, change.changedNames),
  );
  const ofAll = { onlyMocksOthers: mocksOthers.every(Boolean) || undefined };

  const adaptationOf = (judged: Judged) =>
    gravestOf(forEachEdit(files, [], (before, after) => adaptationsBetween([before, after], change, judged)));

  /** The test of the same title, or else one of a new title that says the same. */
  const successorIn = ({ before, after }: ChangedFile, old: WrittenTest | undefined, name: string) => {
    const sameTitle = findWritten(testsOf(after), name);
    if (sameTitle || old === undefined) return sameTitle;
    const oldTitles = new Set(testsOf(before).map((test) => test.name));
    return testsOf(after)
      .filter((test) => !oldTitles.has(test.name))
      .slice(0, MOST_NEW_TITLES)
      .find((test) => adaptationOf(judging(old, test)) !== undefined);
  };

  const ofTest = ({ path, name, line }: TestResult) => {
    const file = files.find((each) => each.path === path);
    if (file === undefined) {
      const adaptation = adaptationOf(judging(undefined, undefined));
      return { ...ofAll, line, isEdited: false, adaptation, editedIn: run.blamed, expectations: [] };
    }
    const old = findWritten(testsOf(file.before), name);
    const now = successorIn(file, old, name);
    const all = expectations.get(file) ?? [];
    const own = all.filter(({ test }) => test !== undefined && test === (now ?? old)?.name);
    return {
      ...ofAll,
      line: now?.line ?? own[0]?.line,
      isEdited: old === undefined || old.node.text !== now?.node.text,
      adaptation: old && now && adaptationOf(judging(old, now)),
      // A table or a constant outside every test may hold what it expects.
      expectations: (own.length > 0 ? own : all.filter(({ test }) => test === undefined)).map(asNote),
    };
  };

  const ofEveryTest = () => ({
    ...ofAll,
    isEdited: true,
    adaptation: adaptationOf({ includes: () => true }),
    expectations: [...expectations.values()].flat().map(asNote),
  });

  return { ofTest, ofEveryTest };
};
