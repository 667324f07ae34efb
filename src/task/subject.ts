import * as Effect from "effect/Effect";
import type { Draft } from "../domain/event.ts";
import type { Problem } from "../domain/problem.ts";
import { append } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { readSettings, synced } from "../observe/settings.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { type Survey, survey } from "../observe/tree/survey.ts";
import type { Platform } from "../platform/node.ts";
import { judge } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";
import type { Task } from "../projections/task.ts";
import { readState, readTask } from "../sessions/find.ts";

interface Look {
  readonly state: State;
  readonly task: Task;
  readonly seen: Survey;
}

/** What a proof is about: a session's task, whose events go to its ledger, or a branch, whose events are not kept. */
export interface Subject {
  readonly root: string;
  /** What has been recorded so far. */
  readonly state: Effect.Effect<State, Problem, Platform>;
  /** Compares the files with the baseline. It takes a snapshot unless it is given one. */
  readonly look: (snapshot?: Snapshot) => Effect.Effect<Look, Problem, Platform>;
  readonly record: (drafts: ReadonlyArray<Draft>) => Effect.Effect<unknown, Problem, Platform>;
}

export const sessionSubject = (session: SessionRef): Subject => ({
  root: session.root,
  state: readState(session),
  look: Effect.fnUntraced(function* (snapshot?: Snapshot) {
    const { state: recorded, task } = yield* readTask(session);
    const state = synced(recorded, yield* readSettings(session.root, recorded, "cli"));
    return { state, task, seen: yield* survey(session, state, task, snapshot) };
  }),
  record: (drafts) => append(session, drafts),
});

/** A look at the files, with the verdict that follows from it. */
export const assess = Effect.fnUntraced(function* (subject: Subject, snapshot?: Snapshot) {
  const look = yield* subject.look(snapshot);
  // The survey has drawn its conclusions from this very state, so they need not be drawn again.
  const verdict = judge(look.state, { ...look.seen.observed, facts: undefined });
  const needed = look.task.contract.validators.filter(({ id }) =>
    verdict.validators.some((each) => each.id === id && each.needed),
  );
  return { ...look, verdict, work: { changed: verdict.changed, needed } };
});

export type Assessment = Effect.Success<ReturnType<typeof assess>>;
