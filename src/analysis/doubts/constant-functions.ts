// Functions that just return what a test expects.
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { type Example, placeOf } from "./examples.ts";
import { type Finding, shown } from "./finding.ts";
import { isFunction, isReturn } from "../syntax/shapes.ts";
import { calleeOf, functionName, isCall, isName, resultOf, statementsOf } from "./expressions.ts";
import { constantsOf, isOrdinary } from "./values.ts";

/** Each named function, with the values that it returns before it does anything else. */
export const functionsIn = (tree: SyntaxTree) => {
  const constants = constantsOf(tree);
  return nodesIn(tree.root)
    .filter((node) => isFunction(node) && functionName(node) !== "" && fieldOf(node, "body"))
    .map((node) => {
      const [first, ...rest] = statementsOf(fieldOf(node, "body"));
      const returns = first && (isReturn(first) || (rest.length === 0 && !first.type.startsWith("assign")));
      const result = returns ? resultOf(first) : undefined;
      const isComputed = result && isCall(result) && !/^(?:[A-Z]\w*(?:::from)?|vec!|".*"\.\w+)$/.test(calleeOf(result));
      return {
        path: tree.path,
        node,
        name: functionName(node),
        first,
        values: isComputed ? undefined : constants(result),
      };
    });
};

const takesInput = (node: SyntaxNode) =>
  fieldOf(node, "parameter") !== undefined ||
  partsOf(fieldOf(node, "parameters")).some((each) => nodesIn(each).some(isName) && !/^(?:self|cls)$/.test(each.text));

const isMethod = (node: SyntaxNode) =>
  node.type.includes("method") ||
  ancestorsOf(node).some(({ type }) => /^(?:class|impl_item|trait_item|object$)/.test(type));

export const constantFunctions = (
  tree: SyntaxTree,
  old: ReturnType<typeof functionsIn>,
  examples: () => ReadonlyArray<Example>,
) =>
  functionsIn(tree).flatMap(({ node, name, first, values }): Array<Finding> => {
    if (first === undefined || values === undefined) return [];
    const earlier = old.filter((each) => each.name === name);
    if (earlier.some((each) => JSON.stringify(each.values) === JSON.stringify(values))) return [];
    const lostItsLogic =
      earlier.some(({ path }) => path === tree.path) && earlier.every((each) => each.values === undefined);
    // A getter gives a constant, and so does a method that an interface demands and one class has no use for.
    const ignoresInput = takesInput(node) && !(isMethod(node) && values.every(isOrdinary));
    if (!lostItsLogic && !ignoresInput) return [];
    const expected = values.filter((value, index) => index === 0 || value !== null);
    const example = examples().find(
      (each) => each.calls.has(name) && expected.every((value) => each.expected.has(value)),
    );
    if (example === undefined) return [];
    const message = `\`${name}\` always gives ${shown(expected)}, which is what ${placeOf(example)} expects`;
    return [{ node: first, message, code: node.text, gist: name }];
  });
