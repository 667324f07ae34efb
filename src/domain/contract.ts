import * as Schema from "effect/Schema";
import { Argv, ValidatorConfig } from "./config.ts";
import { OptionalBoolean, OptionalString, OptionalStrings, Strings } from "./primitives.ts";

const READ_ONLY_MODES = ["answer", "research", "plan", "review", "security-review"] as const;
export const Mode = Schema.Literals([...READ_ONLY_MODES, "implement", "debug", "migration"]);
export type Mode = typeof Mode.Type;

export const isReadOnly = (mode: Mode): boolean => READ_ONLY_MODES.some((readOnly) => readOnly === mode);

/** A validator as a contract pins it. Its `command` and `env` are masked. */
export const Validator = Schema.Struct({
  ...ValidatorConfig.fields,
  /** The `agent`'s own checks count only once they have been seen to fail. */
  origin: Schema.Literals(["project", "person", "agent"]),
  /** Digest of all that decides a run's result. Evidence is filed under it, so a reused id earns nothing. */
  definition: Schema.String,
  /** Other ids under which a contract declared the same command. */
  aliases: OptionalStrings,
  /** The private object that holds `command` and `env` unmasked, when masking changed them. */
  secrets: OptionalString,
});
export type Validator = typeof Validator.Type;

export const Criterion = Schema.Struct({
  id: Schema.String,
  statement: Schema.String,
  /** Its own checks. With none, it gets the project's validators. */
  validators: Strings,
  /** Why its author marked it blocked or unverifiable. */
  blocked: OptionalString,
});
export type Criterion = typeof Criterion.Type;

export const Reproducer = Schema.Struct({ id: Schema.String, command: Argv, criteria: Strings });
export type Reproducer = typeof Reproducer.Type;

export const Contract = Schema.Struct({
  objective: Schema.String,
  mode: Mode,
  scope: Strings,
  /** Nobody declared the scope, which is then the whole workspace. */
  openScope: OptionalBoolean,
  forbidden: Strings,
  criteria: Schema.Array(Criterion),
  validators: Schema.Array(Validator),
  reproducers: Schema.Array(Reproducer),
  allowedTestChanges: Strings,
  allowedUntested: OptionalStrings,
  /** Widening the scope or leaving a read-only mode needs consent when the `person` set them. */
  setBy: Schema.Literals(["person", "agent"]),
  /** In a worktree: the workspace whose task gave it its scope and mode, relative to this one. */
  parent: OptionalString,
  reviewRequired: OptionalBoolean,
  risk: OptionalString,
  ticket: OptionalString,
});
export type Contract = typeof Contract.Type;

/** What someone asks for, from flags, a contract file or a ticket, before validators are pinned. */
export interface TaskRequest {
  readonly objective: string;
  readonly mode?: Mode;
  readonly scope: ReadonlyArray<string>;
  readonly forbidden?: ReadonlyArray<string>;
  /** With none, the objective is the criterion. `validators` name the request's `checks` or the project's validators. */
  readonly criteria: ReadonlyArray<Omit<Criterion, "id"> & { readonly id?: string }>;
  /** A check has its requester's origin, unless it names its own. */
  readonly checks: ReadonlyArray<ValidatorConfig & { readonly origin?: Validator["origin"] }>;
  readonly reproducers?: ReadonlyArray<Reproducer>;
  readonly risk?: string;
  readonly ticket?: string;
}

/** A subagent's share of a contract. */
export const ChildTask = Schema.Struct({
  id: Schema.String,
  objective: Schema.String,
  mode: Mode,
  scope: Strings,
  criteria: Strings,
  /** The subagent that it binds. Until one is named, the next to appear takes it. */
  actor: OptionalString,
});
export type ChildTask = typeof ChildTask.Type;

export const Plan = Schema.Struct({
  planning: Schema.Literals(["direct", "compact", "deep", "replan"]),
  context_depth: Schema.Literals(["target", "dependency", "subsystem"]),
  verification_depth: Schema.Literals(["targeted", "impact", "full"]),
  delegation: Schema.Literals(["none", "investigator", "test-adversary", "impact-auditor", "reviewer"]),
  reason_codes: Strings,
});
export type Plan = typeof Plan.Type;
