import { CONFIG_PATH } from "../domain/config.ts";
import { type Contract, isReadOnly } from "../domain/contract.ts";
import { covers } from "../domain/globs.ts";
import type { Loosening } from "../domain/gravitas-use.ts";
import { commandLine } from "../domain/text.ts";
import type { Task } from "../projections/task.ts";

/** An agent cannot get out of the person's contract by starting another, until a Stop has found it verified. */
export const bindsAgent = (task: Task | undefined): task is Task => task?.contract.setBy === "person" && !task.settled;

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
export const waiversFor = (task: Task | undefined, change: Loosening, by: Contract["setBy"]): Array<string> => {
  if (task === undefined) return [];
  const { scope, mode } = task.contract;
  const bound = by === "agent" && bindsAgent(task);
  const widened = bound ? change.scope.filter((entry) => !covers(scope, entry)) : [];
  const leavesMode = bound && isReadOnly(mode) && change.mode !== undefined && !isReadOnly(change.mode);
  return [
    ...widened.map((entry) => `widen the person's scope to ${entry}`),
    ...(leavesMode ? [`leave the person's ${mode} mode`] : []),
    ...(change.drop ?? []).map((id) => describeDropped(task, id)),
    ...allowances(change),
    ...(change.reloadConfig ? [CONFIG_ACCEPTED] : []),
  ];
};
