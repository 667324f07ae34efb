import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { resolve } from "node:path";
import { withoutNarrowing } from "../analysis/weakening/configs/variables.ts";
import { Argv, ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import { type FileError, LedgerError } from "../domain/problem.ts";
import { getObject } from "../ledger/objects.ts";
import { Environment } from "../platform/environment.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import { outputReader } from "../analysis/test-output/output.ts";
import { Processes } from "../platform/processes.ts";
import { pastKnownFailures } from "./maven.ts";
import { watchReports } from "./reports.ts";
import { resultsOf } from "./results.ts";
import { placeHooks } from "./runners/hooks.ts";
import { launchOf, placedIn } from "./runners/launches.ts";
import { recordsIn } from "./runners/records.ts";

export type { RunnerLaunch } from "./runners/launches.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;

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

export interface RunOptions {
  /** Test files, from the workspace's root. A known runner leaves out the others that it would have run. */
  readonly only?: ReadonlyArray<string>;
  /** No snapshot is written, as none is with `only`. */
  readonly isTrial?: boolean;
  /** Gets its output as it comes. */
  readonly onOutput?: (chunk: Buffer) => void;
}

const execute = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig, options: RunOptions) {
  const { only, isTrial } = options;
  const { knownFailures = [], timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = validator;
  const cwd = resolve(root, validator.cwd ?? ".");
  const inherited = Object.entries(yield* Environment).filter(([name]) => validator.env?.[name] === undefined);
  const { variables, dropped } = withoutNarrowing(Object.fromEntries(inherited));
  // Node's runner takes this variable to mean that it is a child of another run, and then runs nothing.
  const env = { ...variables, NODE_TEST_CONTEXT: undefined, PWD: cwd, ...validator.env };
  const plain = { command: validator.command, cwd, env };
  const request = { root, only, knownFailures, keepsSnapshots: isTrial === true || only !== undefined };
  // A temp folder that cannot be written is no reason to fail a run.
  const hooks = yield* placeHooks(request, plain).pipe(orIfUnreadable(undefined));
  const launch = hooks ?? plain;
  const reader = outputReader();
  const onOutput = (chunk: Buffer) => {
    reader.add(chunk);
    options.onOutput?.(chunk);
  };
  const { note, ...execution } = yield* (yield* Processes).execute({ ...launch, timeoutSeconds, onOutput });
  const records = hooks ? yield* recordsIn(hooks.folder) : [];
  const launches = records.map(({ start }) => launchOf(root, validator, env, start));
  return { ...execution, ending: note, signs: reader.finish(), records, launches, dropped };
}, Effect.scoped);

const runOnce = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig, options: RunOptions) {
  const writtenCases = yield* watchReports(root, validator);
  const { records, signs, ...execution } = yield* execute(root, validator, options);
  const { knownFailures = [] } = validator;
  return { ...execution, ...resultsOf({ records, junit: yield* writtenCases, output: signs, knownFailures }) };
});

/** Runs a validator in `folder`, which is the workspace or a copy of it, and reports what came of it. */
export const runValidator = Effect.fnUntraced(function* (
  folder: string,
  validator: ValidatorConfig,
  options: RunOptions = {},
) {
  const root = yield* (yield* Files).realPath(folder);
  return yield* pastKnownFailures(root, placedIn(root, validator), (placed) => runOnce(root, placed, options));
});
