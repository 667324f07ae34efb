import * as Schema from "effect/Schema";
import { EventOf } from "../domain/event.ts";
import * as Evidence from "./evidence.ts";
import * as Footprint from "./footprint.ts";
import * as SinceVerdict from "./since-verdict.ts";
import * as Task from "./task.ts";

/** The parts of the state that are about one task. */
export const TaskState = Schema.Struct({
  evidence: Evidence.TaskEvidence,
  footprint: Footprint.Footprint,
  /** The last one recorded. The files may have changed since. */
  lastVerdict: Schema.optional(EventOf("VerdictReached")),
  sinceVerdict: SinceVerdict.SinceVerdict,
  /** The newest task, which may have ended. */
  task: Schema.optional(Task.Task),
});
export type TaskState = typeof TaskState.Type;

export const initial: TaskState = {
  evidence: Evidence.initial,
  footprint: Footprint.initial,
  lastVerdict: undefined,
  sinceVerdict: SinceVerdict.initial,
  task: undefined,
};

/** What is kept of a task when another begins, in case that one changes nothing. */
export const setAside = ({ evidence, footprint, lastVerdict, sinceVerdict, task }: TaskState): TaskState | undefined =>
  task && {
    evidence: { ...evidence, ...Evidence.outlastingTasks(Evidence.initial) },
    footprint,
    lastVerdict,
    sinceVerdict,
    task: { ...task, ended: true },
  };

/** The state as it is with the task that was set aside in place of the newest. */
export const withEarlierTask = <State extends TaskState & { readonly earlier?: TaskState }>(state: State): State => {
  const earlier = state.earlier ?? initial;
  const evidence = { ...earlier.evidence, ...Evidence.outlastingTasks(state.evidence) };
  const { footprint, lastVerdict, sinceVerdict, task } = earlier;
  return { ...state, evidence, footprint, lastVerdict, sinceVerdict, task, earlier: undefined };
};
