// What follows for a task once the person accepts its old failures as known.
import * as Struct from "effect/Struct";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import type { DraftOf } from "../domain/event.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import type { ValidatorRun } from "../projections/evidence.ts";
import type { State } from "../projections/state.ts";
import { pin } from "./contract.ts";
import { areAllOld } from "./failures.ts";
import { judgeEvidence } from "./runs.ts";

/** A validator as a config would list it. `runnable` has its secrets. */
export const asConfigured = (runnable: ValidatorConfig & Partial<Validator>): ValidatorConfig =>
  Struct.omit(runnable, ["origin", "definition", "aliases", "secrets"]);

/** What a validator should list after a run of its whole suite: never a test that the change broke, nor one that passes. */
export const toBeKnown = ({ knownFailures: listed = [] }: Validator, run: ValidatorRun): Array<string> => {
  const { result, failures, knownFailures = [] } = run;
  if (result === "PASS") return [...new Set(knownFailures)].sort();
  // A listed test that did not fail may never have been reached.
  const stillKnown = failures && failures.mayHideMore === undefined ? (failures.known ?? []) : listed;
  return [...new Set([...stillKnown, ...(failures?.old ?? [])])].sort();
};

export const withKnownFailures = (validator: Validator, runnable: ValidatorConfig, names: ReadonlyArray<string>) => {
  const knownFailures = unlessEmpty(names);
  const { definition } = pin({ ...runnable, knownFailures }, validator.origin);
  const changed: Validator = { ...validator, knownFailures, definition };
  return changed;
};

/** A recorded run as a pass of the validator that now lists its failures, unless another run could end otherwise. */
export const carriedOver = (state: State, validator: Validator, run: ValidatorRun) => {
  const { failures, facts, result } = run;
  const isExplained = result === "PASS" || (failures && areAllOld(failures) && failures.mayHideMore === undefined);
  if (!isExplained || facts?.report === undefined || facts.omitted !== undefined) return undefined;

  const report = { ran: facts.report.ran, failed: validator.knownFailures ?? [] };
  // A file that the run left may call for another, which a failure never does.
  const { recorded } = judgeEvidence(state, validator, { ...facts, exitCode: run.exitCode, report });
  if (recorded.result !== "PASS") return undefined;
  const carried: DraftOf<"ValidatorRan"> = {
    // The state has what it did to the files already.
    ...Struct.omit(recorded, ["byProducts", "left", "disturbed"]),
    ...Struct.pick(run, ["durationMs", "output", "inputs", "checkFiles", "code", "flaky"]),
    carriedFrom: run.seq,
  };
  return carried;
};
