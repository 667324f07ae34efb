import type { Contract } from "../domain/contract.ts";
import type { Event } from "../domain/event.ts";
import type { Status } from "../domain/verdict.ts";
import type { ReadEvent } from "../ledger/fold.ts";
import { isInputOf, validatorsFor, worstOf } from "../policy/evidence.ts";
import type { Walked } from "./walk.ts";

export interface Turn {
  readonly seq: number;
  readonly status: Status;
  /** What brought it about: a run, or the write that made it stale. */
  readonly cause: string;
}

/** One criterion against time. */
export interface Lane {
  readonly id: string;
  readonly statement: string;
  readonly turns: Array<Turn>;
  /** Where a later task took its place. */
  endedAt?: number;
}

const causeOf = (event: Event): string => {
  if (event.type === "FileWritten") return `${event.path} was written`;
  if (event.type === "ValidatorRan") return `${event.validator} ran`;
  return event.type === "VerdictReached" ? "the files were judged" : "the task was set";
};

/**
 * Follows each criterion through a ledger. Between verdicts only named writes are seen, so each verdict, which looked
 * at the files, has the last word.
 */
export const freshnessLanes = () => {
  const lanes: Array<Lane> = [];
  let current = new Map<string, Lane>();
  let statuses = new Map<string, Status>();

  const turn = (criterion: { readonly id: string; readonly statement: string }, status: Status, event: Event) => {
    const lane = current.get(criterion.id) ?? { id: criterion.id, statement: criterion.statement, turns: [] };
    if (!current.has(lane.id)) lanes.push(lane);
    current.set(lane.id, lane);
    if (lane.turns.at(-1)?.status !== status) lane.turns.push({ seq: event.seq, status, cause: causeOf(event) });
  };

  const derive = (contract: Contract, event: Event) => {
    const ran = contract.validators.filter(({ id }) => statuses.has(id));
    for (const criterion of contract.criteria) {
      const validators = validatorsFor(contract, criterion, ran.length > 0 ? ran : contract.validators);
      turn(criterion, worstOf(validators.map(({ id }) => statuses.get(id) ?? "PENDING")), event);
    }
  };

  /** What the ledger said from `seq` on is not known, and may have been a failure. */
  const outdatePasses = (seq: number, cause: string) => {
    for (const { turns } of current.values()) {
      if (turns.at(-1)?.status === "PASS") turns.push({ seq, status: "STALE", cause });
    }
  };

  const visit = ({ event, discounted, before: { task } }: ReadEvent) => {
    if (discounted === "unvouched") outdatePasses(event.seq, "a line came that nothing vouches for");
    if (discounted) return;
    if (event.type === "TaskStarted" && !event.inherits) {
      for (const lane of current.values()) lane.endedAt = event.seq;
      [current, statuses] = [new Map(), new Map()];
    }
    if (event.type === "TaskStarted" || event.type === "TaskAmended") return derive(event.contract, event);
    if (task === undefined) return;
    if (event.type === "VerdictReached") {
      const ran = event.verdict.validators.filter(({ needed }) => needed);
      statuses = new Map(ran.map(({ id, status }) => [id, status]));
      for (const criterion of event.verdict.criteria) turn(criterion, criterion.status, event);
    } else if (event.type === "ValidatorRan" && !event.withoutChange) {
      statuses.set(event.validator, event.result === "VOID" ? "STALE" : event.result);
      derive(task.contract, event);
    } else if (event.type === "FileWritten") {
      const hasRun = (id: string) => !["PENDING", "STALE"].includes(statuses.get(id) ?? "PENDING");
      const outdated = task.contract.validators.filter(
        (validator) => hasRun(validator.id) && isInputOf(validator)(event.path),
      );
      for (const { id } of outdated) statuses.set(id, "STALE");
      if (outdated.length > 0) derive(task.contract, event);
    }
  };

  /** The lanes once the walk is over. No pass outlasts a break in the chain. */
  const lanesAfter = ({ damage, position: { head } }: Walked, until = Infinity): ReadonlyArray<Lane> => {
    if (damage && until > head.seq) outdatePasses(head.seq, "the chain broke");
    return lanes;
  };

  return { visit, lanesAfter };
};
