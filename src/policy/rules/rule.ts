import type { CallFacts, Target } from "../../domain/call.ts";
import type { Objection } from "../../domain/decision.ts";
import type { Problem } from "../../domain/problem.ts";
import type { State } from "../../projections/state.ts";
import { childOf } from "../../projections/task.ts";
import type { Bounds } from "../scope.ts";

export interface Situation {
  readonly call: CallFacts;
  readonly state: State;
  /** In milliseconds. */
  readonly now: number;
  /** How the agent has to spell the CLI. */
  readonly gravitas: string;
  /** Why the call cannot be recorded, if it cannot. */
  readonly unrecordable?: Pick<Problem, "message" | "next">;
}

export type Rule = (situation: Situation) => Objection | undefined;

/** The targets that lie outside the free folders. */
export const boundTargets = (call: CallFacts): Array<Target> => call.targets.filter(({ zone }) => zone !== "free");

const MOST_SHOWN = 160;

/** How a refusal names a call. */
export const describe = (call: CallFacts): string => {
  if (call.command === undefined) return [call.tool, ...call.targets.slice(0, 3).map(({ path }) => path)].join(" ");
  return `\`${call.command.length > MOST_SHOWN ? `${call.command.slice(0, MOST_SHOWN)}…` : call.command}\``;
};

/** The mode and scope that bind this actor: the task's, and its child task's if it has one. */
export const boundsOf = ({ call, state: { task } }: Situation): Array<Bounds & { readonly child?: string }> => {
  if (task === undefined) return [];
  const child = childOf(task, call.actor);
  return child
    ? [task.contract, { scope: child.scope, mode: child.mode, forbidden: [], child: child.id }]
    : [task.contract];
};
