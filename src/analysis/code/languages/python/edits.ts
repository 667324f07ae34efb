// Where markers go, what they are, and how a function is made to do nothing.
import { fieldOf, partsOf, type SyntaxNode } from "../../../syntax/tree.ts";
import type { Language } from "../../language.ts";
import { around, before, childOfType, insertion, isIn, MARKER, type Site, wrapping } from "../../sites.ts";
import { LISTS, isDocstring } from "./nodes.ts";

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
export const siteAt = (node: SyntaxNode): Site | undefined => {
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

export const siteInEmpty = (block: SyntaxNode | undefined): Site | undefined => {
  const [first] = partsOf(block);
  return first && isDocstring(first) ? around(first, "", `; ${MARKER}`) : firstSiteIn(block);
};

/** The module `builtins`, by a name that no code shadows and no class mangles. */
const BUILTINS = "__build_class__.__self__";

/** One expression that binds no name in the file. It writes through `_io`, since tests patch `open`. */
export const markerOf = (id: number, sink: string) => {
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

export const returningAtOnce: Language["returningAtOnce"] = (_definition, body, { text }) => {
  if (body.type !== "block") return wrapping(body, "None and (", ")");
  const first = partsOf(body).find((statement) => !isDocstring(statement));
  if (first === undefined) return [];
  const indent = text.slice(text.lastIndexOf("\n", first.start) + 1, first.start);
  return [insertion(first.start, indent.trim() === "" ? `return\n${indent}` : "return; ")];
};
