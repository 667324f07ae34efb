import { fieldOf, isComment, nodesIn, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import { headOf, isName, itemsOf, spellingOf } from "../../syntax/spelling.ts";
import { beginningWith, type Declared, type Dialect, type Import } from "./dialect.ts";

const TEST_ATTRIBUTE = /^#\[(?:\w+::)*(?:\w+_)?(?:test|rstest|test_case|quickcheck|proptest)\b/;
const FOR_TESTS = /^#!?\[cfg\((?:all\((?:.*,)?)?test\b/;
const TEST_MODULE = /^(?:\w+_)?tests?$/;

const attributes = new WeakMap<SyntaxNode, Map<SyntaxNode, Array<SyntaxNode>>>();

/** The grammar makes an item's attributes its siblings. */
const attributesOf = (item: SyntaxNode): Array<SyntaxNode> => {
  const { parent } = item;
  if (parent === undefined) return [];
  if (!attributes.has(parent)) {
    const byItem = new Map<SyntaxNode, Array<SyntaxNode>>();
    let pending: Array<SyntaxNode> = [];
    for (const child of parent.children) {
      if (child.type === "attribute_item") pending.push(child);
      else if (!isComment(child) && pending.length > 0) {
        byItem.set(child, pending);
        pending = [];
      }
    }
    attributes.set(parent, byItem);
  }
  return attributes.get(parent)?.get(item) ?? [];
};

/** A macro at the level of items that writes a test, as in `check!(rounds, 2.5, 3);`. */
const writtenByMacro = (node: SyntaxNode): Declared | undefined => {
  const holder = node.parent?.type === "expression_statement" ? node.parent.parent : node.parent;
  if (holder?.type !== "source_file" && holder?.type !== "declaration_list") return undefined;
  const [first] = itemsOf(partsOf(node).at(-1));
  const isTestMacro = /test|check|case/i.test(fieldOf(node, "macro")?.text ?? "");
  if (!isTestMacro || first === undefined || !isName(first)) return undefined;
  return { kind: "test", name: first.text, labels: [], isChecked: true };
};

/** `#[test] fn name(…) {…}` among a macro's loose tokens, as in `proptest!`. */
const writtenInMacro = (body: SyntaxNode): Declared | undefined => {
  if (body.parent?.type !== "token_tree" || !body.text.startsWith("{")) return undefined;
  const before = body.parent.text.slice(
    Math.max(0, body.start - body.parent.start - 400),
    body.start - body.parent.start,
  );
  const [, written = "", name] = /^[ \t]*((?:#\[.*\]\s*)+)(?:async )?fn (\w+)[^{}]*(?![\s\S])/m.exec(before) ?? [];
  const labels = written.split(/(?<=\])\s*(?=#|$)/);
  const isTest = name !== undefined && labels.some((label) => TEST_ATTRIBUTE.test(label));
  return isTest ? { kind: "test", name, labels, isChecked: true } : undefined;
};

const declaredAt = (node: SyntaxNode): Declared | undefined => {
  if (node.type === "macro_invocation") return writtenByMacro(node);
  if (node.type === "token_tree") return writtenInMacro(node);
  if (node.type !== "function_item" && node.type !== "mod_item") return undefined;
  const name = fieldOf(node, "name")?.text ?? "";
  const labels = attributesOf(node).map(headOf);
  if (node.type === "mod_item") return { kind: "group", name, labels };
  if (!labels.some((label) => TEST_ATTRIBUTE.test(label))) return undefined;
  const rows = attributesOf(node).filter((attribute) => /^#\[(?:case|test_case)\b/.test(attribute.text));
  const isChecked = labels.some((label) => /^#\[(?:should_panic|quickcheck|test_case\(.*=>)/.test(label));
  return { kind: "test", name, runs: node, labels, tables: rows.length > 0 ? [rows] : [], isChecked };
};

const importsAt = (node: SyntaxNode): Array<Import> | undefined => {
  if (node.type !== "use_declaration") return undefined;
  const source = spellingOf(fieldOf(node, "argument")).replace(/(?:::)?\{.*/s, "");
  const isLast = (part: SyntaxNode) => !/^\s*(?:::|as\b)/.test(node.text.slice(part.end - node.start));
  const names = nodesIn(node).filter((part) => isName(part) && isLast(part));
  if (names.length === 0) return [{ name: "*", source }];
  return names.map(({ text }) => ({ name: text, source: source.replace(new RegExp(`::${text}$`), "") }));
};

const isInlineTest = (node: SyntaxNode): boolean => {
  if (node.type === "source_file") return node.children.some(({ text }) => /^#!\[cfg\(test\)/.test(text));
  if (node.type === "mod_item" && TEST_MODULE.test(fieldOf(node, "name")?.text ?? "")) return true;
  return attributesOf(node).some(({ text }) => FOR_TESTS.test(text) || TEST_ATTRIBUTE.test(text));
};

export const rust: Dialect = {
  steps: {
    call_expression: { inner: "function", calls: true },
    macro_invocation: { inner: "macro", calls: true },
    field_expression: { inner: "value", name: "field" },
    scoped_identifier: { inner: "path", name: "name" },
    generic_function: {},
    await_expression: {},
  },
  declaredAt,
  importsAt,
  isInlineTest,
  emptying: (runs) => {
    const result = fieldOf(runs, "return_type") ? " Ok(())" : "";
    return beginningWith(fieldOf(runs, "body"), `if true { return${result}; }`);
  },
  assertion: /^(?:\w+\.)*(?:prop_|debug_)?assert\w*\(\)$|\.assert\(\)\.|\.assert_\w+\(\)$/,
  failure: /^(?:panic|unreachable)!/,
  raising: /^(?:todo|unimplemented|bail|ensure)!|^Err\(|^(?:std::)?(?:process::)?exit\([1-9]/,
  mayCheck: /\.(?:unwrap|expect)(?:_err)?\(\)/,
  hook: /^main$/,
  mock: /^[\w.]+\.expect_\w+\(\)|^[\w.]+\.mock\(/,
  labelMarks: [
    [/^#\[ignore\b/, "skipped"],
    [/^#\[cfg_attr\(.*\bignore\b/, "maySkip"],
    [/^#\[should_panic\b/, "expectsError"],
    [/^#\[cfg\((?!test\))/, "unreached"],
  ],
  statementMarks: [
    [/^(?:std::)?(?:process::)?exit\(0\)/, "exits"],
    [/^#!\[cfg\((?!test\))/, "unreached"],
  ],
};
