import { fieldOf, isComment, nodesIn, type SyntaxNode } from "../../syntax/tree.ts";
import type { Chain } from "../chains.ts";
import { isFunction } from "../../syntax/shapes.ts";
import { contentOf, headOf, isString } from "../../syntax/spelling.ts";
import { type Declared, type Dialect, type Import, replacing } from "./dialect.ts";

/** Pest's tests are calls. */
const calledAt = ({ links, path }: Chain): Declared | undefined => {
  const [title, runs] = links[0]?.args ?? [];
  if (!/^(?:it|test|describe)\(\)/.test(path) || title === undefined || !isString(title)) return undefined;
  return {
    kind: path.startsWith("describe") ? "group" : "test",
    name: contentOf(title),
    runs: isFunction(runs) ? runs : undefined,
    labels: links.slice(1).map(({ name }) => `->${name}`),
    tables: links.filter(({ name }) => name === "with").flatMap(({ args = [] }) => args.slice(0, 1)),
    isChecked: /\.(?:throws|expect|assert)/.test(path),
  };
};

const docblockOf = (method: SyntaxNode): SyntaxNode | undefined => {
  const siblings = method.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(method) - 1];
  return previous && isComment(previous) && previous.text.startsWith("/**") ? previous : undefined;
};

const declaredAt = (node: SyntaxNode, chain: Chain | undefined): Declared | undefined => {
  if (chain) return calledAt(chain);
  if (node.type !== "method_declaration" && node.type !== "class_declaration") return undefined;
  const name = fieldOf(node, "name")?.text ?? "";
  const list = fieldOf(node, "attributes");
  const attributes = list ? nodesIn(list).filter(({ type }) => type === "attribute") : [];
  const labels = [...attributes, ...node.children.filter(({ type }) => type.endsWith("_modifier"))].map(headOf);
  if (node.type === "class_declaration") {
    const isHidden = labels.includes("abstract") && name.endsWith("Test") && !/^(?:Abstract|Base)/.test(name);
    return { kind: "group", name, labels: isHidden ? [...labels, "uncollected"] : labels };
  }
  const docblock = docblockOf(node);
  const notes = docblock?.text ?? "";
  const isTest =
    name.startsWith("test") || labels.some((label) => /(?:^|\\)Test$/.test(label)) || /@test\b/.test(notes);
  if (!isTest || labels.includes("private") || labels.includes("protected")) return undefined;
  const provider = /@dataProvider\s+(\w+)/.exec(notes)?.[1];
  const providers = attributes.filter(({ text }) => text.startsWith("DataProvider(")).flatMap((each) => nodesIn(each));
  const rows = attributes.filter(({ text }) => text.startsWith("TestWith("));
  const tables = [
    ...providers.filter(isString),
    ...(docblock && provider ? [{ ...docblock, type: "name", text: provider }] : []),
    ...(rows.length > 0 ? [rows] : []),
  ];
  return { kind: "test", name, runs: node, labels, tables, isChecked: /@expectedException/.test(notes) };
};

const importsAt = (node: SyntaxNode): Array<Import> | undefined => {
  if (node.type !== "namespace_use_declaration") return undefined;
  return nodesIn(node)
    .filter(({ type }) => type === "namespace_use_clause")
    .map(({ text }) => ({ name: text.replace(/.*[\\ ]/s, ""), source: text }));
};

export const php: Dialect = {
  steps: {
    function_call_expression: { inner: "function", calls: true },
    member_call_expression: { inner: "object", name: "name", calls: true },
    scoped_call_expression: { inner: "scope", name: "name", calls: true },
    member_access_expression: { inner: "object", name: "name" },
  },
  declaredAt,
  importsAt,
  emptying: (runs) => {
    const body = fieldOf(runs, "body");
    return body && (body.type === "compound_statement" ? replacing(body, "{", "}") : replacing(body, "null"));
  },
  assertion: /(?:^|\.)(?:assert\w*|expect(?:Exception\w*|Output\w*|s)?|shouldHaveReceived)\(\)/,
  expectedFirst: /assert(?!That)/,
  failure: /^(?:\$this->|self::|static::)fail\(/,
  raising: /^throw\b/,
  mayCheck: /^(?:\$this|self|static|parent)\.(?!create(?:Mock|Stub))\w+\(/,
  catchesFailures: /(?<!\w)(?:Exception|Throwable|\w+Failed(?:Error|Exception))\b/,
  hook: /^(?:setUp|tearDown|before|after)\w*$/,
  mock: /^\$this->(?:createMock|createStub|getMockBuilder|mock)\(|^Mockery::|^\$[\w>-]+->(?:method|shouldReceive)\(|^\w+::fake\(/,
  labelMarks: [
    [/^->(?:skip\w*|todo)$|^Requires\w+/, "maySkip"],
    [/^->only$/, "focused"],
    [/^uncollected$/, "unreached"],
  ],
  statementMarks: [
    [/^(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(/, "skipped"],
    [/^(?:exit|die)(?:\(0?\))?$/, "exits"],
  ],
};
