import { plural } from "../../domain/text.ts";
import { examine } from "../../install/doctor/doctor.ts";
import type { DoctorFinding } from "../../domain/doctor-finding.ts";
import { currentRoot } from "../../observe/root.ts";
import { findingLines, runAloud } from "../first-run.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";

export const command = handler("doctor", function* ({ runChecks, json }) {
  const checks = yield* examine(yield* currentRoot, runChecks ? runAloud : undefined);
  const count = (severity: DoctorFinding["severity"]) => checks.filter((check) => check.severity === severity).length;
  const summary = { total: checks.length, ok: count("ok"), warn: count("warn"), fail: count("fail") };
  if (summary.fail > 0) yield* exitWith(1);
  if (json) return yield* printJson({ checks, summary });
  const total = `${plural(summary.fail, "failure")}, ${plural(summary.warn, "warning")}.`;
  yield* printLines([...checks.flatMap(findingLines), "", total]);
});
