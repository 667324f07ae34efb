import * as HashMap from "effect/HashMap";
import { someOf } from "../domain/text.ts";
import { banned } from "../projections/retries.ts";
import type { State } from "../projections/state.ts";
import { callText } from "./describe.ts";
import type { Lane } from "./freshness.ts";

const sorted = <Value>(map: HashMap.HashMap<string, Value>) =>
  Array.from(HashMap.entries(map)).sort(([one], [other]) => (one < other ? -1 : 1));

/** Every projection as plain data, in an order that depends on nothing but the ledger. */
export const projectionsOf = (state: State, lanes: ReadonlyArray<Lane>) => {
  const readSet: Record<string, Array<{ path: string; whole: boolean }>> = Object.create(null);
  for (const [key, { whole }] of sorted(state.readSet)) {
    const space = key.indexOf(" ");
    (readSet[key.slice(0, space)] ??= []).push({ path: key.slice(space + 1), whole });
  }
  const { engaged, sendBacks } = state.stops;
  return {
    task: state.task ?? null,
    criteria: lanes
      .filter(({ endedAt }) => endedAt === undefined)
      .map(({ id, statement, changes }) => ({ id, statement, ...changes.at(-1) })),
    readSet,
    written: sorted(state.footprint.named).map(([path]) => path),
    banned: banned(state.retries)
      .map(({ call }) => ({ fingerprint: call.fingerprint, call: callText(call) }))
      .sort((one, other) => (one.fingerprint < other.fingerprint ? -1 : 1)),
    openCalls: state.openCalls.map(callText),
    subagents: state.activity.subagents,
    stops: { engaged, sendBacks },
    settings: state.inForce.settings,
    policy: state.inForce.policy ?? null,
  };
};

const listed = (items: ReadonlyArray<string>) => someOf(items, 20) || "none";

export const projectionLines = ({
  task,
  criteria,
  readSet,
  written,
  banned: bans,
  openCalls,
  stops,
}: ReturnType<typeof projectionsOf>) => [
  `  Task: ${task ? `${task.contract.objective} (${task.contract.mode}; scope: ${listed(task.contract.scope)})` : "none"}`,
  ...criteria.map(({ id, status, cause, seq }) => `  ${id}: ${status} since event ${seq}, when ${cause}`),
  ...Object.entries(readSet).map(
    ([actor, files]) =>
      `  Known to ${actor}: ${listed(files.map(({ path, whole }) => (whole ? path : `${path} (part)`)))}`,
  ),
  `  Written: ${listed(written)}`,
  `  Banned retries: ${listed(bans.map(({ call }) => call))}`,
  `  Calls under way: ${listed(openCalls)}`,
  `  Stop gate: ${stops.engaged ? "engaged" : "not engaged"}, ${stops.sendBacks} sent back for this prompt`,
];
