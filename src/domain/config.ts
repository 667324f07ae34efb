import * as Schema from "effect/Schema";
import { OptionalBoolean, OptionalString, OptionalStrings } from "./primitives.ts";

export const PanelMember = Schema.Struct({
  id: Schema.NonEmptyString,
  provider: Schema.NonEmptyString,
  model: OptionalString,
  baseUrl: OptionalString,
  apiKeyEnv: OptionalString,
});
export type PanelMember = typeof PanelMember.Type;

const Count = Schema.optional(Schema.Int.check(Schema.isGreaterThan(0)));

export const PanelRules = Schema.Struct({
  maxRounds: Count,
  /** The accepts that end a task before its last round. */
  target: Count,
  /** For each phase of each round. */
  timeoutSeconds: Schema.optional(Schema.Finite.check(Schema.isGreaterThan(0))),
});
export type PanelRules = typeof PanelRules.Type;

export const PanelConfig = Schema.Struct({
  members: Schema.Array(PanelMember),
  /** The gate wants an accepted review of the current content. */
  required: OptionalBoolean,
  ...PanelRules.fields,
});
export type PanelConfig = typeof PanelConfig.Type;

export const Profile = Schema.Literals(["eco", "balanced", "deep", "team"]);
export type Profile = typeof Profile.Type;

export const Argv = Schema.NonEmptyArray(Schema.String).annotate({
  expected: 'a list of words, such as ["npm", "test"]',
});

export const ValidatorConfig = Schema.Struct({
  id: Schema.NonEmptyString,
  command: Argv,
  required: OptionalBoolean,
  cwd: OptionalString,
  env: Schema.optional(Schema.Record(Schema.String, Schema.String)),
  /** Globs or folder prefixes. All files by default. */
  inputs: OptionalStrings,
  timeoutSeconds: Schema.optional(Schema.Finite.check(Schema.isGreaterThan(0))),
  /** The JUnit XML that a run writes: a file, a folder or a glob. */
  report: OptionalString,
  knownFailures: OptionalStrings,
  /** `false` keeps it out of the trials, as for a suite that needs a shared database. */
  trials: OptionalBoolean,
  /** `related` runs only the tests that can load a changed file. */
  select: Schema.optional(Schema.Literal("related")),
});
export type ValidatorConfig = typeof ValidatorConfig.Type;

/** The part of the config that the rules and the gate read. It enters the ledger whenever it changes. */
export const Settings = Schema.Struct({
  enabled: OptionalBoolean,
  profile: Schema.optional(Profile),
  unattended: OptionalBoolean,
  /** Nothing may change until a task is declared. */
  requireTask: OptionalBoolean,
  protected: OptionalStrings,
  scratch: OptionalStrings,
  /** Code that the project does not test. */
  untested: OptionalStrings,
  commands: Schema.optional(Schema.Struct({ readOnly: OptionalStrings, destructive: OptionalStrings })),
  requireWard: OptionalBoolean,
  requireReceipts: OptionalBoolean,
});
export type Settings = typeof Settings.Type;

export const requiresTask = ({ requireTask, profile }: Settings): boolean =>
  requireTask ?? (profile === "deep" || profile === "team");

/** `.gravitas/config.json` */
export const Config = Schema.Struct({
  $schema: OptionalString,
  ...Settings.fields,
  validators: Schema.optional(Schema.Array(ValidatorConfig)),
  panel: Schema.optional(PanelConfig),
});
export type Config = typeof Config.Type;

export const CONFIG_PATH = ".gravitas/config.json";
