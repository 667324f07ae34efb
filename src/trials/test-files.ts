// The test files as they are now: where a runner's result is written, and which tests back no code.
import * as Effect from "effect/Effect";
import { grammarOf } from "../analysis/syntax/grammars.ts";
import { type Parse, type SyntaxTree, withEdits } from "../analysis/syntax/tree.ts";
import { isHelper } from "../analysis/tests/paths.ts";
import { findWritten } from "../analysis/tests/result-names.ts";
import { marksOf } from "../analysis/tests/marks.ts";
import { assertionsIn, emptyingEdits, suiteOf, testsIn, type WrittenTest } from "../analysis/tests/suite.ts";
import type { TestResult } from "../domain/run.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import { parserFor } from "../platform/parser.ts";
import { type Edits, type Version, written } from "./lab.ts";

export interface TestFile {
  readonly tree: SyntaxTree;
  readonly tests: ReadonlyArray<WrittenTest>;
}

/** The file, with each test that asserts nothing emptied. */
export const withoutIdleTests = (parse: Parse, tree: SyntaxTree): SyntaxTree => {
  const idle = testsIn(tree).filter(({ assertsNothing }) => assertsNothing);
  return idle.length === 0 ? tree : (parse(tree.path, withEdits(tree.text, emptyingEdits(tree, idle))) ?? tree);
};

/** Reads each test file once, when it is first asked for. `known` are trees that have been parsed already. */
export const testFileReader = (root: string, known: ReadonlyArray<SyntaxTree>) => {
  const trees = new Map(known.map((tree) => [tree.path, tree]));
  const read = new Map<string, TestFile | undefined>();

  const parsed = Effect.fnUntraced(function* (path: string) {
    if (grammarOf(path) === undefined) return undefined;
    const text = yield* (yield* Files).readText(`${root}/${path}`).pipe(orIfUnreadable(undefined));
    return text === undefined ? undefined : (yield* parserFor([path]))(path, text);
  });

  const fileAt = Effect.fnUntraced(function* (path: string | undefined) {
    if (path === undefined) return undefined;
    if (!read.has(path)) {
      const tree = trees.get(path) ?? (yield* parsed(path));
      read.set(path, tree && { tree, tests: testsIn(tree) });
    }
    return read.get(path);
  });

  const find = Effect.fnUntraced(function* ({ path, name }: TestResult) {
    const file = yield* fileAt(path);
    return file && findWritten(file.tests, name);
  });

  return { fileAt, find };
};

export type TestFileReader = ReturnType<typeof testFileReader>;

/** A script that has no way to fail but to crash. Node takes one for a test, and Python's runners only load it. */
const isIdleScript = ({ tree, tests }: TestFile, results: ReadonlyArray<TestResult>): boolean => {
  if (tests.length > 0 || results.length === 0 || assertionsIn(tree).length > 0) return false;
  if (tree.language === "javascript") return results.filter(({ path }) => path === tree.path).length === 1;
  const definesNothing = !/^\s*(?:def|class) |^\w+ *=/m.test(tree.text);
  return tree.language === "python" && /(?:^|\/)test_[^/]*$/.test(tree.path) && !isHelper(tree.path) && definesNothing;
};

/** The tests that are expected to fail, and do. JavaScript's runners report those as passed, and others as skipped. */
const failingAsExpected = ({ tree }: TestFile, skipped: ReadonlyArray<WrittenTest | undefined>): Array<WrittenTest> =>
  marksOf(suiteOf(tree))
    .flatMap(({ effect, tests }) => (effect === "mayFail" ? tests : []))
    .filter((test) => tree.language === "javascript" || skipped.includes(test));

/** The edits that empty the tests which back no code: those that assert nothing, and those that do not pass in `results`. */
export const emptyingIdleTests = Effect.fnUntraced(function* (
  reader: TestFileReader,
  paths: ReadonlyArray<string>,
  results: ReadonlyArray<TestResult>,
) {
  const failed = results.filter(({ outcome }) => outcome === "failed");
  const edits = new Map<string, Version>();
  for (const path of new Set([...paths, ...failed.flatMap((test) => test.path ?? [])])) {
    const file = yield* reader.fileAt(path);
    if (file === undefined) continue;
    const writtenAs = (outcome: TestResult["outcome"]) =>
      results
        .filter((test) => test.path === path && test.outcome === outcome)
        .map(({ name }) => findWritten(file.tests, name));
    // A test may run the code and then skip itself, and an expected failure is reported as skipped.
    const failing = new Set([...writtenAs("failed"), ...writtenAs("skipped")]);
    // One row of a table may fail while the others pass.
    if (failing.size > 0) for (const test of writtenAs("passed")) failing.delete(test);
    const inverted = [...new Set(failingAsExpected(file, writtenAs("skipped")))];
    const idle = file.tests.filter((test) => !inverted.includes(test) && (test.assertsNothing || failing.has(test)));
    const emptying = [...emptyingEdits(file.tree, idle), ...emptyingEdits(file.tree, inverted, true)];
    if (emptying.length > 0) edits.set(path, written(withEdits(file.tree.text, emptying)));
    else if (isIdleScript(file, results)) edits.set(path, written(""));
  }
  return edits as Edits;
});
