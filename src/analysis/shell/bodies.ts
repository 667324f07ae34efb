import type { Command, ParsedScript, Redirection, SyntaxNode, Word } from "unbash";
import type { Classification } from "../../domain/classification.ts";
import { isOneOf } from "./flags.ts";
import { visit } from "./outline.ts";
import { isStream } from "./paths.ts";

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
