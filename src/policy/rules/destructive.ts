// Content may go unasked only if git has it or a kept copy, the session's recorded writes made it, or a tool can make it again.
import type { DiscardedPlace, Hazard, UncommittedFile } from "../../domain/call.ts";
import { isOutside } from "../../domain/globs.ts";
import { isInside } from "../../domain/paths.ts";
import { someOf } from "../../domain/text.ts";
import { isRecoverable, reachesTooFar, takesContent } from "../loss.ts";
import { describe, type Rule, type Situation } from "./rule.ts";

const USUAL_DEFAULT_BRANCHES = ["main", "master", "trunk", "develop"];

const UNEXAMINED = {
  "too-many-files": "it takes too many files to vouch for",
  unreadable: "what it removes or replaces could not be compared with git",
};

const isAtOrUnder = (place: string, path: string): boolean =>
  place === "." ? !isOutside(path) : isInside(place, path);

const discards = ({ path, what }: DiscardedPlace, file: UncommittedFile): boolean => {
  if (what === "changes" && file.staged === undefined) return false;
  return isAtOrUnder(path, file.path) && (what !== "untracked" || file.staged === undefined);
};

const nowhereElse = (files: ReadonlyArray<UncommittedFile>): string => {
  const paths = files.map(({ path }) => path);
  return `what ${someOf(paths, 3)} ${paths.length === 1 ? "holds" : "hold"} is not committed, and may be someone else's work`;
};

const lossTo = ({ call, state }: Situation, hazard: Hazard): string | undefined => {
  const { reason, discards: places, lease, inTempRepository } = hazard;
  if (inTempRepository) return undefined;
  if (lease) {
    const shared = [...USUAL_DEFAULT_BRANCHES, lease.defaultBranch];
    return lease.branches.some((branch) => shared.includes(branch)) ? reason : undefined;
  }
  const isUnknown = (place: DiscardedPlace) => place.count === undefined || reachesTooFar(state, place);
  const bound = places?.filter(({ zone }) => zone !== "free");
  if (bound === undefined || bound.some(isUnknown) || (call.unexamined && bound.length > 0)) return reason;

  const indexSurvives = bound.every(({ what }) => what !== "changes");
  const lost = (call.uncommitted ?? []).filter(
    (file) => bound.some((place) => discards(place, file)) && !isRecoverable(state, file, indexSurvives),
  );
  return lost.length === 0 ? undefined : `${reason}, and ${nowhereElse(lost)}`;
};

/** A call that is not destructive by its verb still is by its target: `rm .env`, or `mv .env.example .env`. */
const lossToTargets = ({ call, state }: Situation): string | undefined => {
  const { uncommitted = [], unexamined, targets } = call;
  if (unexamined) return UNEXAMINED[unexamined];
  if (uncommitted.length === 0) return undefined;
  const taking = targets.filter((target) => takesContent(state, call, target));
  const lost = uncommitted.filter(
    (file) => taking.some(({ path }) => isAtOrUnder(path, file.path)) && !isRecoverable(state, file, true),
  );
  return lost.length === 0 ? undefined : nowhereElse(lost);
};

export const destructiveRule: Rule = (situation) => {
  const { call, gravitas } = situation;
  const loss = call.hazards?.map((hazard) => lossTo(situation, hazard)).find(Boolean) ?? lossToTargets(situation);
  if (loss === undefined) return undefined;
  return {
    answer: "ask",
    rule: "destructive",
    reason: `${describe(call)} cannot be undone: ${loss.replace(/\.$/, "")}.`,
    next: `Without the person's consent, leave it to them and run: ${gravitas} task pause --reason "what they need to run"`,
  };
};
