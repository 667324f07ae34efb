import { fieldOf, isComment, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import type { Arm, Language } from "../language.ts";
import { around, before, insertion, isIn, MARKER, quoted, setOf, textsOf, wrapping } from "../sites.ts";

const LISTS = setOf("program body_statement block_body then else do begin ensure");
const NO_STATEMENTS = setOf("rescue else ensure heredoc_body uninterpreted");
const CHOICES = setOf("if unless elsif");
const MODIFIERS = setOf("if_modifier unless_modifier");

const armAt = (node: SyntaxNode): Arm | undefined => {
  const { type, field, parent } = node;
  if (type === "when" || type === "in_clause" || type === "rescue")
    return { body: fieldOf(node, "body"), test: fieldOf(node, "exceptions") };
  if (type === "else")
    return isIn(node, CHOICES) || parent?.type.startsWith("case") ? { body: node, isDefault: true } : undefined;
  if (field === "consequence" || (field === "body" && isIn(node, MODIFIERS)))
    return { body: node, test: fieldOf(parent, "condition") };
  return field === "alternative" && type !== "elsif" && type !== "conditional"
    ? { body: node, isDefault: true }
    : undefined;
};

const spellingOf = (node: SyntaxNode): string | undefined => {
  if (node.type === "heredoc_content" || node.type === "string_content") return `"${node.text}`;
  if (node.type !== "string") return undefined;
  const isPlain = /^["']/.test(node.text) && !/\\|#[{$@]/.test(node.text);
  return isPlain ? quoted(node.text.slice(1, -1)) : `'${node.text}`;
};

/** What is empty gives `nil`, and must go on doing so. */
const siteInEmpty: Language["siteInEmpty"] = (node) => {
  if (node.type !== "method" && node.type !== "singleton_method" && !armAt(node)) return undefined;
  const head = node.children.findLast((child) => !isComment(child) && child.type !== "end");
  return head && around(head, "", `; ${MARKER}; nil;`);
};

/** `IO`, since tests stub `File`. The array makes the flag true whatever the write gave. */
const markerOf = (id: number, sink: string) =>
  `$gravitas_${id} ||= [(::IO.write('${sink.replace(/[\\']/g, "\\$&")}', "${id}\\n", mode: "ab") rescue nil)]`;

export const ruby: Language = {
  isNoise: (node) => {
    if (isComment(node)) return !node.text.includes("frozen_string_literal");
    if (node.type === "method_parameters" || node.type === "argument_list")
      return node.text === "()" && node.parent?.children[0]?.type !== "super";
    const isBlockWord = (node.type === "do" || node.type === "end") && !node.isNamed;
    const isSorbetSignature = node.type === "call" && /^sig\s*(?:\{|do\b)/.test(node.text);
    return isBlockWord || isSorbetSignature || node.type === "empty_statement" || node.type === ";";
  },
  standsFor: (node) =>
    node.type === "parenthesized_statements" && partsOf(node).length === 1 ? partsOf(node)[0] : undefined,
  spellingOf,
  synonyms: new Map([["do_block", "block"]]),
  isBlock: ({ type, isNamed }) => isNamed && LISTS.has(type),
  isStatement: (node) => isIn(node, LISTS) && !NO_STATEMENTS.has(node.type) && !isComment(node),
  functionAt: (node) => {
    if (node.type === "block" || node.type === "do_block") return { name: undefined, body: fieldOf(node, "body") };
    if (node.type !== "method" && node.type !== "singleton_method") return undefined;
    return { name: fieldOf(node, "name")?.text, owner: fieldOf(node, "object")?.text, body: fieldOf(node, "body") };
  },
  armAt,
  namesIn: (statement) => {
    if (statement.type === "class" || statement.type === "module") return textsOf([fieldOf(statement, "name")]);
    return statement.type === "assignment" && fieldOf(statement, "left")?.type === "constant"
      ? textsOf([fieldOf(statement, "left")])
      : [];
  },
  importsIn: ({ type, text }) =>
    type === "call" && /^require(?:_relative)?[ (]+["'][^"']+["']\)?$/.test(text)
      ? [{ key: text.replace(/[\s()"']+/g, " ").trim() }]
      : undefined,
  exit: /^(?:(?:Kernel|Process)\.)?(?:exit!?|abort)(?![\w.?]|\s*=)/,
  beyondTests: /__FILE__\s*==|==\s*__FILE__|RUBY_(?:VERSION|PLATFORM|ENGINE)|^LoadError$/,
  siteAt: (node) => (isIn(node, LISTS) ? before(node) : around(node, `(${MARKER}; `, ")")),
  siteInEmpty,
  marking: (_tree, _ids, sink) => ({ markerOf: (id) => markerOf(id, sink), support: [] }),
  returningAtOnce: (_definition, body) =>
    body.type === "body_statement" ? [insertion(body.start, "return if true; ")] : wrapping(body, "(nil && (", "))"),
};
