// What a verdict says of its runs, beside whether they passed.
import type { Validator } from "../domain/contract.ts";
import { plural } from "../domain/text.ts";
import type { ValidatorRun } from "../projections/evidence.ts";
import type { State } from "../projections/state.ts";
import { freshRun, type ObservedInputs } from "./evidence.ts";
import { someTests } from "./failure-gap.ts";

export const selectionOf = (run: ValidatorRun | undefined) =>
  run?.selection?.by === "related" ? ({ select: "related", testFiles: run.selection.files } as const) : {};

const selectionLines = ({ id, select }: Validator, { selection }: ValidatorRun): Array<string> => {
  if (select === undefined) return [];
  if (selection === undefined) return [`${id} ran its whole suite, since a selection would not have settled it`];
  return selection.files === 0
    ? [`${id} ran nothing, since no test is related to the change (select: related)`]
    : [`${id} ran only the ${plural(selection.files, "test file")} related to the change (select: related)`];
};

/** While a test is listed, it could break again unnoticed. */
const mendedLines = ({ id, knownFailures: listed = [] }: Validator, run: ValidatorRun): Array<string> => {
  const failing = new Set(run.knownFailures);
  const mended = listed.filter((name) => !failing.has(name));
  if (run.result !== "PASS" || run.selection !== undefined || mended.length === 0) return [];
  return [`${id} no longer fails ${someTests(mended)}, which the person can take out of its knownFailures`];
};

export const runNotes = (state: State, observed: ObservedInputs, needed: ReadonlyArray<Validator>) => {
  const ran = needed.flatMap((validator) => {
    const run = freshRun(state, observed, validator);
    return run ? [{ validator, run }] : [];
  });
  return {
    knownFailures: ran.flatMap(({ run }) => run.knownFailures ?? run.failures?.known ?? []),
    oldFailures: ran.flatMap(({ run }) => (run.result === "FAIL" ? (run.failures?.old ?? []) : [])),
    flaky: ran.flatMap(({ run }) => run.flaky ?? []),
    support: ran.flatMap(({ validator, run }) => [...selectionLines(validator, run), ...mendedLines(validator, run)]),
  };
};
