// JavaScript, TypeScript and JSX.
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode } from "../../../syntax/tree.ts";
import type { Arm, Import, Language } from "../../language.ts";
import { codeOf, isIn, setOf, textsOf } from "../../sites.ts";
import {
  CASTS,
  CASES,
  LOOPS,
  FUNCTION_VALUES,
  FUNCTION_DECLARATIONS,
  LITERALS,
  has,
  isBlock,
  isListed,
} from "./nodes.ts";
import { isNoise, standsFor, spellingOf } from "./sameness.ts";
import { siteAt, siteInEmpty, marking, returningAtOnce } from "./edits.ts";

const isInFunction = (node: SyntaxNode) =>
  ancestorsOf(node).some(({ type }) => FUNCTION_VALUES.has(type) || FUNCTION_DECLARATIONS.has(type));

/** In `const Row = memo(() => …)` at the top of a file, the callback is the function that the name stands for. */
const wrapsFunction = (call: SyntaxNode): boolean => {
  const callee = fieldOf(call, "function")?.text ?? "";
  return /^(?:React\.)?\w+$/.test(callee) && !/^set(?:Timeout|Interval|Immediate)$/.test(callee) && !isInFunction(call);
};

/** The name that a function is given by what it is assigned to. */
const givenName = (node: SyntaxNode): string | undefined => {
  const holder = ancestorsOf(node).find(({ type }) => !CASTS.has(type));
  switch (holder?.type) {
    case "variable_declarator":
    case "public_field_definition":
    case "field_definition":
      return (fieldOf(holder, "name") ?? fieldOf(holder, "property"))?.text;
    case "export_statement":
      return "default";
    case "arguments":
      return holder.parent && partsOf(holder)[0] === node && wrapsFunction(holder.parent)
        ? givenName(holder.parent)
        : undefined;
    case "pair": {
      const user = ancestorsOf(holder).find(({ type }) => !LITERALS.has(type) && !CASTS.has(type));
      const isCallback = user?.type === "arguments" || user?.type === "jsx_expression";
      return isCallback ? undefined : fieldOf(holder, "key")?.text.replace(/^["']|["']$/g, "");
    }
    case "assignment_expression": {
      const target = fieldOf(holder, "left");
      const isCallback = isInFunction(holder) && fieldOf(target, "object")?.type !== "this";
      return isCallback ? undefined : (fieldOf(target, "property") ?? target)?.text;
    }
    default:
      return undefined;
  }
};

/** In `isHeavy && warn()` and `{isHeavy && <Warning />}`, the operator does the work of an `if`. */
const choosesLikeIf = (choice: SyntaxNode | undefined) =>
  fieldOf(choice, "operator")?.type === "&&" &&
  /^(?:expression_statement|jsx_expression)$/.test(choice?.parent?.type ?? "");

const armAt = (node: SyntaxNode): Arm | undefined => {
  const { type, field, parent } = node;
  if (CASES.has(type)) return { body: node, isDefault: type === "switch_default" };
  if (type === "catch_clause") return { body: fieldOf(node, "body") };
  if (field === "consequence") return { body: node, test: fieldOf(parent, "condition") };
  if (field === "right" && choosesLikeIf(parent)) return { body: node, test: fieldOf(parent, "left") };
  // The arms of a chain belong to its first `if` or `?`.
  const isElse =
    parent?.type === "else_clause"
      ? type !== "if_statement"
      : field === "alternative" && type !== "else_clause" && type !== "ternary_expression";
  return isElse ? { body: node, isDefault: true } : undefined;
};

const namesIn = (statement: SyntaxNode): Array<string> => {
  const declaration = fieldOf(statement, "declaration") ?? statement;
  if (!/_(?:declaration|definition)$/.test(declaration.type)) return [];
  const declarators = declaration.children.filter(({ type }) => type === "variable_declarator");
  const named = declarators.length > 0 ? declarators : [declaration];
  return textsOf(named.map((node) => fieldOf(node, "name") ?? fieldOf(node, "property")));
};

const importsIn = (statement: SyntaxNode): Array<Import> | undefined => {
  if (/^(?:const|let|var)\s[^=]+=\s*require\(\s*["'][^"']+["']\s*\)[\s;]*$/.test(codeOf(statement))) {
    const source = /["']([^"']+)["']\s*\)[\s;]*$/.exec(codeOf(statement))?.[1];
    const target = fieldOf(partsOf(statement)[0], "name");
    const parts = target?.type === "object_pattern" ? partsOf(target) : [target];
    const form = target?.type === "object_pattern" ? "part of" : "all of";
    return textsOf(parts).map((text) => ({ key: `${text.replace(/\s/g, "")} ${form} ${source}` }));
  }
  if (statement.type !== "import_statement") return undefined;
  const source = nodesIn(statement)
    .find(({ field }) => field === "source")
    ?.text.slice(1, -1);
  const bound = nodesIn(statement).filter(
    (node) =>
      node.type === "identifier" &&
      node.parent &&
      partsOf(node.parent).findLast(({ type }) => type === "identifier") === node,
  );
  if (bound.length === 0) return [{ key: `${source}` }];
  return bound
    .filter(({ parent }) => !parent || !has(parent, "type"))
    .map(({ text, parent }) => ({
      binding: text,
      key: `${text} ${parent?.type} ${fieldOf(parent, "name")?.text} ${source}`,
    }));
};

export const javascript: Language = {
  isNoise,
  standsFor,
  spellingOf,
  synonyms: new Map([
    ["required_parameter", "assignment_pattern"],
    ["optional_parameter", "assignment_pattern"],
    ["public_field_definition", "field_definition"],
    ["abstract_class_declaration", "class_declaration"],
  ]),
  decorator: "decorator",
  isBlock,
  groups: setOf("statement_block"),
  isStatement: (node) =>
    node.type !== "statement_block" && (isListed(node) || (node.field === "body" && isIn(node, LOOPS))),
  functionAt: (node) => {
    if (FUNCTION_DECLARATIONS.has(node.type)) return { name: fieldOf(node, "name")?.text, body: fieldOf(node, "body") };
    return FUNCTION_VALUES.has(node.type) ? { name: givenName(node), body: fieldOf(node, "body") } : undefined;
  },
  armAt,
  namesIn,
  importsIn,
  // TypeScript drops an import that no code uses.
  keepsIdleImport: ({ path }) => !/\.[cm]?tsx?$/.test(path),
  exportList: /^(?:export\s*[{*]|module\.exports\s*=\s*\{|(?:module\.)?exports\.\w+\s*=\s*\w+;?$)/,
  exit: /\b(?:process\.(?:exit|reallyExit|abort)|Deno\.exit)\(/,
  beyondTests: /require\.main\b|import\.meta\.main|process\.argv\[1\]|module\.parent|process\.platform|\bisWindows\b/,
  siteAt,
  siteInEmpty,
  marking,
  returningAtOnce,
};
