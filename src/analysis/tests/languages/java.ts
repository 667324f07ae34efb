import { fieldOf, nodesIn, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import { headOf, isString } from "../../syntax/spelling.ts";
import { beginningWith, type Declared, type Dialect, type Import, type Table } from "./dialect.ts";

const TEST_ANNOTATION =
  /^@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property|Theory)\b/;

const tablesOf = (annotation: SyntaxNode, method: SyntaxNode): Array<Table> => {
  const name = fieldOf(annotation, "name")?.text ?? "";
  if (!/Source$/.test(name) || /^(?:Null|Empty)/.test(name)) return [];
  const parts = nodesIn(annotation);
  if (name === "MethodSource") return [parts.find(isString) ?? fieldOf(method, "name") ?? annotation];
  return [parts.find(({ type }) => type === "element_value_array_initializer") ?? annotation];
};

const declaredAt = (node: SyntaxNode): Declared | undefined => {
  if (node.type !== "method_declaration" && node.type !== "class_declaration") return undefined;
  const name = fieldOf(node, "name")?.text ?? "";
  const modifiers = node.children.find(({ type }) => type === "modifiers")?.children ?? [];
  const labels = modifiers.map(headOf);
  if (node.type === "class_declaration") {
    const isHidden = labels.includes("abstract") && /Tests?$/.test(name) && !/^(?:Abstract|Base)/.test(name);
    return { kind: "group", name, labels: isHidden ? [...labels, "uncollected"] : labels };
  }
  const inherits = fieldOf(node.parent?.parent, "superclass") !== undefined;
  const isJUnit3 = name.startsWith("test") && labels.includes("public") && inherits;
  const isTest = isJUnit3 || labels.some((label) => TEST_ANNOTATION.test(label));
  if (!isTest || labels.includes("private")) return undefined;
  const tables = modifiers.flatMap((modifier) => tablesOf(modifier, node)).slice(0, 1);
  const isChecked = labels.some((label) => /^@Test\(.*\bexpected\w*=|^@(?:TestFactory|Property)/.test(label));
  return { kind: "test", name, runs: node, labels, tables, isChecked };
};

const importsAt = (node: SyntaxNode): Array<Import> | undefined => {
  if (node.type !== "import_declaration") return undefined;
  const source = partsOf(node)[0]?.text ?? "";
  return [{ name: partsOf(node).length > 1 ? "*" : source.replace(/.*\./, ""), source }];
};

export const java: Dialect = {
  steps: {
    method_invocation: { inner: "object", name: "name", calls: true },
    field_access: { inner: "object", name: "field" },
  },
  declaredAt,
  importsAt,
  emptying: (runs) => beginningWith(fieldOf(runs, "body"), "if (true) return;"),
  assertion: /(?:^|\.)(?:assert\w*|verify\w*|andExpect\w*)\(\)|^then\(\)\./,
  expectedFirst: /assert(?!That)/,
  failure: /^(?:Assert\w*\.)?fail\(|^throw new Assertion\w*Error\b/,
  raising: /^throw\b/,
  mayCheck: /^(?:this\.|super\.)?(?!(?:mock|when|spy|do[A-Z]\w*)\()\w+\(\)/,
  catchesFailures: /\b(?:Assertion\w*Error|Throwable|Error)\b/,
  hook: /^(?:setUp|tearDown|before|after)\w*$/i,
  mock: /^(?:Mockito\.)?(?:when|given|do(?:Return|Throw|Nothing|Answer)|mock|mockStatic)\(/,
  labelMarks: [
    [/^@(?:\w+\.)*(?:Disabled|Ignore)\b|^@Test\(.*enabled=false/, "skipped"],
    [/^@(?:Disabled|Enabled)(?:On|If|For|In)/, "maySkip"],
    [/^@Test\(.*\bexpected\w*=/, "expectsError"],
    [/^@ExpectedToFail\b/, "mayFail"],
    [/^uncollected$/, "unreached"],
  ],
  statementMarks: [
    [/^(?:Assum\w+\.)?assume(?:True|False|That|NotNull)\(|^Assumptions\.abort\(|^throw new SkipException/, "maySkip"],
    [/^(?:System\.exit|Runtime\.getRuntime\(\)\.(?:halt|exit))\(0\)/, "exits"],
  ],
};
