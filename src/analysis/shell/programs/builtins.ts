import type { Findings, Program, ProgramTable, ShellFinding } from "../findings.ts";
import { ANSWERS, changes, executes, prints, runs, runsScript, when } from "../findings.ts";
import { hasWord } from "../flags.ts";
import { derivedFrom, SECRET, UNKNOWN } from "../holes.ts";
import { SHIFTED } from "../frame.ts";
import { always, ordered, program, readOnly } from "./shapes.ts";

const assigns = (name: string, value: string): ShellFinding => ({ kind: "assigns", name, value });
const enters = (path: string, stack?: "push" | "pop"): ShellFinding => ({ kind: "enters", path, lasting: true, stack });

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

export const assignmentsIn = (words: ReadonlyArray<string>): Findings =>
  words.filter(isAssignment).map((word) => {
    const equals = word.indexOf("=");
    return assigns(word.slice(0, equals), word.slice(equals + 1));
  });

const unescaped = (text: string): string => text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");

const echo: Program = ({ args }) => {
  const start = args.findIndex((word) => !/^-[neE]+$/.test(word));
  const text = start < 0 ? "" : args.slice(start).join(" ");
  return [prints(`${start > 0 ? unescaped(text) : text}\n`)];
};

const printf = ordered("-v", (args) => {
  const [format = "", ...values] = args.operands;
  let next = 0;
  const filled = unescaped(format).replace(/%[-\d.]{0,8}[a-z]/g, () => values[next++] ?? "");
  // Further values would repeat the format. One to a line is near enough, and stays linear.
  const text = [filled, ...values.slice(next)].join(next < values.length ? "\n" : "");
  const variable = args.value("-v");
  return [variable === undefined ? prints(text) : assigns(variable, text)];
});

const declare = program("", ({ operands }) => (operands.length > 0 ? assignmentsIn(operands) : [prints(SECRET)]));

export const builtins: ProgramTable = {
  ": true exit return break continue wait shopt umask ulimit jobs dirs times help unalias getopts": readOnly,
  "false test [ type hash": always(ANSWERS),
  echo,
  printf,
  "cd chdir": program("", ({ operands: [path = "~"] }) => [enters(path), prints("")]),
  pushd: program("", ({ operands: [path = UNKNOWN] }) => [enters(path, "push")]),
  popd: always(enters("", "pop")),
  shift: always(assigns(SHIFTED, UNKNOWN)),
  "export declare typeset local readonly": declare,
  set: ({ args }) => (args.length === 0 ? [prints(SECRET)] : when(args.includes("--"), assigns(SHIFTED, UNKNOWN))),
  let: ({ args }) => args.map((word) => assigns(word.replace(/\W.*/s, ""), UNKNOWN)),
  unset: program("", ({ operands }) => operands.map((name) => assigns(name, UNKNOWN))),
  "read mapfile readarray": program("-d -n -N -p -t -u", ({ operands }, { stdin = "" }) => {
    const value = derivedFrom(stdin);
    return operands.map((name) => assigns(name, value));
  }),
  eval: ({ args }) => [runsScript(args.join(" "), { inPlace: true })],
  "source .": ({ args }) => [
    ...executes(args.slice(0, 1)),
    { kind: "interprets", script: { file: args[0] ?? UNKNOWN }, parameters: args, place: { inPlace: true } },
  ],
  trap: ordered("", ({ operands: [action, signal] }) =>
    action === undefined || signal === undefined || action === "-" ? [] : [runsScript(action)],
  ),
  alias: ({ args }) => when(hasWord(args, /=/), changes("it redefines a command")),
  history: ({ args }) => when(hasWord(args, /^-/), changes("it changes the history")),
  "command builtin": ordered("", (args) =>
    args.has("-v -V") ? [ANSWERS, prints(`${UNKNOWN}/${args.operands[0]}`)] : [runs(args.operands, { inPlace: true })],
  ),
};
