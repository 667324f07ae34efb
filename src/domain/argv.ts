// The one parser of Gravitas's own arguments. The CLI runs what it finds, and a hook judges what it finds.
import { parseArgs } from "node:util";
import { commands, type CommandSpec, subcommandsOf } from "./commands.ts";
import { BOOLEAN, isDecimal } from "./parameters.ts";

/** The words of a `gravitas` call, sorted by the table of commands. None has been checked against its type. */
export interface ParsedArgv {
  /** As it was typed, such as `task amend`. Empty if there is none. */
  readonly name: string;
  /** Absent if the table has no such command. */
  readonly spec: CommandSpec | undefined;
  /** The CLI prints this and does nothing else, whatever value the flag has. */
  readonly asksFor: "help" | "version" | undefined;
  /** By their full names. A toggle always has a text, and another flag has none if its value is missing. */
  readonly flags: ReadonlyArray<{ readonly name: string; readonly text: string | undefined }>;
  /** Flags that the command does not have, or that come before its name. */
  readonly strangers: ReadonlyArray<string>;
  /** The other words before `--`. */
  readonly operands: ReadonlyArray<string>;
  /** The words after `--`. */
  readonly trailing: ReadonlyArray<string>;
}

/** Spells a word so that `parseArgs` sorts it rightly. It would split every word that begins with one dash into letters. */
const forParseArgs = (word: string): string => {
  if (/^(?:--|-hv|-vh|-[a-z])$/.test(word)) return word;
  // A lone dash, a negative number and text such as `- item` are values.
  if (!/^--?[^\s=-][^\s=]*(?:=|$)|^---[^\s=]*(?:=|$)/.test(word) || isDecimal(word)) return "value";
  if (word.startsWith("--")) return word;
  // `-c=text` is the flag `c`, and `-json` is no flag that any command has.
  return /^-.=/.test(word) ? `-${word}` : `--${word}`;
};

export const parseArgv = (argv: ReadonlyArray<string>): ParsedArgv => {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  // With no options declared, no flag takes the next word by itself, so one flag is never another's value.
  const { tokens } = parseArgs({ args: argv.slice(0, end).map(forParseArgs), strict: false, tokens: true });
  const wordOf = ({ index }: { readonly index: number }) => argv[index] ?? "";

  const positionals = tokens.filter(({ kind }) => kind === "positional");
  const hasSubcommands = positionals[0] !== undefined && subcommandsOf(wordOf(positionals[0])).length > 0;
  const nameTokens = positionals.slice(0, hasSubcommands ? 2 : 1);
  const name = nameTokens.map(wordOf).join(" ");
  const spec = nameTokens.some((token) => wordOf(token).includes(" ")) ? undefined : commands().get(name);
  const declared = Object.entries(spec?.flags ?? {});

  const flags: Array<ParsedArgv["flags"][number]> = [];
  const strangers: Array<string> = [];
  const operands = new Set(positionals.slice(nameTokens.length));
  for (const [at, token] of tokens.entries()) {
    if (token.kind !== "option") continue;
    const isNegated = token.name.startsWith("no-") && token.value === undefined;
    const found = declared.find(([long, { short, type }]) =>
      isNegated ? type === BOOLEAN && token.name === `no-${long}` : token.name === long || token.name === short,
    );
    if (found === undefined || token.index < (nameTokens.at(-1)?.index ?? 0)) {
      strangers.push(wordOf(token));
      continue;
    }
    const [long, { type }] = found;
    const next = tokens[at + 1];
    const mayTakeNext = token.value === undefined && !isNegated && next?.kind === "positional";
    if (mayTakeNext && (type !== BOOLEAN || BOOLEAN.parse(wordOf(next)) !== undefined)) {
      operands.delete(next);
      flags.push({ name: long, text: wordOf(next) });
    } else flags.push({ name: long, text: token.value ?? (type === BOOLEAN ? String(!isNegated) : undefined) });
  }

  const asks = (long: string) =>
    tokens.some((token) => token.kind === "option" && [long, `no-${long}`, long[0]].includes(token.name));
  const asksFor = (["help", "version"] as const).find(asks);
  return { name, spec, asksFor, flags, strangers, operands: [...operands].map(wordOf), trailing: argv.slice(end + 1) };
};

/** The values that a flag was given. */
export const textsOf = ({ flags }: ParsedArgv, name: string): Array<string> =>
  flags.flatMap((flag) => (flag.name === name && flag.text !== undefined ? [flag.text] : []));
