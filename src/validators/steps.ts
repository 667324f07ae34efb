// What a validator's steps say about its tests.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { type Tool, toolOf } from "../analysis/scripts/tools.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Failures } from "../domain/run.ts";
import { stepsRunBy } from "../project/validator-scripts.ts";
import type { RunnerLaunch } from "./run.ts";

/** The programs that a validator runs, in order, as far as its scripts and recipes show them. */
export const toolsOf = (root: string, validator: ValidatorConfig) =>
  Effect.map(stepsRunBy(root, validator), (steps) => steps.filter(({ isCall }) => !isCall).map(toolOf));

/** These run other runners, or one for each module, and stop at the first that fails. */
const RUNS_SEVERAL = /^(?:tox|nox|mvn|gradle)$/;
const GIVES_UP = /^(?:-[a-z]?x[a-z]*|-b|-f|--bail|--exitfirst|--maxfail|--?failfast)(?:=|$)/;

const givesUp = ({ name, args }: Tool): boolean => RUNS_SEVERAL.test(name) || args.some((word) => GIVES_UP.test(word));

const fileNamed = (text = "") => posix.basename(text.replace(/.* /, ""));

/** What a run that failed in its tests may have left unrun. Nothing, if its last step was a runner that goes on to the end. */
export const leftUnrun = (
  tools: ReadonlyArray<Tool>,
  launches: ReadonlyArray<RunnerLaunch>,
): Failures["mayHideMore"] => {
  // Only Maven and the known runners are made to pass over known failures. Any other would get no further next time.
  if (launches.length === 0) return tools.some(({ name }) => name === "mvn") ? "tests" : undefined;
  const isTestScript = ({ role, name }: Tool) =>
    role === "script" && launches.some(({ command }) => fileNamed(command.at(-1)) === fileNamed(name));
  const runners = tools.filter((tool) => tool.role === "tests" || isTestScript(tool));
  const last = runners.at(-1);
  if (last === undefined || runners.length !== launches.length || givesUp(last)) return "tests";
  const later = tools.slice(tools.indexOf(last) + 1);
  if (later.some(({ role }) => role === "script")) return "tests";
  return later.length > 0 ? "checks" : undefined;
};
