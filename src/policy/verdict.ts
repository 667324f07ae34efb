import type { Criterion, Validator } from "../domain/contract.ts";
import { plural, someOf } from "../domain/text.ts";
import type { Gap, Observation, Verdict } from "../domain/verdict.ts";
import type { State } from "../projections/state.ts";
import { concludedAgain } from "./attribution.ts";
import { applyingTo, criterionStatus, freshRun, reproFinding, validatorsFor, validatorStatus } from "./evidence.ts";
import {
  type GateCase,
  childGaps,
  configGaps,
  evidenceGap,
  openScopeGaps,
  reviewGaps,
  scopeGaps,
  weakeningGaps,
} from "./gaps.ts";
import { freshTrials, judgeProof, NO_PROOF, NOT_TRIED } from "./proof.ts";
import { runNotes, selectionOf } from "./run-notes.ts";
import { claimedBy } from "./scope.ts";

const NOTHING: Verdict = {
  verdict: "idle",
  ...NO_PROOF,
  gaps: [],
  criteria: [],
  validators: [],
  changed: [],
  changedByOthers: [],
  waivers: [],
  knownFailures: [],
  oldFailures: [],
  changedExpectations: [],
  support: [],
};

/** The verdict when the files cannot be judged at all. */
export const unverified = (gap: Gap): Verdict => ({ ...NOTHING, ...NOT_TRIED, verdict: "unverified", gaps: [gap] });

/** The verdict of a session that has no task. */
export const withoutTask = (state: State, gravitas: string): Verdict => ({
  ...NOTHING,
  gaps: configGaps({ state, gravitas }),
});

/** The reproducers that failed on other content and pass on this. */
const fixedRepros = (state: State, observed: Observation) => {
  const onThisTree = state.evidence.repros.filter(({ tree }) => tree === observed.tree);
  const newest = new Map(onThisTree.map((run) => [run.definition, run]));
  return [...newest.values()].filter((run) => reproFinding(state, run) === "fixed");
};

const support = (state: State, observed: Observation): Array<string> => {
  const lines = fixedRepros(state, observed).map(
    ({ reproducer }) => `reproducer ${reproducer} failed before the change and passes now`,
  );
  const { probe, reviews } = state.evidence;
  if (probe?.tree === observed.tree) {
    lines.push(
      probe.unnoticed.length === 0
        ? `probe: the validators noticed the undoing of each of ${plural(probe.tried, "change")}`
        : `probe: the validators still pass without ${someOf(probe.unnoticed)}`,
    );
  }
  const review = reviews.findLast(({ tree }) => tree === observed.tree);
  if (review) lines.push(`the review panel ${review.accepted ? "accepted" : "rejected"} this change`);
  return lines;
};

const judgeCriterion = ({ state, observed }: GateCase, criterion: Criterion, validators: ReadonlyArray<Validator>) => ({
  id: criterion.id,
  statement: criterion.statement,
  status: criterionStatus(state, observed, criterion, validators),
  validators: validators.map(({ id }) => id),
});

const trialsGap = ({ gravitas }: GateCase): Gap => ({
  kind: "evidence",
  message: "Whether the tests reach the change has not been tried on the files as they are now.",
  next: `Run: ${gravitas} prove`,
});

const criterionGaps = ({ task, gravitas }: GateCase, judged: Verdict["criteria"]): Array<Gap> => {
  const unchecked = judged.filter(({ status }) => status === "UNCHECKED").map(({ id }) => id);
  const gaps = task.contract.criteria.flatMap(({ id, blocked }): Array<Gap> =>
    blocked === undefined
      ? []
      : [{ kind: "blocked", message: `${id} is marked as blocked: ${blocked}`, next: "Tell the person." }],
  );
  if (unchecked.length === 0) return gaps;
  const next = `Say that it is unverified, or add a check: ${gravitas} task amend --reason "what it shows" --check "COMMAND"`;
  return [...gaps, { kind: "no-check", message: `For ${someOf(unchecked)}, no check applies to this change.`, next }];
};

/** The verdict follows from the ledger's state and from what was seen of the files, and from nothing else. */
export const judge = (state: State, seen: Observation, gravitas = "gravitas"): Verdict => {
  const { task } = state;
  if (task === undefined) return withoutTask(state, gravitas);
  const { contract } = task;
  const observed = concludedAgain(state, task, seen);
  const judged: GateCase = { state, task, observed, gravitas };

  const isClaimed = claimedBy(task, state.footprint, observed.changes);
  const own = new Set(
    observed.changes.filter(({ path, by }) => by === "session" || isClaimed(path)).map(({ path }) => path),
  );
  const changed = [...own, ...observed.ignoredWrites];
  const idle = changed.length === 0;

  const applying = applyingTo(contract, changed);
  const assigned = contract.criteria.map((criterion) => ({
    criterion,
    validators: validatorsFor(contract, criterion, applying),
  }));
  const needed = contract.validators.filter((validator) =>
    assigned.some(({ validators }) => validators.includes(validator)),
  );
  const criteria = assigned.map(({ criterion, validators }) => judgeCriterion(judged, criterion, validators));

  const { proof, weakenings, gaps: proofGaps, isDue } = judgeProof(judged, { changed, needed });
  const evidenceGaps = needed.flatMap((validator) =>
    evidenceGap(judged, validator, validatorStatus(state, observed, validator)),
  );
  // With no validator there is nothing to try, and a gap of its own says so.
  const awaitsTrials = isDue && evidenceGaps.length === 0 && needed.length > 0;

  const standing = [...configGaps(judged), ...childGaps(judged)];
  const gaps = idle
    ? [...standing, ...(state.inForce.tampered ? weakeningGaps(judged, weakenings) : [])]
    : [
        ...scopeGaps(judged),
        ...openScopeGaps(judged, freshTrials(state, observed, { changed, needed })),
        ...weakeningGaps(judged, weakenings),
        ...evidenceGaps,
        ...(awaitsTrials ? [trialsGap(judged)] : []),
        ...(needed.length > 0 ? proofGaps : []),
        ...criterionGaps(judged, criteria),
        ...reviewGaps(judged),
        ...standing,
      ];
  const ofRuns = runNotes(state, observed, needed);
  const outcome = idle ? "idle" : "verified";
  return {
    verdict: gaps.length === 0 ? outcome : "unverified",
    ...proof,
    doubts: [...ofRuns.flaky, ...proof.doubts],
    gaps,
    criteria,
    validators: contract.validators.map((validator) => ({
      id: validator.id,
      status: validatorStatus(state, observed, validator),
      needed: needed.includes(validator),
      ...selectionOf(freshRun(state, observed, validator)),
    })),
    changed,
    changedByOthers: observed.changes.map(({ path }) => path).filter((path) => !own.has(path)),
    waivers: task.waivers,
    knownFailures: ofRuns.knownFailures,
    oldFailures: ofRuns.oldFailures,
    changedExpectations: observed.changedExpectations,
    support: [...ofRuns.support, ...support(state, observed)],
  };
};
