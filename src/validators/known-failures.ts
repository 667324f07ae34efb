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

/** `undefined` for a validator that runs no tests that can be told apart, such as a linter. */
const failuresOf = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig) {
  const refusal = (cause: string, next: string) =>
    new Refusal({ message: `${validator.id} ${cause}, so nothing was recorded.`, next });
  let known: ReadonlyArray<string> = [];
  // In a chain of runners, each starts only once the failures of those before it are known.
  for (;;) {
    const run = yield* runValidator(root, { ...validator, knownFailures: known });
    if (run.tests === undefined && validator.report === undefined) return undefined;
    const failed = [...new Set([...known, ...(run.report?.failed ?? [])])].sort();
    const { passed, note } = judgeRun({ ...validator, knownFailures: failed }, run);
    if (note !== undefined) return yield* refusal(`gave no result (${note})`, "Get it to run, then try again.");
    if (run.tests === undefined) {
      return yield* refusal(
        `wrote no JUnit report to ${validator.report}`,
        "Add the runner's JUnit option to its command.",
      );
    }
    if (passed && (run.exitCode === 0 || failed.length === known.length)) return failed;
    if (failed.length === known.length) {
      return yield* refusal(`exited ${run.exitCode}, and not for a failed test`, "Fix what fails outside the tests.");
    }
    known = failed;
  }
});

/** Runs each validator, and lists in the config the tests that fail now. Its comments are kept. */
export const recordKnownFailures = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const path = `${root}/${CONFIG_PATH}`;
  const text = (yield* files.readText(path)) ?? "{}";
  const { validators = [] } = yield* parseConfig(text);
  const failures = yield* Effect.forEach(validators, (validator) => failuresOf(root, validator));
  if (failures.every((names) => names === undefined)) {
    return yield* new Refusal({
      message: `No validator in ${CONFIG_PATH} says which of its tests failed: none runs a known runner or names a JUnit XML report.`,
      next: 'Give one a "report", such as: "command": ["phpunit", "--log-junit", "report.xml"], "report": "report.xml"',
    });
  }
  const updated = validators.map((validator, index) =>
    failures[index] ? { ...validator, knownFailures: failures[index] } : validator,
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
    .filter((_, index) => failures[index] !== undefined)
    .map(({ id, knownFailures = [] }) => ({ id, knownFailures }));
});
