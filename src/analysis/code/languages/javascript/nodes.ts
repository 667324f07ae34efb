import type { SyntaxNode } from "../../../syntax/tree.ts";
import { childOfType, isIn, setOf } from "../../sites.ts";

export const CASTS = setOf(
  "as_expression satisfies_expression non_null_expression parenthesized_expression instantiation_expression",
);
const LISTS = setOf("program statement_block class_body");
export const CASES = setOf("switch_case switch_default");
export const LOOPS = setOf("for_statement for_in_statement while_statement do_statement with_statement");
export const FUNCTION_VALUES = setOf("arrow_function function_expression generator_function");
export const FUNCTION_DECLARATIONS = setOf("function_declaration generator_function_declaration method_definition");
export const LITERALS = setOf("object pair array");

export const has = (node: SyntaxNode, type: string) => childOfType(node, type) !== undefined;

export const isBlock = ({ type }: SyntaxNode) => LISTS.has(type) || CASES.has(type);
export const isListed = (node: SyntaxNode) => isIn(node, LISTS) || (isIn(node, CASES) && node.field === "body");
