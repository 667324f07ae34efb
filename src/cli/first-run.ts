// What `init` and `doctor` show of running the checks once.
import * as Effect from "effect/Effect";
import type { ValidatorConfig } from "../domain/config.ts";
import type { DoctorFinding } from "../domain/doctor-finding.ts";
import { shownCheck } from "../install/describe.ts";
import { runFirst } from "../install/first-run.ts";
import { remark } from "./output.ts";
import { tailLines } from "./progress.ts";

export const findingLines = (finding: DoctorFinding) => [
  `${finding.severity.padEnd(6)}${finding.name}: ${finding.detail}`,
  ...(finding.severity === "ok" ? [] : [`      Fix: ${finding.fix}`]),
];

/** Progress and a red check's output go to stderr, so that stdout holds the findings alone. */
export const runAloud = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig) {
  yield* remark([`Running ${validator.id}: ${shownCheck(validator)}`]);
  const run = yield* runFirst(root, validator);
  const tail = tailLines(run.tail);
  if (tail.length > 0) yield* remark(tail);
  return run;
});
