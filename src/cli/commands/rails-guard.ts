import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import { compareWith } from "../../observe/git/branch.ts";
import { type GateReport, type Note, publish, publishProblem } from "../../ci/report.ts";
import { guardRails } from "../../ci/rails/guard.ts";
import type { Violation } from "../../ci/rails/violations.ts";
import { plural } from "../../domain/text.ts";
import { Environment } from "../../platform/environment.ts";
import { currentRoot } from "../../observe/root.ts";
import { exitWith, jsonFlag, printJson, printLines, repeatedFlag, switchFlag, textFlag } from "../output.ts";

const GATE = "rails-guard";

/** ADLC's codes, so that this can replace its gate. */
const EXIT = { pass: 0, couldNotCheck: 1, violation: 2 };

const flags = {
  base: textFlag("base", "The branch that the change is for (default: $RAILS_BASE, origin/$BASE_REF or origin/main)"),
  trustRoots: repeatedFlag("trust-root", "Another path that the change may not touch"),
  liftTrustRoots: switchFlag(
    "lift-trust-roots",
    "Let trust roots change, once an owner has approved. Rails stay frozen",
  ),
  allowedMarkers: repeatedFlag("allow-suppression", "A suppression marker that the change may add"),
  json: jsonFlag,
};

const defaultBase = Effect.map(Environment, ({ RAILS_BASE, BASE_REF }) => RAILS_BASE || `origin/${BASE_REF || "main"}`);

const noteOf = (violation: Violation): Note => ({
  level: "error",
  file: violation.file,
  line: violation.type === "suppression" ? violation.lineNo : undefined,
  message: violation.message,
});

const reportOf = ({ violations, changedFiles, rails }: Effect.Success<ReturnType<typeof guardRails>>): GateReport => {
  const outcome = violations.length === 0 ? "passed" : plural(violations.length, "violation");
  const headline = `${outcome} (${plural(changedFiles, "changed file")}, ${plural(rails, "rail")} at the base)`;
  return { gate: GATE, headline, notes: violations.map(noteOf) };
};

export const command = Command.make(GATE, flags, ({ base, json, ...options }) =>
  Effect.gen(function* () {
    const result = yield* guardRails(yield* compareWith(yield* currentRoot, base ?? (yield* defaultBase)), options);
    const lines = yield* publish(reportOf(result));
    yield* json ? printJson(result) : printLines(lines);
    yield* exitWith(result.violations.length === 0 ? EXIT.pass : EXIT.violation);
  }).pipe(Effect.catch((problem) => Effect.andThen(publishProblem(GATE, problem), exitWith(EXIT.couldNotCheck)))),
).pipe(
  Command.withDescription(
    "Refuses a change that touches what its base froze. Exit 0: pass, 1: could not check, 2: violation.",
  ),
);
