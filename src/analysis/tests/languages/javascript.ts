import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import { type Chain, lastArguments } from "../chains.ts";
import { functionAround, isFunction } from "../../syntax/shapes.ts";
import { contentOf, headOf, isName, isString, joined } from "../../syntax/spelling.ts";
import { anyOf, type Declared, type Dialect, type Effect, type Import, replacing } from "./dialect.ts";

const MODIFIERS =
  /(?:\.(?:only|skip|todo|fails|failing|fixme|fail|concurrent|serial|sequential|parallel|shuffle|ignore|(?:each|for|skipIf|runIf|if|prop|extend)\(\)))*\(\)(?:\.\w+\(\))*$/;
const TEST = new RegExp(
  /^(?:[xf]?(?:it|test|specify)|(?:t|Deno|QUnit|tap|ctx|context)\.test|t\.step|it\.(?:effect|live|scoped))/.source +
    MODIFIERS.source,
);
const GROUP = new RegExp(/^(?:[xf]?(?:describe|context|suite)|test\.describe|QUnit\.module)/.source + MODIFIERS.source);
/** A project's own variant, such as `itOnLinux`. */
const OWN_TEST = /^(?:(?:it|test)[A-Z_]\w*|\w+(?:Test|It))(?:\.(?:only|skip|each\(\)))?\(\)$/;
const OWN_GROUP = /^(?:describe[A-Z_]\w*|\w+Describe)(?:\.(?:only|skip|each\(\)))?\(\)$/;

/** What a name was declared as, in the nearest block that declares it. */
const declaredValueOf = (use: SyntaxNode, name: string): SyntaxNode | undefined =>
  ancestorsOf(use)
    .flatMap(partsOf)
    .filter(({ type }) => /^(?:lexical|variable)_declaration$/.test(type))
    .flatMap(partsOf)
    .find((declarator) => fieldOf(declarator, "name")?.text === name)
    ?.children.find(({ field }) => field === "value");

/** `(isWindows ? it.skip : it)("…", …)`, or a name for such a choice. */
const choiceOf = ({ path, links: [first] }: Chain, isPlain: boolean): string => {
  if (first === undefined) return "";
  if (path === "?()") return fieldOf(first.node, "function")?.text ?? "";
  const value = isPlain && /^\w+\(\)$/.test(path) ? declaredValueOf(first.node, first.name) : undefined;
  return value?.type === "ternary_expression" ? value.text : "";
};

const kindOf = (chain: Chain, isPlain: boolean) => {
  const { path } = chain;
  if (TEST.test(path) || (isPlain && OWN_TEST.test(path))) return "test";
  if (GROUP.test(path) || (isPlain && OWN_GROUP.test(path))) return "group";
  const chosen = choiceOf(chain, isPlain);
  if (/[?:]\s*(?:it|test)\b/.test(chosen)) return "test";
  return /[?:]\s*describe\b/.test(chosen) ? "group" : undefined;
};

/** The rows of a table written as a template: each line of values after the heading. */
const tableOf = (list: SyntaxNode) => {
  if (list.type !== "template_string") return list;
  const cells = partsOf(list).filter(({ type }) => type === "template_substitution");
  const lines = new Map<number, Array<SyntaxNode>>();
  for (const cell of cells) lines.set(cell.line, [...(lines.get(cell.line) ?? []), cell]);
  return [...lines.values()].flatMap((row) => joined(row) ?? []);
};

const declaredAt = (_node: SyntaxNode, chain: Chain | undefined): Declared | undefined => {
  if (chain === undefined) return undefined;
  // Mocha's `it(…).timeout(500)` goes on after the call.
  const args = chain.links.findLast((link) => link.args?.some(isFunction))?.args ?? lastArguments(chain);
  const [title, ...rest] = args;
  const kind = title && kindOf(chain, isString(title) && rest.some(isFunction));
  if (title === undefined || kind === undefined) return undefined;
  const runs = args.findLast(isFunction) ?? rest.findLast(({ type }) => /identifier|call_|member_/.test(type));
  // Playwright's `test.skip(isMobile, "…")` marks the test that it stands in.
  if (!isString(title) && (rest.length === 0 || runs === undefined) && !(isFunction(title) && kind === "test")) {
    return undefined;
  }
  const options = args.filter(({ type }) => type === "object").flatMap(partsOf);
  const lists = chain.links.filter(({ name }) => name === "each" || name === "for").flatMap(({ args = [] }) => args);
  return {
    kind,
    name: isFunction(title) ? (fieldOf(title, "name")?.text ?? "") : contentOf(title),
    runs,
    labels: [chain.path, ...options.map(headOf), ...(args.length === 1 && !runs ? ["pending"] : [])],
    tables: lists.slice(0, 1).map(tableOf),
    isComputed: !isString(title),
  };
};

