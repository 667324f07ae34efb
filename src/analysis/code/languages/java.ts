import { ancestorsOf, fieldOf, isComment, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import type { Arm, Language } from "../language.ts";
import {
  after,
  afterOpening,
  around,
  before,
  childOfType,
  inBraces,
  insertion,
  isIn,
  MARKER,
  setOf,
  type Site,
  textsOf,
} from "../sites.ts";

const CODE_LISTS = setOf("block constructor_body switch_block_statement_group");
const MEMBER_LISTS = setOf("program class_body interface_body enum_body_declarations annotation_type_body");
const LOOPS = setOf("for_statement enhanced_for_statement while_statement do_statement");
const METHODS = setOf("method_declaration constructor_declaration compact_constructor_declaration");
/** Only these can be the body of a lambda that gives no value. */
const MAY_BE_VOID = setOf("method_invocation object_creation_expression assignment_expression update_expression");
const LINT =
  /^@(?:[\w.]+\.)?(?:Override|SuppressWarnings|SuppressFBWarnings|Deprecated|SafeVarargs|FunctionalInterface|Nullable|CheckReturnValue|CanIgnoreReturnValue|VisibleForTesting)\b/;

const isNoise = (node: SyntaxNode): boolean => {
  if (node.type === "modifiers") return node.children.every(isNoise);
  if (node.type === "final") return node.parent?.parent?.type !== "field_declaration";
  return (
    isComment(node) || node.type === "package_declaration" || (node.type.endsWith("annotation") && LINT.test(node.text))
  );
};

const armAt = (node: SyntaxNode): Arm | undefined => {
  const { type, field, parent } = node;
  if (type === "switch_block_statement_group") return { body: node, isDefault: node.text.startsWith("default") };
  if (type === "switch_rule") return { body: partsOf(node).at(-1), isDefault: node.text.startsWith("default") };
  if (type === "catch_clause") return { body: fieldOf(node, "body") };
  if (field === "consequence") return { body: node, test: fieldOf(parent, "condition") };
  return field === "alternative" && type !== parent?.type ? { body: node, isDefault: true } : undefined;
};

/** Java has no comma operator, so the marker, which is true, joins the condition. */
const siteInTernary = (arm: SyntaxNode): Site | undefined => {
  const condition = fieldOf(arm.parent, "condition");
  const holder = ancestorsOf(arm).find(({ type }) =>
    /_(?:statement|declaration)$|annotation$|^switch_label$/.test(type),
  );
  // A field or a label may have to stay a constant, and what a pattern binds would go out of scope.
  const mayBeConstant =
    !holder ||
    (!holder.type.endsWith("_statement") &&
      (holder.type !== "local_variable_declaration" || /^final\b/.test(holder.text)));
  if (condition === undefined || mayBeConstant || /\binstanceof\s+[\w.<>?]+[\s(]+\w|[^=!<>]=[^=]/.test(condition.text))
    return undefined;
  return around(condition, "((", arm.field === "consequence" ? `) && ${MARKER})` : `) || !${MARKER})`);
};

/** The grammar has one name for the `switch` that is a statement and the one that is an expression. */
const givesValue = (choice: SyntaxNode): boolean => {
  const { parent, field } = choice;
  if (parent?.type === "expression_statement") return parent.parent?.type === "switch_rule";
  const isBody =
    parent?.type === "labeled_statement" ||
    parent?.type === "if_statement" ||
    (isIn(choice, LOOPS) && field === "body");
  return !isBody && !isIn(choice, CODE_LISTS);
};

const siteAt = (node: SyntaxNode): Site | undefined => {
  const { parent } = node;
  if (isIn(node, MEMBER_LISTS)) return undefined;
  if (isIn(node, CODE_LISTS)) return node.type === "explicit_constructor_invocation" ? after(node) : before(node);
  if (parent?.type === "ternary_expression") return siteInTernary(node);
  if (parent?.type === "lambda_expression")
    return MAY_BE_VOID.has(node.type) ? undefined : around(node, `{ ${MARKER}; return `, "; }");
  const choice =
    parent?.type === "switch_rule" && node.type === "expression_statement" ? parent.parent?.parent : undefined;
  return choice && givesValue(choice) ? around(node, `{ ${MARKER}; yield `, " }") : inBraces(node);
};

/** A class of its own at the file's end, so that it works from interfaces, records and static initialisers alike. */
const marking: Language["marking"] = ({ text }, ids, sink) => {
  const name = `GravitasMarker${ids[0]}`;
  const slots = new Map(ids.map((id, slot) => [id, slot]));
  const path = JSON.stringify(sink).replace(
    /[^\0-~]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const writer = `
final class ${name} {
  private static final boolean[] SEEN = new boolean[${ids.length}];

  static boolean at(int slot, int id) {
    if (SEEN[slot]) return true;
    SEEN[slot] = true;
    try (java.io.FileOutputStream sink = new java.io.FileOutputStream(${path}, true)) {
      sink.write((id + "\\n").getBytes("UTF-8"));
    } catch (java.lang.Exception ignored) {
      return true;
    }
    return true;
  }
}
`;
  return { markerOf: (id) => `${name}.at(${slots.get(id)}, ${id})`, support: [insertion(text.length, writer)] };
};

const DEFAULTS: Readonly<Record<string, string>> = {
  void_type: "",
  boolean_type: "false",
  integral_type: "0",
  floating_point_type: "0",
};

export const java: Language = {
  isNoise,
  standsFor: (node) => {
    const isWrapper =
      node.type === "parenthesized_expression" || (node.type === "inferred_parameters" && partsOf(node).length === 1);
    return isWrapper ? partsOf(node)[0] : undefined;
  },
  spellingOf: ({ type, text }) => (type === "string_literal" ? text : undefined),
  isBlock: ({ type }) => CODE_LISTS.has(type) || MEMBER_LISTS.has(type),
  groups: setOf("block"),
  isStatement: (node) =>
    node.type !== "block" &&
    node.type !== "switch_label" &&
    (isIn(node, CODE_LISTS) || isIn(node, MEMBER_LISTS) || (node.field === "body" && isIn(node, LOOPS))),
  functionAt: (node) => {
    const body = METHODS.has(node.type) || node.type === "lambda_expression" ? fieldOf(node, "body") : undefined;
    return body && { name: fieldOf(node, "name")?.text, body };
  },
  armAt,
  namesIn: (statement) => {
    if (!statement.type.endsWith("_declaration")) return [];
    return textsOf(
      [statement, ...statement.children.filter(({ field }) => field === "declarator")].map((node) =>
        fieldOf(node, "name"),
      ),
    );
  },
  importsIn: (statement) => {
    if (statement.type !== "import_declaration") return undefined;
    return [
      {
        binding: childOfType(statement, "asterisk") ? undefined : fieldOf(partsOf(statement)[0], "name")?.text,
        key: statement.text.replace(/\s/g, ""),
      },
    ];
  },
  // An import that only a comment or a lint's annotation uses is no code.
  keepsIdleImport: () => false,
  exit: /^(?:System\.exit|Runtime\.getRuntime\(\)\.(?:exit|halt))\(/,
  siteAt,
  // An empty case is one more label for the next.
  siteInEmpty: (block) =>
    block.type === "block" || block.type === "constructor_body" ? afterOpening(block) : undefined,
  marking,
  // A constructor has to set its final fields.
  returningAtOnce: (definition, body) => {
    const type = definition.type === "method_declaration" ? fieldOf(definition, "type") : undefined;
    const value = fieldOf(definition, "dimensions") ? "null" : (DEFAULTS[type?.type ?? ""] ?? "null");
    return type ? [insertion(body.start + 1, ` if (true) return ${value}; `)] : [];
  },
  restoredBody: (earlier, body) => (body.parent?.type === "method_declaration" ? earlier.text : undefined),
};
