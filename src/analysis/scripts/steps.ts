// Shell text as the commands that it runs, each with what its failure would do to the whole.
import { type Command, parse, type Statement, type SyntaxNode, type Word } from "unbash";
import { visit } from "../shell/outline.ts";

/** What a step's failure does, from nothing to failing the script. */
export const FORGIVEN = 0;
export const MAY_COUNT = 1;
export const COUNTS = 2;

export interface Step {
  readonly words: ReadonlyArray<string>;
  /** The variables that the script sets for it. */
  readonly variables: Readonly<Record<string, string>>;
  readonly weight: number;
  /** Where an earlier `cd` went. */
  readonly folder?: string | undefined;
  /** The files that its output goes to. */
  readonly writes?: ReadonlyArray<string>;
}

interface Shell {
  readonly source: string;
  readonly steps: Array<Step>;
  variables: Record<string, string>;
  folder?: string;
  stopsOnError: boolean;
  failsWithPipe: boolean;
  hasExited: boolean;
}

const VARIABLE = /\$(?:\{(\w+)(?::?-([^}]*))?\}|(\w+))/g;

const expanded = (text: string, { variables }: Shell) =>
  text.replace(VARIABLE, (whole, braced, fallback, plain) => {
    const name = braced ?? plain;
    return Object.hasOwn(variables, name) ? variables[name] : (fallback ?? whole);
  });

/** The words of one command, without their quotes. */
export const wordsIn = (text: string): Array<string> =>
  (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));

