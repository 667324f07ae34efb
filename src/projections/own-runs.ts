import * as Schema from "effect/Schema";
import type { EventFor } from "../domain/event-kinds.ts";
import { Strings } from "../domain/primitives.ts";
import { callKey } from "./open-calls.ts";

/** A call of the agent's that runs validators exactly as they are pinned. */
const OwnRun = Schema.Struct({
  key: Schema.String,
  seq: Schema.Number,
  /** In milliseconds. */
  startedAt: Schema.Number,
  definitions: Strings,
  /** The digest of the tree's manifest just before it. */
  tree: Schema.String,
});
export type OwnRun = typeof OwnRun.Type;

export const OwnRuns = Schema.Struct({
  /** Those that have had no after-hook yet. */
  open: Schema.Array(OwnRun),
  /** From then on, none counts. */
  isShellAltered: Schema.Boolean,
});
export type OwnRuns = typeof OwnRuns.Type;

export const initial: OwnRuns = { open: [], isShellAltered: false };

const MOST_OPEN = 4;

export const evolve = (runs: OwnRuns, event: EventFor<"ownRuns">): OwnRuns => {
  const { open } = runs;
  if (event.type === "CallFinished")
    return open.length === 0 ? runs : { ...runs, open: open.filter(({ key }) => key !== callKey(event)) };
  const { exact: definitions, tree, altersShell } = event.checks ?? {};
  if (altersShell) return { ...runs, isShellAltered: true };
  if (definitions === undefined || tree === undefined) return runs;
  const run = { key: callKey(event.call), seq: event.seq, startedAt: Date.parse(event.at), definitions, tree };
  return { ...runs, open: [...open.slice(1 - MOST_OPEN), run] };
};
