import * as Schema from "effect/Schema";
import { Mode } from "./contract.ts";
import { OptionalBoolean, OptionalString, OptionalStrings } from "./primitives.ts";

/** What a change to the contract asks for that may need the person's consent. Paths are in the recorded form. */
export const Loosening = Schema.Struct({
  scope: Schema.Array(Schema.String),
  mode: Schema.optional(Mode),
  drop: OptionalStrings,
  allowTestChange: OptionalStrings,
  allowUntested: OptionalStrings,
  reloadConfig: OptionalBoolean,
});
export type Loosening = typeof Loosening.Type;

/** What the consent rule needs to know of a command's words. */
export const GravitasRequest = Schema.Struct({
  /** The command's name. Absent if only a run would reveal it. */
  name: OptionalString,
  /** The flags that are given, or that a word which only a run would reveal may turn out to be. */
  mayHave: Schema.Array(Schema.String),
  /** The toggles that are on for certain. */
  hasOn: Schema.Array(Schema.String),
  loosening: Schema.optional(Loosening),
});
export type GravitasRequest = typeof GravitasRequest.Type;

/** One `gravitas` command within a call. */
export const GravitasUse = Schema.Struct({
  /** For example `prove` or `task amend`. It is `unvouched` if the program may not be Gravitas. */
  subcommand: Schema.String,
  /** SHA-256 of the argv, which ties a consent to one command. */
  argv: Schema.String,
  /** Absent for a command that never needs consent. */
  request: Schema.optional(GravitasRequest),
  /** With `consent`: the command by itself, masked, for the person to run. */
  command: OptionalString,
  /** What the consent rule found that the person would be agreeing to. Only a command that has it can be granted. */
  consent: OptionalStrings,
});
export type GravitasUse = typeof GravitasUse.Type;
