// Which lines of a ledger count. No fold sees a line that does not.
import type { Event, EventOf } from "../domain/event.ts";
import { type EventWith, hasTrait } from "../domain/event-kinds.ts";
import { admits } from "../projections/adoption.ts";
import type { State } from "../projections/state.ts";
import { judge } from "./verdict.ts";

/** What the anchor and the rest of the chain say about one line. */
export interface Provenance {
  /** A later `LinesAdopted` lists it as rejected. */
  readonly isRejected: boolean;
  /** It lies past the anchor, so its writer could not move that. */
  readonly isPastAnchor: boolean;
  /** A hook has moved the anchor, so the ledger shows when a `gravitas` call was running. */
  readonly hasHooks: boolean;
  /** The next line or the anchor names its hash. Only a ledger's last line can lack that. */
  readonly isVouched: boolean;
  /** The chain does not lead to the anchor, so any of its lines may be the one that was changed. */
  readonly isInRewrittenChain: boolean;
}

/**
 * - `forged`: no hook or `gravitas` call wrote the line.
 * - `unvouched`: it claims a success, and may have been edited without a trace.
 */
export type Discount = "forged" | "unvouched";

/** Whether an event speaks for the work, so that someone could gain by editing it. */
const claimsSuccess = (event: EventWith<"evidence">): boolean => {
  switch (event.type) {
    case "ValidatorRan":
      return event.result === "PASS";
    case "TrialsRan":
      return true;
    case "ReproRan":
      return event.passed;
    case "ProbeRan":
      return event.unnoticed.length === 0;
    case "ReviewRecorded":
      return event.accepted;
    case "VerdictReached":
      return event.verdict.verdict !== "unverified" || event.verdict.criteria.some(({ status }) => status === "PASS");
  }
};

/** Whether the lines before a verdict lead to all that it claims. */
const followsFrom = (before: State, { verdict: { verdict, criteria }, observed }: EventOf<"VerdictReached">) => {
  const again = judge(before, observed);
  const passing = again.criteria.filter(({ status }) => status === "PASS").map(({ id }) => id);
  return (
    (verdict === "unverified" || verdict === again.verdict) &&
    criteria.every(({ id, status }) => status !== "PASS" || passing.includes(id))
  );
};

const isForged = (before: State, event: Event, { isRejected, isPastAnchor, hasHooks }: Provenance): boolean => {
  if (isRejected || !isPastAnchor) return isRejected;
  // Only a writer that moves the anchor may reject other lines.
  if (event.type === "LinesAdopted" && event.rejected.length > 0) return true;
  return hasHooks && !admits(before, event);
};

const isUnvouched = (before: State, event: Event, { isVouched, isInRewrittenChain }: Provenance): boolean => {
  if (isVouched && !isInRewrittenChain) return false;
  if (!hasTrait("evidence", event) || !claimsSuccess(event)) return false;
  // `prove` records a verdict after its runs, so a pass in the last line was interrupted or edited.
  if (isInRewrittenChain || event.type === "ValidatorRan" || event.type === "TrialsRan") return true;
  return event.type === "VerdictReached" && !followsFrom(before, event);
};

/** Why a line does not count, or `undefined` if it does. `before` is the fold of the earlier lines that count. */
export const discountOf = (before: State, event: Event, provenance: Provenance): Discount | undefined => {
  if (isForged(before, event, provenance)) return "forged";
  return isUnvouched(before, event, provenance) ? "unvouched" : undefined;
};
