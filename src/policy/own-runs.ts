// Which of the agent's own commands are the project's validators, and when such a run is evidence.
import { posix } from "node:path";
import { classify } from "../analysis/shell/classify.ts";
import { lastingDefinitions, plainSteps, type PlainStep } from "../analysis/shell/plain-line.ts";
import { withoutNarrowing } from "../analysis/weakening/configs/variables.ts";
import type { ChecksInCall } from "../domain/checks-in-call.ts";
import type { ShellContext } from "../domain/classification.ts";
import type { Validator } from "../domain/contract.ts";
import { commandLine } from "../domain/text.ts";

const PACKAGE_MANAGERS = ["npm", "pnpm", "yarn"];

/** The ways to write a command that run the very same thing. */
const spellingsOf = (command: ReadonlyArray<string>): Array<ReadonlyArray<string>> => {
  const [program = "", ...args] = command;
  const script = args[0] === "run" ? args.slice(1) : args;
  if (!PACKAGE_MANAGERS.includes(program) || script[0] !== "test") return [command];
  return [
    [program, ...script],
    [program, "run", ...script],
    ...(program === "yarn" ? [] : [[program, "t", ...script.slice(1)]]),
  ];
};

/** These change how the output looks, and nothing that runs. */
const COSMETIC = ["NO_COLOR", "FORCE_COLOR", "TERM", "COLUMNS", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"];

const isExactly = ({ argv, env, cwd }: PlainStep, validator: Validator, root: string): boolean => {
  const pinned = validator.env ?? {};
  const names = [...Object.keys(pinned), ...Object.keys(env).filter((name) => !COSMETIC.includes(name))];
  return (
    cwd === posix.resolve(root, validator.cwd ?? ".") &&
    names.every((name) => env[name] === pinned[name]) &&
    spellingsOf(validator.command).some((spelling) => commandLine(spelling) === commandLine(argv))
  );
};

export interface ShellCall extends ShellContext {
  readonly command: string;
  readonly root: string;
}

const exactIn = ({ command, cwd, root }: ShellCall, validators: ReadonlyArray<Validator>) => {
  // The agent's own check counts by having failed without the change, which only `prove` can try.
  const counted = validators.filter(({ origin, secrets }) => origin !== "agent" && secrets === undefined);
  const steps = plainSteps(command, cwd) ?? [];
  const run = steps.map((step) => counted.filter((validator) => isExactly(step, validator, root)));
  if (run.length === 0 || run.some(({ length }) => length === 0)) return undefined;
  return [...new Set(run.flat().map(({ definition }) => definition))];
};

/** With one of these, a check rewrites what it checks. */
const REWRITES = /\s(?:-[uw]|--?(?:fix|write|update|snapshot-update|bless)[\w-]*)(?:[\s=]|$)/;

const runsOnly = (call: ShellCall, validators: ReadonlyArray<Validator>): boolean => {
  const prefixes = validators.filter(({ origin }) => origin !== "agent").flatMap(({ command }) => spellingsOf(command));
  const readOnly = [...(call.readOnly ?? []), ...prefixes.map((words) => words.join(" "))];
  return !REWRITES.test(call.command) && !classify(call.command, { ...call, readOnly }).opaque;
};

const altersShell = ({ command }: ShellCall, validators: ReadonlyArray<Validator>): boolean => {
  const { variables, commands } = lastingDefinitions(command);
  const isShadowed = validators.some(({ command: [program] }) => commands.includes(program));
  return isShadowed || withoutNarrowing(variables).dropped.length > 0;
};

/** What a command has to do with the validators. Only a read-only mode asks whether it does anything else. */
export const checksIn = (call: ShellCall, validators: ReadonlyArray<Validator>, isReadOnly: boolean): ChecksInCall => {
  const exact = exactIn(call, validators);
  return {
    exact,
    onlyValidators: (isReadOnly && (exact !== undefined || runsOnly(call, validators))) || undefined,
    altersShell: (exact === undefined && altersShell(call, validators)) || undefined,
  };
};
