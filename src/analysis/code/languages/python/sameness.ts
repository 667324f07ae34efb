// What makes no difference to the code that runs.
import { ancestorsOf, fieldOf, isComment, partsOf, type SyntaxNode } from "../../../syntax/tree.ts";
import { childOfType, quoted, textsOf } from "../../sites.ts";
import { isString, isDocstring } from "./nodes.ts";

const TYPE_DECORATOR = /^@(?:\w+\.)?(?:override|final|runtime_checkable|no_type_check)\s*(?:#.*)?$/;
const TYPE_MAKER =
  /^(?:\w+\.)?(?:TypeVar|ParamSpec|TypeVarTuple|NewType|TypedDict)\(|^(?:\w+\.)?(?:Union|Optional|Callable|Literal)\[/;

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

export const isNoise = (node: SyntaxNode): boolean => {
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

export const standsFor = (node: SyntaxNode): SyntaxNode | undefined => {
  if (node.type === "parenthesized_expression" || node.type === "typed_parameter") return partsOf(node)[0];
  if (node.type === "subscript" && node.parent?.field === "superclasses") return fieldOf(node, "value");
  return node.type === "call" && isTypingCast(node) ? partsOf(fieldOf(node, "arguments"))[1] : undefined;
};

export const spellingOf = (node: SyntaxNode): string | undefined => {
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
