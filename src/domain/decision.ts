import * as Schema from "effect/Schema";

/** What a rule has against a call. */
export const Objection = Schema.Struct({
  answer: Schema.Literals(["ask", "deny"]),
  /** Any name, so that a ledger stays whole when a later release adds a rule. */
  rule: Schema.String,
  /** Names the path or command. */
  reason: Schema.String,
  /** Holds one ready-to-run command. */
  next: Schema.String,
});
export type Objection = typeof Objection.Type;

/** What becomes of a call. An objection that asks is a denial where nobody can be asked. */
export type Decision =
  | { readonly answer: "allow"; readonly objection?: undefined }
  | { readonly answer: "ask" | "deny"; readonly objection: Objection };
