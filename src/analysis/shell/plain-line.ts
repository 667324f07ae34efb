// A command line so plain that its exit code is 0 only if each of its commands ran, as written, and exited 0.
import { posix } from "node:path";
import { type Command, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import { visit } from "./outline.ts";

export interface PlainStep {
  readonly argv: ReadonlyArray<string>;
  readonly env: Readonly<Record<string, string>>;
  /** Absolute. */
  readonly cwd: string;
}

const isFixed = (part: WordPart): boolean =>
  part.type === "Literal" ||
  part.type === "SingleQuoted" ||
  (part.type === "DoubleQuoted" && part.parts.every(isFixed));

const isLiteral = ({ text, parts = [] }: Word): boolean => !text.startsWith("~") && parts.every(isFixed);

/** Any other redirection may hide the line in which a runner says that it ran nothing. */
const mergesErrors = (item: Command["suffix"][number]): boolean =>
  item.type === "Redirect" && item.operator === ">&" && item.target?.value === "1";

const wordsOf = ({ name, prefix, suffix }: Command) => {
  const [argv, env]: [Array<string>, Record<string, string>] = [[], {}];
  for (const item of prefix) {
    if (item.type !== "Assignment" || item.append || item.value.type !== "Word" || !isLiteral(item.value))
      return undefined;
    env[item.name] = item.value.value;
  }
  for (const item of [name, ...suffix]) {
    if (item?.type === "Word" && isLiteral(item)) argv.push(item.value);
    else if (item === undefined || !mergesErrors(item)) return undefined;
  }
  const isTimed = argv[0] === "timeout" && /^[\d.]+[smh]?$/.test(argv[1] ?? "");
  return { argv: isTimed ? argv.slice(2) : argv, env };
};

/** The simple commands of a chain of `&&`, with `undefined` for each part that is anything else. */
const commandsOf = (node: SyntaxNode): Array<Command | undefined> => {
  if (node.type === "Command") return [node];
  if (node.type === "AndOr" && node.operators.every((operator) => operator === "&&"))
    return node.commands.flatMap(commandsOf);
  if (node.type === "Pipeline" && node.commands.length === 1 && node.prefixes.every(({ type }) => type === "Time"))
    return node.commands.flatMap(commandsOf);
  return node.type === "Statement" && !node.background ? commandsOf(node.command) : [undefined];
};

/** The line's commands other than `cd` and `echo`, or `undefined` if it is not plain. */
export const plainSteps = (line: string, startsIn: string): Array<PlainStep> | undefined => {
  const { commands: statements, errors } = parse(line);
  if (errors?.length || statements.length !== 1) return undefined;
  const steps: Array<PlainStep> = [];
  let cwd = startsIn;
  for (const command of statements.flatMap(commandsOf)) {
    const words = command && wordsOf(command);
    if (words === undefined) return undefined;
    const [program, folder = "-", ...more] = words.argv;
    if (program === "cd" && (folder.startsWith("-") || more.length > 0)) return undefined;
    if (program === "cd") cwd = posix.resolve(cwd, folder);
    else if (program !== "echo") steps.push({ ...words, cwd });
  }
  return steps;
};

/** What a line leaves behind in a shell that lasts: the variables that it sets, and its functions and aliases. */
export const lastingDefinitions = (line: string) => {
  const variables: Record<string, string> = {};
  const commands: Array<string> = [];
  visit(parse(line), (node) => {
    if (node.type === "Function") commands.push(node.name.value);
    if (node.type !== "Command") return node.type !== "Subshell";
    const program = node.name?.value;
    if (program !== undefined && !["alias", "export", "declare", "typeset"].includes(program)) return false;
    for (const item of [...node.prefix, ...node.suffix]) {
      const text = item.type === "Word" || item.type === "Assignment" ? item.text : "";
      const [, name, value = ""] = /^["']?([\w.-]+)\+?=["']?(.*?)["']?$/s.exec(text) ?? [];
      if (name !== undefined && program === "alias") commands.push(name);
      else if (name !== undefined) variables[name] = value;
    }
    return false;
  });
  return { variables, commands };
};
