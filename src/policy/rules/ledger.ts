import { actsWhileRunning, reachOf } from "../../domain/call.ts";
import { describe, type Rule } from "./rule.ts";

/** While nothing can be recorded, only what changes nothing goes on. */
export const ledgerRule: Rule = ({ call, unrecordable }) => {
  if (unrecordable === undefined || !(reachOf(call) === "files" || actsWhileRunning(call))) return undefined;
  return {
    answer: "deny",
    rule: "ledger",
    reason: `${describe(call)} may change something, and cannot be recorded. ${unrecordable.message}`,
    next: unrecordable.next,
  };
};
