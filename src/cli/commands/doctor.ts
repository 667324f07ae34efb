import * as Effect from "effect/Effect";
import type { DoctorFinding } from "../../domain/doctor-finding.ts";
import { plural } from "../../domain/text.ts";
import { examine } from "../../install/doctor/doctor.ts";
import { isUntried, type RunCheck } from "../../install/doctor/project.ts";
import type { FirstRun } from "../../install/first-run.ts";
import { currentRoot } from "../../observe/root.ts";
import { agreesToRun, findingLines, offerSelect, runAloud, tryChecks } from "../first-run.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";

export const command = handler("doctor", function* ({ runChecks, json }) {
  const root = yield* currentRoot;
  const runs: Array<FirstRun> = [];
  const runAndKeep: RunCheck = (...args) => Effect.tap(runAloud(...args), (run) => Effect.sync(() => runs.push(run)));
  const checks = yield* examine(root, runChecks ? runAndKeep : undefined);
  const count = (severity: DoctorFinding["severity"]) => checks.filter((check) => check.severity === severity).length;
  const summary = { total: checks.length, ok: count("ok"), warn: count("warn"), fail: count("fail") };
  if (summary.fail > 0) yield* exitWith(1);
  if (json) return yield* printJson({ checks, summary });
  const total = `${plural(summary.fail, "failure")}, ${plural(summary.warn, "warning")}.`;
  yield* printLines([...checks.flatMap(findingLines), "", total]);

  if (runChecks) return yield* offerSelect(root, runs);
  // The question comes last, so that the report is there whatever the answer.
  const tried = checks.some(isUntried) && (yield* agreesToRun) ? yield* tryChecks(root) : [];
  if (tried.some(({ finding }) => finding.severity === "fail")) yield* exitWith(1);
});
