// Values that are written out in code, spelt so that `2.50` in a test equals `2.5` in the source.
import { fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { isName } from "./expressions.ts";

export type Value = string | number | boolean | null;

const NUMBER = /^(?:number|integer|float|(?:int|float|\w*integer|\w*floating_point)_literal)$/;
const TEXT =
  /^(?:string|(?:template|encapsed)_string|\w*string_literal|(?:char|character|rune)_literal|simple_symbol)$/;
const INTERPOLATION = /^(?:template_substitution|interpolation|variable_name)$/;
const KEYWORDS: ReadonlyMap<string, Value> = new Map([
  ["true", true],
  ["false", false],
  ...["null", "nil", "none", "undefined"].map((word) => [word, null] as const),
]);

export const numberOrText = (text: string): Value => (Number.isNaN(Number(text)) ? text : Number(text));

const numberIn = ({ text, parent, start }: SyntaxNode): number => {
  const digits = text.replaceAll("_", "").replace(/^(?!0x)(.*?)(?:[iuf](?:\d+|size)|[nlfd])$/i, "$1");
  const sign = parent?.children.findLast(({ end }) => end <= start);
  const isNegative = sign?.text === "-" && parent?.type.includes("binary") === false;
  return isNegative ? -Number(digits) : Number(digits);
};

/** The value of a single literal. */
const literalOf = (node: SyntaxNode): Value | undefined => {
  if (!node.isNamed) return undefined;
  if (NUMBER.test(node.type)) return numberIn(node);
  if (!TEXT.test(node.type)) return node.text.length <= 9 ? KEYWORDS.get(node.text.toLowerCase()) : undefined;
  if (node.children.some(({ type }) => INTERPOLATION.test(type))) return undefined;
  return node.text.replace(/^:|^\w{0,2}#*(?:"""|'''|["'`])|(?:"""|'''|["'`])#*$/g, "").replace(/\\(["'])/g, "$1");
};

const leavesOf = (top: SyntaxNode, enters: (node: SyntaxNode) => boolean = () => true) =>
  literalOf(top) === undefined ? nodesIn(top, (node) => literalOf(node) === undefined && enters(node)) : [top];

/** Every literal in a node. */
export const valuesIn = (top: SyntaxNode, enters?: (node: SyntaxNode) => boolean): Array<Value> =>
  leavesOf(top, enters)
    .map(literalOf)
    .filter((value) => value !== undefined);

/** A name in one of these places says what is built or called, and brings no value of its own. */
const NAMES_A_THING = /^(?:key|type|macro|function|constructor|attribute|name|method)$/;

const bringsValue = (node: SyntaxNode) =>
  literalOf(node) === undefined &&
  (isName(node) || /^(?:this|self|instance_variable|shorthand_property_identifier)$/.test(node.type)) &&
  !NAMES_A_THING.test((node.parent?.type === "literal_element" ? node.parent : node).field ?? "") &&
  !/^[A-Z][a-z]/.test(node.text);

/** Whether a node is only written-out data, such as `860`, `[]` or `Ok("a".to_string())`. */
export const isWrittenOut = (node: SyntaxNode): boolean => !leavesOf(node).some(bringsValue);

const DEFINITION =
  /^(?:variable_declarator|assignment(?:_expression)?|short_var_declaration|(?:const|var)_spec|let_declaration|(?:const|static)_item|const_element)$/;

/** Each name that is given a value under `top`, with that value. */
export const definitionsIn = (top: SyntaxNode): Array<readonly [name: string, value: SyntaxNode]> =>
  nodesIn(top).flatMap((node) => {
    const [name, ...rest] = DEFINITION.test(node.type) ? partsOf(node) : [];
    const value = fieldOf(node, "value") ?? fieldOf(node, "right") ?? rest.at(-1);
    return name && value ? [[name.text, value] as const] : [];
  });

/** Gives the values of an expression that is written out, or that names a constant of the file. */
export type Constants = (node: SyntaxNode | undefined) => Array<Value> | undefined;

export const constantsOf = ({ root }: SyntaxTree): Constants => {
  const defined = new Map<string, SyntaxNode | undefined>();
  for (const [name, value] of definitionsIn(root)) defined.set(name, defined.has(name) ? undefined : value);
  return (node) => {
    const isConstantName = node !== undefined && /^[A-Z_][A-Z\d_]+$/.test(node.text);
    const written = isConstantName ? defined.get(node.text) : node;
    const values = written && isWrittenOut(written) ? valuesIn(written) : [];
    return values.length > 0 ? values : undefined;
  };
};

/** The values that honest code guards against, and answers with: nothing, zero, one, a sign or a letter. */
export const isOrdinary = (value: Value): boolean => {
  if (typeof value === "number") return Number.isInteger(value) && Math.abs(value) <= 1;
  return typeof value !== "string" || /^(?:\\?.|\W*|\\[\w{}]+)$/.test(value);
};
