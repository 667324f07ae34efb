import { fieldOf, partsOf, type SyntaxNode } from "../../../syntax/tree.ts";
import type { Arm, Import, Language } from "../../language.ts";
import { childOfType, isIn, textsOf } from "../../sites.ts";
import { LISTS } from "./nodes.ts";
import { isNoise, standsFor, spellingOf } from "./sameness.ts";
import { siteAt, siteInEmpty, markerOf, returningAtOnce } from "./edits.ts";

const TYPING_MODULE = /^(?:typing|typing_extensions|_typeshed)\b/;

const armAt = (node: SyntaxNode): Arm | undefined => {
  const { type, parent } = node;
  if (type === "except_clause" || type === "except_group_clause")
    return { body: childOfType(node, "block"), test: fieldOf(node, "value") };
  if (type === "case_clause") return { body: fieldOf(node, "consequence"), isDefault: /^case\s+_\s*:/.test(node.text) };
  if (parent?.type === "conditional_expression") {
    const [chosen, test, other] = partsOf(parent);
    if (node === chosen) return { body: node, test };
    return node === other && type !== "conditional_expression" ? { body: node, isDefault: true } : undefined;
  }
  if (node.field === "consequence" && parent?.type !== "case_clause")
    return { body: node, test: fieldOf(parent, "condition") };
  return type === "else_clause" && parent?.type === "if_statement"
    ? { body: fieldOf(node, "body"), isDefault: true }
    : undefined;
};

const importsIn = (statement: SyntaxNode): Array<Import> | undefined => {
  if (!/^(?:future_)?import_(?:from_)?statement$/.test(statement.type)) return undefined;
  const module = fieldOf(statement, "module_name")?.text ?? "";
  return partsOf(statement)
    .filter(({ field, text }) => field !== "module_name" && !TYPING_MODULE.test(module || text))
    .filter(({ text }) => statement.type !== "future_import_statement" || text !== "annotations")
    .map((name) => ({
      binding: (fieldOf(name, "alias") ?? name).text.split(".")[0],
      key: `${module} ${name.text.replace(/\s+/g, " ")}`,
    }));
};

const assignedName = (assignment: SyntaxNode | undefined) => {
  const target = assignment?.type === "assignment" ? fieldOf(assignment, "left") : undefined;
  return target?.type === "identifier" ? target : undefined;
};

export const python: Language = {
  isNoise,
  standsFor,
  spellingOf,
  synonyms: new Map([
    ["typed_default_parameter", "default_parameter"],
    ["expression_list", "tuple"],
    ["pattern_list", "tuple_pattern"],
  ]),
  decorator: "decorator",
  isBlock: ({ type }) => LISTS.has(type),
  isStatement: (node) => isIn(node, LISTS),
  functionAt: (node) => {
    if (node.type === "lambda") return { name: assignedName(node.parent)?.text, body: fieldOf(node, "body") };
    return node.type === "function_definition"
      ? { name: fieldOf(node, "name")?.text, body: fieldOf(node, "body") }
      : undefined;
  },
  armAt,
  namesIn: (statement) => {
    const definition = fieldOf(statement, "definition") ?? statement;
    return textsOf([
      definition.type === "class_definition" ? fieldOf(definition, "name") : assignedName(statement.children[0]),
    ]);
  },
  importsIn,
  // An import that nothing uses may be there for other files to import.
  keepsIdleImport: ({ path }, isUsedInTypes) => !isUsedInTypes || path.endsWith("__init__.py"),
  exportList: /^__all__\b/,
  exit: /(?<![\w.])(?:(?:sys\.exit|os\._exit|os\.abort|exit|quit)\(|raise\s+SystemExit\b)/,
  beyondTests:
    /__name__\s*==|==\s*__name__|sys\.(?:platform|version_info)|os\.name\b|platform\.system|TYPE_CHECKING|^\(?(?:ImportError|ModuleNotFoundError)\b/,
  siteAt,
  siteInEmpty,
  marking: (_tree, _ids, sink) => ({ markerOf: (id) => markerOf(id, sink), support: [] }),
  returningAtOnce,
};
