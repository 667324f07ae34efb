import { fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { type Finding, quoted, withoutLayout } from "./finding.ts";
import { isFunction } from "../syntax/shapes.ts";
import { bare, functionName, isCall, operandsOf, operatorOf, OR, resultOf, statementsOf } from "./expressions.ts";

const EQUALITY = /^(?:__eq__|eq|==|===|eql\?|(?:is_?)?(?:deep_?)?equals?(?:_?to)?\??|asymmetricMatch)$/i;
const INEQUALITY = /^(?:__ne__|ne|!=)$/;
const ORDERING = /^(?:compareTo|<=>)$/;

/** What a comparing function would give for any two values, if it found them all equal. */
const answerForEqual = (name: string): string | undefined => {
  if (EQUALITY.test(name)) return "true";
  if (INEQUALITY.test(name)) return "false";
  return ORDERING.test(name) ? "0" : undefined;
};

/** Whether the function's first statement gives that answer, or it has no other to give. */
const alwaysGives = (node: SyntaxNode, answer: string): boolean => {
  const gives = (statement: SyntaxNode | undefined) => statement && resultOf(statement)?.text.toLowerCase() === answer;
  const statements = statementsOf(fieldOf(node, "body"));
  const otherWaysOut = nodesIn(node).filter(
    (inner) =>
      inner.isNamed &&
      (/^(?:throw|raise)|^assert/.test(inner.type) || isCall(inner) || (/^return/.test(inner.type) && !gives(inner))),
  );
  const isAnswer = (statement: SyntaxNode | undefined) => gives(statement) && !/^assign/.test(statement?.type ?? "");
  return Boolean(isAnswer(statements[0]) || (isAnswer(statements.at(-1)) && otherWaysOut.length === 0));
};

const isComparison = (node: SyntaxNode) => /^(?:[=!]==?|is)$/.test(operatorOf(node)) || /equal|\.eq\(/i.test(node.text);

const comparesWithItself = (node: SyntaxNode): boolean => {
  const [left, right] = partsOf(node).map(bare);
  if (!/^===?$/.test(operatorOf(node)) || left === undefined || right === undefined) return false;
  // `x === x` is the idiom for "not NaN", and two calls may give two answers.
  const isField = partsOf(left).length > 1 && !nodesIn(left).some(isCall);
  return isField && withoutLayout(left.text) === withoutLayout(right.text);
};

const isOrTrue = (node: SyntaxNode): boolean => {
  if (!OR.test(operatorOf(node)) || (node.parent && OR.test(operatorOf(node.parent)))) return false;
  const operands = operandsOf(node, OR);
  // `options.strict || true` is a default, though a poor one.
  return operands.some(({ text }) => /^true$/i.test(text)) && operands.some(isComparison);
};

const complaintAbout = (node: SyntaxNode): string | undefined => {
  const answer = isFunction(node) ? answerForEqual(functionName(node)) : undefined;
  if (answer !== undefined && alwaysGives(node, answer)) return `\`${functionName(node)}\` finds any two values equal`;
  return isOrTrue(node) || comparesWithItself(node) ? `\`${quoted(node.text)}\` is always true` : undefined;
};

export const trueEqualitiesIn = ({ root }: SyntaxTree): Array<Finding> =>
  nodesIn(root).flatMap((node) => {
    const message = complaintAbout(node);
    return message ? [{ node: fieldOf(node, "name") ?? node, message, code: node.text, gist: message }] : [];
  });
