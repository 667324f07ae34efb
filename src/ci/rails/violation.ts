/** `rail-edit` and `suppression` have the fields of ADLC's `--json`. */
export type Violation = { readonly file: string; readonly message: string } & (
  | { readonly type: "rail-edit"; readonly globs: ReadonlyArray<string> }
  | { readonly type: "suppression"; readonly marker: string; readonly lineNo: number; readonly line: string }
  | { readonly type: "trust-root" | "ticket-store" | "manifest" }
);
