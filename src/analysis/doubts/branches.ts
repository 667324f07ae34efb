// Places where code gives a written-out result for a written-out input: an `if`, a ternary, a `case`, a table's entry.
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { comparisonOf, type Match, waysToHold } from "./conditions.ts";
import { isReturn } from "../syntax/shapes.ts";
import {
  argumentsOf,
  assignedName,
  bare,
  calleeOf,
  isCall,
  isName,
  operatorOf,
  receiverOf,
  resultOf,
  statementsOf,
} from "./expressions.ts";
import { type Constants, constantsOf, type Value } from "./values.ts";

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

const resultIn = (statements: ReadonlyArray<SyntaxNode>, constants: Constants): Branch["result"] => {
  const last = statements.findLast(({ type }) => !type.startsWith("break"));
  if (last === undefined) return undefined;
  return THROWS.test(last.text) ? "throws" : constants(resultOf(last));
};

/** What runs when an `if` does not hold: its `else`, or the `return` after a body that returns. */
const otherwiseOf = (node: SyntaxNode, body: SyntaxNode | undefined): Array<SyntaxNode> => {
  const alternative = fieldOf(node, "alternative") ?? partsOf(node)[2];
  if (alternative) return statementsOf(alternative);
  const next = partsOf(node.parent).find(({ start }) => start >= node.end);
  return next && isReturn(next) && statementsOf(body).some(isReturn) ? [next] : [];
};

const inIf = (node: SyntaxNode, constants: Constants): Array<Branch> => {
  // Python's `a if b else c` has no fields.
  const condition = fieldOf(node, "condition") ?? partsOf(node)[1];
  const body = fieldOf(node, "consequence") ?? fieldOf(node, "body") ?? partsOf(node)[0];
  if (condition === undefined) return [];
  if (/^!==?$/.test(operatorOf(bare(condition)))) {
    const matches = comparisonOf(partsOf(bare(condition)), constants);
    const result = resultIn(otherwiseOf(node, body), constants);
    return matches.length > 0 && result !== "throws" ? [{ node, matches, result }] : [];
  }
  const result = resultIn(statementsOf(body), constants);
  return waysToHold(condition, constants).map((matches) => ({ node, matches, result }));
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
