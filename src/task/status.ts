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

/** A session's verdict on the files as they are now. It writes nothing to the ledger. */
export const standingOf = Effect.fnUntraced(function* (
  session: SessionRef,
): Effect.fn.Return<Standing, FileError, Platform> {
  const ledger = yield* readLedger(session, { thorough: true, toAppend: false });
  const state = synced(ledger.state, yield* readSettings(session.root, ledger.state, "cli"));
  if (ledger.damage) return { state, chain: "broken", verdict: brokenVerdict(ledger.damage), survey: undefined };

  const chain = ledger.position.line === 0 ? "none" : chainStatusOf(ledger);
  if (state.task === undefined) return { state, chain, verdict: withoutTask(state, "gravitas"), survey: undefined };
  if (endsInUnvouchedPass(ledger)) return { state, chain, verdict: UNVOUCHED_PASS, survey: undefined };
  return yield* Effect.match(survey(session, state, state.task), {
    onSuccess: (seen): Standing => ({ state, chain, verdict: judge(state, seen.observed), survey: seen }),
    onFailure: (problem): Standing => ({ state, chain, verdict: unverifiedFor(problem), survey: undefined }),
  });
});
