import * as Effect from "effect/Effect";
import type { Problem } from "./problem.ts";

/** `fail`: Gravitas is not doing its job. `warn`: it is, but something deserves a look. */
export type DoctorFinding = { readonly name: string; readonly detail: string } & (
  | { readonly severity: "ok" }
  | { readonly severity: "warn" | "fail"; readonly fix: string }
);

export const ok = (name: string, detail: string): DoctorFinding => ({ name, severity: "ok", detail });
export const warn = (name: string, detail: string, fix: string): DoctorFinding => ({
  name,
  severity: "warn",
  detail,
  fix,
});
export const fail = (name: string, detail: string, fix: string): DoctorFinding => ({
  name,
  severity: "fail",
  detail,
  fix,
});

/** A check that cannot be made is a finding too, and the other checks go on. */
export const orFinding = <R>(name: string, check: Effect.Effect<ReadonlyArray<DoctorFinding>, Problem, R>) =>
  Effect.catch(check, ({ message, next }) => Effect.succeed([fail(name, message, next)]));
