import type { Contract, Criterion, Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import type { DraftOf } from "../domain/event.ts";
import type { Observation, Status } from "../domain/verdict.ts";
import { failedOnOtherContent, type ValidatorRun, runsOf } from "../projections/evidence.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import { type Matcher, matches } from "../domain/globs.ts";
import { areAllOld } from "./failures.ts";

/** The part of an observation that tells whether a run is fresh. */
export type ObservedInputs = Pick<Observation, "inputs" | "checkFiles" | "ignoredWrites"> &
  Partial<Pick<Observation, "changes">>;

/** Tells the files that a validator's result depends on. */
export const isInputOf = ({ inputs }: Pick<Validator, "inputs">): Matcher => (inputs ? matches(inputs) : () => true);

/** The changes for which a validator's related tests are chosen. */
export const changesFor = ({ changes = [], ignoredWrites }: ObservedInputs, validator: Validator): Array<string> =>
  [...changes.map(({ path }) => path), ...ignoredWrites].filter(isInputOf(validator));

/** A receipt holds it, and must not name other people's files. */
export const pathDigest = (path: string): string => sha256(path).slice(0, 12);

const needsOtherTests = ({ selection }: ValidatorRun, observed: ObservedInputs, validator: Validator): boolean => {
  if (selection?.covers === undefined) return false;
  const covered = new Set(selection.covers);
  return changesFor(observed, validator).some((path) => !covered.has(pathDigest(path)));
};

/**
 * The newest run on this content, unless a call has since written an ignored file, which no digest shows, or its tests
 * were chosen for other changes.
 */
export const freshRun = (state: State, observed: ObservedInputs, validator: Validator): ValidatorRun | undefined => {
  const run = runsOf(state.evidence, validator.definition).find(
    ({ inputs }) => inputs === observed.inputs[validator.definition],
  );
  const writtenSince = (path: string) => run !== undefined && (namedAs(state.footprint, path)?.seq ?? 0) > run.seq;
  if (run === undefined || needsOtherTests(run, observed, validator)) return undefined;
  return observed.ignoredWrites.some(writtenSince) ? undefined : run;
};

/** Whether the validator fails on these files, and only in tests that fail on the baseline too. */
export const onlyFailsAsBefore = (state: State, observed: ObservedInputs, validator: Validator): boolean => {
  const run = freshRun(state, observed, validator);
  return run?.result === "FAIL" && run.failures !== undefined && areAllOld(run.failures);
};

const wentRedToGreen = (state: State, observed: ObservedInputs, validator: Validator): boolean =>
  freshRun(state, observed, validator)?.result === "PASS" &&
  failedOnOtherContent(state.evidence, validator.definition, {
    inputs: observed.inputs[validator.definition],
    checkFiles: observed.checkFiles?.[validator.definition],
  });

export const validatorStatus = (state: State, observed: ObservedInputs, validator: Validator): Status => {
  const run = freshRun(state, observed, validator);
  if (run === undefined) return runsOf(state.evidence, validator.definition).length === 0 ? "PENDING" : "STALE";
  if (run.result !== "PASS") return run.result === "FAIL" ? "FAIL" : "STALE";
  return validator.origin === "agent" && !wentRedToGreen(state, observed, validator) ? "UNPROVEN" : "PASS";
};

/** A validator applies only when one of the task's own changes is among its inputs. Before any change, all do. */
export const applyingTo = ({ validators }: Contract, changed: ReadonlyArray<string>): Array<Validator> =>
  validators.filter((validator) => changed.length === 0 || changed.some(isInputOf(validator)));

/** A criterion's own checks, or else the project's validators that apply; and the required ones either way. */
export const validatorsFor = (
  contract: Contract,
  criterion: Criterion,
  applying: ReadonlyArray<Validator>,
): Array<Validator> =>
  contract.validators.filter((validator) => {
    if (criterion.validators.includes(validator.id)) return true;
    const isDefault = validator.origin === "project" && criterion.validators.length === 0;
    return applying.includes(validator) && (validator.required === true || isDefault);
  });

const WORST_FIRST: ReadonlyArray<Status> = ["FAIL", "STALE", "PENDING", "UNPROVEN", "PASS"];

/** The worst status among the criterion's validators. */
export const criterionStatus = (
  state: State,
  observed: ObservedInputs,
  criterion: Criterion,
  validators: ReadonlyArray<Validator>,
): Status => {
  if (criterion.blocked !== undefined) return "BLOCKED";
  const statuses = validators.map((validator) => validatorStatus(state, observed, validator));
  return WORST_FIRST.find((status) => statuses.includes(status)) ?? "UNCHECKED";
};

/** `void`: the run says nothing, because it could not finish or the files changed under it. */
export type ReproFinding = "reproduced" | "not-reproduced" | "fixed" | "still-failing" | "flaky" | "void";

/** What a reproducer's run shows beside its other runs. */
export const reproFinding = ({ evidence }: State, run: DraftOf<"ReproRan">): ReproFinding => {
  if (run.exitCode === null) return "void";
  const reds = evidence.repros.filter(
    ({ definition, passed, exitCode }) => definition === run.definition && !passed && exitCode !== null,
  );
  const failedOnOtherFiles = reds.some(({ tree }) => tree !== run.tree);
  if (!run.passed) return failedOnOtherFiles ? "still-failing" : "reproduced";
  if (failedOnOtherFiles) return "fixed";
  return reds.length > 0 ? "flaky" : "not-reproduced";
};
