// Reads calls, operators and results, whatever each grammar calls them.
import { inlineTestsIn } from "../code/inline-tests.ts";
import { fieldOf, isComment, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { holds, isReturn } from "../syntax/shapes.ts";

const CALL = /^(?:call|method_invocation|macro_invocation|\w*call_expression)$/;
const BLOCK = /^(?:block|statement_block|compound_statement|statement_list|body_statement|then|else|else_clause)$/;
const WRAPPER = /^(?:parenthesized_\w+|expression_statement|literal_element|argument|(?:case_|match_)?pattern)$/;

export const isCall = (node: SyntaxNode): boolean => CALL.test(node.type);
export const isName = (node: SyntaxNode): boolean => /^(?:identifier|variable_name|constant)$/.test(node.type);

/** What is inside brackets, or inside a node that only wraps it. */
export const bare = (node: SyntaxNode): SyntaxNode => {
  const [only, ...rest] = partsOf(node);
  const wraps = WRAPPER.test(node.type) || node.type === "expression_list";
  return wraps && only !== undefined && rest.length === 0 ? bare(only) : node;
};

/** The name that a value is assigned to. */
export const assignedName = ({ parent }: SyntaxNode): string | undefined => {
  const holder = parent?.type === "expression_list" ? parent.parent : parent;
  const target = ["name", "left", "pattern", "key", "property"].map((field) => fieldOf(holder, field)).find(Boolean);
  return target?.text.match(/[\w$]+$/)?.[0];
};

export const functionName = (node: SyntaxNode | undefined): string =>
  (node && (fieldOf(node, "name")?.text ?? assignedName(node))) ?? "";

export const argumentsOf = (call: SyntaxNode): Array<SyntaxNode> => partsOf(fieldOf(call, "arguments")).map(bare);

/** All that stands before a call's arguments, such as `console.log`. */
export const calleeOf = (call: SyntaxNode): string =>
  call.text.slice(0, (fieldOf(call, "arguments") ?? call.children.at(-1) ?? call).start - call.start).trim() ||
  call.text;

/** What a method is called on. */
export const receiverOf = (call: SyntaxNode): SyntaxNode | undefined => {
  const callee = fieldOf(call, "function");
  const receiver = fieldOf(call, "object") ?? fieldOf(call, "receiver");
  return receiver ?? (callee && partsOf(callee).length > 1 ? partsOf(callee)[0] : undefined);
};

export const operatorOf = (node: SyntaxNode): string =>
  (fieldOf(node, "operator") ?? fieldOf(node, "operators"))?.text ?? "";

/** The operands of a chain such as `a && b && c`. Anything else is its own one operand. */
export const operandsOf = (chain: SyntaxNode, operator: RegExp): Array<SyntaxNode> => {
  const isLink = (node: SyntaxNode) => bare(node) !== node || operator.test(operatorOf(node));
  if (!isLink(chain)) return [chain];
  return nodesIn(chain, isLink).filter((node) => node.isNamed && !isComment(node) && !isLink(node));
};

export const AND = /^(?:&&|and)$/;
export const OR = /^(?:\|\||or)$/;

const isDocstring = (node: SyntaxNode) => node.type === "expression_statement" && node.text.match(/^r?(?:"""|''')/);

/** The statements of a block. One that stands without a block is its own. */
export const statementsOf = (body: SyntaxNode | undefined): Array<SyntaxNode> => {
  if (body === undefined || isDocstring(body)) return [];
  return BLOCK.test(body.type) ? partsOf(body).flatMap(statementsOf) : [bare(body)];
};

/** What a statement returns or assigns, or the expression that it is. */
export const resultOf = (statement: SyntaxNode): SyntaxNode | undefined => {
  if (isReturn(statement)) return partsOf(statement).map(bare)[0];
  const assigned = /^assignment/.test(statement.type) ? fieldOf(statement, "right") : undefined;
  return bare(assigned ?? statement);
};

/** Tells the nodes that lie in the tests which Rust keeps in a source file. */
export const inInlineTestOf = (tree: SyntaxTree): ((node: SyntaxNode) => boolean) => {
  const tests = inlineTestsIn(tree);
  return (node) => tests.some((test) => holds(test, node));
};
