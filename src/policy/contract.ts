import type { ValidatorConfig } from "../domain/config.ts";
import type { Contract, Criterion, TaskRequest, Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import { isOutside } from "../domain/globs.ts";
import { commandLine } from "../domain/text.ts";
import type { Task } from "../projections/task.ts";
import { OPEN_BOUNDS } from "./scope.ts";
import { maskArgv, maskSecrets } from "../analysis/secrets/mask.ts";

/** The part of a validator that may hold a secret. */
export const launchOf = ({ command, env }: ValidatorConfig): string => JSON.stringify({ command, env });

const maskValue = (name: string, value: string): string =>
  maskSecrets(`${name}=${commandLine([value])}`) === `${name}=${commandLine([value])}` ? value : "REDACTED";

export const pin = (config: ValidatorConfig, origin: Validator["origin"]): Validator => {
  const [program = "", ...args] = maskArgv(config.command);
  const env =
    config.env && Object.fromEntries(Object.entries(config.env).map(([name, value]) => [name, maskValue(name, value)]));
  const masked: ValidatorConfig = { ...config, command: [program, ...args], env };
  const { command, cwd, inputs, report, knownFailures } = config;
  // Only the person may keep a check out of the trials, or have it run fewer tests.
  const { trials, select }: Partial<ValidatorConfig> = origin === "agent" ? {} : config;
  const defining = [command, cwd, config.env, inputs, report, knownFailures, ...(select ? [select] : [])];
  return {
    ...masked,
    origin,
    trials,
    select,
    definition: sha256(JSON.stringify(defining)).slice(0, 32),
    secrets: launchOf(masked) === launchOf(config) ? undefined : sha256(launchOf(config)),
  };
};

const unusedId = (wanted: string, taken: ReadonlyArray<{ readonly id: string }>): string => {
  let id = wanted;
  for (let suffix = 2; taken.some((other) => other.id === id); suffix += 1) id = `${wanted}-${suffix}`;
  return id;
};

const union = (one: ReadonlyArray<string>, other: ReadonlyArray<string> = []) => [...new Set([...one, ...other])];

const runsTheSame = (one: Validator, other: Validator): boolean =>
  one.definition === other.definition ||
  (one.origin === "project" &&
    commandLine(one.command) === commandLine(other.command) &&
    (other.cwd ?? one.cwd) === one.cwd);

/** Additions: criteria, checks, scope. Nothing that the contract has is replaced: a name that is taken gets a suffix. */
export type Additions = Omit<TaskRequest, "objective">;

export const extend = (contract: Contract, additions: Additions, by: Contract["setBy"]): Contract => {
  const validators = [...contract.validators];
  const idOf = new Map<string, string>();
  for (const check of additions.checks) {
    const pinned = pin(check, check.origin ?? by);
    const isLinked = additions.criteria.some((criterion) => criterion.validators.includes(check.id));
    const required = check.required === true || !isLinked;
    const index = validators.findIndex((validator) => runsTheSame(validator, pinned));
    const validator = validators[index] ?? { ...pinned, id: unusedId(check.id, validators) };
    const aliases =
      validator.id === check.id || index === -1 ? validator.aliases : union(validator.aliases ?? [], [check.id]);
    validators[index === -1 ? validators.length : index] = {
      ...validator,
      aliases,
      required: required || validator.required,
    };
    idOf.set(check.id, validator.id);
  }

  const criteria: Array<Criterion> = [...contract.criteria];
  for (const { id, statement, blocked, validators: linked } of additions.criteria) {
    const criterion = {
      statement: maskSecrets(statement),
      blocked: blocked && maskSecrets(blocked),
      validators: linked.map((each) => idOf.get(each) ?? each),
    };
    const isKnown = (other: Criterion) =>
      other.statement === criterion.statement && other.validators.join() === criterion.validators.join();
    if (!criteria.some(isKnown))
      criteria.push({ id: unusedId(id ?? `AC${criteria.length + 1}`, criteria), ...criterion });
  }

  return {
    ...contract,
    mode: additions.mode ?? contract.mode,
    scope: union(contract.scope, additions.scope),
    forbidden: union(contract.forbidden, additions.forbidden),
    criteria,
    validators,
    reproducers: [...contract.reproducers, ...(additions.reproducers ?? [])],
    risk: additions.risk ?? contract.risk,
    ticket: additions.ticket ?? contract.ticket,
  };
};

export interface Project {
  readonly validators: ReadonlyArray<ValidatorConfig>;
  readonly reviewRequired: boolean | undefined;
}

/** Pins the project's validators as they are now, in place of those that the contract had. */
export const withProject = (contract: Contract, project: Project): Contract => {
  const own = contract.validators.filter(({ origin }) => origin !== "project");
  const pinned = project.validators.map((config) => ({ ...pin(config, "project"), id: unusedId(config.id, own) }));
  return without({ ...contract, validators: [...pinned, ...own], reviewRequired: project.reviewRequired }, []);
};

/** Drops criteria and validators by id, and with them the links to validators that are gone. */
export const without = (contract: Contract, ids: ReadonlyArray<string>): Contract => {
  const validators = contract.validators.filter(({ id }) => !ids.includes(id));
  const isLeft = (id: string) => validators.some((validator) => validator.id === id);
  const criteria = contract.criteria
    .filter(({ id }) => !ids.includes(id))
    .map((criterion) => ({ ...criterion, validators: criterion.validators.filter(isLeft) }));
  return { ...contract, validators, criteria };
};

const BLANK = {
  mode: "implement",
  scope: [],
  forbidden: [],
  criteria: [],
  validators: [],
  reproducers: [],
  allowedTestChanges: [],
} as const;

/** It stands in receipts, so it is never the prompt's text. */
const UNDECLARED = "What the person asked for";

/** The contract of a task that opens by itself: with an open scope or, in a worktree, the bounds of its parent. */
export const ownContract = (project: Project, ofParent?: ParentBounds): Contract => {
  const contract = newContract(
    { objective: UNDECLARED, scope: OPEN_BOUNDS.scope, criteria: [], checks: [] },
    project,
    "agent",
  );
  return ofParent ? { ...contract, ...ofParent } : { ...contract, openScope: true };
};

/** A follow-up goes on in the same places, so an open scope keeps what the last one took in outside the workspace. */
export const following = (earlier: Contract | undefined, contract: Contract): Contract => {
  if (!earlier?.openScope || !contract.openScope) return contract;
  const outside = earlier.scope.filter((entry) => isOutside(entry.replace(/^!/, "")));
  return { ...contract, scope: union(contract.scope, outside) };
};

export type ParentBounds = Pick<Contract, "scope" | "forbidden" | "mode" | "setBy" | "parent">;

/** What a declared task takes over from an open scope: the files that have changed, and what was added to it. */
export const narrowedTo = (task: Task, changed: ReadonlyArray<string>): Task => {
  const { contract } = task;
  if (!contract.openScope) return task;
  const scope = union(
    contract.scope.filter((entry) => entry !== "."),
    changed,
  );
  const criteria = contract.criteria.filter(({ statement }) => statement !== UNDECLARED);
  return { ...task, contract: { ...contract, scope, criteria, openScope: undefined } };
};

/** The contract for a new task. `inherited` is the task whose unverified changes it takes over. */
export const newContract = (
  request: TaskRequest,
  project: Project,
  by: Contract["setBy"],
  inherited?: Task,
): Contract => {
  const objective = maskSecrets(request.objective);
  const fresh = withProject({ ...BLANK, objective, setBy: by }, project);
  const earlier = inherited?.contract;
  const keepsValidators = earlier?.validators.some(({ origin }) => origin === "project") || inherited?.waivers.length;
  const base = earlier && !keepsValidators ? withProject(earlier, project) : (earlier ?? fresh);
  const criteria = request.criteria.length > 0 ? request.criteria : [{ statement: objective, validators: [] }];
  const setBy = by === "person" ? by : base.setBy;
  return extend({ ...base, objective, setBy }, { ...request, criteria, mode: request.mode ?? "implement" }, by);
};
