import { reachOf } from "../../domain/call.ts";
import { isReadOnly } from "../../domain/contract.ts";
import { boundsOf, boundTargets, describe, type Rule } from "./rule.ts";

export const modeRule: Rule = (situation) => {
  const { call, checks, gravitas } = situation;
  if (checks?.onlyValidators && boundTargets(call).length === 0) return undefined;
  const readOnly = boundsOf(situation).find(({ mode }) => isReadOnly(mode));
  if (readOnly === undefined || !(reachOf(call) === "files" || call.kind === "code")) return undefined;
  return {
    answer: "deny",
    rule: "mode",
    reason: `${describe(call)} may change files, and the task's mode is ${readOnly.mode}, which is read-only.`,
    next: readOnly.child
      ? `Report what you found instead, and run: ${gravitas} task handoff ${readOnly.child}`
      : `If the person asked for a change, run: ${gravitas} task amend --reason "why it is needed" --mode implement`,
  };
};
