import * as Effect from "effect/Effect";
import { type ChildTask, isReadOnly, type Mode } from "../domain/contract.ts";
import { Refusal } from "../domain/problem.ts";
import { someOf } from "../domain/text.ts";
import { append, transact } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { covers } from "../domain/globs.ts";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import { judge } from "../policy/verdict.ts";
import type { Task } from "../projections/task.ts";
import { survey } from "../observe/tree/survey.ts";
import { noTask, readOpenTask, readTask } from "../sessions/find.ts";

interface Delegation {
  readonly objective: string;
  readonly scope: ReadonlyArray<string>;
  /** The parent's criteria, by id or statement. All of them by default. */
  readonly criteria: ReadonlyArray<string>;
  readonly mode?: Mode;
  readonly actor?: string;
}

const refuse = (message: string, next: string) => Effect.fail(new Refusal({ message, next }));

/** A child stays within its parent's scope, mode and criteria. */
const childOf = ({ contract, children }: Task, wanted: Delegation): Effect.Effect<ChildTask, Refusal> => {
  const mode = wanted.mode ?? contract.mode;
  if (isReadOnly(contract.mode) && !isReadOnly(mode)) {
    return refuse(`A task in ${contract.mode} mode cannot delegate a change.`, "Leave out --mode.");
  }
  if (!isReadOnly(mode) && wanted.scope.length === 0) {
    return refuse(
      "A delegated change needs a scope.",
      "Add --scope GLOB, or --mode research for work that only reads.",
    );
  }
  const outside = wanted.scope.filter((entry) => !covers(contract.scope, entry));
  if (outside.length > 0 && !isReadOnly(mode)) {
    return refuse(
      `${someOf(outside)} is not within the task's scope (${someOf(contract.scope)}).`,
      "Narrow it, or amend the task first.",
    );
  }
  const find = (name: string) => contract.criteria.find(({ id, statement }) => name === id || name === statement);
  const ids = contract.criteria.map(({ id }) => id);
  const unknown = wanted.criteria.find((name) => !find(name));
  if (unknown !== undefined) return refuse(`The task has no criterion ${unknown}.`, `Use one of: ${someOf(ids, 20)}.`);
  const criteria = wanted.criteria.length === 0 ? ids : wanted.criteria.flatMap((name) => find(name)?.id ?? []);
  const objective = maskSecrets(wanted.objective);
  return Effect.succeed({
    id: `child-${children.length + 1}`,
    objective,
    mode,
    scope: wanted.scope,
    criteria,
    actor: wanted.actor,
  });
};

export const delegate = (session: SessionRef, wanted: Delegation) =>
  Effect.andThen(
    readOpenTask(session),
    transact(session, ({ task }) =>
      Effect.map(task ? childOf(task, wanted) : noTask(), (child) => ({
        drafts: [{ type: "TaskDelegated", child }],
        result: child,
      })),
    ),
  );

const openChild = ({ children }: Task, id: string | undefined) => {
  const open = children.filter((child) => !child.handedOff);
  const [child, ...others] = open.filter((each) => id === undefined || each.id === id);
  if (child && others.length === 0) return Effect.succeed(child);
  if (open.length === 0) return refuse("No delegated task is open.", "Run: gravitas status");
  const message = id === undefined ? "Several delegated tasks are open." : `No open delegated task is called ${id}.`;
  const ids = open.map((each) => each.id);
  return refuse(message, `Name one of: ${someOf(ids, 20)}.`);
};

/** Closes a child task, unless one of its criteria lacks fresh evidence. Gives those that do. */
export const handOff = Effect.fnUntraced(function* (session: SessionRef, id: string | undefined) {
  const { state, task } = yield* readTask(session);
  const child = yield* openChild(task, id);
  const criteria = isReadOnly(child.mode) ? [] : judge(state, (yield* survey(session, state, task)).observed).criteria;
  const unproven = criteria.filter(
    (each) => child.criteria.includes(each.id) && !["PASS", "UNCHECKED"].includes(each.status),
  );
  if (unproven.length === 0) yield* append(session, [{ type: "TaskHandedOff", child: child.id }]);
  return { child, unproven };
});
