import { ancestorsOf, fieldOf, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { alwaysHolds, type Claim, claimOfCall, claimOfCondition } from "./claims.ts";
import { guardsOf, isSwallowed, neverPasses } from "./flow.ts";
import type { Action, Outline } from "./outline.ts";
import { functionAround, isFunction, isHandler, isIf, nameOfFunction } from "../syntax/shapes.ts";
import { spellingOf } from "../syntax/spelling.ts";

export interface Assertion extends Claim {
  /** For `if got != want { t.Error(…) }`, the whole `if`. */
  readonly node: SyntaxNode;
  /** The same for two that differ only in layout. */
  readonly key: string;
  /** Why it cannot fail, if so. */
  readonly flaw: "trivial" | "dead" | "swallowed" | undefined;
  /** It is a `throw` or the like that stands in no test, so it checks something only in a script that is run. */
  readonly isBare: boolean;
}

/** The nearest test around a node. */
export const testAround = (node: SyntaxNode, { declared }: Outline): SyntaxNode | undefined =>
  ancestorsOf(node).find((above) => (declared.get(above)?.kind ?? "group") !== "group");

/** A failure under an `if` claims that the condition does not hold. */
const guardedFailure = (failure: SyntaxNode) => {
  const [guard] = guardsOf(failure, functionAround(failure));
  if (guard?.condition === undefined)
    return { node: failure, key: "fails", subject: undefined, matcher: "fails", expected: [] };
  const node = isIf(guard.node) ? guard.node : failure;
  const key = `${spellingOf(fieldOf(node, "initializer"))} ${guard.when} ${spellingOf(guard.condition)}`;
  return { node, key, ...claimOfCondition(guard.condition, !guard.when) };
};

const writtenAt = ({ node, head, chain }: Action, outline: Outline) => {
  const { dialect, declared } = outline;
  if (dialect.failure.test(head)) return { ...guardedFailure(node), isBare: false };
  const condition = node.type === "assert_statement" ? partsOf(node)[0] : undefined;
  if (condition) return { node, key: spellingOf(condition), ...claimOfCondition(condition, true), isBare: false };
  if (chain && !declared.has(node) && dialect.assertion.test(chain.path)) {
    return { node, key: spellingOf(node), ...claimOfCall(chain, dialect), isBare: false };
  }
  if (!dialect.raising.test(head) || head.startsWith("Err(")) return undefined;
  const test = testAround(node, outline);
  if (test === undefined) return { ...guardedFailure(node), isBare: true };
  // Elsewhere in a test it is a stub that throws, or a handler that throws again.
  const isOwn = ancestorsOf(node).find((above) => isFunction(above) || isHandler(above)) === declared.get(test)?.runs;
  const failure = guardedFailure(node);
  return isOwn && failure.node !== node ? { ...failure, isBare: false } : undefined;
};

/** Whether a node is inside a function that has a name of its own, and that nothing can call. */
export const isInUnusedFunction = (node: SyntaxNode, top: SyntaxNode | undefined, outline: Outline): boolean => {
  const above = ancestorsOf(node);
  return (top ? above.slice(0, above.indexOf(top)) : above).some((holder) => {
    if (holder.parent?.type === "expression_statement" && holder.type === "arrow_function") return true;
    const name = nameOfFunction(holder);
    if (name === undefined || outline.mentions.has(name.text) || outline.declared.has(holder)) return false;
    const [parent, grandparent, outer] = ancestorsOf(holder);
    const isCalledFromOutside = [parent, grandparent, outer].some((each) => each?.type === "export_statement");
    const isMember = /method/.test(holder.type) || /class|impl|decorated/.test(`${parent?.type} ${grandparent?.type}`);
    return !isCalledFromOutside && !isMember && (top !== undefined || outline.tree.language === "javascript");
  });
};

const flawOf = (node: SyntaxNode, claim: Claim, outline: Outline): Assertion["flaw"] => {
  const test = testAround(node, outline);
  const titles = ancestorsOf(node).flatMap((above) => outline.declared.get(above)?.name ?? []);
  const called = outline.chains.get(node)?.links.at(-1)?.name ?? "";
  const isOwnHelper = /^assert./.test(called) && outline.functions.has(called);
  if (!isOwnHelper && alwaysHolds(claim, titles.join(" "))) return "trivial";
  if (guardsOf(node).some(neverPasses) || (test && isInUnusedFunction(node, test, outline))) return "dead";
  return isSwallowed(node, test, outline) ? "swallowed" : undefined;
};

/** All that a file asserts, in the text's order. */
export const readAssertions = (outline: Outline): Array<Assertion> => {
  const byNode = new Map<SyntaxNode, Assertion>();
  for (const action of outline.actions) {
    const written = writtenAt(action, outline);
    if (written === undefined || byNode.has(written.node)) continue;
    byNode.set(written.node, { ...written, flaw: flawOf(written.node, written, outline) });
  }
  return [...byNode.values()].sort((one, other) => one.node.start - other.node.start);
};
