// Whether a run passed, failed or proves nothing. Every command that runs a validator or a reproducer asks here.
import * as HashMap from "effect/HashMap";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import type { DraftOf, EventOf } from "../domain/event.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import type { FileVersion, ObservedRun, RunFacts } from "../domain/run.ts";
import { someOf } from "../domain/text.ts";
import type { State } from "../projections/state.ts";
import { sortTouched } from "./by-products.ts";
import { isInputOf } from "./evidence.ts";
import { knownName } from "./failures.ts";

interface RunJudgement {
  readonly passed: boolean;
  /** Why, where the exit code does not say. */
  readonly note?: string;
  /** The known failures that were the run's only ones. */
  readonly knownFailures?: ReadonlyArray<string>;
}

/** Whether a run passed, whatever happened to the files meanwhile. */
export const judgeRun = (
  validator: ValidatorConfig,
  { exitCode, ending, noTestsRan, leftEarly, report }: ObservedRun,
): RunJudgement => {
  if (exitCode === null) return { passed: false, note: ending };
  if (exitCode === 0 && leftEarly !== undefined) {
    return { passed: false, note: `${leftEarly} exited with success before its tests had finished` };
  }
  if (report?.ran === 0 || (exitCode === 0 && noTestsRan)) return { passed: false, note: "no tests ran" };
  const failed = (report?.failed ?? []).flatMap((name) => knownName(validator, name) ?? []);
  const areAllKnown = failed.length > 0 && failed.length === report?.failed.length;
  if (exitCode === 0) return areAllKnown ? { passed: true, knownFailures: failed } : { passed: true };
  return areAllKnown && !report?.exitExcusesKnown ? { passed: true, knownFailures: failed } : { passed: false };
};

/** What turns up in this many runs in a row is taken to be the validator's own, under a new name each time. */
const MOST_RUNS = 3;
const MOST_RECORDED = 20;
const MOST_NAME_LENGTH = 200;

/** The first few of a list, starting with those that the result rests on, so that they alone give the same result. */
const firstFew = <Item>(items: ReadonlyArray<Item> = [], decides: (item: Item) => boolean) =>
  [...items.filter(decides), ...items.filter((item) => !decides(item))].slice(0, MOST_RECORDED);

const omittedFrom = ({ length }: ReadonlyArray<unknown> = []) =>
  length > MOST_RECORDED ? length - MOST_RECORDED : undefined;

const versionOf = (file: FileVersion | undefined) =>
  file && { content: file.content, mode: file.mode, tracked: file.tracked };

/** The facts as the ledger holds them. A test's name may hold its arguments, so only a known failure's is kept as it is. */
const recordedFacts = (validator: Validator, run: RunFacts, voiding: ReadonlySet<string>): RunFacts => {
  const { ending, noTestsRan, leftEarly, report, repeats, namedMeanwhile, touched } = run;
  const isNew = (name: string) => knownName(validator, name) === undefined;
  const masked = (name: string) => knownName(validator, name) ?? maskSecrets(name).slice(0, MOST_NAME_LENGTH);
  const files = firstFew(touched, ({ path }) => voiding.has(path));
  return {
    ending,
    noTestsRan: noTestsRan || undefined,
    leftEarly,
    report: report && {
      ran: report.ran,
      failed: firstFew(report.failed, isNew).map(masked),
      omitted: omittedFrom(report.failed),
      exitExcusesKnown: report.exitExcusesKnown,
    },
    repeats: repeats || undefined,
    namedMeanwhile: unlessEmpty(firstFew(namedMeanwhile, (path) => voiding.has(path))),
    touched: unlessEmpty(
      files.map((file) => ({ ...file, before: versionOf(file.before), after: versionOf(file.after) })),
    ),
    omitted: omittedFrom(touched),
  };
};

/** Why a run proves nothing, if it does not. */
const voidNote = (changed: ReadonlyArray<string>, appeared: ReadonlyArray<string>): string | undefined => {
  if (changed.length > 0) return `${someOf(changed)} changed while it ran, so it proves nothing`;
  return appeared.length > 0 ? `${someOf(appeared)} was written while it ran, so it runs once more` : undefined;
};

/** A part of a suite fails it by a test that the change broke. Only the tests that `select` asks for can pass it. */
const settlesIt = ({ selection, failures, exitCode }: ObservedRun, passed: boolean): boolean => {
  if (selection === undefined || exitCode === null) return true;
  return passed ? selection.by === "related" : failures !== undefined && failures.new.length > 0;
};

/** What a run of one of the task's validators is recorded as, and whether the validator has to run again. */
export const judgeEvidence = (state: State, validator: Validator, run: ObservedRun) => {
  const { passed, note, knownFailures } = judgeRun(validator, run);
  const { left, unconfirmed, disturbed } = sortTouched(state, validator, run);
  const changed = disturbed.filter(isInputOf(validator));
  const isSettled = settlesIt(run, passed);
  const mayRepeat = passed && isSettled && (run.repeats ?? 0) + 1 < MOST_RUNS;
  const appeared = mayRepeat ? unconfirmed.filter(isInputOf(validator)) : [];
  const whyVoid = isSettled ? voidNote(changed, appeared) : "only a part of the suite ran";
  const outcome = passed ? "PASS" : "FAIL";
  const recorded: Omit<DraftOf<"ValidatorRan">, "durationMs" | "output" | "inputs"> = {
    type: "ValidatorRan",
    validator: validator.id,
    definition: validator.definition,
    command: validator.command,
    exitCode: run.exitCode,
    result: whyVoid === undefined ? outcome : "VOID",
    note: whyVoid ?? note,
    byProducts: unlessEmpty(left.map(({ path }) => path)),
    left: unlessEmpty(left),
    disturbed: unlessEmpty(disturbed),
    knownFailures,
    selection: run.selection && !isSettled ? { by: "near", files: run.selection.files } : run.selection,
    failures: run.failures,
    facts: recordedFacts(validator, run, new Set([...changed, ...appeared])),
  };
  return { recorded, runsAgain: changed.length === 0 && appeared.length > 0 };
};

/** A recorded run's result, decided again on the state before it. `undefined` when its facts or its validator are gone. */
export const resultAgain = (before: State, event: EventOf<"ValidatorRan">) => {
  const { definition, exitCode, selection, failures, facts } = event;
  const validator = before.task?.contract.validators.find((each) => each.definition === definition);
  return (
    validator && facts && judgeEvidence(before, validator, { exitCode, selection, failures, ...facts }).recorded.result
  );
};

/** What a reproducer's run is recorded as. One that says nothing has no exit code, and is neither red nor green. */
export const judgeRepro = (state: State, reproducer: ValidatorConfig, run: ObservedRun) => {
  const judged = judgeRun(reproducer, run);
  const { left, disturbed } = sortTouched(state, reproducer, run);
  const note = disturbed.length > 0 ? `${someOf(disturbed)} changed while it ran` : judged.note;
  const written = left.map(({ path }) => path).filter((path) => !HashMap.has(state.evidence.byProducts, path));
  const recorded = {
    exitCode: note === undefined ? run.exitCode : null,
    passed: judged.passed && note === undefined,
    byProducts: unlessEmpty(written),
    disturbed: unlessEmpty(disturbed),
  };
  return { recorded, note };
};
