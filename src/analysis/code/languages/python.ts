import { ancestorsOf, fieldOf, isComment, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import type { Arm, Import, Language } from "../language.ts";
import {
  around,
  before,
  childOfType,
  insertion,
  isIn,
  MARKER,
  quoted,
  setOf,
  type Site,
  textsOf,
  wrapping,
} from "../sites.ts";

const LISTS = setOf("module block");
const TYPING_MODULE = /^(?:typing|typing_extensions|_typeshed)\b/;
const TYPE_DECORATOR = /^@(?:\w+\.)?(?:override|final|runtime_checkable|no_type_check)\s*(?:#.*)?$/;
const TYPE_MAKER =
  /^(?:\w+\.)?(?:TypeVar|ParamSpec|TypeVarTuple|NewType|TypedDict)\(|^(?:\w+\.)?(?:Union|Optional|Callable|Literal)\[/;

const isString = (node: SyntaxNode | undefined) => node?.type === "string" || node?.type === "concatenated_string";
const isDocstring = (node: SyntaxNode) =>
  node.type === "expression_statement" &&
  partsOf(node).every((part) => isString(part) && !childOfType(part, "interpolation"));

/** In a dataclass, a model or a named tuple, a name with only a type is a field. */
const mayBeField = (statement: SyntaxNode) => {
  const owner = statement.parent?.parent;
  if (
    owner?.type !== "class_definition" ||
    partsOf(statement.parent).some(({ text }) => text.startsWith("def __init__"))
  )
    return false;
  const bases = partsOf(fieldOf(owner, "superclasses")).filter((base) => !isNoise(base) && base.text !== "object");
  return bases.length > 0 || owner.parent?.type === "decorated_definition";
};

const onlyGivesType = (statement: SyntaxNode): boolean => {
  const assignment = childOfType(statement, "assignment");
  if (assignment === undefined) return false;
  const value = fieldOf(assignment, "right");
  if (value === undefined) return !mayBeField(statement);
  return TYPE_MAKER.test(value.text) || /\bTypeAlias$/.test(fieldOf(assignment, "type")?.text ?? "");
};

const isForTypeCheckers = (choice: SyntaxNode | undefined) =>
  /^(?:\w+\.)?TYPE_CHECKING$/.test(fieldOf(choice, "condition")?.text ?? "");

const isNoise = (node: SyntaxNode): boolean => {
  if (isComment(node)) return true;
  switch (node.type) {
    case "type":
    case "type_parameter":
    case "type_alias_statement":
    case "line_continuation":
    case "pass_statement":
    case "->":
      return true;
    case ":":
      return /^(?:assignment|typed_\w*parameter)$/.test(node.parent?.type ?? "");
    case "expression_statement":
      return isDocstring(node) || node.text === "..." || onlyGivesType(node);
    case "block":
      return node.field === "consequence" && isForTypeCheckers(node.parent);
    case "if_statement": {
      const otherwise = node.children.filter(({ field }) => field === "alternative");
      return (
        isForTypeCheckers(node) && otherwise.every((clause) => partsOf(childOfType(clause, "block")).every(isNoise))
      );
    }
    case "decorator":
      return TYPE_DECORATOR.test(node.text);
    case "decorated_definition":
      return partsOf(node).some(
        (part) => /^@(?:\w+\.)?overload\b/.test(part.text) || (part.field === "definition" && isNoise(part)),
      );
    case "class_definition": {
      const bases = fieldOf(node, "superclasses")?.text ?? "";
      return (
        /\bTypedDict\b/.test(bases) || (/\bProtocol\b/.test(bases) && !/^\s*(?:return|yield|self\.)/m.test(node.text))
      );
    }
    case "argument_list":
      return node.field === "superclasses" && partsOf(node).every(isNoise);
    case "subscript":
      return node.parent?.field === "superclasses" && /^(?:\w+\.)?Generic\[/.test(node.text);
    default:
      return false;
  }
};

/** ctypes and SQLAlchemy have a `cast` that does work. */
const isTypingCast = (call: SyntaxNode): boolean => {
  const callee = fieldOf(call, "function")?.text;
  if (callee !== "cast") return callee === "typing.cast" || callee === "t.cast";
  const statements = ancestorsOf(call).at(-1)?.children ?? [];
  return statements.some(({ text }) => text.startsWith("from typing") && /\bcast\b/.test(text));
};

const standsFor = (node: SyntaxNode): SyntaxNode | undefined => {
  if (node.type === "parenthesized_expression" || node.type === "typed_parameter") return partsOf(node)[0];
  if (node.type === "subscript" && node.parent?.field === "superclasses") return fieldOf(node, "value");
  return node.type === "call" && isTypingCast(node) ? partsOf(fieldOf(node, "arguments"))[1] : undefined;
};

const spellingOf = (node: SyntaxNode): string | undefined => {
  if (node.type === "integer" || node.type === "float") return node.text.toLowerCase().replaceAll("_", "");
  if (!isString(node)) return undefined;
  const strings = node.type === "string" ? [node] : partsOf(node);
  const contents = strings.map(({ children, text }) => {
    const [opening = "", closing = ""] = textsOf([children[0], children.at(-1)]);
    const content = text.slice(opening.length, text.length - closing.length);
    // A prefix matters only where the content has something for it to act on.
    const raw = /r/i.test(opening) ? content.replaceAll("\\", "\\\\") : content;
    return /f/i.test(opening) ? raw.replace(/\{[^{}]*\}/g, (field) => `\0${field.replaceAll("'", '"')}`) : raw;
  });
  return quoted(contents.join("")) + (/^r?b/i.test(node.text) ? "\0bytes" : "");
};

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

const inExpression = (node: SyntaxNode | undefined) =>
  node === undefined || (node.text.startsWith("*") && node.type !== "expression_list")
    ? undefined
    : around(node, `(${MARKER}, (`, "))[1]");

const firstSiteIn = (block: SyntaxNode | undefined): Site | undefined => {
  for (const statement of partsOf(block)) {
    const site = isDocstring(statement) ? undefined : siteAt(statement);
    if (site) return site;
  }
  return undefined;
};

/** A compound statement must start its line, so its marker goes into the first thing that it works out. */
const siteAt = (node: SyntaxNode): Site | undefined => {
  if (!isIn(node, LISTS)) return inExpression(node);
  switch (node.type) {
    case "if_statement":
    case "while_statement":
      return inExpression(fieldOf(node, "condition"));
    case "for_statement":
      return inExpression(fieldOf(node, "right"));
    case "match_statement":
      return inExpression(fieldOf(node, "subject"));
    case "with_statement": {
      let value = fieldOf(childOfType(childOfType(node, "with_clause"), "with_item"), "value");
      while (value && /^(?:as_pattern|parenthesized_expression|tuple)$/.test(value.type)) value = partsOf(value)[0];
      return inExpression(value);
    }
    case "try_statement":
    case "class_definition":
      return firstSiteIn(fieldOf(node, "body")) ?? siteInEmpty(fieldOf(node, "body"));
    case "decorated_definition": {
      const definition = fieldOf(node, "definition");
      const body = definition?.type === "class_definition" ? fieldOf(definition, "body") : undefined;
      return firstSiteIn(body) ?? siteInEmpty(body);
    }
    case "function_definition":
    case "future_import_statement":
    case "case_clause":
      return undefined;
    default:
      return before(node);
  }
};

const siteInEmpty = (block: SyntaxNode | undefined): Site | undefined => {
  const [first] = partsOf(block);
  return first && isDocstring(first) ? around(first, "", `; ${MARKER}`) : firstSiteIn(block);
};

/** The module `builtins`, by a name that no code shadows and no class mangles. */
const BUILTINS = "__build_class__.__self__";

/** One expression that binds no name in the file. It writes through `_io`, since tests patch `open`. */
const markerOf = (id: number, sink: string) => {
  const flag = `"__gravitas_${id}__"`;
  const code = [
    "try:",
    " import _io",
    ` __builtins__[${flag}] = True`,
    ` with _io.FileIO(${JSON.stringify(sink)}, "a") as sink: sink.write(b"${id}\\n")`,
    "except Exception: pass",
  ];
  // The file may declare another encoding than UTF-8.
  const literal = JSON.stringify(code.join("\n")).replace(
    /[^\0-~]/gu,
    (letter) => `\\U${letter.codePointAt(0)?.toString(16).padStart(8, "0")}`,
  );
  return `(${flag} in ${BUILTINS}.__dict__ or ${BUILTINS}.exec(${literal}, {"__builtins__": ${BUILTINS}.__dict__}))`;
};

const returningAtOnce: Language["returningAtOnce"] = (_definition, body, { text }) => {
  if (body.type !== "block") return wrapping(body, "None and (", ")");
  const first = partsOf(body).find((statement) => !isDocstring(statement));
  if (first === undefined) return [];
  const indent = text.slice(text.lastIndexOf("\n", first.start) + 1, first.start);
  return [insertion(first.start, indent.trim() === "" ? `return\n${indent}` : "return; ")];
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
