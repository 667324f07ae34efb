import * as Effect from "effect/Effect";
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
export const changesUnderTest = (changes: ReadonlyArray<ChangeSince>, validators: ReadonlyArray<Validator>) => {
  const work = changes.filter((change) => !isPartOfCheck(change, validators));
  return work.length > 0 ? work : changes;
};

/**
 * Tries an agent's check in a temporary copy, without the change and then with it. The failure counts only if the
 * second run passes, since otherwise the copy itself may be its cause.
 */
export const tryWithoutChange = Effect.fnUntraced(function* (
  { root, lab }: { readonly root: string; readonly lab: Lab },
  state: State,
  validator: Validator,
  { changes, observed }: Survey,
) {
  const runnable = yield* unmasked(root, validator);
  const without = yield* lab.run(runnable, yield* undoing(root, changesUnderTest(changes, [validator])));
  if (judgeRun(validator, without).passed) return { finding: "it passes without the change too", drafts: [] };

  if (!judgeRun(validator, yield* lab.run(runnable, NO_EDITS)).passed) {
    return { finding: "it does not work in a copy of the tree: run it once with the change undone", drafts: [] };
  }
  const failure: Draft = {
    ...judgeEvidence(state, validator, without).recorded,
    durationMs: without.durationMs,
    output: without.output,
    inputs: sha256(`without the change ${observed.tree}`),
    checkFiles: observed.checkFiles?.[validator.definition],
    withoutChange: true,
  };
  return { finding: "it fails without the change, as it should", drafts: [failure] };
});