const firstParameterOf = (runs: SyntaxNode) => {
  const first = fieldOf(runs, "parameter") ?? partsOf(fieldOf(runs, "parameters"))[0];
  return fieldOf(first, "pattern") ?? first;
};

/** QUnit's handle is its `assert`, and is known by that name. */
const isHandle = (name: SyntaxNode): boolean => {
  const runs = ancestorsOf(name).find((above) => isFunction(above) && firstParameterOf(above)?.text === name.text);
  const callee = runs?.parent?.type === "arguments" ? fieldOf(runs.parent.parent, "function")?.text : undefined;
  return name.text !== "assert" && /^(?:\w+\.)?(?:test|it|step)(?:\.\w+)*$/.test(callee ?? "");
};

const isRequire = (node: SyntaxNode): boolean => {
  const value = /^(?:lexical|variable)_declaration$/.test(node.type) && fieldOf(partsOf(node)[0], "value");
  return !!value && /^(?:await )?(?:require|import)\("[^"]*"\)[\w.]*$/.test(headOf(value));
};

const importsAt = (node: SyntaxNode): Array<Import> | undefined => {
  if (node.type !== "import_statement" && !isRequire(node)) return undefined;
  const parts = nodesIn(node);
  const sourceNode = parts.find(isString);
  const source = sourceNode ? contentOf(sourceNode) : "";
  const isBound = (part: SyntaxNode) =>
    (isName(part) || part.type === "shorthand_property_identifier_pattern") &&
    part.field !== "key" &&
    part.field !== "function" &&
    (part.field === "alias" || fieldOf(part.parent, "alias") === undefined);
  const names = parts.filter(isBound).map(({ text }) => text);
  return (names.length > 0 ? names : [""]).map((name) => ({ name, source }));
};

const RUNNER_NAME = /^(?:assert|expect|test|it|describe)$/;

const effectAt = (node: SyntaxNode): Effect | undefined => {
  if (node.type === "import_specifier" || node.type === "pair_pattern") {
    return /^(?:skip|todo)(?: as |:)(?:it|test|describe)$/.test(headOf(node)) ? "skipped" : undefined;
  }
  const isOwnFunction = node.type === "function_declaration";
  if (!isOwnFunction && node.type !== "variable_declarator") return undefined;
  if (!RUNNER_NAME.test(fieldOf(node, "name")?.text ?? "")) return undefined;
  const value = isOwnFunction ? node : fieldOf(node, "value");
  const isMadeUp = isFunction(value) || value?.type === "object" || value?.type === "new_expression";
  // A local `test` may be any function or value. A local `expect` or `assert` is in the real one's way.
  const isInTheWay = functionAround(node) === undefined || /^\W*(?:function )?(?:assert|expect)\b/.test(headOf(node));
  return isMadeUp && isInTheWay ? "standIn" : undefined;
};

