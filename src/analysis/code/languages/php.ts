import { ancestorsOf, fieldOf, isComment, nodesIn, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import type { Arm, Language } from "../language.ts";
import {
  afterOpening,
  around,
  before,
  childOfType,
  inBraces,
  insertion,
  isIn,
  MARKER,
  quoted,
  setOf,
  siblingBefore,
  type Site,
  textsOf,
} from "../sites.ts";

const CASES = setOf("case_statement default_statement");
const LISTS = setOf(
  "program compound_statement colon_block declaration_list enum_declaration_list case_statement default_statement",
);
const MEMBER_LISTS = setOf("declaration_list enum_declaration_list");
const LOOPS = setOf("for_statement foreach_statement while_statement do_statement");
const FUNCTIONS = setOf("function_definition method_declaration anonymous_function arrow_function");
/** Nothing may stand before these, or they are no code. */
const UNMARKED = setOf(
  "declare_statement namespace_definition namespace_use_declaration text text_interpolation function_definition",
);
const CONSTANT = setOf(
  "const_declaration property_declaration formal_parameters static_variable_declaration attribute enum_case",
);

const isListed = (node: SyntaxNode) => isIn(node, LISTS) && node.field !== "value";

const armAt = (node: SyntaxNode): Arm | undefined => {
  const { type, field, parent } = node;
  if (CASES.has(type)) return { body: node, isDefault: type === "default_statement" };
  if (type === "catch_clause") return { body: fieldOf(node, "body") };
  if (type === "match_conditional_expression" || type === "match_default_expression") {
    return { body: fieldOf(node, "return_expression"), isDefault: type === "match_default_expression" };
  }
  if (field === "body" && /^(?:if_statement|else_if_clause|conditional_expression)$/.test(parent?.type ?? "")) {
    return { body: node, test: fieldOf(parent, "condition") };
  }
  const isElse =
    parent?.type === "else_clause"
      ? type !== "if_statement"
      : field === "alternative" && parent?.type === "conditional_expression";
  return isElse ? { body: node, isDefault: true } : undefined;
};

const siteAt = (node: SyntaxNode): Site | undefined => {
  if (UNMARKED.has(node.type) || isIn(node, MEMBER_LISTS) || siblingBefore(node)?.text.endsWith("<?="))
    return undefined;
  if (isListed(node)) return before(node);
  // `?>` can end a statement in place of a semicolon.
  if (node.type.endsWith("_statement")) return /[;}]$/.test(node.text) ? inBraces(node) : undefined;
  const isConstant = ancestorsOf(node).some(({ type }) => CONSTANT.has(type));
  const givesReference = node.parent && childOfType(node.parent, "reference_modifier");
  return isConstant || givesReference ? undefined : around(node, `(${MARKER} ? (`, ") : null)");
};

/** An expression that is always true. A constant outlasts a runner that restores the globals. */
const markerOf = (id: number, sink: string) => {
  const write = `@\\file_put_contents('${sink.replace(/[\\']/g, "\\$&")}', "${id}\\n", \\FILE_APPEND)`;
  return `(\\defined('GRAVITAS_${id}') || \\define('GRAVITAS_${id}', ${write}))`;
};

const DEFAULTS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^(?:void)?$/, ""],
  [/^\?|\bnull\b|^mixed$/i, "null"],
  [/\bbool\b/, "false"],
  [/\b(?:int|float)\b/, "0"],
  [/\bstring\b/, "''"],
  [/\b(?:array|iterable)\b/, "[]"],
];

const returningAtOnce: Language["returningAtOnce"] = (definition, body) => {
  const isGenerator = nodesIn(body, ({ type }) => !FUNCTIONS.has(type)).some(({ type }) => type === "yield_expression");
  const implied = fieldOf(definition, "name")?.text === "__toString" ? "string" : "";
  const type = isGenerator ? "" : (fieldOf(definition, "return_type")?.text ?? implied);
  const value = DEFAULTS.find(([pattern]) => pattern.test(type))?.[1];
  return [
    insertion(
      body.start + 1,
      value === undefined ? " throw new \\LogicException('does nothing'); " : ` return ${value}; `,
    ),
  ];
};

export const php: Language = {
  isNoise: (node) => isComment(node) || node.type === "php_tag" || node.type === "empty_statement",
  standsFor: (node) => (node.type === "parenthesized_expression" ? partsOf(node)[0] : undefined),
  spellingOf: ({ type, text, isNamed }) => {
    if (type === "variable_name") return text;
    if (!isNamed || !/^(?:string|encapsed_string|heredoc|nowdoc)$/.test(type)) return undefined;
    return /^["'][^\\$]*$/.test(text) ? quoted(text.slice(1, -1)) : `'${text}`;
  },
  isBlock: ({ type }) => LISTS.has(type),
  groups: setOf("compound_statement"),
  isStatement: (node) => !LISTS.has(node.type) && (isListed(node) || (node.field === "body" && isIn(node, LOOPS))),
  functionAt: (node) => {
    const body = FUNCTIONS.has(node.type) ? fieldOf(node, "body") : undefined;
    return body && { name: fieldOf(node, "name")?.text, body };
  },
  armAt,
  namesIn: (statement) => {
    if (!statement.type.endsWith("_declaration")) return [];
    const elements = statement.children.filter(({ type }) => type.endsWith("_element"));
    return textsOf([fieldOf(statement, "name"), ...elements.map((element) => partsOf(element)[0])]);
  },
  importsIn: ({ type, text }) =>
    type === "namespace_use_declaration"
      ? [{ binding: /(\w+)\s*;$/.exec(text)?.[1], key: text.replace(/\s+/g, " ") }]
      : undefined,
  // An import that only a docblock uses is no code.
  keepsIdleImport: () => false,
  exit: /(?:^|\bor |\|\| |&& )(?:exit|die)\b/,
  beyondTests: /\bPHP_(?:VERSION|OS|SAPI)|DIRECTORY_SEPARATOR\s*[!=]=|\b(?:function_exists|extension_loaded)\(/,
  siteAt,
  // An empty case is one more label for the next.
  siteInEmpty: (block) => (MEMBER_LISTS.has(block.type) || CASES.has(block.type) ? undefined : afterOpening(block)),
  marking: (_tree, _ids, sink) => ({ markerOf: (id) => markerOf(id, sink), support: [] }),
  returningAtOnce,
};
