import * as Schema from "effect/Schema";
import { OptionalString, OptionalStrings } from "./primitives.ts";

export const GravitasUse = Schema.Struct({
  /** For example `prove` or `task amend`. */
  subcommand: Schema.String,
  /** SHA-256 of the argv, which ties a consent to one command. */
  argv: Schema.String,
  /** What the person would be agreeing to. */
  consent: OptionalStrings,
  /** With `consent`: the command by itself, masked, for the person to run. */
  command: OptionalString,
});
export type GravitasUse = typeof GravitasUse.Type;
