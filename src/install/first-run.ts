// Runs a project's checks once, so that a red or slow one is known before an agent's work depends on it.
import * as Effect from "effect/Effect";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import { CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import { type DoctorFinding, fail, ok, warn } from "../domain/doctor-finding.ts";
import { plural, someOf } from "../domain/text.ts";
import { judgeRun } from "../policy/runs.ts";
import { notInstalled } from "../task/branch/not-installed.ts";
import { runValidator } from "../validators/run.ts";
import { shownCheck } from "./describe.ts";

/** Every change waits for the whole suite, and from about here on that is felt. */
const SLOW_MS = 10_000;

export interface FirstRun {
  readonly validator: ValidatorConfig;
  readonly finding: DoctorFinding;
  /** The end of what it printed, if it failed. */
  readonly tail: string;
  /** It is slow, and its runner can be told to run only the related tests. */
  readonly suitsSelect: boolean;
}

const ADVICE_ON_SLOW = `That is slow. Give it "select": "related" in ${CONFIG_PATH}, and a change runs only the tests that can load it.`;

const adviceOnRed = (id: string, failedTests: ReadonlyArray<string>): string =>
  failedTests.length > 0
    ? "Fix those tests, or accept them with `gravitas validators --record-known-failures`."
    : `Fix the cause, or correct or remove "${id}" in ${CONFIG_PATH}.`;

export const runFirst = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig) {
  const run = yield* runValidator(root, validator);
  const { durationMs, report } = run;
  const { passed, note } = judgeRun(validator, run);
  const name = `check ${validator.id}`;
  const time = `${(durationMs / 1000).toFixed(1)} s`;
  const suitsSelect = durationMs >= SLOW_MS && run.launches.length > 0 && validator.select === undefined;
  const result = (finding: DoctorFinding): FirstRun => ({
    validator,
    finding,
    tail: passed ? "" : run.tail,
    suitsSelect,
  });

  if (passed) {
    const detail = `${shownCheck(validator)} passes in ${time}${report ? `, with ${plural(report.ran, "test")}` : ""}.`;
    return result(suitsSelect ? warn(name, detail, ADVICE_ON_SLOW) : ok(name, detail));
  }
  const failedTests = (report?.failed ?? []).map((test) => maskSecrets(test));
  const cause = note ?? (someOf(failedTests, 3) || `exit ${run.exitCode}`);
  const detail = `${shownCheck(validator)} is red already (${cause}; ${time}), so no change that needs it can be verified.`;
  const missing = yield* notInstalled(root, validator, { note }, run.tail);
  const advice = missing?.isCertain ? [missing.advice] : [missing?.advice, adviceOnRed(validator.id, failedTests)];
  return result(fail(name, detail, [...advice, suitsSelect && ADVICE_ON_SLOW].filter(Boolean).join(" ")));
});
