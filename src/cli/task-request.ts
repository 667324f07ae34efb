import * as Effect from "effect/Effect";
import { parse } from "shell-quote";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Mode, TaskRequest } from "../domain/contract.ts";
import { InvalidInput, type Problem } from "../domain/problem.ts";
import { scopeEntries } from "../observe/scope-entries.ts";
import { realPath } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { readContractFile } from "../project/contract-file.ts";
import { ticketRequest } from "../project/ward/tickets.ts";
import { notBlank } from "./input.ts";

/** Plain words are run as they are, which lets `npm test` be known as the project's own validator. */
export const argvOf = (command: string): ValidatorConfig["command"] => {
  const isPlain = !/[$`\n~#{!]|^\s*(?:\w+=|(?:cd|exit|source|\.|:)(?:\s|$))/.test(command);
  const [program, ...args] = isPlain ? parse(command) : [];
  if (typeof program === "string" && args.every((word) => typeof word === "string")) return [program, ...args];
  return process.platform === "win32" ? ["cmd", "/d", "/s", "/c", command] : ["sh", "-c", command];
};

export const typedScope = Effect.fnUntraced(function* (entries: ReadonlyArray<string>, root: string) {
  return yield* scopeEntries(entries, root, yield* realPath(process.cwd()));
});

interface Typed {
  readonly scope: ReadonlyArray<string>;
  readonly criterion: ReadonlyArray<string>;
  readonly check?: ReadonlyArray<string>;
  readonly mode?: Mode;
}

/** What the flags add to a contract. The checks belong to the criteria that come with them. */
export const typedAdditions = Effect.fnUntraced(function* (
  { scope, criterion, check = [], mode }: Typed,
  root: string,
) {
  yield* notBlank("--criterion", ...criterion);
  yield* notBlank("--check", ...check);
  const checks = check.map((command, index) => ({
    id: index === 0 ? "check" : `check-${index + 1}`,
    command: argvOf(command),
    // Without hooks, nothing tells the person from the agent, so a typed check always has to be seen failing.
    origin: "agent" as const,
  }));
  const criteria = criterion.map((statement) => ({ statement, validators: checks.map(({ id }) => id) }));
  return { scope: yield* typedScope(scope, root), criteria, checks, mode };
});

export interface Source extends Typed {
  readonly objective?: string;
  readonly file?: string;
  readonly ticket?: string;
}

const storedRequest = (
  { file, ticket }: Source,
  root: string,
): Effect.Effect<TaskRequest | undefined, Problem, Platform> => {
  if (file !== undefined && ticket !== undefined) {
    return Effect.fail(
      new InvalidInput({ message: "Both --file and --ticket were given.", next: "Give one of them." }),
    );
  }
  if (file !== undefined) return readContractFile(file);
  return ticket === undefined ? Effect.undefined : ticketRequest(root, ticket);
};

/** The task that an objective, a contract file or a ticket asks for, with what the flags add. */
export const taskRequest = Effect.fnUntraced(function* (source: Source, root: string) {
  const stored = yield* storedRequest(source, root);
  const objective = source.objective ?? stored?.objective ?? "";
  if (objective.trim() === "") {
    return yield* new InvalidInput({
      message: "A task needs an objective.",
      next: 'Run: gravitas task start "what you are doing" --scope GLOB',
    });
  }
  const needsCriterion = source.criterion.length === 0 && !stored?.criteria.length;
  const typed = yield* typedAdditions(needsCriterion ? { ...source, criterion: [objective] } : source, root);
  const request: TaskRequest = {
    ...stored,
    objective,
    mode: typed.mode ?? stored?.mode,
    scope: [...(yield* scopeEntries(stored?.scope ?? [], root, root)), ...typed.scope],
    forbidden: yield* scopeEntries(stored?.forbidden ?? [], root, root),
    criteria: [...(stored?.criteria ?? []), ...typed.criteria],
    checks: [...(stored?.checks ?? []), ...typed.checks],
  };
  return request;
});
