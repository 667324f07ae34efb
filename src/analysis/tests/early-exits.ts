// Leaving a test, a row of its table or a group of tests before the checks that are still written there.
import { ancestorsOf, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { testAround } from "./assertions.ts";
import { alwaysPasses, guardsOf, neverPasses } from "./flow.ts";
import type { Placed } from "./languages/dialect.ts";
import { holds, isFunction, isHandler, isLoop, isReturn, lyingIn } from "../syntax/shapes.ts";
import { spellingOf } from "../syntax/spelling.ts";
import type { Suite } from "./suite.ts";
import { listOver } from "./tables.ts";

/** A `return` that hands back no work and no error. */
const RETURNS_NOTHING = /^(?:true|True|None|null|nil|undefined|Ok\(\(\)\)|done\(\)|Promise\.resolve\(\)|)$/;

const isContinue = ({ type }: SyntaxNode) => type === "continue_statement" || type === "continue_expression";

const exitAt = (node: SyntaxNode, { outline, assertions, tests }: Suite): Placed | undefined => {
  const above = ancestorsOf(node);
  const leaves = above.find(isContinue(node) ? isLoop : isFunction) ?? outline.tree.root;
  const guards = guardsOf(node, leaves);
  const isInHandler = above.some((each) => isHandler(each) && holds(leaves, each));
  const isCertain = !isInHandler && guards.every(alwaysPasses);
  if (guards.some(neverPasses)) return undefined;
  if (!isCertain && !RETURNS_NOTHING.test(spellingOf(partsOf(node)[0]))) return undefined;

  const rest = { start: node.end, end: leaves.end };
  const test = testAround(node, outline);
  if (test === undefined) {
    return lyingIn(tests, rest).length > 0
      ? { effect: isCertain ? "skipped" : "maySkip", node, scope: rest }
      : undefined;
  }
  const leavesTest = outline.declared.get(test)?.runs === leaves;
  // Any other function is a stub or a callback.
  if (!leavesTest && !isLoop(leaves) && listOver(leaves, outline) === undefined) return undefined;
  const ahead = lyingIn(assertions, rest);
  const checksThroughCalls = leavesTest && lyingIn(assertions, leaves).length === 0;
  const isCheck = (action: SyntaxNode) => checksThroughCalls || outline.declared.has(action);
  if (ahead.length === 0 && !lyingIn(outline.actions, rest).some((action) => isCheck(action.node))) return undefined;
  if (isCertain) return { effect: "cutShort", node };

  // A guard that follows an assertion only stops a test that has failed already.
  const hasAsserted = lyingIn(assertions, { start: leaves.start, end: node.start }).length > 0;
  const expectsError = isInHandler && ahead.every(({ matcher }) => matcher === "fails");
  return hasAsserted || expectsError ? undefined : { effect: "maySkip", node };
};

export const earlyExits = (suite: Suite): Array<Placed> =>
  suite.outline.nodes.filter((node) => isReturn(node) || isContinue(node)).flatMap((node) => exitAt(node, suite) ?? []);
