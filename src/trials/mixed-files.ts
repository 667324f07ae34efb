// A source file may hold tests too: Rust's inline tests, and examples in documentation.
import { compareCode } from "../analysis/code/compare.ts";
import { inlineTestsDiffer, withTestsOf } from "../analysis/code/inline-tests.ts";
import type { Parse, SyntaxTree } from "../analysis/syntax/tree.ts";
import { docTestsIn, withDocumentationOf } from "../analysis/tests/doc-tests.ts";
import { type Version, written } from "./lab.ts";

/** The two versions that cross the sides of one file. */
export interface Crossed {
  readonly oldTestsOnNewSource: Version;
  readonly newTestsOnOldSource: Version;
}

const docTestsDiffer = (one: SyntaxTree | undefined, other: SyntaxTree | undefined) =>
  docTestsIn(one).join("\0") !== docTestsIn(other).join("\0");

const withDocTestsOf = (parse: Parse, code: SyntaxTree, tests: SyntaxTree): SyntaxTree => {
  const tree = docTestsDiffer(code, tests) ? parse(code.path, withDocumentationOf(code, tests)) : undefined;
  // Lines that look alike may have been paired across the end of a docstring.
  return tree && !tree.hasError && !compareCode(code, tree).changesCode ? tree : code;
};

/** Absent where the file holds no tests, or the same ones as before. */
export const crossed = (parse: Parse, before: SyntaxTree | undefined, after: SyntaxTree): Crossed | undefined => {
  const hasInlineChange = inlineTestsDiffer(before, after);
  if (!hasInlineChange && !(before && docTestsDiffer(before, after))) return undefined;
  const combined = (code: SyntaxTree, tests: SyntaxTree | undefined) => {
    const documented = tests ? withDocTestsOf(parse, code, tests) : code;
    return written(hasInlineChange ? withTestsOf(documented, tests) : documented.text);
  };
  return {
    oldTestsOnNewSource: combined(after, before),
    newTestsOnOldSource: before ? combined(before, after) : { bytes: undefined },
  };
};
