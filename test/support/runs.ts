import * as Effect from "effect/Effect";
import { testId } from "../../src/domain/run.ts";
import { Environment } from "../../src/platform/environment.ts";
import { judgeRun } from "../../src/policy/runs.ts";
import { runValidator } from "../../src/validators/run.ts";
import { runPromise } from "./platform.ts";

/** Runs a validator, or a line of shell, in a scratch project. `results` has a line for each test, sorted. */
export const runIn = async ({ root, env }, given: string | object, options = {}) => {
  const validator = { id: "test", ...(typeof given === "string" ? { command: ["sh", "-c", given] } : given) };
  const run = await runPromise(Effect.provideService(runValidator(root, validator, options), Environment, env));
  const results = run.tests?.map((test) => `${test.outcome} ${testId(test)}`).sort();
  return { ...run, ...judgeRun(validator, run), results };
};
