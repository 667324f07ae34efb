import type { Event, EventOf } from "../domain/event.ts";
import { rejectedLines } from "../projections/adoption.ts";
import { evolve, initialState, type State } from "../projections/state.ts";
import { type Head } from "./line.ts";
import { type Position, type Scan, scanFile, type Scanned, START } from "./scan.ts";

/** A ledger folded up to a position. */
export interface Folded {
  readonly position: Position;
  readonly state: State;
  /** Those that rejected a line. */
  readonly adoptions: ReadonlyArray<EventOf<"LinesAdopted">>;
}

export const NOTHING_FOLDED: Folded = { position: START, state: initialState, adoptions: [] };

interface FoldOptions {
  readonly from?: Folded | undefined;
  /** The chain must extend it. Lines past it are not folded, and come back as `beyond`. */
  readonly anchor?: Head | undefined;
}

export interface Fold {
  readonly folded: Folded;
  readonly beyond: ReadonlyArray<{ readonly event: Event; readonly position: Position }>;
  readonly scan: Scan;
}

const foldOnce = (path: string, from: Folded, anchor: Head | undefined, rejected: ReadonlySet<number>): Fold => {
  let { state, position } = from;
  const adoptions = [...from.adoptions];
  const beyond: Array<Fold["beyond"][number]> = [];
  const onEvent = (event: Event, { position: after }: Scanned) => {
    if (anchor !== undefined && event.seq > anchor.seq) return void beyond.push({ event, position: after });
    if (event.type === "LinesAdopted" && event.rejected.length > 0) adoptions.push(event);
    if (!rejected.has(event.seq)) state = evolve(state, event);
    position = after;
  };
  const scan = scanFile(path, { from: position, anchor, onEvent });
  return { folded: { state, position, adoptions }, beyond, scan };
};

/** Verifies and folds a ledger or a receipt, up to its first damage. Blocking: call it through `attempt`. */
export const foldFile = (path: string, { from = NOTHING_FOLDED, anchor }: FoldOptions = {}): Fold => {
  const fold = foldOnce(path, from, anchor, rejectedLines(from.adoptions));
  if (fold.folded.adoptions.length === from.adoptions.length) return fold;
  // An adoption comes after the lines that it rejects, which were folded by then.
  return foldOnce(path, NOTHING_FOLDED, anchor, rejectedLines(fold.folded.adoptions));
};
