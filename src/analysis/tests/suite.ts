// The tests of one file, as they are written.
import { ancestorsOf, type SyntaxNode, type SyntaxTree, type TextEdit } from "../syntax/tree.ts";
import { type Assertion, readAssertions, testAround } from "./assertions.ts";
import { checkerOf } from "./checking.ts";
import type { Declared } from "./languages/dialect.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { type Repeats, repeatsIn } from "./repeats.ts";
import { functionAround, holds, lyingIn, nameOfFunction } from "../syntax/shapes.ts";

export interface WrittenTest {
  /** Its own name, as it is written. */
  readonly name: string;
  /** The names of the groups, classes, modules and tests around it, the outermost first. */
  readonly groups: Array<string>;
  readonly line: number;
  readonly node: SyntaxNode;
  /** Those that can fail, its subtests' included. */
  readonly assertions: Array<SyntaxNode>;
  /** It surely checks nothing, beyond that the code does not crash. */
  readonly assertsNothing: boolean;
  readonly declared: Declared;
}

export interface Suite {
  readonly outline: Outline;
  readonly tests: ReadonlyArray<WrittenTest>;
  /** Those that cannot fail too. */
  readonly assertions: ReadonlyArray<Assertion>;
  readonly repeatsOf: (node: SyntaxNode) => Repeats;
}

const CLOSING_HOOK = /^(?:after|tear_?down)/i;

/** The scopes whose tests are each followed by a hook that asserts. */
const checkedAfterwards = (outline: Outline, assertions: ReadonlyArray<Assertion>): Array<SyntaxNode> => {
  const isClosingHook = (node: SyntaxNode) =>
    CLOSING_HOOK.test(nameOfFunction(node)?.text ?? outline.chains.get(node)?.path ?? "");
  const hooks = assertions.flatMap(({ node, flaw, isBare }) =>
    flaw || isBare ? [] : ancestorsOf(node).filter(isClosingHook),
  );
  return hooks.map((hook) => ancestorsOf(hook).find((above) => outline.declared.has(above)) ?? outline.tree.root);
};

/** A subtest may leave the checking to its parent: to a handler that it sets off, or to what follows it. */
const isCheckedByParent = (subtest: SyntaxNode, outline: Outline, assertions: ReadonlyArray<Assertion>): boolean => {
  const parent = testAround(subtest, outline);
  if (parent === undefined) return false;
  const own = lyingIn(assertions, parent).filter(({ node, flaw }) => !flaw && testAround(node, outline) === parent);
  const { runs } = outline.declared.get(parent) ?? {};
  return own.some(({ node }) => node.start >= subtest.end || functionAround(node) !== runs);
};

const readSuite = (tree: SyntaxTree): Suite => {
  const outline = outlineOf(tree);
  const assertions = readAssertions(outline);
  const checks = checkerOf(outline, assertions);
  const checkedScopes = checkedAfterwards(outline, assertions);
  const tests = [...outline.declared]
    .filter(([, { kind }]) => kind === "test")
    .map(([node, declared]): WrittenTest => {
      const around = ancestorsOf(node).flatMap((above) => outline.declared.get(above) ?? []);
      const isChecked =
        declared.isChecked ||
        checkedScopes.some((scope) => holds(scope, node)) ||
        isCheckedByParent(node, outline, assertions);
      return {
        name: declared.name,
        groups: around.flatMap(({ kind, name }) => (kind === "case" ? [] : [name])).reverse(),
        line: (declared.runs?.field === "definition" ? declared.runs : node).line,
        node,
        assertions: lyingIn(assertions, node).flatMap((assertion) => (assertion.flaw ? [] : [assertion.node])),
        assertsNothing: !isChecked && (declared.runs === undefined || !checks(declared.runs)),
        declared,
      };
    });
  return { outline, tests, assertions, repeatsOf: repeatsIn(outline) };
};

const suites = new WeakMap<SyntaxTree, Suite>();

/** A tree is read once, however many questions are asked of it. */
export const suiteOf = (tree: SyntaxTree): Suite => {
  const suite = suites.get(tree) ?? readSuite(tree);
  suites.set(tree, suite);
  return suite;
};

export const testsIn = (tree: SyntaxTree): Array<WrittenTest> => [...suiteOf(tree).tests];

/** All that can fail, also in helpers and in a plain script that fails by throwing. */
export const assertionsIn = (tree: SyntaxTree): Array<SyntaxNode> => {
  const able = suiteOf(tree).assertions.filter(({ flaw }) => flaw === undefined);
  const isScript = able.every(({ isBare }) => isBare);
  return able.filter(({ isBare }) => isScript || !isBare).map(({ node }) => node);
};

/** With these edits the tests run nothing, and pass unless they `mustFail`. The file still compiles, and every line keeps its number. */
export const emptyingEdits = (tree: SyntaxTree, tests: ReadonlyArray<WrittenTest>, mustFail = false): Array<TextEdit> =>
  tests.flatMap(({ declared: { runs } }) => (runs && suiteOf(tree).outline.dialect.emptying(runs, mustFail)) ?? []);
