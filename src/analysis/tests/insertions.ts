// A change to a file that only puts new code between what was there.
import { fieldOf, isComment, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { type Outline, outermostOf } from "./outline.ts";
import { paired } from "./pairing.ts";
import { isStatementList } from "../syntax/shapes.ts";
import { headOf, isString, spellingOf } from "../syntax/spelling.ts";

interface Part {
  readonly node: SyntaxNode;
  readonly outline: Outline;
}

const LIST = /^(?:decorated_definition|parameters|formal_parameters|modifiers)$/;

const isMockingBlock = (node: SyntaxNode, { dialect }: Outline) =>
  node.type === "with_statement" && partsOf(partsOf(node)[0]).every((item) => dialect.mock.test(headOf(item)));

/** A `with patch(…):` around old statements is an insertion before them. */
const membersOf = (list: SyntaxNode, outline: Outline): Array<SyntaxNode> =>
  partsOf(list).flatMap((node) => {
    if (outline.dialect.importsAt(node) || node.type === "empty_statement") return [];
    if (node.type === "expression_statement" && isString(partsOf(node)[0])) return [];
    const body = isMockingBlock(node, outline) ? fieldOf(node, "body") : undefined;
    return body ? [...partsOf(partsOf(node)[0]), ...membersOf(body, outline)] : [node];
  });

/** What tells an edited statement from a new one. */
const identityOf = ({ node, outline }: Part): string => {
  const inner =
    node.type === "expression_statement" ? (partsOf(node)[0] ?? node) : (fieldOf(node, "definition") ?? node);
  const name = outline.declared.get(inner)?.name ?? fieldOf(inner, "name")?.text ?? outline.chains.get(inner)?.path;
  return `${inner.type} ${name ?? headOf(inner).slice(0, 12)}`;
};

const MOST_DEPTH = 200;

/** What `after` has and `before` lacks. Absent if anything that was there is changed, gone or in another order. */
export const insertionsBetween = (before: Outline, after: Outline): Array<SyntaxNode> | undefined => {
  const inserted: Array<SyntaxNode> = [];

  const keepsMembers = (old: ReadonlyArray<SyntaxNode>, now: ReadonlyArray<SyntaxNode>, depth: number): boolean => {
    const { pairs, gone, added } = paired<Part>(
      old.map((node) => ({ node, outline: before })),
      now.map((node) => ({ node, outline: after })),
      [({ node }) => node.text.replaceAll("\r", ""), identityOf, ({ node }) => spellingOf(node)],
    );
    for (const { node } of added) inserted.push(node);
    // Attributes are alike, so their order says nothing.
    const ordered = pairs
      .filter(([{ node }]) => node.type !== "attribute_item")
      .sort(([one], [other]) => one.node.start - other.node.start);
    const isInOrder = ordered.every(([, { node }], index) => node.start >= (ordered[index - 1]?.[1].node.start ?? 0));
    return gone.length === 0 && isInOrder && pairs.every(([one, other]) => keeps(one.node, other.node, depth + 1));
  };

  const keeps = (old: SyntaxNode, now: SyntaxNode, depth: number): boolean => {
    if (old.text === now.text) return true;
    if (depth > MOST_DEPTH) return false;
    if (now.type === "decorated_definition" && old.type !== now.type) return keepsMembers([old], partsOf(now), depth);
    if (old.type === now.type && (isStatementList(old) || LIST.test(old.type))) {
      return keepsMembers(membersOf(old, before), membersOf(now, after), depth);
    }
    const partsIn = ({ children }: SyntaxNode) =>
      children.filter((child) => !isComment(child) && !/^[,;]$/.test(child.type));
    const [oldParts, parts] = [partsIn(old), partsIn(now)];
    const isSameShape = old.type === now.type && oldParts.length === parts.length && parts.length > 0 && !isString(old);
    if (!isSameShape) return spellingOf(old) === spellingOf(now);
    return oldParts.every((part, index) => keeps(part, parts[index] ?? part, depth + 1));
  };

  const topOf = (outline: Outline) =>
    outline.nodes[0] === outline.tree.root ? membersOf(outline.tree.root, outline) : outermostOf(outline);
  return keepsMembers(topOf(before), topOf(after), 0) ? inserted : undefined;
};
