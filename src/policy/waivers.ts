import { CONFIG_PATH } from "../domain/config.ts";
import { type Contract, isReadOnly } from "../domain/contract.ts";
import { covers } from "../domain/globs.ts";
import type { Loosening } from "../domain/gravitas-use.ts";
import { commandLine } from "../domain/text.ts";
import type { State } from "../projections/state.ts";
import type { Task } from "../projections/task.ts";

/**
 * An agent cannot get out of the person's contract by starting another, until a Stop has found it verified. Nor can it
 * get out of the one that its worktree is for.
 */
export const bindsAgent = (task: Task | undefined): task is Task =>
  task !== undefined && (task.contract.parent !== undefined || (task.contract.setBy === "person" && !task.settled));

const isAgentsOwnCheck = ({ contract, children }: Task, id: string): boolean =>
  contract.validators.some((each) => each.id === id && each.origin === "agent") &&
  ![...contract.criteria, ...children].some((each) => each.id === id);

/** Only hooks can tell the person's edit of the config from one by the agent's commands. */
const hasPersonsNewConfig = ({ inForce, activity }: State, task: Task, by: Contract["setBy"]): boolean =>
  inForce.configDigest !== task.configDigest && inForce.tampered === undefined && (activity.hooked || by === "person");

const describeDropped = ({ contract, children }: Task, id: string): string => {
  const criterion = contract.criteria.find((each) => each.id === id);
  const validator = contract.validators.find((each) => each.id === id);
  if (criterion) return `drop the criterion ${id} (${criterion.statement})`;
  if (validator) return `drop the validator ${id} (${commandLine(validator.command)})`;
  return children.some((child) => child.id === id) ? `drop the delegated task ${id}` : `drop ${id}`;
};

/** Hooks of earlier releases know `--reload-config` by these very words. */
const CONFIG_ACCEPTED = `take the settings and validators from ${CONFIG_PATH} as it is now`;

type Allowed = Pick<Loosening, "allowTestChange" | "allowUntested">;

export const allowances = ({ allowTestChange = [], allowUntested = [] }: Allowed): Array<string> => [
  ...allowTestChange.map((path) => `allow weakened checks in ${path}`),
  ...allowUntested.map((path) => `allow untested code in ${path}`),
];

/** Each way in which a change weakens the contract, as what the person agrees to. The hook and the CLI both ask this. */
export const waiversFor = (
  state: State,
  task: Task | undefined,
  change: Loosening,
  by: Contract["setBy"],
): Array<string> => {
  if (task === undefined) return [];
  const { scope, mode } = task.contract;
  const bound = by === "agent" && bindsAgent(task);
  const widened = bound ? change.scope.filter((entry) => !covers(scope, entry)) : [];
  const leavesMode = bound && isReadOnly(mode) && change.mode !== undefined && !isReadOnly(change.mode);
  const whose = task.contract.setBy === "person" ? "the person's" : "the parent task's";
  const dropped = (change.drop ?? []).filter((id) => !isAgentsOwnCheck(task, id));
  return [
    ...widened.map((entry) => `widen ${whose} scope to ${entry}`),
    ...(leavesMode ? [`leave ${whose} ${mode} mode`] : []),
    ...dropped.map((id) => describeDropped(task, id)),
    ...allowances(change),
    ...(change.reloadConfig && !hasPersonsNewConfig(state, task, by) ? [CONFIG_ACCEPTED] : []),
  ];
};
