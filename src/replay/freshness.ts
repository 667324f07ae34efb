// Each criterion's status against time. The gate's own rules give the status, on the files as far as the ledger shows
// them: as the last verdict or run saw them, less what has been written since.
import * as Record from "effect/Record";
import type { Contract, Criterion } from "../domain/contract.ts";
import type { Event, EventOf } from "../domain/event.ts";
import type { Status } from "../domain/verdict.ts";
import type { ReadEvent, Reading } from "../ledger/fold.ts";
import { applyingTo, criterionStatus, isInputOf, type ObservedInputs, validatorsFor } from "../policy/evidence.ts";
import type { State } from "../projections/state.ts";

interface StatusChange {
  readonly seq: number;
  readonly status: Status;
  /** What brought it about: a run, or the write that made it stale. */
  readonly cause: string;
}

/** One criterion against time. */
export interface Lane {
  readonly id: string;
  readonly statement: string;
  readonly changes: Array<StatusChange>;
  /** Where a later task took its place. */
  endedAt?: number;
}

const NOTHING_SEEN: ObservedInputs = { inputs: {}, ignoredWrites: [] };

const afterRun = (seen: ObservedInputs, { definition, inputs, checkFiles }: EventOf<"ValidatorRan">) => ({
  ...seen,
  inputs: { ...seen.inputs, [definition]: inputs },
  checkFiles: checkFiles === undefined ? seen.checkFiles : { ...seen.checkFiles, [definition]: checkFiles },
});

/** After a write to one of a validator's inputs, their digest is no longer known. */
const afterWrite = (seen: ObservedInputs, { validators }: Contract, path: string) =>
  validators
    .filter((validator) => Record.has(seen.inputs, validator.definition) && isInputOf(validator)(path))
    .reduce((rest, { definition }) => ({ ...rest, inputs: Record.remove(rest.inputs, definition) }), seen);

export const freshnessLanes = () => {
  const lanes: Array<Lane> = [];
  const current = new Map<string, Lane>();
  let earlier: Array<Lane> = [];
  let seen = NOTHING_SEEN;
  let changed = new Set<string>();
  /** A command changes files without naming them, so a validator that ran is taken to apply until a verdict tells. */
  const ranSinceVerdict = new Set<string>();

  const note = ({ id, statement }: Pick<Criterion, "id" | "statement">, change: StatusChange) => {
    const lane = current.get(id) ?? { id, statement, changes: [] };
    if (!current.has(id)) lanes.push(lane);
    current.set(id, lane);
    if (lane.changes.at(-1)?.status !== change.status) lane.changes.push(change);
  };

  const judgeAll = (state: State, contract: Contract, { seq }: Event, cause: string) => {
    const ran = contract.validators.filter(({ definition }) => ranSinceVerdict.has(definition));
    const applying = [...applyingTo(contract, [...changed]), ...ran];
    for (const criterion of contract.criteria) {
      const status = criterionStatus(state, seen, criterion, validatorsFor(contract, criterion, applying));
      note(criterion, { seq, status, cause });
    }
  };

  const startFrom = (observed: ObservedInputs, paths: ReadonlyArray<string>) => {
    seen = observed;
    changed = new Set(paths);
    ranSinceVerdict.clear();
  };

  /** What the ledger said from `seq` on is not known, and may have been a failure. */
  const outdatePasses = (seq: number, cause: string) => {
    for (const { changes } of current.values()) {
      if (changes.at(-1)?.status === "PASS") changes.push({ seq, status: "STALE", cause });
    }
  };

  /** A task that changed nothing has no lanes, and leaves those before it as they were. */
  const resumeEarlier = () => {
    lanes.splice(lanes.length - current.size);
    current.clear();
    for (const lane of earlier.splice(0)) current.set(lane.id, Object.assign(lane, { endedAt: undefined }));
  };

  const visit = ({ event, discounted, after }: ReadEvent) => {
    if (discounted === "unvouched") outdatePasses(event.seq, "a line came that nothing vouches for");
    if (!discounted && event.type === "TaskEnded" && event.idle) resumeEarlier();
    if (discounted || after.task === undefined) return;
    const { contract } = after.task;
    if (event.type === "TaskStarted" && !event.inherits) {
      earlier = [...current.values()];
      for (const lane of earlier) lane.endedAt = event.seq;
      current.clear();
      startFrom(NOTHING_SEEN, []);
    }
    if (event.type === "TaskStarted" || event.type === "TaskAmended") {
      judgeAll(after, contract, event, "the task was set");
    } else if (event.type === "VerdictReached") {
      startFrom(event.observed, event.verdict.changed);
      const cause = "the files were judged";
      for (const judged of event.verdict.criteria) note(judged, { seq: event.seq, status: judged.status, cause });
    } else if (event.type === "ValidatorRan" && !event.withoutChange) {
      seen = afterRun(seen, event);
      ranSinceVerdict.add(event.definition);
      judgeAll(after, contract, event, `${event.validator} ran`);
    } else if (event.type === "FileWritten") {
      const until = seen;
      seen = afterWrite(seen, contract, event.path);
      changed.add(event.path);
      if (seen !== until) judgeAll(after, contract, event, `${event.path} was written`);
    }
  };

  /** The lanes once the reading is over. No pass outlasts a break in the chain. */
  const lanesAfter = ({ damage, position: { head } }: Reading, until = Infinity): ReadonlyArray<Lane> => {
    if (damage && until > head.seq) outdatePasses(head.seq, "the chain broke");
    return lanes;
  };

  return { visit, lanesAfter };
};
