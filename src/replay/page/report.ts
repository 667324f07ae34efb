import * as Effect from "effect/Effect";
import type { EventOf } from "../../domain/event.ts";
import type { ReadEvent } from "../../ledger/fold.ts";
import { mayStand } from "../../policy/scope.ts";
import { rowOf } from "../describe.ts";
import { freshnessLanes } from "../freshness.ts";
import { verdictOf } from "../outcome.ts";
import type { EventRow } from "../row.ts";
import { walk } from "../walk.ts";

export interface FileUse {
  readonly path: string;
  reads: number;
  writes: number;
  refusals: number;
  /** Who changed it, as the last verdict saw it. */
  changedBy?: string;
  /** Under the contract as it stood when the file was last touched. */
  inScope: boolean;
}

const fileUses = () => {
  const files = new Map<string, FileUse>();
  const visit = ({ event, before: { task, footprint } }: ReadEvent) => {
    const use = (path: string): FileUse => {
      const found = files.get(path) ?? { path, reads: 0, writes: 0, refusals: 0, inScope: false };
      found.inScope = task !== undefined && mayStand(task, footprint)(path);
      files.set(path, found);
      return found;
    };
    if (event.type === "FileRead") use(event.path).reads += 1;
    if (event.type === "FileWritten") use(event.path).writes += 1;
    if (event.type === "CallDenied") for (const { path } of event.call.targets) use(path).refusals += 1;
    if (event.type === "VerdictReached") for (const { path, by } of event.observed.changes) use(path).changedBy = by;
  };
  return { files, visit };
};

/** Changed files are listed first, then those with a refusal. */
const weightOf = ({ writes, changedBy, refusals }: FileUse) => (writes > 0 || changedBy ? 2 : Math.min(refusals, 1));

export const reportOf = Effect.fnUntraced(function* (path: string, until: number | undefined) {
  const [freshness, uses] = [freshnessLanes(), fileUses()];
  const rows: Array<EventRow> = [];
  const runs: Array<EventOf<"ValidatorRan">> = [];
  const visit = (step: ReadEvent) => {
    rows.push(rowOf(step));
    freshness.visit(step);
    if (step.discounted) return;
    uses.visit(step);
    if (step.event.type === "ValidatorRan") runs.push(step.event);
  };
  const walked = yield* walk(path, { visit, until });
  const files = [...uses.files.values()].sort(
    (one, other) => weightOf(other) - weightOf(one) || (one.path < other.path ? -1 : 1),
  );
  return { walked, verdict: verdictOf(walked), rows, lanes: freshness.lanesAfter(walked, until), files, runs };
});

/** All that the page shows. */
export type PageContent = Effect.Success<ReturnType<typeof reportOf>>;
