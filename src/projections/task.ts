import * as Schema from "effect/Schema";
import { ChildTask, Contract, isReadOnly, Plan } from "../domain/contract.ts";
import { Baseline, type EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString, Strings } from "../domain/primitives.ts";
import type { SettingsInForce } from "./settings.ts";

export const Task = Schema.Struct({
  contract: Contract,
  baseline: Baseline,
  /** When the baseline was taken, in milliseconds. */
  since: Schema.Number,
  waivers: Strings,
  /** The reason, until the person's next prompt. */
  paused: OptionalString,
  children: Schema.Array(Schema.Struct({ ...ChildTask.fields, handedOff: Schema.Boolean })),
  plan: Schema.optional(Plan),
  scopeWidened: Schema.Boolean,
  /** It, or a task that it inherits from, has had a mode that may change files. */
  hasWritingMode: Schema.Boolean,
  /** A Stop found it verified, and the session has written nothing since. */
  settled: Schema.Boolean,
  /** It began while the config had Gravitas switched off. */
  optedOut: Schema.Boolean,
  /** The digest of the config when its validators were pinned. */
  configDigest: OptionalString,
  /** It can still be judged and proven, but binds no call. The next change belongs to a new task. */
  ended: Schema.Boolean,
});
export type Task = typeof Task.Type;

const start = (earlier: Task | undefined, event: EventOf<"TaskStarted">, inForce: SettingsInForce): Task => {
  const inherited = event.inherits ? earlier : undefined;
  return {
    contract: event.contract,
    baseline: event.baseline,
    since: event.carriedSince ?? inherited?.since ?? Date.parse(event.at),
    waivers: [...(inherited?.waivers ?? []), ...(event.waivers ?? [])],
    paused: undefined,
    children: inherited?.children ?? [],
    plan: undefined,
    scopeWidened: false,
    hasWritingMode: inherited?.hasWritingMode === true || !isReadOnly(event.contract.mode),
    settled: false,
    optedOut: inForce.settings.enabled === false,
    configDigest: inherited ? inherited.configDigest : inForce.configDigest,
    ended: false,
  };
};

/** The oldest child that waits for a subagent binds the next one to appear. */
const bindChild = (task: Task, actor: string): Task => {
  const waiting = task.children.find((child) => child.actor === undefined && !child.handedOff);
  if (waiting === undefined || task.children.some((child) => child.actor === actor)) return task;
  return { ...task, children: task.children.map((child) => (child === waiting ? { ...child, actor } : child)) };
};

const update = (
  task: Task,
  event: Exclude<EventFor<"task">, { type: "TaskStarted" }>,
  inForce: SettingsInForce,
): Task => {
  switch (event.type) {
    case "TaskAmended":
      return {
        ...task,
        contract: event.contract,
        waivers: [...task.waivers, ...(event.waivers ?? [])],
        hasWritingMode: task.hasWritingMode || !isReadOnly(event.contract.mode),
        scopeWidened: task.scopeWidened || event.contract.scope.length > task.contract.scope.length,
        configDigest: event.reloadsConfig ? inForce.configDigest : task.configDigest,
      };
    case "TaskEnded":
      return { ...task, ended: true };
    case "TaskPaused":
      return { ...task, paused: event.reason };
    case "PromptReceived":
      return event.fromPerson ? { ...task, paused: undefined } : task;
    case "PlanRecorded":
      return { ...task, plan: event.plan };
    case "TaskDelegated":
      return { ...task, children: [...task.children, { ...event.child, handedOff: false }] };
    case "SubagentStarted":
      return bindChild(task, event.actor);
    case "TaskHandedOff":
      return {
        ...task,
        children: task.children.map((child) => (child.id === event.child ? { ...child, handedOff: true } : child)),
      };
    case "VerdictReached":
      return event.by === "stop" ? { ...task, settled: event.verdict.verdict === "verified" } : task;
    case "FileWritten":
      return task.settled ? { ...task, settled: false } : task;
  }
};

export const evolve = (task: Task | undefined, event: EventFor<"task">, inForce: SettingsInForce): Task | undefined =>
  event.type === "TaskStarted" ? start(task, event, inForce) : task && update(task, event, inForce);

/** The task that binds the session's calls, if there is one. */
export const openTask = ({ task }: { readonly task?: Task }): Task | undefined => (task?.ended ? undefined : task);

/** The open task, if someone has declared it. */
export const declaredTask = (state: { readonly task?: Task }): Task | undefined =>
  state.task?.contract.openScope ? undefined : openTask(state);

/** The child contract that binds an actor, if any. It goes on binding after the handoff. */
export const childOf = (task: Task, actor: string) => task.children.findLast((child) => child.actor === actor);
