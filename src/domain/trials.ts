// What the trials saw. `policy/proof.ts` says what it means.
import * as Schema from "effect/Schema";
import { OptionalBoolean, OptionalNumber, OptionalString, Strings } from "./primitives.ts";
import { TestOutcome } from "./run.ts";
import { LineNote } from "./verdict.ts";

/** Absent where that trial was not run, or did not have the test. */
const Outcome = Schema.optional(TestOutcome);

/** Changed code that no passing test ran. `function` and `branch` are new ones, and `unchecked` is one that ran to no effect. */
export const Miss = Schema.Struct({
  kind: Schema.Literals(["stub", "function", "unchecked", "branch", "statement", "load"]),
  line: Schema.Int,
  name: OptionalString,
});
export type Miss = typeof Miss.Type;

/** A file on the source side whose change is more than comments, layout and types. */
export const TriedFile = Schema.Struct({
  path: Schema.String,
  /** How many changed places inside functions ran. */
  ran: Schema.Int,
  /** How many ran as the file was loaded. */
  ranOnLoad: Schema.Int,
  /** Cut short, the gravest first. */
  missed: Schema.Array(Miss),
  /** Why the trials cannot tell whether it runs. */
  unseen: OptionalString,
  /** Tests run some code of this file or, if it is new, of its folder. */
  hasTests: OptionalBoolean,
  /** An example, a benchmark or generated code, which projects seldom test. */
  isAside: OptionalBoolean,
});
export type TriedFile = typeof TriedFile.Type;

/** Where only a validator's exit code is known, the validator is the one test, and `name` is empty. */
const testPlace = { validator: Schema.String, path: Schema.String, line: Schema.Int, name: Schema.String };

/** A test that passes with the change, and does not without it. */
export const RedTest = Schema.Struct({
  ...testPlace,
  /** It did not load without the change, or it names something that the change adds. */
  needsNewCode: OptionalBoolean,
  /** With the new code there, and doing nothing. */
  onIdleCode: Outcome,
});
export type RedTest = typeof RedTest.Type;

/**
 * How a test followed a change in the way that the code is called, the mildest first.
 * - `spelling`: a new name, a keyword for an argument, or an `await`.
 * - `required-inputs`: arguments that the function now needs.
 * - `other-inputs`: more arguments or fields, or an input that moved as far as a limit in the source did.
 */
export const Adaptation = Schema.Literals(["spelling", "required-inputs", "other-inputs"]);
export type Adaptation = typeof Adaptation.Type;

/** A test of the baseline that, as it was, does not pass on the new source. */
export const OldTest = Schema.Struct({
  ...testPlace,
  onNewSource: TestOutcome,
  onBaseline: Outcome,
  /** Its own text changed, or it is gone. Otherwise something around it did. */
  isEdited: Schema.Boolean,
  /** Its new version, or what took its place, on the old source. */
  newOnOldSource: Outcome,
  /** All that was done to it is to mock code that the change does not touch. */
  onlyMocksOthers: OptionalBoolean,
  /** Nothing else was done to it, or to what stands around it. */
  adaptation: Schema.optional(Adaptation),
  /** The changed file that serves it, where its own file is as it was. */
  editedIn: OptionalString,
  /** How what it expects changed. */
  expectations: Schema.Array(LineNote),
});
export type OldTest = typeof OldTest.Type;

export const TrialFacts = Schema.Struct({
  files: Schema.Array(TriedFile),
  /** Whether any validator runs code. */
  hasTests: Schema.Boolean,
  redTests: Schema.Array(RedTest),
  redTestsOmitted: OptionalNumber,
  oldTests: Schema.Array(OldTest),
  /** The changed files on the test side whose old versions were run. */
  oldTestFiles: Strings,
  /** The changed configs whose old versions were run, so that `lostTests` covers them. */
  oldConfigs: Strings,
  /** Tests that ran before and no longer do, by the file to blame. */
  lostTests: Schema.Array(Schema.Struct({ path: Schema.String, names: Strings })),
  /** New exits in the source, with which the tests end before assertions that they reached without the change. */
  earlyExits: Schema.Array(LineNote),
  /** New suppressions. Without one, `validator` reports an error that it reports on the baseline too. */
  silenced: Schema.Array(Schema.Struct({ ...LineNote.fields, validator: Schema.String })),
  /** What reading the change found. */
  doubts: Schema.Array(LineNote),
});
export type TrialFacts = typeof TrialFacts.Type;
