import { expect } from "vitest";
import { decide } from "../../src/policy/decide.ts";
import type { State } from "../../src/projections/state.ts";
import { START } from "./given.ts";

/** The decision on a call in a state, and the ways to say what it should be. */
export function when(state: State, call, situation = {}) {
  const decision = decide({ call, state, now: START + 60_000, gravitas: "gravitas", ...situation });
  const objects = (answer: string, rule: string, words = "") => {
    expect(decision).toMatchObject({ answer, objection: { rule } });
    expect(`${decision.objection.reason} ${decision.objection.next}`).toContain(words);
  };
  return {
    decision,
    thenAllowed: () => expect(decision).toEqual({ answer: "allow" }),
    thenDeniedBy: (rule: string, words?: string) => objects("deny", rule, words),
    thenAskedBy: (rule: string, words?: string) => objects("ask", rule, words),
  };
}
