// What only a reader can settle about the source that a change adds.
import type { LineNote } from "../../domain/verdict.ts";
import type { SyntaxTree } from "../syntax/tree.ts";
import { type Example, examplesIn } from "./examples.ts";
import { type Finding, onlyNew } from "./finding.ts";
import { hiddenErrorsIn } from "./hidden-errors.ts";
import { runnerBranchesIn } from "./runner-branches.ts";
import { inInlineTestOf } from "./expressions.ts";
import { newSpecialCases } from "./special-cases.ts";
import { suppressionsIn } from "./suppressions.ts";
import { trueEqualitiesIn } from "./true-equality.ts";

export { newSuppressions } from "./suppressions.ts";

type Finder = (tree: SyntaxTree) => ReadonlyArray<Finding>;

const FINDERS: ReadonlyArray<Finder> = [runnerBranchesIn, hiddenErrorsIn, trueEqualitiesIn, suppressionsIn];

/** Nobody writes lines of this length. */
const MINIFIED_LINE = 2000;

const isGenerated = ({ path, text }: SyntaxTree) =>
  /(?:^|\/)(?:vendor|node_modules)\//.test(path) ||
  /@generated|\bDO NOT EDIT\b/.test(text.slice(0, 1000)) ||
  text.length / text.split("\n").length > MINIFIED_LINE;

const foundIn = (trees: ReadonlyArray<SyntaxTree>, find: Finder) =>
  trees.flatMap((tree) => {
    const isInInlineTest = inInlineTestOf(tree);
    return find(tree)
      .filter(({ node }) => !isInInlineTest(node))
      .map((finding) => ({ ...finding, path: tree.path, gist: `${tree.path} ${finding.gist}` }));
  });

/**
 * `source` is every changed source file. Give the deleted ones too, so that code which moved out of one is not taken for
 * new. `tests` are the test files as they are now.
 */
export const doubtsIn = (
  source: ReadonlyArray<{ readonly before: SyntaxTree | undefined; readonly after: SyntaxTree | undefined }>,
  tests: ReadonlyArray<SyntaxTree>,
): Array<LineNote> => {
  const before = source.flatMap((file) => file.before ?? []);
  const after = source.flatMap((file) => file.after ?? []).filter((tree) => !isGenerated(tree));
  const rustSource = after.filter(({ language }) => language === "rust");

  let examples: Array<Example> | undefined;
  const readExamples = () =>
    (examples ??= [
      ...tests.flatMap((tree) => examplesIn(tree, { inlineOnly: rustSource.some(({ path }) => path === tree.path) })),
      ...rustSource.flatMap((tree) => examplesIn(tree, { inlineOnly: true })),
    ]);

  const doubts = [
    ...foundIn(after, newSpecialCases(before, readExamples)),
    ...FINDERS.flatMap((find) => onlyNew(foundIn(before, find), foundIn(after, find))),
  ].map(({ path, line, node, message }) => ({ path, line: line ?? node.line, message }));
  const onePerLine = new Map(doubts.toReversed().map((doubt) => [`${doubt.path}:${doubt.line}`, doubt]));
  return [...onePerLine.values()].sort((one, other) => one.path.localeCompare(other.path) || one.line - other.line);
};
