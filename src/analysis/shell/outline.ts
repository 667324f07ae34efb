import { forEachChild, type ParsedScript, type SyntaxNode } from "unbash";
import { WILDCARD } from "./holes.ts";

/** Visits in source order without recursion, since arithmetic makes trees as deep as they are long. */
export function visit(
  root: SyntaxNode,
  enter: (node: SyntaxNode) => boolean,
  leave?: (node: SyntaxNode) => void,
): void {
  const pending: Array<{ node: SyntaxNode; entered: boolean }> = [{ node: root, entered: false }];
  for (let step = pending.pop(); step !== undefined; step = pending.pop()) {
    const { node, entered } = step;
    if (entered) leave?.(node);
    else if (enter(node)) {
      const children: SyntaxNode[] = [];
      forEachChild(node, (child) => void children.push(child));
      pending.push({ node, entered: true });
      for (const child of children.reverse()) pending.push({ node: child, entered: false });
    }
  }
}

/** Characters that say the same however they are quoted. */
function literalText(node: SyntaxNode): string | undefined {
  if (node.type === "Literal" || node.type === "SingleQuoted" || node.type === "AnsiCQuoted") return node.value;
  if (node.type === "Word" && node.parts === undefined) return node.value;
  if (node.type === "HereDocBody" && node.parts === undefined) return node.text;
  return undefined;
}

/** What a node says beyond its type and children. */
function detailOf(node: SyntaxNode): unknown {
  if (node.type === "Statement") return node.background;
  if (node.type === "Assignment") return [node.name, node.append];
  if (node.type === "ParameterExpansion") return [node.prefix, node.parameter];
  if (node.type === "While") return node.kind;
  if (node.type === "CaseItem") return node.terminator;
  if (node.type === "HereDocDelimiter" || node.type === "CommandExpansion" || node.type === "Word") return undefined;
  if ("operators" in node) return node.operators;
  if (node.type === "ExtendedGlob") return node.text;
  if ("operator" in node) return node.operator;
  if ("value" in node) return node.value;
  return node.type === "SimpleExpansion" || node.type === "BraceExpansion" ? node.text : undefined;
}

/** The tree, spelt without spacing, comments or quoting style. */
export function canonicalForm(script: ParsedScript): string {
  let form = "";
  const enter = (node: SyntaxNode) => {
    if (node.type === "DoubleQuoted") return true;
    const literal = literalText(node);
    const isPart = literal !== undefined && node.type !== "Word" && node.type !== "HereDocBody";
    if (!isPart) form += `${WILDCARD}${node.type}${JSON.stringify(detailOf(node)) ?? ""}(`;
    form += literal ?? "";
    return !isPart;
  };
  visit(script, enter, (node) => {
    if (node.type !== "DoubleQuoted") form += `${WILDCARD})`;
  });
  return form;
}
