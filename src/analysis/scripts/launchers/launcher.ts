import { quote } from "shell-quote";

/** The named scripts of one file, each as shell text. A recipe's prerequisites are calls at its start. */
export interface Recipes {
  readonly scripts: ReadonlyMap<string, string>;
  /** What runs when none is named. */
  readonly first?: string | undefined;
  /** Those that do not simply run when named: they need an argument, ask a question, or watch. */
  readonly attended?: ReadonlySet<string>;
}

export interface Call {
  readonly names: ReadonlyArray<string>;
  /** Words for the end of the script. */
  readonly args?: ReadonlyArray<string>;
}

/** A program that runs named scripts, such as npm or make. */
export interface Launcher {
  /** What it calls a script. */
  readonly noun: string;
  readonly programs: string;
  /** Where it looks, in order. */
  readonly files: ReadonlyArray<string>;
  /** The format of those, where a file can be malformed. */
  readonly format?: string;
  /** Undefined when the text is malformed. */
  readonly read: (text: string) => Recipes | undefined;
  /** What a command of one of its programs runs. Undefined when that is no script of this file. */
  readonly callOf: (program: string, args: ReadonlyArray<string>, recipes: Recipes) => Call | undefined;
}

/** Lines that each have a shell of their own, and stop at the first that fails. */
export const inTurn = (lines: ReadonlyArray<string>): string =>
  lines
    .filter((line) => !/^\s*(?:#.*)?$/.test(line))
    .map((line) => `( ${line}\n)`)
    .join(" && ");

export const forgiven = (script: string): string => `( ${script}\n) || true`;

/** Make and just take `@` before a line to hide it, and `-` to ignore its failure. */
export const withoutPrefix = (line: string): string => {
  const [, prefix = "", command = ""] = /^([@+\s-]*)(.*)$/s.exec(line) ?? [];
  return prefix.includes("-") ? forgiven(command) : command;
};

export const withVariables = (variables: Iterable<readonly [string, unknown]>, script: string): string => {
  const plain = [...variables].filter(([name, value]) => /^\w+$/.test(name) && typeof value !== "object");
  return [...plain.map(([name, value]) => `export ${name}=${quote([String(value)])}`), script].join("\n");
};

const MOST_NESTING = 5;
const MOST_LENGTH = 100_000;

/** Fills in each `reference`, whose first group is a variable's name. A variable may refer to others. */
export const filledIn = (text: string, reference: RegExp, valueOf: (name: string) => string): string => {
  let filled = text;
  for (let round = 0; round < MOST_NESTING && filled.length < MOST_LENGTH; round++) {
    filled = filled.replace(reference, (_, name: string) => valueOf(name.trim()));
  }
  return filled;
};

/** The scripts that a name stands for. It may be a pattern, such as `test:*`. */
export const namesMatching = (pattern: string, { scripts }: Recipes): Array<string> => {
  const start = pattern.replace(/\*.*/, "");
  return start === pattern ? [pattern] : [...scripts.keys()].filter((name) => name.startsWith(start));
};

/** The recipes among `words`, or else the first. */
export const callByName = (words: ReadonlyArray<string>, { scripts, first }: Recipes): Call | undefined => {
  const names = words.filter((word) => !word.startsWith("-") && !/^\w+=|^\d+$/.test(word));
  if (names.length === 0) return first === undefined ? undefined : { names: [first] };
  const args = words.slice(words.findLastIndex((word) => scripts.has(word)) + 1).filter((word) => word !== "--");
  return scripts.has(names[0] ?? "") ? { names: names.filter((name) => scripts.has(name)), args } : undefined;
};
