// A config is never rewritten unasked, so it can fall behind the project. This finds the suites that it misses.
import * as Struct from "effect/Struct";
import type { ValidatorConfig } from "../domain/config.ts";
import { commandLine } from "../domain/text.ts";
import { isInputOf } from "../policy/evidence.ts";
import { type Check, isSuite, sameRun } from "./check.ts";
import { asValidator } from "./discover.ts";

/** `npm run test` is `npm test`. */
const spelled = (command: ReadonlyArray<string>) => `${command.join(" ").replace(/^(npm|pnpm|yarn) run /, "$1 ")} `;

/** The validator is the suite's command, perhaps with more flags, or is its script written out. */
const runs = ({ command, cwd = "." }: ValidatorConfig, suite: Check): boolean =>
  cwd === (suite.cwd ?? ".") &&
  [suite.command, ...(suite.script ? [[suite.script]] : [])].some((own) => spelled(command).startsWith(spelled(own)));

/** Whether a validator's inputs cover a suite's, tried on a file of the root, of any folder and of each check's. */
const seesAllOf = (validator: ValidatorConfig, suite: Check, discovered: ReadonlyArray<Check>): boolean => {
  const samples = ["any", "any/any", ...discovered.flatMap(({ cwd }) => (cwd ? [`${cwd}/any`] : []))];
  return samples.filter(isInputOf(suite)).every(isInputOf(validator));
};

/**
 * The suites that the config does not hold a change to: one that the project declares and no validator runs, or one
 * whose validator leaves out some of its files. A runner that was only guessed is the person's to replace.
 */
export const missingSuites = (
  discovered: ReadonlyArray<Check>,
  configured: ReadonlyArray<ValidatorConfig>,
): Array<Check> =>
  discovered.filter(isSuite).filter((suite) => {
    const running = configured.filter((validator) => runs(validator, suite));
    const isLeftOut = suite.cwd !== undefined && !configured.some(({ cwd }) => cwd === suite.cwd);
    if (running.length === 0) return suite.script !== undefined || isLeftOut;
    return !running.some((validator) => seesAllOf(validator, suite, discovered));
  });

export const describeMissing = (missing: ReadonlyArray<Check>): string => {
  const shown = missing.map(({ command, cwd }) => `\`${commandLine(command)}\`${cwd ? ` in ${cwd}` : ""}`);
  return `The config does not run ${shown.join(", ")} for every change that can break it, so work could be verified while it fails.`;
};

export const ADD_CHECKS = "Run `gravitas init --add-checks`.";

/** The scripts that could be the checks of a project that has no tests in its config, and declares none. */
export const offeredChecks = (
  discovered: ReadonlyArray<Check>,
  configured: ReadonlyArray<ValidatorConfig>,
): Array<Check> =>
  configured.some(({ required }) => required)
    ? []
    : discovered.filter((check) => check.isOffered && !configured.some((validator) => sameRun(check, validator)));

/** Adds the missing suites and the offered scripts. A validator whose tests they also run is dropped, unless the person has tuned it. */
export const withMissingSuites = (
  discovered: ReadonlyArray<Check>,
  configured: ReadonlyArray<ValidatorConfig>,
): Array<ValidatorConfig> => {
  const missing = missingSuites(discovered, configured);
  const added = missing.filter((suite) => !configured.some((validator) => runs(validator, suite)));
  const isRunByAdded = (validator: ValidatorConfig) =>
    added.length > 0 && discovered.some((check) => check.isCovered && sameRun(check, validator));
  const isTuned = ({ env, report, timeoutSeconds }: ValidatorConfig) => Boolean(env ?? report ?? timeoutSeconds);

  const validators = configured
    .filter((validator) => isTuned(validator) || !isRunByAdded(validator))
    .map((validator) => {
      const suite = missing.find((each) => runs(validator, each));
      return suite
        ? { ...Struct.omit(validator, ["inputs"]), ...(suite.inputs && { inputs: suite.inputs }) }
        : validator;
    });
  const isTaken = (id: string) => validators.some((validator) => validator.id === id);
  const freeId = (id: string): string => (isTaken(id) ? freeId(`${id}-all`) : id);
  return [
    ...validators,
    ...[...added, ...offeredChecks(discovered, configured)].map((suite) =>
      asValidator({ ...suite, id: freeId(suite.id) }),
    ),
  ];
};
