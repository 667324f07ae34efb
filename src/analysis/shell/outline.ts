import { type Command, forEachChild, type ParsedScript, type Redirection, type SyntaxNode, type Word } from "unbash";
import type { Classification } from "../../domain/classification.ts";
import { isOneOf } from "./flags.ts";
import { WILDCARD } from "./holes.ts";
import { isStream } from "./paths.ts";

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

const isIntoFile = (item: Redirection | Command["suffix"][number]): boolean =>
  item.type === "Redirect" &&
  isOneOf(item.operator, "> >> >| &> &>>") &&
  (item.descriptor?.type !== "FileDescriptor" || item.descriptor.value === 1) &&
  !isStream(item.target?.value ?? "");

const runsTee = (node: SyntaxNode | undefined): boolean =>
  node?.type === "Command" && [node.name, ...node.suffix].some((item) => item?.type === "Word" && item.value === "tee");

function printsToFile(node: SyntaxNode): boolean {
  if (node.type === "Redirected") return node.redirects.some(isIntoFile);
  if (node.type === "Pipeline") return runsTee(node.commands[1]);
  return node.type === "Command" && (runsTee(node) || [...node.prefix, ...node.suffix].some(isIntoFile));
}

/** The words that a command passes to its output as they are. */
function printedWords({ name, suffix }: Command): Word[] {
  if (isOneOf(name?.value, "echo printf")) {
    return suffix.filter((item): item is Word => item.type === "Word" && !/^-[neE]+$/.test(item.text));
  }
  if (!isOneOf(name?.value, "cat tee")) return [];
  return suffix.flatMap((item) => (item.type === "HereString" && item.target ? [item.target] : []));
}

/** Such a word is part of what ran, so the record keeps it. */
function runsCommands(word: Word): boolean {
  let found = false;
  visit(word, (node) => {
    found ||= node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
    return !found;
  });
  return found;
}

/** Where heredocs lie, and the text that `echo`, `printf` or a here-string puts in a file. */
export function bodiesIn(script: ParsedScript): Classification["bodies"] {
  const bodies: Array<{ pos: number; end: number }> = [];
  let intoFileUntil = 0;
  visit(script, (node) => {
    if (node.type === "HereDocBody") bodies.push(node);
    if (printsToFile(node)) intoFileUntil = Math.max(intoFileUntil, node.end);
    if (node.type === "Command" && node.pos < intoFileUntil) {
      for (const word of printedWords(node)) if (!runsCommands(word)) bodies.push(word);
    }
    // Positions in a script with a source of its own do not refer to the command's text.
    return node.type !== "HereDocBody" && !(node.type === "Script" && node.source !== undefined);
  });
  return bodies.map(({ pos, end }) => ({ start: pos, end })).sort((first, second) => first.start - second.start);
}
