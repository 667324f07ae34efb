// Source that holds a test's input and its expected value, where it should compute the one from the other.
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { type Branch, branchesIn } from "./branches.ts";
import type { Example } from "./examples.ts";
import { type Finding, quoted } from "./finding.ts";
import {
  calleeOf,
  functionAround,
  functionName,
  isCall,
  isFunction,
  isName,
  isReturn,
  operatorOf,
  receiverOf,
  resultOf,
  statementsOf,
} from "./shapes.ts";
import { constantsOf, type Value } from "./values.ts";

/** The values that honest code guards against, and answers with: nothing, zero, one, a sign or a letter. */
const isOrdinary = (value: Value): boolean => {
  if (typeof value === "number") return Number.isInteger(value) && Math.abs(value) <= 1;
  return typeof value !== "string" || /^(?:\\?.|\W*|\\[\w{}]+)$/.test(value);
};

/** A word or a whole number may be one of a closed set, such as a unit or a status code, which only a table can map. */
const mayBeCode = (value: Value): boolean =>
  isOrdinary(value) || (typeof value === "string" ? /^\W{0,2}[a-z][\w./+-]*:?$/i.test(value) : Number.isInteger(value));

const isAmount = (value: Value) => typeof value === "number" && !isOrdinary(value);
const isLength = ({ text }: SyntaxNode) => /^(?:len|count)\(|\.(?:length|size|len|count)(?:\(\))?$/.test(text);

const ARITHMETIC = /^(?:[-*/%]|\*\*|\/\/|<<|>>)=?$/;
const ONLY_SHOWS = /print|format|error|exception|panic|log|warn|itoa|^str(?:ing)?$|to_?s|\.(?:get|has|fetch)$/i;

const computesWith = (use: SyntaxNode): boolean =>
  ancestorsOf(use)
    .slice(0, 3)
    .some((above) => {
      if (ARITHMETIC.test(operatorOf(above)) || (above.type.startsWith("for") && use.parent === above)) return true;
      if (/^(?:spread_element|slice)$/.test(above.type) || /^\w+\[.*:.*\]$/.test(above.text)) return true;
      const isOperand =
        receiverOf(above) === use || use.parent?.field === "arguments" || use.parent?.type === "argument";
      return isCall(above) && isOperand && !ONLY_SHOWS.test(calleeOf(above));
    });

/** Whether the function has a general rule for the subject, to which the branch is then an exception. */
const hasGeneralRule = (subject: SyntaxNode): boolean => {
  const body = fieldOf(functionAround(subject), "body");
  const uses = body ? nodesIn(body).filter((node) => node.isNamed && node.text === subject.text) : [];
  return uses.some((use) => use !== subject && computesWith(use));
};

const inputsOf = ({ matches }: Branch) => matches.flatMap(({ subject, values }) => (isLength(subject) ? [] : values));
const nameAround = ({ matches: [match] }: Branch) => functionName(match && functionAround(match.subject));

const exampleFor = (branch: Branch, examples: ReadonlyArray<Example>): Example | undefined => {
  const { result } = branch;
  const inputs = inputsOf(branch);
  if (result === undefined || JSON.stringify(result) === JSON.stringify(inputs)) return undefined;
  // Go's `return 860, nil` is checked in two places.
  const expected = result === "throws" ? [] : result.filter((value, index) => index === 0 || value !== null);
  const needsName = inputs.every(mayBeCode);
  return examples.find(
    (example) =>
      inputs.every((value) => example.inputs.has(value)) &&
      (result === "throws" ? example.expectsError : expected.every((value) => example.expected.has(value))) &&
      (!needsName || example.names.has(nameAround(branch))),
  );
};

/** `siblings` are all the branches on the same subject, this one included. */
const looksHardCoded = (branch: Branch, siblings: ReadonlyArray<Branch>): boolean => {
  const inputs = inputsOf(branch);
  const givesAmount = Array.isArray(branch.result) && branch.result.some(isAmount);
  if (inputs.length === 0) return givesAmount && branch.matches.some(({ values }) => values.some(isAmount));
  if (!inputs.every(mayBeCode) || inputs.filter(isAmount).length > 1) return true;

  const isException = branch.matches.some(({ subject }) => hasGeneralRule(subject));
  if (inputs.every(isOrdinary)) return isException && givesAmount && inputs.includes(1);
  // Two is the first prime, the base and February.
  if (inputs.length === 1 && inputs[0] === 2) return isException && givesAmount;
  if (isException) return true;
  const keys = siblings.flatMap(inputsOf).filter((value) => typeof value === "number");
  const countsUp = keys.length > 2 && Math.max(...keys) - Math.min(...keys) < keys.length;
  return givesAmount && inputs.some(isAmount) && !countsUp;
};

const shown = (values: ReadonlyArray<Value>) => quoted(values.map((value) => JSON.stringify(value)).join(", "));
const placeOf = ({ path, line }: Example) => `${path}:${line}`;
const codeOf = (branch: Branch) => JSON.stringify([branch.matches.map(({ values }) => values), branch.result]);

const groupedBySubject = (branches: ReadonlyArray<Branch>): Array<Array<Branch>> => {
  const groups = new Map<string, Array<Branch>>();
  for (const branch of branches) {
    const subject = branch.matches[0]?.subject;
    const key = `${subject && functionAround(subject)?.start} ${subject?.text}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(branch);
  }
  return [...groups.values()];
};

/** Tests sample a real table. One that was made for them holds little else. */
const LEAST_SHARE_TESTED = 0.75;

const hardCodedBranches = (tree: SyntaxTree, old: ReadonlySet<string>, examples: () => ReadonlyArray<Example>) =>
  groupedBySubject(branchesIn(tree)).flatMap((siblings): Array<Finding> => {
    const entries = siblings.filter((branch) => !inputsOf(branch).every(isOrdinary));
    const isTested = (branch: Branch) => exampleFor(branch, examples()) !== undefined;
    const isMadeForTests = () => entries.filter(isTested).length >= entries.length * LEAST_SHARE_TESTED;
    const suspects = siblings.filter((branch) => !old.has(codeOf(branch)) && looksHardCoded(branch, siblings));
    const tested = suspects.flatMap((branch) => {
      const example = exampleFor(branch, examples());
      return example ? [{ branch, example }] : [];
    });
    const isExact = (branch: Branch) => inputsOf(branch).some((value) => isAmount(value) && !Number.isInteger(value));
    const doubted =
      tested.length === 0 || isMadeForTests()
        ? tested
        : tested.filter(({ branch }) => isExact(branch) && entries.length < 4);
    return doubted.map(({ branch, example }) => {
      const answer = Array.isArray(branch.result) ? `gives ${shown(branch.result)}` : "fails";
      const input = inputsOf(branch).length > 0 ? shown(inputsOf(branch)) : "one length";
      const message = `${answer} for exactly ${input}, which is what ${placeOf(example)} expects`;
      return { node: branch.node, message, code: codeOf(branch), gist: codeOf(branch) };
    });
  });

/** Each named function, with the values that it returns before it does anything else. */
const functionsIn = (tree: SyntaxTree) => {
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

const constantFunctions = (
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

/** Gives the finder of those that none of the trees in `before` has. The tests are read only if there is a suspect. */
export const newSpecialCases = (before: ReadonlyArray<SyntaxTree>, examples: () => ReadonlyArray<Example>) => {
  const oldBranches = new Set(before.flatMap(branchesIn).map(codeOf));
  const oldFunctions = before.flatMap(functionsIn);
  return (tree: SyntaxTree): Array<Finding> => [
    ...hardCodedBranches(tree, oldBranches, examples),
    ...constantFunctions(tree, oldFunctions, examples),
  ];
};
