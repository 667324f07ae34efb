import * as HashMap from "effect/HashMap";
import { lookup, type StringMap } from "../../projections/string-map.ts";
import type { LogEntry, PanelOutcome, Scores } from "./events.ts";
import { evolve, type OpenTask, type PanelTask } from "./task.ts";

/** A projection of the scores of every task that has ended. */
export type Reputations = ReadonlyMap<string, number>;

const HIGHEST = 100;

export const reputationOf = (reputations: Reputations, member: string): number => reputations.get(member) ?? HIGHEST;

export const applyScores = (reputations: Reputations, scores: Scores): Reputations => {
  const updated = new Map(reputations);
  for (const { member, change } of scores) {
    updated.set(member, Math.max(0, Math.min(HIGHEST, reputationOf(updated, member) + change)));
  }
  return updated;
};

/** Best first. Equals keep their order. */
export const byReputation = (reputations: Reputations, members: ReadonlyArray<string>): ReadonlyArray<string> =>
  members.toSorted((one, other) => reputationOf(reputations, other) - reputationOf(reputations, one));

/** A leader gives way only to a peer whose reputation is strictly above its own. */
export const nextLeader = (reputations: Reputations, leader: string, peers: ReadonlyArray<string>): string =>
  byReputation(reputations, [leader, ...peers])[0] ?? leader;

/** `version` is the log position of the task's newest entry. */
type Versioned<Task> = { readonly task: Task; readonly version: number };

/** The panel's whole log, folded. */
export interface Board {
  readonly open: StringMap<Versioned<OpenTask>>;
  readonly ended: StringMap<PanelOutcome>;
  readonly reputations: Reputations;
  readonly roster: ReadonlyArray<string>;
}

export const emptyBoard: Board = { open: HashMap.empty(), ended: HashMap.empty(), reputations: new Map(), roster: [] };

export const outcomeOf = (board: Board, id: string): PanelOutcome | undefined => lookup(board.ended, id);

/** A task, and the version that an append to it must expect. Nothing is appended to one that has ended. */
export const versionedTask = (board: Board, id: string): Versioned<PanelTask | undefined> => {
  const outcome = outcomeOf(board, id);
  if (outcome) return { task: { phase: "ended", outcome }, version: Infinity };
  return lookup(board.open, id) ?? { task: undefined, version: 0 };
};

export const applyEntry = (board: Board, entry: LogEntry, version: number): Board => {
  if ("roster" in entry) return { ...board, roster: entry.roster };
  const before = versionedTask(board, entry.task).task;
  const task = entry.events.reduce(evolve, before);
  if (task === undefined || before?.phase === "ended") return board;
  if (task.phase !== "ended") return { ...board, open: HashMap.set(board.open, entry.task, { task, version }) };
  return {
    ...board,
    open: HashMap.remove(board.open, entry.task),
    ended: HashMap.set(board.ended, entry.task, task.outcome),
    reputations: applyScores(board.reputations, task.outcome.scores),
  };
};
