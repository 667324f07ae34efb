import * as Schema from "effect/Schema";
import * as Struct from "effect/Struct";
import { OptionalBoolean, OptionalNumber, OptionalString, OptionalStrings, Strings } from "./primitives.ts";

/** Why no validator looks at a file. */
export const Unseen = Schema.Struct({
  /** A validator that would, but for its `inputs`. */
  outsideInputsOf: OptionalString,
  /** That of the file's own project, such as `tools/go.mod`. */
  manifest: OptionalString,
  /** Nothing that a validator runs can load it either. */
  isCertain: OptionalBoolean,
});
export type Unseen = typeof Unseen.Type;

/** A file that differs from the task's baseline. */
export const Change = Schema.Struct({
  path: Schema.String,
  kind: Schema.Literals(["added", "modified", "deleted"]),
  /** The git blob id of its raw bytes. Absent when it is deleted. */
  content: OptionalString,
  by: Schema.Literals(["session", "other"]),
  conflicted: OptionalBoolean,
  /** For a workspace's lock file: a package's manifest that is in scope. */
  follows: OptionalString,
  unseen: Schema.optional(Unseen),
});
export type Change = typeof Change.Type;

/** Something said of one line of a file, as the file is now. */
export const LineNote = Schema.Struct({ path: Schema.String, line: Schema.Int, message: Schema.String });
export type LineNote = typeof LineNote.Type;

export const Weakening = Schema.Struct({
  path: Schema.String,
  reason: Schema.String,
  /** What a trial can show that makes the edit harmless. Until one has, it counts. */
  unless: Schema.optional(Schema.Literals(["old-tests-pass", "same-tests-run"])),
});
export type Weakening = typeof Weakening.Type;

/** Places in the observation's `changes`, counted from 0. Paths would double the size of a large one. */
const ChangeIndexes = Schema.optional(Schema.Array(Schema.Int));

/** What an observation's `by` and `policyBreaches` follow from. */
const ChangeFacts = Schema.Struct({
  /** When the baseline was taken, in milliseconds. */
  since: Schema.Finite,
  /** For each change, the milliseconds from `since` to the file's ctime or, once it is deleted, its nearest folder's. */
  changedAfter: Schema.Array(Schema.Int),
  /** The changes that a git command brought about. */
  fromGit: ChangeIndexes,
  /** The changes that another session recorded as its own writes. Its ledger is read only where that may matter. */
  writtenElsewhere: ChangeIndexes,
  withoutGit: OptionalBoolean,
  /** The ignore lists that no snapshot holds, if their rules differ from the baseline's. */
  ignoreLists: Schema.optional(Schema.Array(Schema.Struct({ name: Schema.String, changedAt: Schema.Finite }))),
});
export type ChangeFacts = typeof ChangeFacts.Type;

/** What the gate saw of the files. With the ledger, it decides the verdict. */
export const Observation = Schema.Struct({
  /** Digest of the whole tree, less by-products. */
  tree: Schema.String,
  /** The digest of each validator's inputs, by its definition. */
  inputs: Schema.Record(Schema.String, Schema.String),
  /** For each of the agent's checks, by definition: the digest of the change's tests and of the check's own script. */
  checkFiles: Schema.optional(Schema.Record(Schema.String, Schema.String)),
  changes: Schema.Array(Change),
  /** Files that git ignores and a call named as its target. */
  ignoredWrites: Strings,
  weakenings: Schema.Array(Weakening),
  /** Test files whose expected values changed. */
  changedExpectations: Strings,
  /** Changes of the session's that team policy forbids, or that touch a host's hook settings. */
  policyBreaches: Schema.Array(Schema.Struct({ path: Schema.String, reason: Schema.String })),
  /** Without them, as in a receipt, `by` and `policyBreaches` stand as they are recorded. */
  facts: Schema.optional(ChangeFacts),
  /** Absent in format 1, whose verdicts rest on the validators alone. */
  requiresTrials: OptionalBoolean,
});
export type Observation = typeof Observation.Type;

export const WorkDigests = Schema.Struct({ all: Schema.String, toProve: Schema.String });
export type WorkDigests = typeof WorkDigests.Type;

/** `UNPROVEN` is an agent's own check that was never seen to fail. `UNCHECKED` means that no validator applies. */
export const Status = Schema.Literals(["PASS", "FAIL", "STALE", "PENDING", "UNPROVEN", "UNCHECKED", "BLOCKED"]);
export type Status = typeof Status.Type;

/** One thing that stands between the work and `verified`. */
export const Gap = Schema.Struct({
  kind: Schema.Literals([
    "ledger",
    "config",
    "evidence",
    "no-check",
    "blocked",
    "scope",
    "scratch",
    "weakened",
    "untested",
    "old-failures",
    "team-policy",
    "child-task",
    "review",
  ]),
  message: Schema.String,
  next: Schema.String,
  /** The files that a waiver would have to name. */
  paths: OptionalStrings,
  /** What to do to the config, where no check can see those files. */
  remedy: OptionalString,
  /** The agent is not sent back for it. */
  isQuiet: OptionalBoolean,
});
export type Gap = typeof Gap.Type;

export const Backing = Schema.Literals(["shown", "exercised", "no-code", "untested", "unknown"]);
export type Backing = typeof Backing.Type;

/** What the trials found. */
const Proof = Schema.Struct({
  backing: Backing,
  /** Why it is `unknown`. */
  backingNote: OptionalString,
  /** What fails without the change and passes with it. `test` is absent where that is a whole validator. */
  witnesses: Schema.Array(Schema.Struct({ ...LineNote.fields, validator: Schema.String, test: OptionalString })),
  /** How many more there are than the list holds. */
  moreWitnesses: OptionalNumber,
  /** Changed lines that no test ran. */
  untested: Schema.Array(LineNote),
  /** What only a reader can settle. They do not block. */
  doubts: Schema.Array(LineNote),
});
export type Proof = typeof Proof.Type;

const Judgement = Schema.Struct({
  verdict: Schema.Literals(["verified", "unverified", "idle"]),
  gaps: Schema.Array(Gap),
  criteria: Schema.Array(
    Schema.Struct({
      id: Schema.String,
      statement: Schema.String,
      status: Status,
      validators: Strings,
    }),
  ),
  validators: Schema.Array(
    Schema.Struct({
      id: Schema.String,
      status: Status,
      needed: Schema.Boolean,
      /** Its status rests on the related tests alone, in this many files. */
      select: Schema.optional(Schema.Literal("related")),
      testFiles: OptionalNumber,
    }),
  ),
  /** The task's own changes: the session's, and any in scope. */
  changed: Strings,
  /** Changes outside the scope that are not the session's. They do not block. */
  changedByOthers: Strings,
  waivers: Strings,
  knownFailures: Strings,
  /** Tests that fail now and on the baseline, and that nobody has accepted as known failures. */
  oldFailures: OptionalStrings,
  changedExpectations: Strings,
  /** What `repro`, `probe` and the review panel found on this content. */
  support: Strings,
});
export type Verdict = typeof Judgement.Type & Proof;

/** A verdict in a ledger. One of format 1 says nothing of trials. */
export const RecordedVerdict = Schema.Struct({
  ...Judgement.fields,
  ...Struct.map(Proof.fields, Schema.optional),
});
