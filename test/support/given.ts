// Given events, when a call or a look at the files, then a decision or a verdict: all in memory.
import { newContract } from "../../src/policy/contract.ts";
import { evolve, initialState, type State } from "../../src/projections/state.ts";

/** When a history begins, in milliseconds. Its events are a second apart. */
export const START = Date.parse("2030-01-01T00:00:00.000Z");

/** A moment between the event with this place in the history, counted from 0, and the next. */
export const justAfter = (seq: number) => START + seq * 1000 + 500;

export const payload = { sha256: "payload", bytes: 1 };

/** Gives drafts their places. A draft may be a list of drafts, and may bring its own `at`. */
export const history = (...drafts) =>
  drafts
    .flat(Infinity)
    .map((draft, seq) => ({ seq, at: new Date(START + seq * 1000).toISOString(), prev: "", ...draft }));

export const given = (...drafts): State => history(...drafts).reduce(evolve, initialState);

export const TEST_VALIDATOR = { id: "test", command: ["npm", "test"], required: true };

/** A contract as `task start` makes it, in a project with one validator. */
export const contract = ({ validators = [TEST_VALIDATOR], by = "agent", reviewRequired, ...request } = {}) =>
  newContract(
    { objective: "Round the total", scope: ["src"], criteria: [], checks: [], ...request },
    { validators, reviewRequired },
    by,
  );

export const taskStarted = (request = {}, fields = {}) => ({
  type: "TaskStarted",
  contract: contract(request),
  baseline: { tree: "baseline" },
  ...fields,
});

export const configLoaded = (settings = {}, fields = {}) => ({
  type: "ConfigLoaded",
  digest: JSON.stringify(settings),
  settings,
  ...fields,
});

export const prompted = (text = "Fix it", fromPerson = true) => ({
  type: "PromptReceived",
  prompt: { sha256: text, bytes: text.length },
  fromPerson,
  payload,
});

export const fileRead = (path: string, content = "old", fields = {}) => ({
  type: "FileRead",
  actor: "main",
  path,
  content,
  whole: true,
  ...fields,
});

export const fileWritten = (path: string, content: string | undefined, fields = {}) => ({
  type: "FileWritten",
  actor: "main",
  path,
  how: "edit",
  content,
  ...fields,
});

/** An edit of an existing file of the workspace, unless `fields` say otherwise. */
export const target = (path: string, fields = {}) => ({
  path,
  how: "edit",
  zone: "workspace",
  found: "file",
  content: "old",
  ...fields,
});

export const newFile = (path: string, fields = {}) =>
  target(path, { how: "replace", found: "nothing", content: undefined, ...fields });

export const call = (fields = {}) => ({
  id: "call",
  actor: "main",
  tool: "tool",
  kind: "read",
  fingerprint: "fingerprint",
  accesses: [],
  targets: [],
  ...fields,
});

/** A file tool's call. */
export const writing = (...targets) => call({ tool: "write", kind: "write", targets });

/** A command that only reads, unless `fields` say otherwise. */
export const shell = (command: string, fields = {}) =>
  call({ tool: "shell", kind: "shell", command, fingerprint: command, level: "none", ...fields });

/** A command that may change any file. */
export const script = (command = "node script.js", fields = {}) =>
  shell(command, { level: "unknown", opaque: true, ...fields });

export const allowed = (facts) => ({ type: "CallAllowed", call: facts, payload });

export const finished = ({ actor, id }, fields = {}) => ({
  type: "CallFinished",
  actor,
  id,
  outcome: "ok",
  payload,
  ...fields,
});

/** Both hooks of a call. */
export const ran = (facts, fields = {}) => [allowed(facts), finished(facts, fields)];

/** A file tool's edit, from its before-hook to its after-hook. */
export const edited = (path: string, from: string, to: string) => {
  const facts = writing(target(path, { content: from }));
  return [allowed(facts), fileWritten(path, to), finished(facts)];
};

export const created = (path: string, content = "new") => {
  const facts = writing(newFile(path));
  return [allowed(facts), fileWritten(path, content, { how: "replace", created: true }), finished(facts)];
};
