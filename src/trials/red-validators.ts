// Linters, type checkers and builds run no tests, and can still show a change by going from red to green.
import * as Effect from "effect/Effect";
import type { RedTest } from "../domain/trials.ts";
import type { Check, Way } from "./checks.ts";
import { isRed } from "./results.ts";
import { type Edits, NO_EDITS } from "./lab.ts";
import type { Setting } from "./setting.ts";

/** The whole command, with as few of its tests as will do. */
export const withOtherSteps = ({ near }: Setting): Way => ({ isDirect: false, only: near.slice(0, 1) });

/** Whether a check may have steps that run no tests. All of an unknown runner is taken for tests. */
export const hasOtherSteps = (check: Check, { near }: Setting) =>
  check.kind === "tests" ? check.hasKnownRunner(near) : Effect.succeed(check.kind === "static");

export const tryOtherSteps = Effect.fnUntraced(function* (setting: Setting, checks: ReadonlyArray<Check>) {
  const { baseline, files, source } = setting.change;
  const way = withOtherSteps(setting);
  const oldSource: Edits = new Map(
    [...baseline].filter(([path]) => files.some((file) => file.path === path && file.side === "source")),
  );
  for (const check of checks) {
    if (!(yield* hasOtherSteps(check, setting))) continue;
    yield* setting.announce(`${check.validator.id} without the change`);
    const failsOutsideTests = (edits: Edits) =>
      Effect.map(check.run(edits, way), ({ passed, tests, timedOut }) => !passed && !timedOut && !tests?.some(isRed));
    // New tests may not compile with the old source, and an error in an old test says nothing of the source.
    const wasRed = (yield* failsOutsideTests(baseline)) && (yield* failsOutsideTests(oldSource));
    if (!wasRed || !(yield* check.run(NO_EDITS, way)).passed) continue;
    const red: RedTest = { validator: check.validator.id, path: source[0]?.path ?? "", line: 1, name: "" };
    return [red];
  }
  return [];
});
