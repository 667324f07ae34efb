// Takes each new suppression out, to see whether it hides an error that the baseline has.
import * as Effect from "effect/Effect";
import { newSuppressions } from "../analysis/doubts/suppressions.ts";
import { withEdits } from "../analysis/syntax/tree.ts";
import { shareAnError } from "../analysis/test-output/errors.ts";
import type { TrialFacts } from "../domain/trials.ts";
import type { Check } from "./checks.ts";
import { isRed } from "./results.ts";
import { type Edits, NO_EDITS, written } from "./lab.ts";
import { withOtherSteps } from "./red-validators.ts";
import type { Setting } from "./setting.ts";

export const trySuppressions = Effect.fnUntraced(function* (setting: Setting, checks: ReadonlyArray<Check>) {
  const { files, baseline } = setting.change;
  // A new file has no error of the baseline to hide.
  const suppressing = files
    .flatMap(({ before, after }) => (before && after ? { after, added: newSuppressions(before, after) } : []))
    .filter(({ added }) => added.length > 0);
  const way = withOtherSteps(setting);
  const silenced: Array<TrialFacts["silenced"][number]> = [];

  for (const check of suppressing.length > 0 ? checks : []) {
    yield* setting.announce(`${check.validator.id} without the new suppressions`);
    const onBaseline = yield* check.run(baseline, way);
    if (onBaseline.passed || onBaseline.tests?.some(isRed)) continue;
    const now = yield* check.run(NO_EDITS, way);
    for (const { after, added } of now.passed ? suppressing : []) {
      const edits: Edits = new Map([
        [
          after.path,
          written(
            withEdits(
              after.text,
              added.map(({ removal }) => removal),
            ),
          ),
        ],
      ]);
      const bare = yield* check.run(edits, way);
      const [first] = added;
      if (first === undefined || bare.passed || !shareAnError(onBaseline.output, bare.output, now.output)) continue;
      silenced.push({ path: after.path, line: first.line, message: first.text, validator: check.validator.id });
    }
  }
  return silenced;
});
