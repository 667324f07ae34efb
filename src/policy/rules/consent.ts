import type { CallFacts } from "../../domain/call.ts";
import { commands } from "../../domain/commands.ts";
import type { GravitasRequest } from "../../domain/gravitas-use.ts";
import { commandLine } from "../../domain/text.ts";
import type { State } from "../../projections/state.ts";
import { openTask } from "../../projections/task.ts";
import { waiversFor } from "../waivers.ts";
import type { Rule } from "./rule.ts";

/** The consent that the table of commands calls for, whatever the contract says. */
const standingConsent = ({ name, mayHave, hasOn }: GravitasRequest): Array<string> => {
  if (name === undefined) return ["run a Gravitas command whose name only a run would show"];
  const consent = commands().get(name)?.consent;
  if (consent === undefined || consent.unless?.some((flag) => hasOn.includes(flag))) return [];
  return (consent.when?.some((flag) => mayHave.includes(flag)) ?? true) ? [consent.to] : [];
};

/** The call as it is recorded: each of its `gravitas` commands has what the person would be agreeing to, if anything. */
export const withConsents = (call: CallFacts, state: State): CallFacts => {
  if (call.gravitas === undefined) return call;
  const gravitas = call.gravitas.map((use) => {
    const { request } = use;
    const waivers = request?.loosening ? waiversFor(state, openTask(state), request.loosening, "agent") : [];
    const wanted = request ? [...standingConsent(request), ...waivers] : [];
    // The command is kept only for the person who is asked, since it may hold a body that the ledger leaves out.
    return wanted.length > 0 ? { ...use, consent: wanted } : { ...use, consent: undefined, command: undefined };
  });
  return { ...call, gravitas };
};

/** The `gravitas` commands that only the person may approve. */
export const consentRule: Rule = ({ call, state, gravitas }) => {
  const asking = withConsents(call, state).gravitas?.filter(({ consent }) => consent !== undefined) ?? [];
  if (asking.length === 0) return undefined;
  const session =
    state.activity.session === undefined ? "" : `GRAVITAS_SESSION=${commandLine([state.activity.session])} `;
  return {
    answer: "ask",
    rule: "consent",
    reason: `The agent asks for consent to ${asking.flatMap(({ consent }) => consent).join("; and to ")}.`,
    next: `The person can also run it in their own terminal: ${session}${asking[0]?.command ?? gravitas}`,
  };
};
