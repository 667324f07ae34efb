// When a task opens by itself, and when it ends.
import { type CallFacts, mayChangeWork } from "../domain/call.ts";
import { runsCommandThat } from "../domain/commands.ts";
import type { Draft } from "../domain/event.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { State } from "../projections/state.ts";
import { openTask, type Task } from "../projections/task.ts";

/** Whether a call needs a baseline from before it, or a task to act on. */
export const needsTask = (call: CallFacts): boolean => mayChangeWork(call) || runsCommandThat("opensTask", call);

/** The person's task stays until they replace it, and a paused one waits for their answer. */
const mayEnd = ({ contract, paused }: Task): boolean => contract.setBy === "agent" && paused === undefined;

/** A task that is verified or idle ends at the person's next prompt. Unverified work carries over. */
export const endingAtPrompt = (state: State): Array<Draft> => {
  const task = openTask(state);
  const { isNewTask, outdatedAt } = state.sinceVerdict;
  const verdict = isNewTask || outdatedAt !== undefined ? undefined : state.lastVerdict?.verdict.verdict;
  if (task === undefined || !mayEnd(task) || verdict === undefined || verdict === "unverified") return [];
  return [{ type: "TaskEnded", idle: verdict === "idle" || undefined }];
};

/** A task that opened only because code was run leaves no trace, so that the last real work is still the newest. */
export const endingAtStop = (state: State, { verdict }: Verdict): Array<Draft> => {
  const task = openTask(state);
  const isUnamended = task?.contract.openScope === true && task.plan === undefined && task.children.length === 0;
  return isUnamended && mayEnd(task) && verdict === "idle" ? [{ type: "TaskEnded", idle: true }] : [];
};
