// What was seen of a validator's run. `policy/runs.ts` says what it means.
import * as Schema from "effect/Schema";
import { OptionalBoolean, OptionalNumber, OptionalString, OptionalStrings, Strings } from "./primitives.ts";

/** `unloaded`: its file or package did not load or compile, so none of the tests in it ran. */
export const TestOutcome = Schema.Literals(["passed", "failed", "skipped", "unloaded"]);
export type TestOutcome = typeof TestOutcome.Type;

export const TestResult = Schema.Struct({
  /** Its file, from the workspace's root. Absent where the runner does not say. */
  path: OptionalString,
  /** The groups around it and then its own name, joined by " > ". Empty for a file that is `unloaded`. */
  name: Schema.String,
  line: OptionalNumber,
  outcome: TestOutcome,
});
export type TestResult = typeof TestResult.Type;

export const hasFailed = ({ outcome }: TestResult): boolean => outcome === "failed" || outcome === "unloaded";

/** The name under which `knownFailures` lists a test. */
export const testId = ({ path, name }: TestResult): string => [path, name].filter(Boolean).join(" > ");

const FileVersion = Schema.Struct({ content: Schema.String, mode: Schema.String, tracked: Schema.Boolean });
export type FileVersion = typeof FileVersion.Type;

/** A file that was written or removed while a validator ran. Anyone may have done that. */
const TouchedFile = Schema.Struct({
  path: Schema.String,
  before: Schema.optional(FileVersion),
  after: Schema.optional(FileVersion),
  /** The workspace has no git, and the task's baseline has the file. */
  inBaseline: OptionalBoolean,
  /** The run that this one repeats left it too. */
  leftByLastRun: OptionalBoolean,
});
export type TouchedFile = typeof TouchedFile.Type;

/** In the ledger each list is cut short, after the entries that the result rests on. `omitted` counts the rest. */
export const RunFacts = Schema.Struct({
  /** How it ended, when that was not with an exit code. */
  ending: OptionalString,
  /** A runner said that it ran no tests, and none said that it ran some. */
  noTestsRan: OptionalBoolean,
  /** The runner, or the file or package of its, that ended with success before its tests were done. */
  leftEarly: OptionalString,
  /** Its tests, as a known runner or a JUnit report gave them. */
  report: Schema.optional(
    Schema.Struct({
      ran: Schema.Int,
      failed: Strings,
      omitted: OptionalNumber,
      /** Its runners exit 0 when their only failures are known, so any other exit code means that more failed. */
      exitExcusesKnown: OptionalBoolean,
    }),
  ),
  /** How many runs of the same validator came straight before it. */
  repeats: OptionalNumber,
  /** The files that the session's calls named as their targets while it ran. */
  namedMeanwhile: OptionalStrings,
  touched: Schema.optional(Schema.Array(TouchedFile)),
  omitted: OptionalNumber,
});
export type RunFacts = typeof RunFacts.Type;

/** Which tests a run was held to. */
export const Selection = Schema.Struct({
  /** `near`: a guess, run before the whole suite. `related`: all that the validator's `select` asks for. */
  by: Schema.Literals(["near", "related"]),
  /** How many test files. */
  files: Schema.Int,
  /** With `related`, a short digest of the path of each change that they were chosen for. */
  covers: OptionalStrings,
});
export type Selection = typeof Selection.Type;

/** The tests that failed, other than known failures, each under the name that `knownFailures` would list. */
export const Failures = Schema.Struct({
  /** They fail on the baseline too. */
  old: Strings,
  /** All the others, cut short. `omitted` counts the rest. */
  new: Strings,
  omitted: OptionalNumber,
  /** The known failures that failed beside them. */
  known: OptionalStrings,
  /** Why the baseline could not say which are old. */
  note: OptionalString,
  /** Because of them, more `tests` may never have run. Or other `checks` never ran, or failed beside them. */
  mayHideMore: Schema.optional(Schema.Literals(["tests", "checks"])),
});
export type Failures = typeof Failures.Type;

export interface ObservedRun extends RunFacts {
  /** `null` when `ending` says how it ended instead. */
  readonly exitCode: number | null;
  readonly selection?: Selection;
  readonly failures?: Failures;
}
