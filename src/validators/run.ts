import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { resolve } from "node:path";
import { Argv, ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import { type FileError, LedgerError } from "../domain/problem.ts";
import { getObject } from "../ledger/objects.ts";
import { Environment } from "../platform/environment.ts";
import { Files, stampOf, textAt } from "../platform/files.ts";
import { withVerboseGo } from "./verbose-go.ts";
import { outputReader } from "../analysis/test-output/output.ts";
import { Processes } from "../platform/processes.ts";
import { junitResults } from "../analysis/test-output/junit.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;
const MOST_REPORT_BYTES = 256 * 1024 * 1024;

const decodeLaunch = Schema.decodeUnknownSync(
  Schema.fromJsonString(Schema.Struct({ command: Argv, env: ValidatorConfig.fields.env })),
);

/** A pinned validator with its secrets put back. */
export const unmasked = Effect.fnUntraced(function* (
  root: string,
  validator: Validator,
): Effect.fn.Return<ValidatorConfig, FileError | LedgerError, Files> {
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
  const { note, tail, ...execution } = yield* (yield* Processes).execute({
    command,
    cwd,
    env,
    timeoutSeconds,
    onOutput: reader.add,
  });
  const { noTestsRan, quietText } = reader.finish();
  return { ...execution, ending: note, noTestsRan, tail: quietText ?? tail };
}, Effect.scoped);

/** Runs a validator in `folder`, which is the workspace or a copy of it, and reports what came of it. */
export const runValidator = Effect.fnUntraced(function* (folder: string, validator: ValidatorConfig) {
  const files = yield* Files;
  const cwd = resolve(folder, validator.cwd ?? ".");
  const reportPaths =
    validator.report === undefined ? [] : [resolve(cwd, validator.report), resolve(folder, validator.report)];
  const reportStamps = Effect.forEach(reportPaths, (path) => Effect.map(files.stat(path), stampOf));
  const stampsBefore = yield* reportStamps;

  const execution = yield* execute(validator, cwd);

  // A report from an earlier run says nothing about this one.
  const written = reportPaths[(yield* reportStamps).findIndex((stamp, index) => stamp !== stampsBefore[index])];
  const report = written === undefined ? undefined : junitResults(yield* textAt(written, MOST_REPORT_BYTES));
  return { ...execution, report };
});
