import * as Effect from "effect/Effect";
import { CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import { Refusal } from "../domain/problem.ts";
import { editJson } from "../managed-files/json-file.ts";
import { readStyle } from "../managed-files/style.ts";
import { Files } from "../platform/files.ts";
import { parseJson } from "../platform/json.ts";
import { judgeRun } from "../policy/runs.ts";
import { parseConfig } from "../project/config.ts";
import { runValidator } from "./run.ts";

const failuresOf = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig) {
  const run = yield* runValidator(root, validator);
  const { passed, note } = judgeRun({ ...validator, knownFailures: run.report?.failed }, run);
  const refusal = (cause: string, next: string) =>
    new Refusal({ message: `${validator.id} ${cause}, so nothing was recorded.`, next });
  if (note !== undefined) return yield* refusal(`gave no result (${note})`, "Get it to run, then try again.");
  if (run.report === undefined) {
    return yield* refusal(
      `wrote no JUnit report to ${validator.report}`,
      "Add the runner's JUnit option to its command.",
    );
  }
  if (!passed) {
    return yield* refusal(
      `exited ${run.exitCode} with no failed test in its report`,
      "Fix what fails outside the tests.",
    );
  }
  return [...new Set(run.report.failed)];
});

/** Runs each validator that names a report, and lists in the config the tests that fail now. Its comments are kept. */
export const recordKnownFailures = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const path = `${root}/${CONFIG_PATH}`;
  const text = (yield* files.readText(path)) ?? "{}";
  const { validators = [] } = yield* parseConfig(text);
  if (!validators.some(({ report }) => report !== undefined)) {
    return yield* new Refusal({
      message: `No validator in ${CONFIG_PATH} names a JUnit XML report, and only a report says which tests failed.`,
      next: 'Give one a "report", such as: "command": ["pytest", "--junitxml=report.xml"], "report": "report.xml"',
    });
  }

  const updated = yield* Effect.forEach(validators, (validator) =>
    validator.report === undefined
      ? Effect.succeed(validator)
      : Effect.map(failuresOf(root, validator), (knownFailures) => ({ ...validator, knownFailures })),
  );

  if ((yield* files.readText(path)) !== text) {
    return yield* new Refusal({ message: `${CONFIG_PATH} changed while the tests ran.`, next: "Run this again." });
  }
  yield* files.write(
    path,
    editJson(
      text,
      Object.assign({}, yield* parseJson(text, CONFIG_PATH), { validators: updated }),
      yield* readStyle(root),
    ),
  );
  return updated
    .filter(({ report }) => report !== undefined)
    .map(({ id, knownFailures = [] }) => ({ id, knownFailures }));
});
