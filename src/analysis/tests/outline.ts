// One pass over a file of tests, which notes all that the other readers look up.
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { isTestFile } from "./paths.ts";
import { type Chain, chainOf, endsChain } from "./chains.ts";
import type { Declared, Dialect, Import } from "./languages/dialect.ts";
import { DIALECTS } from "./languages/table.ts";
import { definitionAt, functionAround, isFunction, isStatementList, nameOfFunction } from "../syntax/shapes.ts";
import { headOf, isName } from "../syntax/spelling.ts";

/** A chain, or a statement that can assert, fail or mark a test. */
export interface Action {
  readonly node: SyntaxNode;
  readonly head: string;
  readonly chain: Chain | undefined;
}

export interface Outline {
  readonly tree: SyntaxTree;
  readonly dialect: Dialect;
  /** Every node of test code. That is the whole file, unless it is source code with tests in it. */
  readonly nodes: ReadonlyArray<SyntaxNode>;
  /** In the text's order. */
  readonly actions: ReadonlyArray<Action>;
  readonly chains: ReadonlyMap<SyntaxNode, Chain>;
  readonly declared: ReadonlyMap<SyntaxNode, Declared>;
  readonly imports: ReadonlyArray<Import>;
  /** By name: the functions, and the places that use it. */
  readonly functions: ReadonlyMap<string, ReadonlyArray<SyntaxNode>>;

  readonly mentions: ReadonlyMap<string, ReadonlyArray<SyntaxNode>>;
  /** The values that each name is given, by `scopedName`. */
  readonly values: ReadonlyMap<string, ReadonlyArray<SyntaxNode>>;
}

const ACTING =
  /^(?:(?:assert|throw|raise|delete|exit)_statement|throw_expression|assignment(?:_expression)?|inner_attribute_item)$/;

/** Ruby calls a method by its bare name. */
const isBareCall = (node: SyntaxNode, { language }: SyntaxTree) =>
  language === "ruby" && node.type === "identifier" && (isStatementList(node.parent) || node.field === "body");

const actionAt = (node: SyntaxNode, tree: SyntaxTree, dialect: Dialect): Action | undefined => {
  const isChain = endsChain(node, dialect.steps) || isBareCall(node, tree);
  if (!isChain) return ACTING.test(node.type) ? { node, chain: undefined, head: headOf(node) } : undefined;
  const [chain, head] = [chainOf(node, dialect.steps), headOf(node)];
  const [first, ...rest] = chain.links;
  if (first === undefined || first.args || first.name === "t" || !dialect.isHandle?.(first.node)) {
    return { node, chain, head };
  }
  const renamed = (text: string) => text.replace(first.name, "t");
  const links = [{ ...first, name: "t" }, ...rest];
  return { node, chain: { node, links, path: renamed(chain.path) }, head: renamed(head) };
};

export const addTo = <Key, Item>(lists: Map<Key, Array<Item>>, key: Key, item: Item): void => {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
};

const scopedName = (name: string, scope: SyntaxNode | undefined) => `${name} ${scope?.start}`;

/** The value that a name was last given before it is used, in the nearest function that gives it one. */
export const valueOf = (use: SyntaxNode, { values }: Outline): SyntaxNode | undefined => {
  const name = use.text.replace(/^\$/, "");
  for (const scope of [...ancestorsOf(use).filter(isFunction), undefined]) {
    const given = values.get(scopedName(name, scope));
    if (given) return given.findLast(({ end }) => end <= use.start) ?? given[0];
  }
  return undefined;
};

const testCodeOf = ({ root, path }: SyntaxTree, { isInlineTest }: Dialect): Array<SyntaxNode> => {
  if (isInlineTest === undefined || isTestFile(path) || isInlineTest(root)) return nodesIn(root);
  const mayHoldItems = (node: SyntaxNode) => /^(?:mod_item|declaration_list|ERROR)$/.test(node.type);
  return nodesIn(root, (node) => mayHoldItems(node) && !isInlineTest(node))
    .filter(isInlineTest)
    .flatMap((item) => nodesIn(item));
};

/** The outermost nodes of test code, which in a source file are its inline tests. */
export const outermostOf = ({ tree, nodes }: Outline): Array<SyntaxNode> => {
  if (nodes[0] === tree.root) return partsOf(tree.root);
  const inTests = new Set(nodes);
  return nodes.filter(({ parent }) => parent !== undefined && !inTests.has(parent));
};

export const outlineOf = (tree: SyntaxTree): Outline => {
  const dialect = DIALECTS[tree.language];
  const nodes = testCodeOf(tree, dialect).filter(({ isNamed }) => isNamed);
  const actions: Array<Action> = [];
  const imports: Array<Import> = [];
  const chains = new Map<SyntaxNode, Chain>();
  const declared = new Map<SyntaxNode, Declared>();
  const functions = new Map<string, Array<SyntaxNode>>();
  const values = new Map<string, Array<SyntaxNode>>();
  const mentions = new Map<string, Array<SyntaxNode>>();
  const declaringNames = new Set<SyntaxNode | undefined>();

  for (const node of nodes) {
    const action = actionAt(node, tree, dialect);
    const chain = action?.chain;
    if (chain) chains.set(node, chain);
    if (action) actions.push(action);
    if (isName(node) && !declaringNames.has(node)) addTo(mentions, node.text, node);
    if (node.children.length === 0) continue;

    const declaration = dialect.declaredAt(node, chain);
    if (declaration) declared.set(node, declaration);
    if (node.type === "class_definition") declaringNames.add(fieldOf(node, "name"));
    imports.push(...(dialect.importsAt(node) ?? []));
    const definition = definitionAt(node);
    if (definition) addTo(values, scopedName(definition.name.text, functionAround(node)), definition.value);
    const functionName = nameOfFunction(node);
    if (functionName) addTo(functions, functionName.text, node);
    declaringNames.add(definition?.name).add(functionName);
  }
  return { tree, dialect, nodes, actions, chains, declared, imports, functions, values, mentions };
};
