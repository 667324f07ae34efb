import { reachOf } from "../../domain/call.ts";
import { requiresTask } from "../../domain/config.ts";
import { commandLine } from "../../domain/text.ts";
import { declaredTask } from "../../projections/task.ts";
import { boundTargets, describe, type Rule } from "./rule.ts";

/** Changing anything needs a readable config and, with `requireTask`, a task that someone has declared. */
export const taskRule: Rule = ({ call, state, gravitas }) => {
  if (reachOf(call) !== "files") return undefined;
  const { problem } = state.inForce;
  if (problem !== undefined) {
    return {
      answer: "deny",
      rule: "task",
      reason: `${describe(call)} may change files, and the config cannot be read. ${problem}`,
      next: `Ask the person to fix the config. To check it, run: ${gravitas} status`,
    };
  }
  if (!requiresTask(state.inForce.settings) || declaredTask(state)) return undefined;
  const scope = boundTargets(call)
    .slice(0, 5)
    .flatMap(({ path }) => ["--scope", path]);
  return {
    answer: "deny",
    rule: "task",
    reason: `${describe(call)} may change files, and this project requires a declared task for that.`,
    next:
      scope.length === 0
        ? `Add --scope GLOB for each place that you will edit, and run by itself: ${gravitas} task start "what you are doing"`
        : `Run by itself: ${gravitas} task start "what you are doing" ${commandLine(scope)}`,
  };
};
