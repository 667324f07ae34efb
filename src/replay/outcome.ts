import type { Gap, RecordedVerdict, Verdict } from "../domain/verdict.ts";
import type { Reading } from "../ledger/fold.ts";
import { FROM_FORMAT_1 } from "../policy/proof.ts";
import { unverified, withoutTask } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";

/** The last verdict that was recorded about the work of the open task. */
export const recordedVerdict = ({ lastVerdict, sinceVerdict }: State) =>
  sinceVerdict.isNewTask ? undefined : lastVerdict;

const withProof = (verdict: typeof RecordedVerdict.Type): Verdict => {
  const { backing, witnesses = [], untested = [], doubts = [] } = verdict;
  return backing ? { ...verdict, backing, witnesses, untested, doubts } : { ...verdict, ...FROM_FORMAT_1 };
};

/**
 * The verdict of a ledger alone, as `replay` and the mirror give it. With no files to look at, it is the last one
 * recorded, for as long as nothing after it could have changed the answer.
 */
export const verdictOf = ({ state, damage, unvouched }: Reading): Verdict => {
  if (damage) {
    return unverified({
      kind: "ledger",
      message: `The chain is broken: ${damage.detail}.`,
      next: "Nothing in it is evidence. For the next step, run: gravitas verify-chain",
    });
  }
  if (state.task === undefined) return withoutTask(state, "gravitas");
  const recorded = recordedVerdict(state);
  // A line that nothing vouches for may have been a failure before someone changed it.
  const outdatedAt = state.sinceVerdict.outdatedAt ?? unvouched?.seq;
  if (outdatedAt === undefined) return recorded ? withProof(recorded.verdict) : withoutTask(state, "gravitas");
  const gap: Gap = {
    kind: "evidence",
    message: `Event ${outdatedAt} may have changed the files or the task, and no verdict was recorded after it.`,
    next: "In the workspace, run: gravitas status",
  };
  const criteria = (recorded?.verdict.criteria ?? []).map((criterion) =>
    criterion.status === "PASS" ? ({ ...criterion, status: "STALE" } as const) : criterion,
  );
  return { ...unverified(gap), criteria, waivers: state.task.waivers, changed: recorded?.verdict.changed ?? [] };
};
