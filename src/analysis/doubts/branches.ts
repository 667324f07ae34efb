// Places where code gives a written-out result for a written-out input: an `if`, a ternary, a `case`, a table's entry.
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import {
  AND,
  argumentsOf,
  assignedName,
  bare,
  calleeOf,
  isCall,
  isName,
  operandsOf,
  operatorOf,
  OR,
  receiverOf,
  resultOf,
  statementsOf,
} from "./shapes.ts";
import { type Constants, constantsOf, type Value } from "./values.ts";

/** One expression, held against the values that it must have. */
interface Match {
  readonly subject: SyntaxNode;
  readonly values: ReadonlyArray<Value>;
}

export interface Branch {
  readonly node: SyntaxNode;
  /** It is taken when all of these hold. */
  readonly matches: ReadonlyArray<Match>;
  /** Undefined when it computes its result. */
  readonly result: ReadonlyArray<Value> | "throws" | undefined;
}

const IF =
  /^(?:if(?:_statement|_expression|_modifier)?|elif_clause|elsif|else_if_clause|ternary_expression|conditional(?:_expression)?)$/;
const CASE =
  /^(?:switch_(?:case|rule|block_statement_group)|expression_case|case_(?:clause|statement)|match_(?:arm|conditional_expression)|when)$/;
const ENTRY = /^(?:pair|keyed_element|array_element_initializer|array|list|tuple|tuple_expression)$/;
const THROWS = /^(?:throw|raise|panic)\b|^(?:return )?(?:Err\(|.*\b(?:errors\.New|fmt\.Errorf)\(|.*\bErr[A-Z]\w*$)/;

/** `x` for `Math.abs(x - 2.5) < 1e-9` has the same meaning as `x === 2.5`. */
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

/** The ways in which a condition can hold. What is no comparison with a constant is left out. */
const waysToHold = (condition: SyntaxNode, constants: Constants): Array<Array<Match>> =>
  operandsOf(condition, OR).flatMap((alternative) => {
    const [member, list] = membershipIn(alternative);
    if (member && list) return (constants(list) ?? []).map((value) => [{ subject: member, values: [value] }]);
    const matches = operandsOf(alternative, AND).flatMap((part) => {
      const [left, right] = comparedIn(part).map((side) => side && bare(side));
      const [subject, values] = constants(right) ? [left, constants(right)] : [right, constants(left)];
      return subject && values ? [{ subject, values }] : [];
    });
    return matches.length > 0 ? [matches] : [];
  });

const resultIn = (statements: ReadonlyArray<SyntaxNode>, constants: Constants): Branch["result"] => {
  const last = statements.findLast(({ type }) => !type.startsWith("break"));
  if (last === undefined) return undefined;
  return THROWS.test(last.text) ? "throws" : constants(resultOf(last));
};

const inIf = (node: SyntaxNode, constants: Constants): Array<Branch> => {
  // Python's `a if b else c` has no fields.
  const condition = fieldOf(node, "condition") ?? partsOf(node)[1];
  const body = fieldOf(node, "consequence") ?? fieldOf(node, "body") ?? partsOf(node)[0];
  const result = resultIn(statementsOf(body), constants);
  return condition ? waysToHold(condition, constants).map((matches) => ({ node, matches, result })) : [];
};

const inCase = (node: SyntaxNode, constants: Constants): Array<Branch> => {
  const [label, ...rest] = partsOf(node);
  const choice = node.parent?.type.match(/switch_statement$|^case$/) ? node.parent : node.parent?.parent;
  const subject = ["value", "condition", "subject"].map((field) => fieldOf(choice, field)).find(Boolean);
  const result = resultIn(rest.flatMap(statementsOf), constants);
  if (label === undefined) return [];
  const listsSeveral = /^(?:(?:or|union)_pattern|expression_list|switch_label|match_condition_list)$/;
  const labels = listsSeveral.test(bare(label).type) ? partsOf(bare(label)) : [bare(label)];
  return labels.flatMap((each) => {
    const values = constants(each);
    const ways = subject && values ? [[{ subject: bare(subject), values }]] : waysToHold(each, constants);
    return ways.map((matches) => ({ node, matches, result }));
  });
};

/** Each lookup by a variable, such as `PRICES[kg]` or `prices.get(kg)`, as the table and the key. */
const lookupsIn = (root: SyntaxNode): Array<readonly [table: SyntaxNode, key: SyntaxNode]> =>
  nodesIn(root).flatMap((node) => {
    const isIndexing = /^(?:subscript(?:_expression)?|index_expression|element_reference)$/.test(node.type);
    const isGetting = isCall(node) && /\.(?:get|fetch|getOrDefault)$/.test(calleeOf(node));
    if (!isIndexing && !isGetting) return [];
    const [table, key] = isIndexing ? partsOf(node) : [receiverOf(node), argumentsOf(node)[0]];
    return table && key && nodesIn(key).some(isName) ? [[table, key] as const] : [];
  });

/** The keys and values that a node pairs: its own two parts, or the arguments of Java's `Map.of`. */
const entriesOf = (node: SyntaxNode): Array<ReadonlyArray<SyntaxNode>> => {
  if (ENTRY.test(node.type)) return partsOf(node).length === 2 ? [partsOf(node).map(bare)] : [];
  const flat = node.field === "arguments" && node.parent && calleeOf(node.parent) === "Map.of" ? partsOf(node) : [];
  return flat.flatMap((key, index) => (index % 2 === 0 ? [[key, ...flat.slice(index + 1, index + 2)]] : []));
};

const MOST_TABLE_DEPTH = 4;

const inTables = (root: SyntaxNode, constants: Constants): Array<Branch> => {
  const lookups = lookupsIn(root);
  const keyByName = new Map(lookups.map(([table, key]) => [table.text.match(/[\w$]+$/)?.[0] ?? "", key]));
  const keyByNode = new Map(lookups);
  return nodesIn(root).flatMap((node) =>
    entriesOf(node).flatMap(([key, value]) => {
      const values = key?.type === "property_identifier" ? [key.text] : constants(key);
      if (key === undefined || values === undefined) return [];
      const subject = ancestorsOf(node)
        .slice(0, MOST_TABLE_DEPTH)
        .map((table) => keyByNode.get(table) ?? keyByName.get(assignedName(table) ?? " "))
        .find(Boolean);
      return subject ? [{ node: key, matches: [{ subject, values }], result: constants(value) }] : [];
    }),
  );
};

export const branchesIn = (tree: SyntaxTree): Array<Branch> => {
  const constants = constantsOf(tree);
  const inCode = nodesIn(tree.root).flatMap((node) => {
    if (!node.isNamed) return [];
    if (IF.test(node.type)) return inIf(node, constants);
    return CASE.test(node.type) ? inCase(node, constants) : [];
  });
  return [...inCode, ...inTables(tree.root, constants)];
};
