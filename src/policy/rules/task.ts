import { reachOf } from "../../domain/call.ts";
import { commandLine } from "../../domain/text.ts";
import { boundTargets, describe, type Rule } from "./rule.ts";

/** Changing anything needs a readable config and an open task. */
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
  if (state.task !== undefined) return undefined;
  const scope = boundTargets(call)
    .slice(0, 5)
    .flatMap(({ path }) => ["--scope", path]);
  return {
    answer: "deny",
    rule: "task",
    reason: `${describe(call)} may change files, and no task is open.`,
    next:
      scope.length === 0
        ? `Add --scope GLOB for each place that you will edit, and run by itself: ${gravitas} task start "what you are doing"`
        : `Run by itself: ${gravitas} task start "what you are doing" ${commandLine(scope)}`,
  };
};
