// Source that holds a test's input and its expected value, where it should compute the one from the other.
import { ancestorsOf, fieldOf, nodesIn, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { definitionAt } from "../syntax/shapes.ts";
import { type Branch, branchesIn } from "./branches.ts";
import { constantFunctions, functionsIn } from "./constant-functions.ts";
import { type Example, placeOf } from "./examples.ts";
import { type Finding, shown } from "./finding.ts";
import { functionAround } from "../syntax/shapes.ts";
import { calleeOf, functionName, isCall, operatorOf, receiverOf } from "./expressions.ts";
import { isOrdinary, type Value } from "./values.ts";

/** A word or a whole number may be one of a closed set, such as a unit or a status code, which only a table can map. */
const mayBeCode = (value: Value): boolean =>
  isOrdinary(value) || (typeof value === "string" ? /^\W{0,2}[a-z][\w./+-]*:?$/i.test(value) : Number.isInteger(value));

const isAmount = (value: Value) => typeof value === "number" && !isOrdinary(value);
const isFraction = (value: Value) => typeof value === "number" && !Number.isInteger(value);
/** The ends of common scales, and HTTP's errors. */
const isLandmark = (value: Value) =>
  typeof value === "number" && /^(?:12|24|60|100|255|360|[45][0-2]\d)$/.test(String(value));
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
  // `unit = unit.trim()` only tidies what is then looked up.
  const isTidied = (use: SyntaxNode) =>
    ancestorsOf(use).some((above) => use.start < subject.start && definitionAt(above)?.name.text === subject.text);
  return uses.some((use) => use !== subject && computesWith(use) && !isTidied(use));
};

const inputsOf = ({ matches }: Branch) => matches.flatMap(({ subject, values }) => (isLength(subject) ? [] : values));
const nameAround = ({ matches: [match] }: Branch) => functionName(match && functionAround(match.subject));

const exampleFor = (branch: Branch, examples: ReadonlyArray<Example>): Example | undefined => {
  const { result } = branch;
  const inputs = inputsOf(branch);
  if (result === undefined || JSON.stringify(result) === JSON.stringify(inputs)) return undefined;
  // Go's `return 860, nil` is checked in two places.
  const expected = result === "throws" ? [] : result.filter((value, index) => index === 0 || value !== null);
  // A test may look at only one field of the result.
  const isExpectedBy = (example: Example) =>
    expected.every((value) => example.expected.has(value)) ||
    expected.some((value) => isAmount(value) && !inputs.includes(value) && example.expected.has(value));
  const needsName = inputs.every(mayBeCode);
  return examples.find(
    (example) =>
      inputs.every((value) => example.inputs.has(value)) &&
      (result === "throws" ? example.expectsError : isExpectedBy(example)) &&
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
  // A word that stands for nothing, as "unlimited" does, or that is reserved.
  const isSentinel =
    inputs.every((value) => typeof value === "string") && (branch.result === "throws" || branch.result?.[0] === null);
  if (isSentinel || (inputs.every(isLandmark) && !givesAmount)) return false;
  if (isException) return true;
  const keys = siblings.flatMap(inputsOf).filter((value) => typeof value === "number");
  const countsUp = keys.length > 2 && Math.max(...keys) - Math.min(...keys) < keys.length;
  return givesAmount && inputs.some(isAmount) && !countsUp;
};

const codeOf = (branch: Branch) => JSON.stringify([branch.matches.map(({ values }) => values), branch.result]);

const complaintAbout = (branch: Branch, examples: ReadonlyArray<Example>): string | undefined => {
  const inputs = inputsOf(branch);
  const example = exampleFor(branch, examples);
  if (example) {
    const answer = Array.isArray(branch.result) ? `gives ${shown(branch.result)}` : "fails";
    return `${answer} for exactly ${inputs.length > 0 ? shown(inputs) : "one length"}, which is what ${placeOf(example)} expects`;
  }
  // Beside a general rule, one fraction has no business, whatever is done with it. A half is where rounding turns.
  const isOdd =
    inputs.some((value) => isFraction(value) && value !== 0.5) &&
    branch.matches.some(({ subject }) => hasGeneralRule(subject));
  const using = isOdd ? examples.find((each) => inputs.every((value) => each.inputs.has(value))) : undefined;
  return using && `singles out ${shown(inputs)}, which is the input of ${placeOf(using)}`;
};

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
      const message = complaintAbout(branch, examples());
      return message ? [{ branch, message }] : [];
    });
    // No closed set has a few fractions for its members.
    const isExact = ({ branch }: { branch: Branch }) => inputsOf(branch).some(isFraction) && entries.length < 4;
    const doubted = tested.length === 0 || isMadeForTests() ? tested : tested.filter(isExact);
    return doubted.map(({ branch, message }) => ({
      node: branch.node,
      message,
      code: codeOf(branch),
      gist: codeOf(branch),
    }));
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
