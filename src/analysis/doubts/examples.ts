// The inputs that tests use, each with the values that they expect for it.
import { ancestorsOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { assertionsIn } from "../tests/suite.ts";
import { isFunction } from "../syntax/shapes.ts";
import { inInlineTestOf, isName } from "./expressions.ts";
import { definitionsIn, isWrittenOut, numberOrText, type Value, valuesIn } from "./values.ts";

export interface Example {
  readonly path: string;
  readonly line: number;
  readonly inputs: ReadonlySet<Value>;
  readonly expected: ReadonlySet<Value>;
  readonly expectsError: boolean;
  /** The words in its test, among which is the function that it calls. */
  readonly calls: ReadonlySet<string>;
  /** The words in its file. */
  readonly names: ReadonlySet<string>;
}

const wordsIn = (text: string) =>
  new Set(text.match(/[\w$]+[?!]?|[\w$]+/g)?.flatMap((word) => [word, word.replace(/[?!]$/, "")]));

const EXPECTS_ERROR =
  /throw|raise|reject|panic|is_err|unwrap_err|err == nil|\.Error(?:Is|Contains)?\(t\b|expectException/i;

/** What an assertion says without a literal: `assert ok(x)`, `toBeFalsy()`, `assertNull(x)`. */
const impliedBy = (text: string): Array<Value> => {
  if (/false|falsy|refute|^assert(?:!?\(| )\s*(?:not\b|!)|\.ok\(!|^if \w/i.test(text)) return [false];
  if (/null|nil|none|undefined/i.test(text)) return [null];
  return /true|truthy|^assert(?:!?\(| |\.ok)|^if !/i.test(text) ? [true] : [];
};

/** Go's check is the `if` around its `t.Errorf`, and `pytest.raises` is about the block below it. */
const wholeCheck = (assertion: SyntaxNode): SyntaxNode =>
  ancestorsOf(assertion)
    .slice(0, 4)
    .find(({ type }) => type === "if_statement" || type === "with_statement") ?? assertion;

const testAround = (node: SyntaxNode, root: SyntaxNode) =>
  ancestorsOf(node).find((above) => isFunction(above) || /^(?:do_block|decorated_definition)$/.test(above.type)) ??
  root;

const fromAssertions = (tree: SyntaxTree, assertions: ReadonlyArray<SyntaxNode>) => {
  const checks = new Set(assertions.map(wholeCheck));
  const definitions = definitionsIn(tree.root).filter(([, value]) => isWrittenOut(value));
  const namedIn = (node: SyntaxNode, test: SyntaxNode) => {
    const names = new Set(nodesIn(node).flatMap((inner) => (isName(inner) ? [inner.text] : [])));
    const isVisible = (value: SyntaxNode) => [test, tree.root].includes(testAround(value, tree.root));
    return definitions.flatMap(([name, value]) => (names.has(name) && isVisible(value) ? valuesIn(value) : []));
  };
  const setUps = new Map<SyntaxNode, Array<Value>>();
  return [...checks].map((node) => {
    const test = testAround(node, tree.root);
    const setUp = setUps.get(test) ?? [...valuesIn(test, (inner) => !checks.has(inner)), ...namedIn(test, test)];
    setUps.set(test, setUp);
    const own = [...valuesIn(node), ...namedIn(node, test)];
    return { node, inputs: [...own, ...setUp], expected: [...own, ...impliedBy(node.text)] };
  });
};

const ROW =
  /^(?:array|list|tuple|object|dictionary|hash|literal_value|arguments|argument_list|token_tree|template_string|(?:tuple|array_creation)_expression|array_initializer)$/;
const MOST_ROW_LENGTH = 400;

/** JUnit's `@CsvSource` writes each row as one string. */
const csvValues = ({ text }: SyntaxNode): Array<Value> =>
  text
    .slice(1, -1)
    .split(",")
    .map((cell) => numberOrText(cell.trim()));

const valuesOfRow = (node: SyntaxNode): Array<Value> => {
  if (node.type === "string_literal" && node.parent?.type === "element_value_array_initializer") return csvValues(node);
  const isRow = ROW.test(node.type) && node.text.length <= MOST_ROW_LENGTH && partsOf(node).length > 1;
  return isRow && isWrittenOut(node) ? valuesIn(node) : [];
};

/** The rows of a table of cases, and the arguments of a helper such as `check(2.5, 860)`. */
const fromRows = ({ root }: SyntaxTree) =>
  nodesIn(root)
    .map((node) => ({ node, values: valuesOfRow(node) }))
    .filter(({ values }) => values.length > 1)
    .map(({ node, values }) => ({ node, inputs: values, expected: values }))
    // The innermost comes first, so that a doubt names the row and not its table.
    .toSorted((one, other) => one.node.text.length - other.node.text.length);

/** With `inlineOnly`, the file is source, and only the tests that Rust keeps in it count. */
export const examplesIn = (tree: SyntaxTree, { inlineOnly = false } = {}): Array<Example> => {
  if (inlineOnly && !tree.text.includes("test")) return [];
  const isInInlineTest = inInlineTestOf(tree);
  const names = wordsIn(tree.text);
  const wordsOfTest = new Map([[tree.root, names]]);
  return [...fromAssertions(tree, assertionsIn(tree)), ...fromRows(tree)]
    .filter(({ node }) => !inlineOnly || isInInlineTest(node))
    .map(({ node, inputs, expected }) => {
      const test = testAround(node, tree.root);
      const calls = wordsOfTest.get(test) ?? wordsIn(test.text);
      wordsOfTest.set(test, calls);
      const place = { path: tree.path, line: node.line };
      const expectsError = EXPECTS_ERROR.test(node.text);
      return { ...place, inputs: new Set(inputs), expected: new Set(expected), expectsError, calls, names };
    });
};

export const placeOf = ({ path, line }: Example) => `${path}:${line}`;
