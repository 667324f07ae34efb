// The config's lists of known failures.
import * as Effect from "effect/Effect";
import { type Config, CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import { Refusal } from "../domain/problem.ts";
import { ensureGravitasFolder } from "../ledger/layout.ts";
import { readObject, rewriteJson } from "../managed-files/json-file.ts";
import { readStyle } from "../managed-files/style.ts";
import { Files } from "../platform/files.ts";
import { listedName } from "../policy/failures.ts";
import { judgeRun } from "../policy/runs.ts";
import { runValidator } from "./run.ts";
import { leftUnrun, toolsOf } from "./steps.ts";

/** By validator id. */
export type KnownFailures = ReadonlyMap<string, ReadonlyArray<string>>;

export const cannotRecord = (id: string, cause: string, next: string) =>
  new Refusal({ message: `${id} ${cause}, so nothing was recorded.`, next });

export const noTestResults = () =>
  new Refusal({
    message: "No validator says which of its tests failed: none runs a known runner or names a JUnit XML report.",
    next: `Give one a "report" in ${CONFIG_PATH}, such as: "command": ["phpunit", "--log-junit", "report.xml"], "report": "report.xml"`,
  });

/** The tests that fail now, or `undefined` for a validator that runs none that can be told apart, such as a linter. */
export const failingNow = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig) {
  const { id, report } = validator;
  let known: ReadonlyArray<string> = [];
  // In a chain of runners, each starts only once the failures of those before it are known.
  for (;;) {
    const run = yield* runValidator(root, { ...validator, knownFailures: known });
    if (run.tests === undefined && report === undefined) return undefined;
    const failed = [...new Set([...known, ...(run.report?.failed ?? []).map(listedName)])].sort();
    const { note } = judgeRun({ ...validator, knownFailures: failed }, run);
    if (note !== undefined)
      return yield* cannotRecord(id, `gave no result (${note})`, "Get it to run, then try again.");
    if (run.tests === undefined) {
      return yield* cannotRecord(
        id,
        `wrote no JUnit report to ${report}`,
        "Add the runner's JUnit option to its command.",
      );
    }
    const mayHideTests = run.exitCode !== 0 && leftUnrun(yield* toolsOf(root, validator), run.launches) === "tests";
    if (!mayHideTests || failed.length === known.length) return failed;
    known = failed;
  }
});

const withKnown = <Validator extends { readonly id: string }>(validator: Validator, known: KnownFailures) => {
  const names = known.get(validator.id);
  return names ? { ...validator, knownFailures: unlessEmpty(names) } : validator;
};

/**
 * Reads the config, and gives the way to write known failures to it, which keeps its comments and all else in it.
 * `listed` are the validators to write if it has none.
 */
export const openConfig = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const path = `${root}/${CONFIG_PATH}`;
  const text = yield* files.readText(path);
  const saved: Pick<Config, "validators"> = yield* readObject(path);

  return Effect.fnUntraced(function* (known: KnownFailures, listed: ReadonlyArray<ValidatorConfig>) {
    if ((yield* files.readText(path)) !== text) {
      return yield* new Refusal({ message: `${CONFIG_PATH} changed while the tests ran.`, next: "Run this again." });
    }
    const hasNone = [...known.values()].every((names) => names.length === 0);
    if (hasNone && !saved.validators?.some(({ knownFailures }) => knownFailures)) return;
    const validators = (saved.validators ?? listed).map((validator) => withKnown(validator, known));
    const updated = JSON.parse(JSON.stringify({ ...saved, validators }));
    const rewrite = rewriteJson(path, () => Effect.succeed(updated), yield* readStyle(root));
    yield* ensureGravitasFolder(root);
    yield* files.write(path, (yield* rewrite(text ?? "")) ?? "");
  });
});
