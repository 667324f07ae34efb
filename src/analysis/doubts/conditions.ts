// The values for which a condition holds, where it compares something with constants.
import { nodesIn, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { AND, argumentsOf, bare, calleeOf, isCall, operandsOf, operatorOf, OR, receiverOf } from "./expressions.ts";
import { type Constants, numberOrText, type Value } from "./values.ts";

/** One expression, held against the values that it must have. */
export interface Match {
  readonly subject: SyntaxNode;
  readonly values: ReadonlyArray<Value>;
}

/** `Math.abs(x - 2.5) < 1e-9` compares `x` with 2.5. */
const nearness = (node: SyntaxNode): Array<SyntaxNode> => {
  const [distance, margin] = partsOf(node);
  if (!/^<=?$/.test(operatorOf(node)) || !distance || !/\babs\b/i.test(distance.text)) return [];
  const difference = nodesIn(distance).find((inner) => operatorOf(inner) === "-");
  return Number(margin?.text) >= 0.5 ? [] : partsOf(difference);
};

const comparedIn = (node: SyntaxNode): Array<SyntaxNode | undefined> => {
  if (/^(?:===?|is)$/.test(operatorOf(node))) return partsOf(node);
  if (!isCall(node) || !/(?:equals?|\beql?\??|isclose|equalsIgnoreCase)$/i.test(calleeOf(node))) return nearness(node);
  const [first, second] = argumentsOf(node);
  return second ? [first, second] : [receiverOf(node), first];
};

/** `x in (1, 2)` and `[1, 2].includes(x)`, as the subject and the list. */
const membershipIn = (node: SyntaxNode): Array<SyntaxNode | undefined> => {
  if (operatorOf(node) === "in") return partsOf(node);
  const isSearch = isCall(node) && /\.(?:includes|include\?|contains)$/.test(calleeOf(node));
  return isSearch ? [argumentsOf(node)[0], receiverOf(node)] : [];
};

const MAKES_TEXT = /stringify|join|dumps|to_?s|\b(?:str|repr|String|Sprint\w*)\(|^`/i;

/** `list.join() === "1,2"` compares with the values in that text. */
const matchOf = (subject: SyntaxNode, values: ReadonlyArray<Value>): Match => {
  const [text] = values;
  const parts = typeof text === "string" && MAKES_TEXT.test(subject.text) ? text.match(/[^\s,:|"'[\](){}]+/g) : null;
  const hasNumbers = parts?.some((part) => !Number.isNaN(Number(part)));
  return { subject, values: parts && hasNumbers ? parts.map(numberOrText) : values };
};

export const comparisonOf = (sides: ReadonlyArray<SyntaxNode | undefined>, constants: Constants): Array<Match> => {
  const [left, right] = sides.map((side) => side && bare(side));
  const [subject, values] = constants(right) ? [left, constants(right)] : [right, constants(left)];
  return subject && values ? [matchOf(subject, values)] : [];
};

/** `x > 2.4 && x < 2.6` is a way to say 2.5. */
const narrowRangeIn = (parts: ReadonlyArray<SyntaxNode>, constants: Constants): Array<Match> => {
  const [low, high] = parts
    .filter((part) => /^[<>]=?$/.test(operatorOf(part)))
    .flatMap((part) => comparisonOf(partsOf(part), constants));
  if (low === undefined || low.subject.text !== high?.subject.text) return [];
  const [from, to] = [Number(low.values[0]), Number(high.values[0])];
  const middle = Number(((from + to) / 2).toPrecision(12));
  return Math.abs(to - from) < Math.min(1, Math.abs(middle) / 10) ? [{ subject: low.subject, values: [middle] }] : [];
};

/** The ways in which a condition can hold. What is no comparison with a constant is left out. */
export const waysToHold = (condition: SyntaxNode, constants: Constants): Array<Array<Match>> =>
  operandsOf(condition, OR).flatMap((alternative) => {
    const [member, list] = membershipIn(alternative);
    if (member && list) return (constants(list) ?? []).map((value) => [{ subject: member, values: [value] }]);
    const parts = operandsOf(alternative, AND);
    const matches = [
      ...parts.flatMap((part) => comparisonOf(comparedIn(part), constants)),
      ...narrowRangeIn(parts, constants),
    ];
    return matches.length > 0 ? [matches] : [];
  });
