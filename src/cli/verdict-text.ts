import { someOf } from "../domain/text.ts";
import type { Verdict } from "../domain/verdict.ts";
import { proofLines, verifiedText } from "../policy/proof-text.ts";
import type { State } from "../projections/state.ts";

const headline = (verdict: Verdict): string => {
  if (verdict.verdict === "idle") return "idle: nothing has changed, so there is nothing to verify.";
  return verdict.verdict === "unverified" ? "unverified:" : verifiedText(verdict);
};

/** A lone pass says no more than `verified` does, and would seem to contradict `unverified`. */
const criterionLines = ({ verdict, criteria }: Verdict) =>
  verdict === "idle" || (criteria.length === 1 && criteria[0]?.status === "PASS")
    ? []
    : criteria.map(({ id, status, statement }) => `  ${status.padEnd(9)} ${id}  ${statement}`);

const listed = (label: string, items: ReadonlyArray<string>) =>
  items.length === 0 ? [] : [`${label}: ${someOf(items, 10)}`];

export const verdictLines = (verdict: Verdict): Array<string> => [
  headline(verdict),
  ...verdict.gaps.map(({ message, next }) => `  - ${message} ${next}`),
  ...proofLines(verdict),
  ...criterionLines(verdict),
  ...listed("Changed", verdict.changed),
  ...listed("Changed by others", verdict.changedByOthers),
  ...listed("Known failures", verdict.knownFailures),
  ...verdict.waivers.map((waiver) => `Waiver: the person agreed to ${waiver}`),
  ...verdict.support.map((line) => `Support: ${line}`),
];

export const stateName = ({ inForce, task }: State) => {
  if (inForce.problem !== undefined) return "degraded";
  return task ? "active" : "unconfigured";
};

export const exitCodeOf = ({ verdict, gaps }: Verdict): number => (verdict === "unverified" || gaps.length > 0 ? 1 : 0);
