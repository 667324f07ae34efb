import * as Effect from "effect/Effect";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import type { Draft } from "../domain/event.ts";
import { judgeEvidence, judgeRun } from "../policy/runs.ts";
import type { State } from "../projections/state.ts";
import { unmasked } from "../validators/run.ts";
import type { ChangeSince } from "../observe/tree/changes.ts";
import { isPartOfCheck, type Survey } from "../observe/tree/survey.ts";
import { type Lab, NO_EDITS } from "./lab.ts";
import { undoing } from "./undo.ts";

/** The changes that are the work itself, where the rest are its tests and checks. All of them, if it has no other. */
const changesUnderTest = (changes: ReadonlyArray<ChangeSince>, validators: ReadonlyArray<Validator>) => {
  const work = changes.filter((change) => !isPartOfCheck(change, validators));
  return work.length > 0 ? work : changes;
};

interface Trying {
  readonly root: string;
  readonly lab: Lab;
  readonly changes: ReadonlyArray<ChangeSince>;
}

/**
 * Runs a command in the lab without the change, and then with it. `failure` is the first run, if only that one fails.
 * Otherwise the copy itself may be the cause.
 */
export const failureWithoutChange = Effect.fnUntraced(function* (
  { root, lab, changes }: Trying,
  validator: Validator,
  runnable: ValidatorConfig,
) {
  const without = yield* lab.run(runnable, yield* undoing(root, changesUnderTest(changes, [validator])));
  if (judgeRun(validator, without).passed) return { finding: "it passes without the change too", failure: undefined };
  return judgeRun(validator, yield* lab.run(runnable, NO_EDITS)).passed
    ? { finding: "it fails without the change, as it should", failure: without }
    : { finding: "it does not work in a copy of the tree: run it once with the change undone", failure: undefined };
});

/** Stands for the content that such a run had, where a digest of the files would. */
export const contentWithoutChange = (tree: string): string => sha256(`without the change ${tree}`);

/** Tries an agent's check that has never been seen to fail. */
export const tryAgentsCheck = Effect.fnUntraced(function* (
  { root, lab }: Omit<Trying, "changes">,
  state: State,
  validator: Validator,
  { changes, observed }: Survey,
) {
  const { finding, failure } = yield* failureWithoutChange(
    { root, lab, changes },
    validator,
    yield* unmasked(root, validator),
  );
  if (failure === undefined) return { finding, drafts: [] };
  const draft: Draft = {
    ...judgeEvidence(state, validator, failure).recorded,
    durationMs: failure.durationMs,
    output: failure.output,
    inputs: contentWithoutChange(observed.tree),
    checkFiles: observed.checkFiles?.[validator.definition],
    withoutChange: true,
  };
  return { finding, drafts: [draft] };
});
