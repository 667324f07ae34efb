// Turns the parsed words into a command's input, or into the help or the error that a person needs.
import * as Effect from "effect/Effect";
import { closestMatch } from "leven";
import type { ParsedArgv } from "../domain/argv.ts";
import { commands, type CommandSpec, subcommandsOf } from "../domain/commands.ts";
import { camelCase, type Parameter } from "../domain/parameters.ts";
import { InvalidInput } from "../domain/problem.ts";
import { table } from "./output.ts";

const lastWord = (name: string) => name.slice(name.lastIndexOf(" ") + 1);
const spelled = (name: string) => `gravitas ${name}`.trimEnd();

/** The command that was typed or, if there is no such command, the one above it. */
export const knownName = ({ name, spec }: ParsedArgv): string => {
  const [first = ""] = name.split(" ");
  if (spec) return name;
  return subcommandsOf(first).length > 0 ? first : "";
};

const usageError = (parsed: ParsedArgv, message: string) =>
  new InvalidInput({ message, next: `Run \`${spelled(knownName(parsed))} --help\` to see how it is used.` });

const suggestion = (typed: string, known: ReadonlyArray<string>): string => {
  const closest = closestMatch(typed, known, { maxDistance: 2 });
  return closest === undefined ? "" : ` Did you mean ${closest}?`;
};

const valueOf = Effect.fnUntraced(function* (
  parsed: ParsedArgv,
  label: string,
  { type, occurs, fallback }: Parameter,
  texts: ReadonlyArray<string | undefined>,
) {
  if (texts.length === 0 && occurs === "once") return yield* usageError(parsed, `${label} is required.`);
  if (texts.length > 1 && occurs !== "any number") return yield* usageError(parsed, `${label} may be given only once.`);
  const values = texts.map((text) => (text === undefined ? undefined : type.parse(text)));
  if (values.includes(undefined)) {
    const text = texts[values.indexOf(undefined)];
    const fault = text === undefined ? "has no value" : `cannot be "${text}"`;
    return yield* usageError(parsed, `${label} ${fault}. Expected ${type.expected}.`);
  }
  return occurs === "any number" ? values : (values[0] ?? fallback);
});

/** The value of each of the command's arguments and flags. */
export const inputOf = Effect.fnUntraced(function* (parsed: ParsedArgv) {
  const { name, spec, flags, strangers } = parsed;
  const known = knownName(parsed);
  if (name !== known) {
    const hint = suggestion(lastWord(name), subcommandsOf(known).map(lastWord));
    return yield* usageError(parsed, `There is no command "${name}".${hint}`);
  }
  const declared = Object.entries(spec?.flags ?? {});
  const [stranger] = strangers.map((word) => word.replace(/=.*/s, ""));
  if (stranger !== undefined) {
    const spellings = declared.map(([long]) => `--${long}`);
    const message = spellings.includes(stranger)
      ? `${stranger} must come after \`${spelled(name)}\`.`
      : `\`${spelled(name)}\` has no flag ${stranger}.${suggestion(stranger, spellings)}`;
    return yield* usageError(parsed, message);
  }

  const input: Record<string, unknown> = {};
  for (const [long, flag] of declared) {
    const texts = flags.filter((given) => given.name === long).map(({ text }) => text);
    input[camelCase(long)] = yield* valueOf(parsed, `--${long}`, flag, texts);
  }
  const words = [...parsed.operands, ...parsed.trailing];
  for (const [label, argument] of Object.entries(spec?.arguments ?? {})) {
    const texts = words.splice(0, argument.occurs === "any number" ? words.length : 1);
    input[camelCase(label)] = yield* valueOf(parsed, `The argument <${label}>`, argument, texts);
  }
  if (words.length > 0) return yield* usageError(parsed, `The argument "${words[0]}" is one too many.`);
  return input;
});

const ROOT: CommandSpec = { summary: "Makes a coding agent's “done” checkable." };

const GROUP_HEADINGS = [
  ["everyday", "EVERY DAY"],
  ["review", "REVIEW AND CI"],
  [undefined, "OTHER COMMANDS"],
] as const;

const GLOBAL_FLAGS = [
  ["--help, -h", "Show help information"],
  ["--version, -v", "Show version information"],
];

const section = (heading: string, rows: ReadonlyArray<ReadonlyArray<string>>): Array<string> =>
  rows.length === 0 ? [] : ["", heading, ...table(rows.map((row) => ["", ...row]))];

const parameterRow = (label: string, { help, type, occurs }: Parameter) => [
  `${label} ${type.name}`,
  [help, type.choices && `(choices: ${type.choices.join(", ")})`, occurs === "once" && "(required)"]
    .filter(Boolean)
    .join(" "),
];

const argumentUsage = ([label, { occurs }]: [string, Parameter]) =>
  ({ once: `<${label}>`, "at most once": `[<${label}>]`, "any number": `[<${label}>...]` })[occurs];

const subcommandSections = (parent: string): Array<string> => {
  const rowsIn = (group: CommandSpec["group"]) =>
    subcommandsOf(parent).flatMap((name) => {
      const spec = commands().get(name);
      return spec && spec.group === group ? [[lastWord(name), spec.summary]] : [];
    });
  if (parent !== "") return section("SUBCOMMANDS", rowsIn(undefined));
  return GROUP_HEADINGS.flatMap(([group, heading]) => section(heading, rowsIn(group)));
};

export const helpLines = (name: string): Array<string> => {
  const { summary, description = summary, ...spec } = commands().get(name) ?? ROOT;
  const [args, flags] = [Object.entries(spec.arguments ?? {}), Object.entries(spec.flags ?? {})];
  const subcommand = subcommandsOf(name).length > 0 ? ["<subcommand>"] : [];
  const argumentRows = args.map(([label, argument]) => parameterRow(label, argument));
  const flagRows = flags.map(([long, flag]) => parameterRow(`--${long}${flag.short ? `, -${flag.short}` : ""}`, flag));
  return [
    "DESCRIPTION",
    `  ${description}`,
    ...section("USAGE", [[[spelled(name), ...subcommand, "[flags]", ...args.map(argumentUsage)].join(" ")]]),
    ...section("ARGUMENTS", argumentRows),
    ...section("FLAGS", flagRows),
    ...subcommandSections(name),
    ...section("GLOBAL FLAGS", GLOBAL_FLAGS),
  ];
};