const wordsFrom = (word: Word, shell: Shell): Array<string> =>
  /^\$\{?\w[^"']*$/.test(word.text) ? wordsIn(expanded(word.value, shell)) : [expanded(word.value, shell)];

const readOptions = (words: ReadonlyArray<string>, shell: Shell) => {
  const text = words.join(" ");
  const errexit = /(?:^| )([-+])(?:[a-z]*e[a-z]*\b|o errexit)/.exec(text)?.[1];
  if (errexit) shell.stopsOnError = errexit === "-";
  if (text.includes("pipefail")) shell.failsWithPipe = !text.includes("+o pipefail");
};

const readCommand = (command: Command, weight: number, shell: Shell) => {
  const assigned = [...command.prefix, ...command.suffix].flatMap((item) =>
    item.type === "Assignment" && item.value.type === "Word" ? [[item.name, expanded(item.value.value, shell)]] : [],
  );
  const variables = { ...shell.variables, ...Object.fromEntries(assigned) };
  const written = [command.name, ...command.suffix].filter((item) => item?.type === "Word");
  const words = written.flatMap((word) => wordsFrom(word, shell));
  const [program, ...args] = words;
  const writes = command.redirects.flatMap((item) =>
    item.type === "Redirect" && item.operator.includes(">") && item.target ? [item.target.value] : [],
  );
  // The status of `out=$(pytest)` is that of the command inside.
  visit(command, (node) => {
    const script = node.type === "CommandExpansion" || node.type === "ProcessSubstitution" ? node.script : undefined;
    if (script) readList(script.commands, program === undefined ? weight : Math.min(weight, MAY_COUNT), { ...shell });
    return script === undefined;
  });

  if (program === undefined || program === "export") shell.variables = variables;
  else if (program === "set") readOptions(args, shell);
  else if (program === "cd") shell.folder = [shell.folder, args[0]].filter(Boolean).join("/");
  else
    shell.steps.push({ words, variables, weight: shell.hasExited ? FORGIVEN : weight, folder: shell.folder, writes });
  if (program === "exit" && weight === COUNTS) shell.hasExited = true;
  if (program === "trap" && /^exit(?: 0)?$/.test(args[0] ?? "")) shell.hasExited = true;
};

const textOf = ({ pos, end }: SyntaxNode, { source }: Shell) => source.slice(pos, end);

/** What follows `||` and still fails, or keeps the failure for later. */
const STILL_FAILS = /\b(?:exit|return)\s+(?!0\b)[\w$"]|^exit$|\bfalse\b|\b\w+=(?:\$\?|1\b)|^(?:die|fail)\b/;

const readChain = (
  commands: ReadonlyArray<SyntaxNode>,
  operators: ReadonlyArray<string>,
  weight: number,
  shell: Shell,
) => {
  const lastOr = operators.lastIndexOf("||");
  const fallback = commands[lastOr + 1];
  const isForgiving = lastOr >= 0 && fallback !== undefined && !STILL_FAILS.test(textOf(fallback, shell));
  commands.forEach((command, index) => {
    if (index > lastOr) read(command, lastOr < 0 ? weight : Math.min(weight, MAY_COUNT), shell);
    else read(command, isForgiving ? FORGIVEN : weight, shell);
  });
};

const readList = (statements: ReadonlyArray<Statement>, weight: number, shell: Shell) => {
  statements.forEach(({ command, background }, index) => {
    const next = statements[index + 1];
    const nextText = next ? textOf(next, shell) : "";
    const keepsStatus = next === undefined || shell.stopsOnError || /\$\?|PIPESTATUS|^exit\W*$/.test(nextText);
    const isGuarded = command.type === "AndOr" && command.operators.at(-1) === "||";
    const endsScript = /^(?:exit|trap)\b/.test(textOf(command, shell));
    const own = keepsStatus || isGuarded || endsScript ? weight : Math.min(weight, MAY_COUNT);
    read(command, background ? FORGIVEN : own, shell);
  });
};

const read = (node: SyntaxNode, weight: number, shell: Shell): void => {
  const conditional = Math.min(weight, MAY_COUNT);
  switch (node.type) {
    case "Command":
      return readCommand(node, weight, shell);
    case "AndOr":
      return readChain(node.commands, node.operators, weight, shell);
    case "CompoundList":
      return readList(node.commands, weight, shell);
    case "Redirected":
      return read(node.command, weight, shell);
    case "BraceGroup":
      return read(node.body, weight, shell);
    case "Subshell":
      return read(node.body, weight, { ...shell });
    case "TestCommand":
      return void shell.steps.push({ words: wordsIn(expanded(textOf(node, shell), shell)), variables: {}, weight });
    case "Pipeline": {
      const own = node.prefixes.some(({ type }) => type === "Negation") ? conditional : weight;
      const last = node.commands.at(-1);
      for (const command of node.commands)
        read(command, command === last || shell.failsWithPipe ? own : conditional, shell);
      return;
    }
    default: {
      // `if ! pytest; then exit 1; fi` fails when pytest does.
      const checked =
        node.type === "If" && /^if\s+!/.test(textOf(node, shell)) && /\bexit\s+[1-9]/.test(textOf(node.then, shell));
      const firstStep = shell.steps.length;
      visit(node, (inner) => {
        if (inner.type === "CompoundList") read(inner, conditional, shell);
        return inner.type !== "CompoundList";
      });
      const first = shell.steps[firstStep];
      if (checked && first) shell.steps[firstStep] = { ...first, weight };
    }
  }
};

/** `options` are the shell's own, such as `-e`. */
export const stepsIn = (source: string, options: ReadonlyArray<string> = []): Array<Step> => {
  const shell: Shell = {
    source,
    steps: [],
    variables: {},
    stopsOnError: false,
    failsWithPipe: false,
    hasExited: false,
  };
  const script = parse(source);
  readOptions([...options, script.shebang ?? ""], shell);
  readList(script.commands, COUNTS, shell);
  return shell.steps;
};

/** The steps that `outer` starts, with its variables, its folder and no more than its weight. */
export const startedBy = (outer: Step, steps: ReadonlyArray<Step>): Array<Step> =>
  steps.map((step) => ({
    ...step,
    variables: { ...outer.variables, ...step.variables },
    weight: Math.min(outer.weight, step.weight),
    folder: [outer.folder, step.folder].filter(Boolean).join("/") || undefined,
  }));
