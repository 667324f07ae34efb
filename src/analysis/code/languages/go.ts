import { fieldOf, isComment, nodesIn, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import type { Arm, Language } from "../language.ts";
import { afterOpening, before, childOfType, insertion, isIn, quoted, setOf, textsOf, wrapping } from "../sites.ts";

const CASES = setOf("expression_case type_case communication_case default_case");
const GROUPS = setOf("block statement_list");
const LISTS = setOf("source_file statement_list");
const FUNCTIONS = setOf("function_declaration method_declaration func_literal");
const SPECS = setOf("const_spec var_spec type_spec type_alias");
const PLATFORM =
  /_(?:windows|darwin|linux|\w*bsd|plan9|solaris|aix|js|wasm|wasip1|android|ios|arm|arm64|amd64|386)\.go$/;

const specsIn = (node: SyntaxNode, types: ReadonlySet<string>) =>
  nodesIn(node, ({ type }) => type.endsWith("_list") && !type.startsWith("expression")).filter(({ type }) =>
    types.has(type),
  );

const nameOfLiteral = ({ parent }: SyntaxNode) => {
  const holder = partsOf(parent).length === 1 ? parent?.parent : undefined;
  if (holder?.type === "var_spec") return fieldOf(holder, "name")?.text;
  return holder?.type === "short_var_declaration" ? fieldOf(holder, "left")?.text : undefined;
};

const functionAt: Language["functionAt"] = (node) => {
  const body = FUNCTIONS.has(node.type) ? fieldOf(node, "body") : undefined;
  if (body === undefined) return undefined;
  const receiver = fieldOf(partsOf(fieldOf(node, "receiver"))[0], "type");
  const name = node.type === "func_literal" ? nameOfLiteral(node) : fieldOf(node, "name")?.text;
  return { name, owner: receiver?.text.replace(/^\*|\[.*/g, ""), body };
};

const armAt = (node: SyntaxNode): Arm | undefined => {
  if (CASES.has(node.type)) return { body: node, isDefault: node.type === "default_case" };
  if (node.field === "consequence") return { body: node, test: fieldOf(node.parent, "condition") };
  return node.field === "alternative" && node.type === "block" ? { body: node, isDefault: true } : undefined;
};

/** The imports share the line of the package clause, and the writer goes at the end, so that no line moves. */
const marking: Language["marking"] = ({ root, text }, ids, sink) => {
  const name = `gravitasMarker${ids[0]}`;
  const slots = new Map(ids.map((id, slot) => [id, slot]));
  const writer = `
var ${name}Seen [${ids.length}]uint32

func ${name}(slot int, line string) {
	seen := &${name}Seen[slot]
	if gravitasAtomic.LoadUint32(seen) != 0 || gravitasAtomic.SwapUint32(seen, 1) != 0 {
		return
	}
	if sink, err := gravitasOs.OpenFile(${JSON.stringify(sink)}, gravitasOs.O_APPEND|gravitasOs.O_CREATE|gravitasOs.O_WRONLY, 0600); err == nil {
		sink.WriteString(line)
		sink.Close()
	}
}
`;
  const imports = `; import (gravitasOs "os"; gravitasAtomic "sync/atomic")`;
  return {
    markerOf: (id) => `${name}(${slots.get(id)}, "${id}\\n")`,
    support: [insertion(childOfType(root, "package_clause")?.end ?? 0, imports), insertion(text.length, writer)],
  };
};

/** Results that have names, even `_`, start as zero values, so a bare `return` fits any types. */
const returningAtOnce: Language["returningAtOnce"] = (definition, body) => {
  const result = fieldOf(definition, "result");
  const unnamed = partsOf(result).filter((part) => !fieldOf(part, "name"));
  const naming =
    result && result.type !== "parameter_list"
      ? wrapping(result, "(_ ", ")")
      : unnamed.map(({ start }) => insertion(start, "_ "));
  return [...naming, insertion(body.start + 1, " if true { return }; ")];
};

export const go: Language = {
  isNoise: (node) =>
    isComment(node)
      ? !/^\/\/go:(?!generate)/.test(node.text)
      : node.type === "package_clause" || node.type === "empty_statement",
  standsFor: (node) => (node.type === "parenthesized_expression" ? partsOf(node)[0] : undefined),
  spellingOf: ({ type, text }) => {
    if (type === "interface_type" && /^interface\s*\{\s*\}$/.test(text)) return "any";
    if (type === "raw_string_literal") return quoted(text.slice(1, -1).replaceAll("\\", "\\\\"));
    return type === "interpreted_string_literal" ? quoted(text.slice(1, -1)) : undefined;
  },
  isBlock: ({ type }) => GROUPS.has(type) || CASES.has(type) || type === "source_file",
  groups: GROUPS,
  isStatement: (node) => isIn(node, LISTS),
  functionAt,
  armAt,
  namesIn: (statement) =>
    textsOf(
      specsIn(statement, SPECS).flatMap(({ children }) =>
        children.filter(({ field, isNamed }) => isNamed && field === "name"),
      ),
    ),
  importsIn: (statement) => {
    if (statement.type !== "import_declaration") return undefined;
    return specsIn(statement, setOf("import_spec")).map((spec) => ({
      binding: fieldOf(spec, "name")?.text ?? /(\w+)(?:[./]v\d+)?["`]$/.exec(spec.text)?.[1],
      key: textsOf(partsOf(spec)).join(" "),
    }));
  },
  exit: /^(?:os\.Exit|syscall\.Exit|log\.Fatal\w*)\(/,
  beyondTests: /runtime\.GO(?:OS|ARCH)/,
  isConditional: ({ path, root }) =>
    PLATFORM.test(path) || root.text.slice(0, childOfType(root, "package_clause")?.start).includes("//go:build"),
  siteAt: (node) => (node.parent?.type === "statement_list" && !isComment(node) ? before(node) : undefined),
  siteInEmpty: afterOpening,
  marking,
  returningAtOnce,
  // The later body stays, in a function that is never called, since an import that nothing uses does not compile.
  restoredBody: (earlier, body) =>
    `{ _ = func() ${fieldOf(body.parent, "result")?.text ?? ""} ${body.text}; ${earlier.text.slice(1)}`,
};
