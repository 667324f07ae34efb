import { partsOf, type SyntaxNode } from "../../../syntax/tree.ts";
import { childOfType, setOf } from "../../sites.ts";

export const LISTS = setOf("module block");

export const isString = (node: SyntaxNode | undefined) =>
  node?.type === "string" || node?.type === "concatenated_string";
export const isDocstring = (node: SyntaxNode) =>
  node.type === "expression_statement" &&
  partsOf(node).every((part) => isString(part) && !childOfType(part, "interpolation"));