/** AVA fails a test that asserts nothing, and tape one that does not end. Others wait for one that takes a parameter. */
const passingAtOnce = (runs: SyntaxNode): string => {
  const runner = /(?:from |require\()["'](ava|tape?)["']/.exec(ancestorsOf(runs).at(-1)?.text ?? "")?.[1];
  if (runner === undefined) return "() => {";
  return runner === "ava" ? "(t) => { t.pass();" : "(t) => { t.end();";
};

export const javascript: Dialect = {
  steps: {
    call_expression: { inner: "function", calls: true },
    member_expression: { inner: "object", name: "property" },
    subscript_expression: { inner: "object", name: "index" },
    parenthesized_expression: {},
    non_null_expression: {},
    await_expression: {},
  },
  declaredAt,
  isHandle,
  importsAt,
  effectAt,
  emptying: (runs, mustFail) => replacing(runs, mustFail ? "() => { throw new Error();" : passingAtOnce(runs), "}"),
  assertion: anyOf(
    /^(?:chai\.)?(?:expect(?:\.soft|\.poll|\.element|TypeOf|Async)?|strict\.\w+|assert\w*(?:\.\w+){0,2})\(\)/,
    /^(?:(?:strict|deep|deepStrict|not|notStrict|notDeep)Equal|equal|ok|throws|rejects)\(\)$/,
    /\.should[.(]|\.expect\(\)|^sinon\.assert\.|^should[.(]/,
    /^t\.(?:assert\.\w+|is|not|true|false|truthy|falsy|ok|notOk|equals?|\w*[sS]ame|\w+Equals?|like|regex|match\w*|(?:notT|t)hrows\w*|rejects|snapshot|error|ifError)\(\)$/,
  ),
  failure: /^(?:(?:assert|t|expect|done)\.)?(?:fail|unreachable)\(/,
  raising: /^throw\b|^process\.exit\((?!0?\))|^process\.exitCode=(?!0)|^(?:done|reject|Promise\.reject)\((?!\))/,
  mayCheck: anyOf(
    /^cy\.|(?:^|\.)(?:(?:get|find)(?:All)?By[A-Z]\w*|waitFor\w*|plan)\(/,
    // Tap, tape and AVA have dozens of assertions, and few other methods.
    /^t\.(?!end|pass|comment|diagnostic|log|skip|todo|test|mock|runOnly|teardown|before|after|onTest|\w*[tT]imeout)\w+\(\)$/,
  ),
  catchesFailures: /^catch/,
  hook: /^(?:before|after)(?:Each|All)?$|^(?:setup|teardown)$/,
  mock: /^(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule|spyOn|stubGlobal|stubEnv|useFakeTimers|setSystemTime)|(?:t\.)?mock\.(?:method|module|getter|timers\.enable)|(?:sinon|sandbox)\.(?:stub|replace|useFakeTimers)|spyOn|nock)\(/,
  labelMarks: [
    [/^x(?:it|test|specify|describe|context)\b|^[\w.()]+\.(?:skip|fixme|todo|ignore)\b|^pending$/, "skipped"],
    [/^"?(?:skip|todo|ignore)"?:(?:true|")/, "skipped"],
    [/^f(?:it|describe)\b|^[\w.()]+\.only\b|^"?only"?:true/, "focused"],
    [/^[\w.]+\.(?:fails|failing|fail)\b|^"?(?:fails|expectFailure)"?:true/, "mayFail"],
    [/^[\w.]+\.(?:skipIf|runIf|if)\(|^"?(?:skip|todo|ignore)"?(?:$|:(?!false$))/, "maySkip"],
  ],
  statementMarks: [
    [/^(?:(?:t|ctx|context|this|test)\.(?:skip|todo|fixme)|pending|skip)\((?:"|\)|true\b)/, "skipped"],
    [/^(?:t|ctx|context|this|test)\.(?:skip|todo|fixme)\(/, "maySkip"],
    [/^test\.fail\(/, "mayFail"],
    [/^process\.(?:exit|reallyExit)\(0?\)|^process\.exitCode=0/, "exits"],
    [
      /^assert\.\w+=(?![=>])|^(?:global(?:This)?\.)?(?:assert|expect|test|it)=(?:\{|function\b|new Proxy\b|[^=]*=>)/,
      "standIn",
    ],
    [/^(?:vi|jest)\.mock\("(?:node:)?assert\b|^(?:t\.)?mock\.method\(assert,/, "standIn"],
  ],
  valueMarks: [
    [/^(?:it|test|describe|suite)\.(?:skip|todo)$|^(?:it|test|describe)\.(?:skipIf|runIf)\(/, "maySkip"],
    [/^(?:it|test|describe|suite)\.only$/, "focused"],
  ],
};
