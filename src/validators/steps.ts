// What a validator's steps say about its tests.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { type Tool, toolOf } from "../analysis/scripts/tools.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import { stepsRunBy } from "../project/validator-scripts.ts";
import type { RunnerLaunch } from "./run.ts";

/** The programs that a validator runs, in order, as far as its scripts and recipes show them. */
export const toolsOf = (root: string, validator: ValidatorConfig) =>
  Effect.map(stepsRunBy(root, validator), (steps) => steps.filter(({ isCall }) => !isCall).map(toolOf));

/** These run other runners, or one for each package or module, and stop at the first that fails. So does Cargo. */
const RUNS_SEVERAL = /^(?:tox|nox|mvn|gradle|cargo:)/;
const GIVES_UP = /^(?:-[a-z]?x[a-z]*|-b|-f|--bail|--exitfirst|--maxfail|--?failfast)(?:=|$)/;

/** Whether a run that failed in its tests surely left nothing unrun: its last step was the runner, which does not give up. */
export const endsWithItsTests = (tools: ReadonlyArray<Tool>, launches: ReadonlyArray<RunnerLaunch>): boolean => {
  // Only a known runner is made to pass over known failures, so another run would get no further than this one.
  if (launches.length === 0) return true;
  const isLaunched = ({ name }: Tool) =>
    launches.some(
      ({ command }) =>
        name === `node ${command.at(-1)}` || posix.basename(name) === posix.basename(command.at(-1) ?? ""),
    );
  const runners = tools.filter((tool) => tool.role === "tests" || (tool.role === "script" && isLaunched(tool)));
  const last = tools.findLast(({ role }) => role !== "chore");
  if (last === undefined || runners.at(-1) !== last || runners.length !== launches.length) return false;
  return !RUNS_SEVERAL.test(last.name) && !last.args.some((word) => GIVES_UP.test(word));
};
