// Builders for the events that test/support/given.ts has none for.
import { contract, payload, shell } from "../support/given.ts";

const objection = (answer: string) => ({ answer, rule: "destructive", reason: "It loses work.", next: "Keep it." });

export const asked = (facts) => ({ type: "CallAsked", call: facts, objection: objection("ask"), payload });
export const denied = (facts) => ({ type: "CallDenied", call: facts, objection: objection("deny"), payload });
export const stopped = (answer = "released", fields = {}) => ({ type: "StopAnswered", answer, payload, ...fields });
export const hookReceived = (event = "PreInvocation") => ({ type: "HookReceived", actor: "main", event, payload });
export const subagentStarted = (actor: string) => ({ type: "SubagentStarted", actor });
export const subagentStopped = (actor: string) => ({ type: "SubagentStopped", actor, payload });
export const linesAdopted = (...rejected: Array<number>) => ({ type: "LinesAdopted", from: 0, to: 9, rejected });

/** A shell call of one `gravitas` command. `use` adds to what the hook recorded of that command. */
export const gravitas = (subcommand: string, fields = {}, use = {}) =>
  shell(`gravitas ${subcommand}`, { gravitas: [{ subcommand, argv: subcommand, ...use }], ...fields });

export const amended = (request = {}, fields = {}) => ({
  type: "TaskAmended",
  contract: contract(request),
  reason: "It needs more",
  ...fields,
});

export const delegated = (id: string, fields = {}) => ({
  type: "TaskDelegated",
  child: { id, objective: "Help", mode: "implement", scope: ["src"], criteria: [], ...fields },
});

const execution = { definition: "test", command: ["npm", "test"], durationMs: 1, output: payload };

export const validatorRan = (result: string, inputs: string, fields = {}) => ({
  type: "ValidatorRan",
  validator: "test",
  ...execution,
  exitCode: result === "FAIL" ? 1 : 0,
  result,
  inputs,
  ...fields,
});

export const reproRan = (fields = {}) => ({
  type: "ReproRan",
  reproducer: "repro",
  criteria: [],
  ...execution,
  exitCode: 0,
  passed: true,
  tree: "tree",
  ...fields,
});

export const trialFacts = (fields = {}) => ({
  hasTests: true,
  ...empty("files", "redTests", "oldTests", "oldTestFiles", "oldConfigs", "lostTests"),
  ...empty("earlyExits", "silenced", "doubts"),
  ...fields,
});

export const trialsRan = (content: string, facts = {}) => ({
  type: "TrialsRan",
  content,
  durationMs: 1,
  facts: trialFacts(facts),
});

export const probeRan = (tried: number) => ({ type: "ProbeRan", tree: "tree", tried, unnoticed: [] });

export const reviewed = (accepted: boolean) => ({
  type: "ReviewRecorded",
  tree: "tree",
  accepted,
  confidence: 1,
  members: [],
  objections: [],
});

const empty = (...lists: Array<string>) => Object.fromEntries(lists.map((list) => [list, []]));

export const verdictReached = (verdict: string, by = "prove", changes = []) => ({
  type: "VerdictReached",
  by,
  verdict: {
    verdict,
    ...empty("gaps", "criteria", "validators", "changed", "changedByOthers"),
    ...empty("waivers", "knownFailures", "changedExpectations", "support"),
  },
  observed: {
    tree: "tree",
    inputs: {},
    changes,
    ...empty("ignoredWrites", "weakenings", "changedExpectations", "policyBreaches"),
  },
});
