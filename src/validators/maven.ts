// Maven stops at the first module with a failed test, so a known failure there would hide all that comes after it.
import * as Effect from "effect/Effect";
import { resolve } from "node:path";
import type { ValidatorConfig } from "../domain/config.ts";
import type { ObservedRun } from "../domain/run.ts";
import { Environment } from "../platform/environment.ts";
import { exists } from "../platform/files.ts";

const failsOnlyAsKnown = ({ knownFailures = [] }: ValidatorConfig, { report }: ObservedRun): boolean =>
  report !== undefined && report.failed.every((name) => knownFailures.includes(name));

/** Runs a validator, and once more to its end if known failures stopped Maven. The first run shows that its reports are found. */
export const pastKnownFailures = Effect.fnUntraced(function* <Run extends ObservedRun, E, R>(
  root: string,
  validator: ValidatorConfig,
  run: (validator: ValidatorConfig) => Effect.Effect<Run, E, R>,
) {
  const first = yield* run(validator);
  const hasStopped = first.exitCode === 1 && first.report?.failed.length && !first.report.exitExcusesKnown;
  if (!hasStopped || !failsOnlyAsKnown(validator, first)) return first;
  if (!(yield* exists(resolve(root, validator.cwd ?? ".", "pom.xml")))) return first;

  const { MAVEN_OPTS = "" } = { ...(yield* Environment), ...validator.env };
  const env = { ...validator.env, MAVEN_OPTS: `${MAVEN_OPTS} -Dmaven.test.failure.ignore=true` };
  const whole = yield* run({ ...validator, env });
  const exitCode = whole.exitCode === 0 && !failsOnlyAsKnown(validator, whole) ? 1 : whole.exitCode;
  return { ...whole, exitCode, report: whole.report && { ...whole.report, exitExcusesKnown: true } };
});
