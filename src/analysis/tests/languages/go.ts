import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import { type Chain, lastArguments } from "../chains.ts";
import { isFunction } from "../../syntax/shapes.ts";
import { contentOf, isString, namesIn } from "../../syntax/spelling.ts";
import { beginningWith, type Declared, type Dialect, type Effect, type Import } from "./dialect.ts";

const TEST_NAME = /^(?:Test(?!Main$)|Fuzz|Example)(?![a-z])/;

const calledAt = (chain: Chain): Declared | undefined => {
  const [title, ...rest] = lastArguments(chain);
  const [runs, labels] = [rest.at(-1), [chain.path]];
  if (title === undefined || runs === undefined) return undefined;
  const name = contentOf(title);
  if (/^[XPF]?(?:It|Specify|Entry)\(\)$/.test(chain.path)) {
    return { kind: "test", name, runs, labels, isChecked: !isFunction(runs) };
  }
  if (/^[XPF]?(?:Describe|Context|When|DescribeTable)\(\)$/.test(chain.path)) return { kind: "group", name, labels };
  const takesTest = isFunction(runs) && /testing\.T\b/.test(fieldOf(runs, "parameters")?.text ?? "");
  const isSubtest = /^(?:t|s|suite)\.Run\(\)$/.test(chain.path) || (takesTest && /^\w+\.Run\(\)$/.test(chain.path));
  return isSubtest ? { kind: isString(title) ? "test" : "case", name, runs, labels } : undefined;
};

const declaredAt = (node: SyntaxNode, chain: Chain | undefined): Declared | undefined => {
  if (chain) return calledAt(chain);
  if (node.type !== "function_declaration" && node.type !== "method_declaration") return undefined;
  const name = fieldOf(node, "name")?.text ?? "";
  if (!TEST_NAME.test(name)) return undefined;
  if (!name.startsWith("Example")) {
    return { kind: "test", name, runs: node, labels: [], isChecked: name.startsWith("Fuzz") };
  }
  const hasOutput = nodesIn(node).some(
    ({ type, text }) => type === "comment" && /^\W*(?:unordered )?output:/i.test(text),
  );
  return { kind: "test", name, runs: node, labels: hasOutput ? [] : ["no output"], isChecked: hasOutput };
};

const isHandle = (name: SyntaxNode): boolean => {
  const parameter = ancestorsOf(name)
    .filter(isFunction)
    .flatMap((above) => partsOf(fieldOf(above, "parameters")))
    .find((each) => fieldOf(each, "name")?.text === name.text);
  return /^(?:\*testing\.T|testing\.TB)$/.test(fieldOf(parameter, "type")?.text ?? "");
};

const importsAt = (node: SyntaxNode): Array<Import> | undefined => {
  if (node.type !== "import_declaration") return undefined;
  return nodesIn(node)
    .filter(({ type }) => type === "import_spec")
    .map((spec) => {
      const source = contentOf(partsOf(spec).at(-1) ?? spec);
      const name = fieldOf(spec, "name")?.text ?? source.replace(/\/v\d+$/, "").replace(/.*\//, "");
      return { name: name === "_" ? "" : name, source };
    });
};

const effectAt = (node: SyntaxNode): Effect | undefined => {
  if (node.type === "comment" && /^\/\/(?:go:build| \+build) /.test(node.text)) {
    return /\bignore\b/.test(node.text) ? "unreached" : "constrained";
  }
  if (node.type !== "function_declaration" || fieldOf(node, "name")?.text !== "TestMain") return undefined;
  const [runner = ""] = namesIn(fieldOf(node, "parameters") ?? node);
  return namesIn(fieldOf(node, "body") ?? node).includes(runner) ? undefined : "exits";
};

export const go: Dialect = {
  steps: {
    call_expression: { inner: "function", calls: true },
    selector_expression: { inner: "operand", name: "field" },
  },
  declaredAt,
  isHandle,
  importsAt,
  effectAt,
  emptying: (runs) => beginningWith(fieldOf(runs, "body"), "if true { return };"),
  assertion:
    /^(?:assert|require|is|qt)\.?(?!New\()[A-Z]\w*\(\)$|^(?:g\.)?(?:Expect|Eventually|Consistently)\(\)|^(?:s|suite)\.(?:(?:Require|Assert)\(\)\.\w+|(?:Not|No)?(?:Equal\w*|True|False|Nil|Error\w*|Len|Contains|Empty))\(\)$|^c\.(?:Assert|Check)\(\)$/,
  expectedFirst: /^(?:assert|require|s|suite)\./,
  failure: /^(?:t|tb|tt|f|b|s\.T\(\))\.(?:Error|Fatal|Fail(?!ed))\w*\((?!\)$)|^t\.Fail(?:Now)?\(\)/,
  raising: /^panic\(|^log\.(?:Fatal|Panic)|^os\.Exit\([1-9]/,
  mayCheck: /^(?:s|suite)\.|\.(?:Errorf|Fatalf?|FailNow)\(\)$(?<!^fmt\.Errorf\(\))/,
  hook: /^(?:TestMain|init|(?:Setup|TearDown)(?:Test|Suite|SubTest)|(?:Before|After)(?:Test|Each|Suite))$/,
  mock: /^[\w.]+\.(?:EXPECT\(\)|On\(")|^(?:httpmock|gock|gomonkey|monkey)\.|^t\.Setenv\(/,
  labelMarks: [
    [/^[XP](?:It|Specify|Entry|Describe|Context|When)/, "skipped"],
    [/^F(?:It|Specify|Entry|Describe|Context|When)/, "focused"],
    [/^no output$/, "unreached"],
  ],
  statementMarks: [
    [/^(?:t|tb|tt|f|\w+\.T\(\))\.Skip(?:f|Now)?\(|^Skip\("/, "skipped"],
    [/^os\.Exit\(0\)/, "exits"],
  ],
  loopsOverCases: true,
};
