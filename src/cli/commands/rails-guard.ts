import * as Effect from "effect/Effect";
import { compareWith } from "../../observe/git/branch.ts";
import { type GateReport, type Note, publish, publishProblem } from "../../ci/report.ts";
import { guardRails } from "../../ci/rails/guard.ts";
import type { Violation } from "../../ci/rails/violations.ts";
import { plural } from "../../domain/text.ts";
import { Environment } from "../../platform/environment.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";

const GATE = "rails-guard";

/** ADLC's codes, so that this can replace its gate. */
const EXIT = { pass: 0, couldNotCheck: 1, violation: 2 };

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

export const command = handler("rails-guard", function* ({ base, trustRoot, liftTrustRoots, allowSuppression, json }) {
  const options = { trustRoots: trustRoot, liftTrustRoots, allowedMarkers: allowSuppression };
  yield* Effect.gen(function* () {
    const result = yield* guardRails(yield* compareWith(yield* currentRoot, base ?? (yield* defaultBase)), options);
    const lines = yield* publish(reportOf(result));
    yield* json ? printJson(result) : printLines(lines);
    yield* exitWith(result.violations.length === 0 ? EXIT.pass : EXIT.violation);
  }).pipe(Effect.catch((problem) => Effect.andThen(publishProblem(GATE, problem), exitWith(EXIT.couldNotCheck))));
});
