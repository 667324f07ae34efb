import type { Event } from "../domain/event.ts";
import { judge } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";

/** Whether an event speaks for the work, so that someone could gain by editing it. */
export const claimsSuccess = (event: Event): boolean => {
  switch (event.type) {
    case "ValidatorRan":
      return event.result === "PASS";
    case "ReproRan":
      return event.passed;
    case "ProbeRan":
      return event.unnoticed.length === 0;
    case "ReviewRecorded":
      return event.accepted;
    case "VerdictReached":
      return event.verdict.verdict !== "unverified" || event.verdict.criteria.some(({ status }) => status === "PASS");
    default:
      return false;
  }
};

/**
 * Whether a ledger's last line counts although no anchor names it, as in a copy. A verdict does if the lines before it
 * lead to as much. A pass does not, since `prove` always records a verdict after its runs.
 */
export const standsAlone = (before: State, event: Event): boolean => {
  if (!claimsSuccess(event)) return true;
  if (event.type !== "VerdictReached") return event.type !== "ValidatorRan";
  const { verdict, criteria } = event.verdict;
  const again = judge(before, event.observed);
  const passing = again.criteria.filter(({ status }) => status === "PASS").map(({ id }) => id);
  return (
    (verdict === "unverified" || verdict === again.verdict) &&
    criteria.every(({ id, status }) => status !== "PASS" || passing.includes(id))
  );
};
