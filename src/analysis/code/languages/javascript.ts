// JavaScript, TypeScript and JSX.
import { ancestorsOf, fieldOf, isComment, nodesIn, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import type { Arm, Import, Language } from "../language.ts";
import {
  after,
  afterOpening,
  around,
  before,
  childOfType,
  codeOf,
  endOf,
  inBraces,
  insertion,
  isIn,
  MARKER,
  quoted,
  setOf,
  siblingBefore,
  textsOf,
  wrapping,
} from "../sites.ts";

const TYPES = setOf(`type_annotation type_arguments type_parameters type_predicate_annotation asserts_annotation
  interface_declaration type_alias_declaration ambient_declaration function_signature method_signature
  abstract_method_signature index_signature implements_clause override_modifier empty_statement`);
const TYPE_KEYWORDS = setOf("readonly abstract ? !");
const TYPED = setOf(
  `public_field_definition method_definition optional_parameter variable_declarator abstract_class_declaration`,
);
const CASTS = setOf(
  "as_expression satisfies_expression non_null_expression parenthesized_expression instantiation_expression",
);
const LISTS = setOf("program statement_block class_body");
const CASES = setOf("switch_case switch_default");
const LOOPS = setOf("for_statement for_in_statement while_statement do_statement with_statement");
const FUNCTION_VALUES = setOf("arrow_function function_expression generator_function");
const FUNCTION_DECLARATIONS = setOf("function_declaration generator_function_declaration method_definition");
const LITERALS = setOf("object pair array");

const has = (node: SyntaxNode, type: string) => childOfType(node, type) !== undefined;
const codeIn = (node: SyntaxNode | undefined) =>
  node?.children.filter((child) => child.isNamed && !isNoise(child)) ?? [];

const isNoise = (node: SyntaxNode): boolean => {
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

const standsFor = (node: SyntaxNode): SyntaxNode | undefined => {
  if (CASTS.has(node.type)) return partsOf(node)[0];
  if (node.type === "type_assertion") return partsOf(node)[1];
  if (!/^(?:formal_parameters|required_parameter|optional_parameter|extends_clause)$/.test(node.type)) return undefined;
  const code = codeIn(node);
  return code.length === 1 && !has(node, "readonly") ? code[0] : undefined;
};

const spellingOf = (node: SyntaxNode): string | undefined => {
  if (node.type === "jsx_text") return quoted(jsxTextOf(node));
  if (node.type === "number") return node.text.toLowerCase().replaceAll("_", "");
  if (node.type === "string_fragment" || node.type === "regex") return `"${node.text}`;
  const isPlainTemplate =
    node.type === "template_string" && !has(node, "template_substitution") && node.field !== "arguments";
  if (node.type !== "string" && !isPlainTemplate) return undefined;
  return node.field === "key" ? node.text.slice(1, -1) : quoted(node.text.slice(1, -1));
};

const isBlock = ({ type }: SyntaxNode) => LISTS.has(type) || CASES.has(type);
const isListed = (node: SyntaxNode) => isIn(node, LISTS) || (isIn(node, CASES) && node.field === "body");

const isInFunction = (node: SyntaxNode) =>
  ancestorsOf(node).some(({ type }) => FUNCTION_VALUES.has(type) || FUNCTION_DECLARATIONS.has(type));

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

const armAt = (node: SyntaxNode): Arm | undefined => {
  const { type, field, parent } = node;
  if (CASES.has(type)) return { body: node, isDefault: type === "switch_default" };
  if (type === "catch_clause") return { body: fieldOf(node, "body") };
  if (field === "consequence") return { body: node, test: fieldOf(parent, "condition") };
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

const isDirective = (node: SyntaxNode) => node.type === "expression_statement" && node.children[0]?.type === "string";
const callsSuper = (node: SyntaxNode | undefined) => fieldOf(node?.children[0], "function")?.type === "super";

const siteAt: Language["siteAt"] = (node) => {
  if (node.type === "hash_bang_line" || node.parent?.type === "class_body") return undefined;
  if (isListed(node)) {
    // Nothing may stand between a function and its overloads, and a function's declaration does not run.
    if (FUNCTION_DECLARATIONS.has((fieldOf(node, "declaration") ?? node).type)) return undefined;
    if (isDirective(node)) return undefined;
    return callsSuper(node) && siblingBefore(node)?.type === "{" ? after(node, ";") : before(node);
  }
  return /_(?:statement|declaration)$/.test(node.type) ? inBraces(node) : around(node, `(${MARKER}, `, ")");
};

const siteInEmpty: Language["siteInEmpty"] = (block) => {
  const directive = block.children.findLast(isDirective);
  // An empty case is one more label for the next, and tsc can forbid falling through from one that has code.
  if (block.type !== "statement_block") return undefined;
  return directive ? after(directive, ";") : afterOpening(block);
};

/**
 * One line at the file's end, which tsc is told to pass over, and which is hoisted. Its first call takes hold of the real
 * file functions, before a test can spy on them. Node before 20.16 has no `getBuiltinModule`, and a module there has no `require`.
 */
const writerOf = (name: string, sink: string) =>
  `function ${name}(id) { var self = ${name}; if (self[id]) return; self[id] = true;
    var write = function (fs) {
      var io = self.io || (self.io = { open: fs.openSync, write: fs.writeSync, close: fs.closeSync });
      if (id < 0) return;
      var file = io.open(${JSON.stringify(sink)}, "a"); io.write(file, id + "\\n"); io.close(file);
    };
    try {
      var host = globalThis.process, fs = "fs";
      if (self.io) write();
      else if (host && host.getBuiltinModule) write(host.getBuiltinModule(fs));
      else if (typeof jest === "object") write(jest.requireActual(fs));
      else if (typeof require === "function") write(require(fs));
      else import(/* @vite-ignore */ fs).then(write).catch(function () {});
    } catch (error) {} }`.replace(/\n\s*/g, " ");

const marking: Language["marking"] = ({ text }, ids, sink) => {
  // Jest lets a mock's factory use only the outer names that start with "mock".
  const name = `mockGravitasMarker${ids[0]}`;
  return {
    // A function that is sent to a worker or a browser as text leaves the writer behind.
    markerOf: (id) => `typeof ${name} === "function" && ${name}(${id})`,
    support: [insertion(text.length, `\n// @ts-ignore\n;${writerOf(name, sink)} ${name}(-1);\n`)],
  };
};

/** True, though tsc cannot tell: it would not narrow types in code that it knows to be dead. */
const ALWAYS = "[].length === 0";

const returningAtOnce: Language["returningAtOnce"] = (definition, body, { path }) => {
  const isTyped = /\.[cm]?tsx?$/.test(path);
  const nothing = isTyped ? "(undefined as never)" : "undefined";
  if (body.type !== "statement_block") return wrapping(body, `${ALWAYS} ? ${nothing} : (`, ")");
  const isConstructor = fieldOf(definition, "name")?.text === "constructor";
  // tsc wants every field set on every way out of a constructor.
  if (isConstructor && isTyped) return [];
  const superCall = isConstructor ? body.children.find(callsSuper) : undefined;
  return [
    insertion(
      superCall ? endOf(superCall) : body.start + 1,
      `; if (${ALWAYS}) return ${has(definition, "set") ? "" : nothing};`,
    ),
  ];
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
