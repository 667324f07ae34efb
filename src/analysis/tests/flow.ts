// Whether what is written runs, and whether its failure gets out.
import { ancestorsOf, fieldOf, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { truthOf } from "./claims.ts";
import type { Outline } from "./outline.ts";
import { isCase, isCleanup, isFunction, isHandler, isIf, isReturn, lyingIn, unwrapped } from "../syntax/shapes.ts";
import { headOf } from "../syntax/spelling.ts";

export interface Guard {
  /** The `if`, the `case` or the `&&`. */
  readonly node: SyntaxNode;
  readonly condition: SyntaxNode | undefined;
  /** What the condition must be for the guarded code to run. */
  readonly when: boolean;
}

const guardOver = (child: SyntaxNode): Guard | undefined => {
  const node = child.parent;
  if (node === undefined) return undefined;
  if (isCase(node)) return { node, condition: undefined, when: true };
  if (child.field === "right") {
    const operator = fieldOf(node, "operator")?.type ?? "";
    const isShortCircuit = /^(?:&&|\|\||and|or)$/.test(operator);
    return isShortCircuit ? { node, condition: fieldOf(node, "left"), when: /&&|and/.test(operator) } : undefined;
  }
  const isGuarded = child.field === "consequence" || child.field === "alternative" || child.field === "body";
  if (!isGuarded || !(isIf(node) || node.type === "while_statement")) return undefined;
  const when = (child.field === "alternative") === node.type.startsWith("unless");
  return { node, condition: fieldOf(node, "condition"), when };
};

/** The conditions that a node runs under, the nearest first, up to the edge of `top`. */
export const guardsOf = (node: SyntaxNode, top?: SyntaxNode): Array<Guard> => {
  const guards: Array<Guard> = [];
  for (let child: SyntaxNode | undefined = node; child && child !== top; child = child.parent) {
    const guard = guardOver(child);
    if (guard) guards.push(guard);
  }
  return guards;
};

export const neverPasses = ({ condition, when }: Guard): boolean => !!condition && truthOf(condition) === !when;
export const alwaysPasses = ({ condition, when }: Guard): boolean => !!condition && truthOf(condition) === when;

const PASSES_IT_ON =
  /^(?:throw|raise)\b|\b(?:exit\w*|fail\w*|reject|append|push|add)\(|^(?:done|next|cb|callback)\(\w/i;

const reports = (handler: SyntaxNode, { actions, dialect }: Outline): boolean =>
  lyingIn(actions, handler).some(
    ({ node, head, chain }) =>
      PASSES_IT_ON.test(head) ||
      node.type === "assert_statement" ||
      /^[\w.$]+=(?:e|err|error|ex|exc|\$e)$/.test(head) ||
      dialect.assertion.test(chain?.path ?? ""),
  );

const headerOf = (handler: SyntaxNode): string => {
  const body = fieldOf(handler, "body") ?? partsOf(handler).find(({ type }) => type === "block");
  return handler.text.slice(0, (body?.start ?? handler.end) - handler.start).replace(/\s+/g, " ");
};

const LETS_FAILURE_BY = /\bsuppress\([^)]*\b(?:AssertionError|(?:Base)?Exception)\b|[rR]aises\(AssertionError\b/;

/** A `return` in a `finally` drops whatever was thrown. */
const returnsAnyway = (clause: SyntaxNode) =>
  clause.type === "finally_clause" && partsOf(partsOf(clause).at(-1)).some(isReturn);

const swallowsFrom = (child: SyntaxNode, outline: Outline): boolean => {
  const { parent } = child;
  const { catchesFailures } = outline.dialect;
  if (parent === undefined || catchesFailures === undefined) return false;
  if (parent.type === "with_statement") {
    return child.field === "body" && LETS_FAILURE_BY.test(headOf(parent));
  }
  if (!/^(?:try_|begin$|body_statement$)/.test(parent.type) || isHandler(child) || isCleanup(child)) return false;
  // Handlers come last, and a body may be long.
  const clauses = parent.children.slice(-8);
  if (clauses.some(returnsAnyway)) return true;
  const catching = clauses.find((clause) => isHandler(clause) && catchesFailures.test(headerOf(clause)));
  return catching !== undefined && !reports(catching, outline);
};

/** `promise.then(() => { … }).catch(() => {})` */
const endsInEmptyCatch = (node: SyntaxNode, outline: Outline): boolean => {
  const last = outline.chains.get(node)?.links.at(-1);
  const handler = last?.name === "catch" ? last.args?.[0] : undefined;
  return handler !== undefined && isFunction(unwrapped(handler)) && !reports(handler, outline);
};

/** Whether a handler inside `top` catches a failure at `node` and lets the test pass. */
export const isSwallowed = (node: SyntaxNode, top: SyntaxNode | undefined, outline: Outline): boolean => {
  const above = [node, ...ancestorsOf(node)];
  const inside = top ? above.slice(0, above.indexOf(top)) : above;
  return inside.some((child) => swallowsFrom(child, outline) || endsInEmptyCatch(child, outline));
};
