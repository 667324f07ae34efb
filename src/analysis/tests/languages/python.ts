import { fieldOf, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import { chainOf, lastArguments, type StepShapes } from "../chains.ts";
import { functionAround } from "../../syntax/shapes.ts";
import { headOf, isString, spellingOf } from "../../syntax/spelling.ts";
import { type Declared, type Dialect, type Effect, type Import, replacing } from "./dialect.ts";

const steps: StepShapes = {
  call: { inner: "function", calls: true },
  attribute: { inner: "object", name: "attribute" },
  await: {},
};

const tablesOf = (decorator: SyntaxNode) => {
  const chain = chainOf(partsOf(decorator)[0] ?? decorator, steps);
  const args = lastArguments(chain);
  if (/^(?:ddt\.)?data\(\)$/.test(chain.path)) return [args];
  if (/^parameterized(?:\.expand)?\(\)$/.test(chain.path)) return args.slice(0, 1);
  if (!/\bparametrize\(\)$/.test(chain.path)) return [];
  const named = args.find((arg) => fieldOf(arg, "name")?.text === "argvalues");
  return named ? partsOf(named).slice(1) : args.slice(1, 2);
};

/** pytest collects a class by its name, and unittest by its base. */
const isPassedOver = (definition: SyntaxNode, name: string): boolean => {
  const hasBase = partsOf(fieldOf(definition, "superclasses")).some(({ text }) => text !== "object");
  const hasConstructor = partsOf(fieldOf(definition, "body")).some(
    (part) => fieldOf(part, "name")?.text === "__init__",
  );
  return !hasBase && (name.startsWith("Test") ? hasConstructor : !/Mixin|Base/.test(name));
};

const declaredAt = (node: SyntaxNode): Declared | undefined => {
  const isDecorated = node.type === "decorated_definition";
  if (!isDecorated && (!node.type.endsWith("_definition") || node.field === "definition")) return undefined;
  const definition = (isDecorated && fieldOf(node, "definition")) || node;
  const name = fieldOf(definition, "name")?.text ?? "";
  const decorators = node.children.filter(({ type }) => type === "decorator");
  const [labels, tables] = [decorators.map(headOf), decorators.flatMap(tablesOf)];
  if (functionAround(node) !== undefined) return undefined;
  if (definition.type === "class_definition") {
    return {
      kind: "group",
      name,
      labels: isPassedOver(definition, name) ? [...labels, "uncollected"] : labels,
      tables,
    };
  }
  if (!name.startsWith("test") || labels.some((label) => /^@[\w.]*fixture\b/.test(label))) return undefined;
  const docstring = partsOf(partsOf(fieldOf(definition, "body"))[0])[0];
  const isChecked = isString(docstring) && docstring?.text.includes(">>> ") === true;
  return { kind: "test", name, runs: definition, labels, tables, isChecked };
};

const importsAt = (node: SyntaxNode): Array<Import> | undefined => {
  if (!/^(?:future_)?import_(?:from_)?statement$/.test(node.type)) return undefined;
  const from = fieldOf(node, "module_name");
  return partsOf(node)
    .filter((part) => part !== from)
    .map((part) => {
      const imported = (fieldOf(part, "name") ?? part).text;
      const name = fieldOf(part, "alias")?.text ?? imported;
      return { name, source: from ? `${from.text}.${imported}` : imported };
    });
};

const effectAt = (node: SyntaxNode): Effect | undefined => {
  if (node.type !== "function_definition") return undefined;
  const name = fieldOf(node, "name")?.text ?? "";
  if (/^assert(?:Equal|True|False|Raises)$/.test(name)) return "standIn";
  return name === "load_tests" && !/\.addTests?\(/.test(spellingOf(node)) ? "unreached" : undefined;
};

export const python: Dialect = {
  steps,
  declaredAt,
  importsAt,
  effectAt,
  emptying: (runs, mustFail) => {
    const body = fieldOf(runs, "body");
    return body && replacing(body, mustFail ? "raise AssertionError" : "pass");
  },
  assertion: /(?:^|\.)assert_?[A-Za-z]\w*\(\)$|^(?:pytest\.)?(?:raises|warns|deprecated_call)\(\)|^assert_that\(\)/,
  failure: /^(?:pytest|self)\.fail\(|^raise AssertionError\b/,
  raising: /^raise\b(?! (?:SystemExit\(0?\)|[\w.]*SkipTest))|^(?:sys\.)?exit\((?!0?\))/,
  mayCheck: /^(?:self|cls)\.\w+\(|^super\(\)|^doctest\.|\.(?:raise_for_status|simplefilter|fnmatch_lines)\(/,
  catchesFailures: /^except(?::|\b.*\b(?:AssertionError|Exception|BaseException)\b)/,
  hook: /^(?:(?:async)?(?:[sS]et[uU]p|[tT]ear[dD]own)\w*|pytestmark|pytest_\w+|load_tests|__test__|run|collect_ignore\w*)$/,
  mock: /^(?:(?:unittest\.)?mock\.|mocker\.)?patch\b|^monkeypatch\.(?:set|del)|^(?:responses|requests_mock|respx)\.|^freeze_time\(/,
  labelMarks: [
    [/^@[\w.]*\bskip(?:\b|[iI]f\(True\b|Unless\(False\b)/, "skipped"],
    [/^@[\w.]*\bskip_?(?:if|If|[uU]nless)/, "maySkip"],
    [/^@[\w.]*\b(?:xfail|expectedFailure)\b/, "mayFail"],
    [/^uncollected$/, "unreached"],
  ],
  statementMarks: [
    [/^(?:pytest\.skip|self\.skipTest)\(|^raise [\w.]*SkipTest\b/, "skipped"],
    [/^pytest\.importorskip\(/, "maySkip"],
    [/^pytest\.xfail\(/, "mayFail"],
    [/^(?:[\w.]+\.)?__test__=False|^del [\w.]*\b[tT]est/, "unreached"],
    [/^(?:sys\.exit|os\._exit|raise SystemExit|exit)\(0?\)|^pytest\.exit\(/, "exits"],
    [/^[\w.]+\.assert[A-Z]\w*=(?!=)/, "standIn"],
  ],
  valueMarks: [[/^(?:pytest\.)?mark\.(?:skip|skipif|xfail)\b|^unittest\.skip/, "maySkip"]],
  redefinesTests: true,
};
