import * as Effect from "effect/Effect";
import type { FileError, Problem } from "../domain/problem.ts";
import type { Verdict } from "../domain/verdict.ts";
import { brokenLedger } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { type Ledger, readLedger } from "../ledger/read.ts";
import { type ChainStatus, chainStatusOf, type Damage } from "../ledger/scan.ts";
import type { Platform } from "../platform/node.ts";
import { judge, unverified, withoutTask } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";
import { withEarlierTask } from "../projections/task-state.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { type Survey, survey } from "../observe/tree/survey.ts";
import { readSettings, synced } from "../observe/settings.ts";

interface Standing {
  readonly state: State;
  readonly verdict: Verdict;
  readonly chain: ChainStatus | "none";
  /** Absent when there is no task, or its files could not be judged. */
  readonly survey: Survey | undefined;
}

export const unverifiedFor = ({ message, next }: Problem): Verdict => unverified({ kind: "ledger", message, next });

/** Only `repair` lets a session go on, but one that is over and whose ledger was deleted need not. */
export const brokenVerdict = (damage: Damage): Verdict => {
  const { message, next } = brokenLedger(damage);
  const orForget = damage.kind === "missing" ? " If the session is over, run `gravitas gc --apply` instead." : "";
  return unverified({ kind: "ledger", message, next: next + orForget });
};

/** Such a pass does not count, but any further line would vouch for it. So it has to be earned again first. */
export const endsInUnvouchedPass = ({ unvouched }: Ledger): boolean =>
  unvouched?.type === "ValidatorRan" || unvouched?.type === "TrialsRan";

const UNVOUCHED_PASS = unverified({
  kind: "ledger",
  message: "The ledger ends in a run that no later line and no anchor vouches for.",
  next: "Run: gravitas prove",
});

const judgeFiles = (session: SessionRef, state: State, snapshot?: Snapshot) => {
  type Judged = Omit<Standing, "chain">;
  if (state.task === undefined)
    return Effect.succeed<Judged>({ state, verdict: withoutTask(state, "gravitas"), survey: undefined });
  return Effect.match(survey(session, state, state.task, snapshot), {
    onSuccess: (seen): Judged => ({ state, verdict: judge(state, seen.observed), survey: seen }),
    onFailure: (problem): Judged => ({ state, verdict: unverifiedFor(problem), survey: undefined }),
  });
};

/** The verdict on the session's newest task that changed something, on the files as they are now. It records nothing. */
export const standingOf = Effect.fnUntraced(function* (
  session: SessionRef,
): Effect.fn.Return<Standing, FileError, Platform> {
  const ledger = yield* readLedger(session, { thorough: true, toAppend: false });
  const state = synced(ledger.state, yield* readSettings(session.root, ledger.state, "cli"));
  if (ledger.damage) return { state, chain: "broken", verdict: brokenVerdict(ledger.damage), survey: undefined };

  const chain = ledger.position.line === 0 ? "none" : chainStatusOf(ledger);
  if (state.task && endsInUnvouchedPass(ledger)) return { state, chain, verdict: UNVOUCHED_PASS, survey: undefined };
  const newest = yield* judgeFiles(session, state);
  const hasOnlyRunCode = newest.verdict.verdict === "idle" && state.task?.contract.openScope && state.earlier;
  if (!hasOnlyRunCode) return { chain, ...newest };
  // While the newest is open, no command could close a gap of the earlier one's.
  const earlier = yield* judgeFiles(session, withEarlierTask(state), newest.survey?.snapshot);
  return { chain, ...(earlier.verdict.verdict === "verified" ? earlier : newest) };
});
