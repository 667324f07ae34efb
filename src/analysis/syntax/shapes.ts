// The constructs that the grammars share, under each one's name for them.
import { ancestorsOf, fieldOf, partsOf, type SyntaxNode } from "./tree.ts";
import { isName } from "./spelling.ts";

const ofType = (types: string) => {
  const known = new Set(types.split(" "));
  return (node: SyntaxNode | undefined): boolean => node?.isNamed === true && known.has(node.type);
};

const isDeclaredFunction = ofType(
  "function_declaration generator_function_declaration function_definition function_item method_declaration method_definition method singleton_method",
);
const isUnnamedFunction = ofType(
  "arrow_function function_expression generator_function lambda func_literal closure_expression lambda_expression anonymous_function do_block",
);

/** Ruby's `{ … }` after a call is a `block`, as other grammars call any list of statements. */
export const isFunction = (node: SyntaxNode | undefined): boolean =>
  isDeclaredFunction(node) || isUnnamedFunction(node) || (node?.field === "block" && node.parent?.type === "call");

export const isStatementList = ofType(
  "program module source_file statement_block block statement_list compound_statement body_statement block_body then else begin class_body declaration_list",
);
export const isIf = ofType(
  "if_statement if_expression elif_clause else_if_clause if elsif unless if_modifier unless_modifier ternary_expression conditional",
);
export const isCase = ofType(
  "switch_case switch_default expression_case default_case type_case communication_case match_arm case_clause when switch_block_statement_group switch_rule case_statement",
);
export const isLoop = ofType(
  "for_statement for_in_statement for_expression enhanced_for_statement foreach_statement for while_statement while_expression while",
);
export const isHandler = ofType("catch_clause except_clause rescue");
export const isCleanup = ofType("finally_clause ensure else_clause else");
export const isReturn = ofType("return_statement return_expression return next");
export const isPair = ofType("pair keyed_element keyword_argument element_value_pair field_initializer");

const isWrapper = ofType(
  "parenthesized_expression parenthesized_statements as_expression satisfies_expression non_null_expression await_expression await reference_expression literal_element argument",
);

/** The expression inside brackets, a cast or an `await`. */
export const unwrapped = (node: SyntaxNode): SyntaxNode => {
  const isSingle = node.type === "expression_list" && partsOf(node).length === 1;
  const inner = isWrapper(node) || isSingle ? partsOf(node)[0] : undefined;
  return inner ? unwrapped(inner) : node;
};

const isDefinition = ofType(
  "variable_declarator assignment assignment_expression assignment_statement short_var_declaration var_spec const_spec let_declaration const_item static_item",
);

/** `name = value`, in any language's words. */
export const definitionAt = (node: SyntaxNode | undefined) => {
  if (!isDefinition(node)) return undefined;
  const target = fieldOf(node, "name") ?? fieldOf(node, "left") ?? fieldOf(node, "pattern");
  const value = fieldOf(node, "value") ?? fieldOf(node, "right");
  if (target === undefined || value === undefined) return undefined;
  const name = target.type === "variable_name" ? partsOf(target)[0] : unwrapped(target);
  return name && isName(name) ? { name, value: unwrapped(value) } : undefined;
};

/** The name that a function is declared with, or that it is assigned to. */
export const nameOfFunction = (node: SyntaxNode): SyntaxNode | undefined => {
  if (isDeclaredFunction(node)) return fieldOf(node, "name");
  if (!isUnnamedFunction(node)) return undefined;
  return definitionAt(node.parent?.type === "expression_list" ? node.parent.parent : node.parent)?.name;
};

export const functionAround = (node: SyntaxNode): SyntaxNode | undefined => ancestorsOf(node).find(isFunction);

export const holds = (outer: SyntaxNode, inner: SyntaxNode): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;

/** Go's grammar puts a list inside each block. */
export const statementsOf = (block: SyntaxNode | undefined): Array<SyntaxNode> =>
  partsOf(block).flatMap((part) => (part.type === "statement_list" ? partsOf(part) : [part]));

/** Those of `items`, which are in the text's order, that begin inside a node. */
export const lyingIn = <Item extends { readonly node: SyntaxNode }>(
  items: ReadonlyArray<Item>,
  { start, end }: Pick<SyntaxNode, "start" | "end">,
): Array<Item> => {
  const firstFrom = (offset: number) => {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((items[middle]?.node.start ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return items.slice(firstFrom(start), firstFrom(end));
};
