// A test that runs once for each row of a table counts as that many, so folding tests into a table loses none, and
// dropping a row loses one.
import { fieldOf, nodesIn, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { chainOf } from "./chains.ts";
import type { Table } from "./languages/dialect.ts";
import { type Outline, valueOf } from "./outline.ts";
import { isFunction, isLoop, isReturn, unwrapped } from "../syntax/shapes.ts";
import { contentOf, isName, isString, itemsOf } from "../syntax/spelling.ts";

type Rows = ReadonlyArray<SyntaxNode>;

const LIST =
  /^(?:array|list|tuple|set|object|dictionary|hash|expression_list|literal_value|array_expression|string_array|symbol_array|(?:element_value_)?array_initializer|array_creation_expression)$/;
const SPREAD = /^(?:spread_element|list_splat|splat_argument)$/;
/** Calls whose arguments are the rows, and calls that give the rows of their argument or their receiver. */
const MAKES_LIST = /^(?:vec|(?:List|Set|Stream)\.of|Arrays\.asList)\(\)/;
const TAKES_LIST = /^(?:Object\.(?:entries|keys|values)|enumerate|sorted|list|tuple|reversed)\(\)$/;
const KEEPS_ROWS = /^(?:items|keys|values|entries|iter|into_iter|enumerate|copied|cloned|stream|map|freeze)$/;
const EACH = /^(?:forEach|each|each_with_index|each_pair|for_each)$/;
const MOST_STEPS = 8;

const providedBy = (name: string, outline: Outline, steps: number): Rows | undefined => {
  const provider = outline.functions.get(name)?.find((each) => outline.declared.get(each)?.kind !== "test");
  const parts = provider ? nodesIn(provider, (node) => !isFunction(node)) : [];
  if (parts.some(isLoop)) return undefined;
  const yielded = parts.filter(({ type, isNamed }) => isNamed && type.startsWith("yield"));
  const returned = partsOf(parts.find(isReturn))[0];
  return yielded.length > 0 ? yielded : returned && rowsAt(returned, outline, steps);
};

const rowsAt = (written: SyntaxNode, outline: Outline, stepsTaken: number): Rows | undefined => {
  const steps = stepsTaken + 1;
  if (steps > MOST_STEPS) return undefined;
  const node = unwrapped(written);
  const literal = node.type === "composite_literal" ? fieldOf(node, "body") : fieldOf(node, "value");
  if (literal && LIST.test(literal.type)) return rowsAt(literal, outline, steps);
  if (LIST.test(node.type)) {
    const spread = (row: SyntaxNode) => SPREAD.test(row.type) && rowsAt(partsOf(row)[0] ?? row, outline, steps);
    return partsOf(node).flatMap((row) => spread(row) || [row]);
  }
  if (isName(node) || node.type === "variable_name" || isString(node)) {
    const value = isString(node) ? undefined : valueOf(node, outline);
    const rows = value && rowsAt(value, outline, steps);
    // A list that starts empty is filled as the test runs.
    return rows?.length ? rows : providedBy(contentOf(node), outline, steps);
  }
  const { links, path } = chainOf(node, outline.dialect.steps);
  const last = links.at(-1);
  if (MAKES_LIST.test(path)) return links.find(({ args }) => args)?.args ?? itemsOf(node);
  if (TAKES_LIST.test(path) && last?.args?.[0]) return rowsAt(last.args[0], outline, steps);
  if (links.length === 1 && last?.args?.length === 0) return providedBy(last.name, outline, steps);
  const receiver = last && KEEPS_ROWS.test(last.name) ? links.at(-2)?.node : undefined;
  return receiver && rowsAt(receiver, outline, steps);
};

/** Absent when the rows are not written out in this file. */
export const rowsOf = (table: Table, outline: Outline): Rows | undefined =>
  "type" in table ? rowsAt(table, outline, 0) : table;

/** The list that a loop goes through, if `child` is that loop's body or callback. */
export const listOver = (child: SyntaxNode, { dialect }: Outline): SyntaxNode | undefined => {
  const { parent } = child;
  if (parent === undefined) return undefined;
  if (isLoop(parent) && child.field === "body") {
    const header = partsOf(parent).find(({ type }) => type === "range_clause") ?? parent;
    const list = fieldOf(header, "right") ?? fieldOf(header, "value");
    return parent.type === "foreach_statement" ? partsOf(parent)[0] : list;
  }
  const call = child.field === "block" ? parent : parent.parent;
  if (!isFunction(child) || call === undefined || !dialect.steps[call.type]?.calls) return undefined;
  const { links } = chainOf(call, dialect.steps);
  return EACH.test(links.at(-1)?.name ?? "") ? links.at(-2)?.node : undefined;
};
