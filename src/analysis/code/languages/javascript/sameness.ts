// What makes no difference to the code that runs.
import { fieldOf, isComment, partsOf, type SyntaxNode } from "../../../syntax/tree.ts";
import { isIn, quoted, setOf } from "../../sites.ts";
import { CASTS, has } from "./nodes.ts";

const TYPES = setOf(`type_annotation type_arguments type_parameters type_predicate_annotation asserts_annotation
  interface_declaration type_alias_declaration ambient_declaration function_signature method_signature
  abstract_method_signature index_signature implements_clause override_modifier empty_statement`);
const TYPE_KEYWORDS = setOf("readonly abstract ? !");
const TYPED = setOf(
  `public_field_definition method_definition optional_parameter variable_declarator abstract_class_declaration`,
);

const codeIn = (node: SyntaxNode | undefined) =>
  node?.children.filter((child) => child.isNamed && !isNoise(child)) ?? [];

export const isNoise = (node: SyntaxNode): boolean => {
  if (!node.isNamed) return TYPE_KEYWORDS.has(node.type) && isIn(node, TYPED);
  if (isComment(node) || TYPES.has(node.type)) return true;
  switch (node.type) {
    case "accessibility_modifier":
      // On a constructor's parameter, it makes a field.
      return isIn(node, TYPED) && node.parent?.type !== "optional_parameter";
    case "export_statement":
      return has(node, "type") || codeIn(node).length === 0;
    case "export_clause":
      return codeIn(node).length === 0 && !fieldOf(node.parent, "source");
    case "import_statement":
    case "export_specifier":
      return has(node, "type");
    case "public_field_definition":
      return !fieldOf(node, "value") && !has(node, "decorator");
    case "required_parameter":
      return fieldOf(node, "pattern")?.type === "this";
    case "expression_statement":
      return node.children[0]?.type === "internal_module" && isNoise(node.children[0]);
    case "class_heritage":
      return codeIn(node).length === 0;
    case "internal_module":
      return codeIn(fieldOf(node, "body")).length === 0;
    case "jsx_expression":
      return partsOf(node).length === 0;
    case "jsx_text":
      return jsxTextOf(node) === "";
    default:
      return false;
  }
};

const jsxTextOf = ({ text }: SyntaxNode) =>
  text
    .split(/\s*\n\s*/)
    .filter(Boolean)
    .join(" ");

export const standsFor = (node: SyntaxNode): SyntaxNode | undefined => {
  if (CASTS.has(node.type)) return partsOf(node)[0];
  if (node.type === "type_assertion") return partsOf(node)[1];
  if (!/^(?:formal_parameters|required_parameter|optional_parameter|extends_clause)$/.test(node.type)) return undefined;
  const code = codeIn(node);
  return code.length === 1 && !has(node, "readonly") ? code[0] : undefined;
};

export const spellingOf = (node: SyntaxNode): string | undefined => {
  if (node.type === "jsx_text") return quoted(jsxTextOf(node));
  if (node.type === "number") return node.text.toLowerCase().replaceAll("_", "");
  if (node.type === "string_fragment" || node.type === "regex") return `"${node.text}`;
  const isPlainTemplate =
    node.type === "template_string" && !has(node, "template_substitution") && node.field !== "arguments";
  if (node.type !== "string" && !isPlainTemplate) return undefined;
  return node.field === "key" ? node.text.slice(1, -1) : quoted(node.text.slice(1, -1));
};
