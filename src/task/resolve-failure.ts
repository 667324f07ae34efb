import * as Effect from "effect/Effect";
import { Refusal } from "../domain/problem.ts";
import { transact } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import { banned } from "../projections/retries.ts";

/** Lifts one retry ban or, with no fingerprint, all of them. Gives the calls that may run again. */
export const resolveFailure = (session: SessionRef, fingerprint: string | undefined, reason: string) =>
  transact(session, (state) => {
    const calls = banned(state.retries)
      .map(({ call }) => call)
      .filter((call) => fingerprint === undefined || call.fingerprint === fingerprint);
    if (calls.length === 0) {
      const message =
        fingerprint === undefined ? "No call is banned." : `No banned call has the fingerprint ${fingerprint}.`;
      return Effect.fail(new Refusal({ message, next: "Try the call again." }));
    }
    const fingerprints = calls.map((call) => call.fingerprint);
    return Effect.succeed({
      drafts: [{ type: "FailureResolved", fingerprints, reason: maskSecrets(reason) }],
      result: calls,
    });
  });
