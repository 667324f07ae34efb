import type { CallFacts, Target } from "../../domain/call.ts";
import type { ChecksInCall } from "../../domain/checks-in-call.ts";
import type { Contract } from "../../domain/contract.ts";
import type { Objection } from "../../domain/decision.ts";
import type { Problem } from "../../domain/problem.ts";
import type { State } from "../../projections/state.ts";
import { childOf, openTask } from "../../projections/task.ts";
import { type Bounds, OPEN_BOUNDS } from "../scope.ts";

export interface Situation {
  readonly call: CallFacts;
  readonly checks?: ChecksInCall;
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

interface ActorBounds extends Bounds, Pick<Contract, "parent"> {
  /** The id of the delegated task that sets them. */
  readonly child?: string;
}

/** The mode and scope that bind this actor: the task's, and its child task's if it has one. */
export const boundsOf = ({ call, state }: Pick<Situation, "call" | "state">): Array<ActorBounds> => {
  const task = openTask(state);
  if (task === undefined) return [OPEN_BOUNDS];
  const child = childOf(task, call.actor);
  return child
    ? [task.contract, { scope: child.scope, mode: child.mode, forbidden: [], child: child.id }]
    : [task.contract];
};
