import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { resolve } from "node:path";
import { Argv, ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import { LedgerError, type Problem } from "../domain/problem.ts";
import { getObject } from "../ledger/objects.ts";
import { Environment } from "../platform/environment.ts";
import { Files, stampOf } from "../platform/files.ts";
import { withVerboseGo } from "./verbose-go.ts";
import { outputReader } from "../analysis/test-output/output.ts";
import { type Execution, Processes } from "../platform/processes.ts";
import { junitResults } from "../analysis/test-output/junit.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;
const MOST_REPORT_BYTES = 256 * 1024 * 1024;

interface Ran extends Execution {
  readonly passed: boolean;
  /** The known failures that were the run's only ones. */
  readonly knownFailures?: ReadonlyArray<string> | undefined;
  /** The failed tests, if the run wrote its JUnit report. */
  readonly failedTests?: ReadonlyArray<string> | undefined;
}

const decodeLaunch = Schema.decodeUnknownSync(
  Schema.fromJsonString(Schema.Struct({ command: Argv, env: ValidatorConfig.fields.env })),
);

/** A pinned validator with its secrets put back. */
export const unmasked = Effect.fnUntraced(function* (
  root: string,
  validator: Validator,
): Effect.fn.Return<ValidatorConfig, Problem, Files> {
  if (validator.secrets === undefined) return validator;
  const bytes = yield* getObject(root, validator.secrets, sha256);
  if (bytes) return { ...validator, ...decodeLaunch(bytes.toString()) };
  return yield* new LedgerError({
    message: `The command of ${validator.id} holds a secret, and .gravitas/objects no longer has it.`,
    next: 'Run: gravitas task amend --reason "its command was lost" --reload-config',
  });
});

const execute = Effect.fnUntraced(function* (validator: ValidatorConfig, cwd: string) {
  // Node's runner takes this variable to mean that it is a child of another run, and then runs nothing.
  const variables = { ...(yield* Environment), NODE_TEST_CONTEXT: undefined, PWD: cwd, ...validator.env };
  const { command, env, listsGoTests } = yield* withVerboseGo(validator.command, variables);
  const timeoutSeconds = validator.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const reader = outputReader({ listsGoTests });
  const execution = yield* (yield* Processes).execute({ command, cwd, env, timeoutSeconds, onOutput: reader.add });
  const { noTestsRan, quietText } = reader.finish();
  return { execution: { ...execution, tail: quietText ?? execution.tail }, noTestsRan };
}, Effect.scoped);

/** Runs a validator in `folder`, which is the workspace or a copy of it, and says whether it passed. */
export const runValidator = Effect.fnUntraced(function* (folder: string, validator: ValidatorConfig) {
  const files = yield* Files;
  const cwd = resolve(folder, validator.cwd ?? ".");
  const reportPaths =
    validator.report === undefined ? [] : [resolve(cwd, validator.report), resolve(folder, validator.report)];
  const reportStamps = Effect.forEach(reportPaths, (path) => Effect.map(files.stat(path), stampOf));
  const stampsBefore = yield* reportStamps;

  const { execution, noTestsRan } = yield* execute(validator, cwd);

  // A report from an earlier run says nothing about this one.
  const written = reportPaths[(yield* reportStamps).findIndex((stamp, index) => stamp !== stampsBefore[index])];
  const report =
    written === undefined ? undefined : junitResults((yield* files.readText(written, MOST_REPORT_BYTES)) ?? "");
  const failedTests = report?.failed;
  const ran = (outcome: Pick<Ran, "passed"> & Partial<Ran>): Ran => ({ ...execution, failedTests, ...outcome });

  if (execution.exitCode === null) return ran({ passed: false });
  const ranNothing = report?.ran === 0 || (execution.exitCode === 0 && noTestsRan);
  if (ranNothing) return ran({ passed: false, note: "no tests ran" });
  if (execution.exitCode === 0) return ran({ passed: true });
  const onlyKnown = failedTests?.length && failedTests.every((name) => validator.knownFailures?.includes(name));
  return onlyKnown ? ran({ passed: true, knownFailures: failedTests }) : ran({ passed: false });
});
