import * as Schema from "effect/Schema";
import { OptionalBoolean, OptionalString, OptionalStrings } from "./primitives.ts";

/** What a shell command has to do with the project's checks. */
export const ChecksInCall = Schema.Struct({
  /** The definitions of the validators that it runs exactly as they are pinned, and whose exit code is its own. */
  exact: OptionalStrings,
  /** With `exact`: the digest of the tree's manifest just before it. */
  tree: OptionalString,
  /** All that it does, besides reading, is to run validators or some of their tests. */
  onlyValidators: OptionalBoolean,
  /** In a shell that lasts from call to call, a validator's command may then run something else. */
  altersShell: OptionalBoolean,
});
export type ChecksInCall = typeof ChecksInCall.Type;
