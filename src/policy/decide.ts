import type { Decision, Objection } from "../domain/decision.ts";
import { consentRule } from "./rules/consent.ts";
import { destructiveRule } from "./rules/destructive.ts";
import { ledgerRule } from "./rules/ledger.ts";
import { modeRule } from "./rules/mode.ts";
import { protectedRule, unhookedInputRule } from "./rules/protected.ts";
import { readFirstRule } from "./rules/read-first.ts";
import { retryRule } from "./rules/retry.ts";
import type { Rule, Situation } from "./rules/rule.ts";
import { scopeRule } from "./rules/scope.ts";
import { taskRule } from "./rules/task.ts";
import { teamPolicyRule } from "./rules/team-policy.ts";
import { isOptedOut } from "./scope.ts";

/** A refusal that no command can lift comes before one that a command can, so that its `next` is worth running. */
const RULES: ReadonlyArray<Rule> = [
  ledgerRule,
  protectedRule,
  unhookedInputRule,
  teamPolicyRule,
  taskRule,
  modeRule,
  scopeRule,
  readFirstRule,
  retryRule,
  consentRule,
  destructiveRule,
];

/** The strictest rule wins. One question names all that the person would be agreeing to. */
const strictestObjection = (situation: Situation): Objection | undefined => {
  const asks: Array<Objection> = [];
  for (const rule of RULES) {
    const objection = rule(situation);
    if (objection?.answer === "deny") return objection;
    if (objection) asks.push(objection);
  }
  const [first] = asks;
  return first && { ...first, reason: asks.map(({ reason }) => reason).join(" ") };
};

/** The one decision on a call. The hook, `guard` and `replay` all ask this. */
export const decide = (situation: Situation): Decision => {
  const { call, state, unrecordable } = situation;
  const objection = unrecordable === undefined && isOptedOut(state) ? undefined : strictestObjection(situation);
  if (objection === undefined) return { answer: "allow" };
  const nobodyToAsk = call.nobodyToAsk || state.inForce.settings.unattended;
  return { answer: nobodyToAsk ? "deny" : objection.answer, objection };
};

/** What the agent, or the person who is asked, reads. */
export const wording = ({ answer, objection }: Exclude<Decision, { readonly answer: "allow" }>): string => {
  const why = answer === objection.answer ? "" : " Nobody can be asked here.";
  return `Gravitas (${objection.rule}): ${objection.reason}${why} ${objection.next}`;
};
