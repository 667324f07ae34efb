// The one reader. It checks the chain of a ledger or a receipt, asks which lines count, and folds those.
import { sha256 } from "../domain/digest.ts";
import type { Event, EventOf } from "../domain/event.ts";
import { statOf } from "../platform/files.ts";
import { type Discount, discountOf } from "../policy/counting.ts";
import { rejectedLines } from "../projections/adoption.ts";
import { evolve, initialState, type State } from "../projections/state.ts";
import type { Anchor } from "./anchor.ts";
import { type Head, sameHead } from "./chain.ts";
import { upgraded } from "./earlier-events.ts";
import { fileSource, type LineSource } from "./lines.ts";
import { type GoodLine, type Position, type Scan, scanLines, scanOfAbsent, START } from "./scan.ts";

/** A ledger folded up to a position. */
export interface Folded {
  readonly position: Position;
  readonly state: State;
}

export const NOTHING_FOLDED: Folded = { position: START, state: initialState };

/** One event as the reader meets it. */
export interface ReadEvent {
  readonly event: Event;
  /** Its line as it was written, without the line end. */
  readonly text: string;
  readonly discounted: Discount | undefined;
  readonly before: State;
  readonly after: State;
}

export interface ReadOptions {
  readonly anchor?: Anchor;
  /** The `settled` part of an earlier reading of the same bytes. */
  readonly from?: Folded;
  /** The last event to visit and fold. The chain is still checked to its end. */
  readonly until?: number;
  /** The caller will append. Its line vouches for the last one, so it must decide on a state that includes that. */
  readonly toAppend?: boolean;
  readonly visit?: (read: ReadEvent) => void;
}

export interface Reading extends Scan {
  /** The fold of the lines that count, up to any damage. */
  readonly state: State;
  /** The part that is vouched for and not past the anchor. A later reading may go on from there. */
  readonly settled: Folded;
  /** The forged lines past the anchor, which no `LinesAdopted` has rejected yet, and where each starts. */
  readonly forged: ReadonlyArray<{ readonly seq: number; readonly start: Position }>;
  /** The last line's event, if that is unvouched. */
  readonly unvouched: Event | undefined;
}

// The field is `rejected`. A search stops at each byte that is like its first, so this starts at the rarest letter.
const REJECTIONS = Buffer.from('jected":[');
const NO_REJECTIONS = Buffer.from('"rejected":[]');

/**
 * What later lines say about earlier ones, which must be known before those are folded. It parses nothing, unless a
 * line mentions a rejection or is not the one that the anchor names.
 */
const lookAhead = (lines: LineSource, anchor: Anchor | undefined, from: Position) => {
  const announced = anchor?.next;
  let anchored: Head | undefined = sameHead(from.head, announced) ? announced : anchor;
  let needsScan = false;
  let { seq } = from.head;
  for (const { bytes } of lines(from.offset)) {
    if (bytes.length === 0) continue;
    seq += 1;
    if (seq === announced?.seq && sha256(bytes) === announced.hash) anchored = announced;
    needsScan ||= seq === anchor?.seq && sha256(bytes) !== anchor.hash;
    needsScan ||= bytes.includes(REJECTIONS) && !bytes.includes(NO_REJECTIONS);
  }

  const lastAnchored = anchored?.seq ?? Infinity;
  const adoptions: Array<EventOf<"LinesAdopted">> = [];
  const onEvent = (event: Event) => {
    if (event.type === "LinesAdopted" && event.seq <= lastAnchored) adoptions.push(event);
  };
  const damage = needsScan ? scanLines(lines(from.offset), { from, anchor, onEvent }).damage : undefined;
  return { lastAnchored, rejected: rejectedLines(adoptions), isRewritten: damage?.kind === "rewritten" };
};

/** Reads up to the first damage, in constant memory. It blocks, and throws for a newer format: call it through `attempt`. */
export const foldLines = (lines: LineSource, options: ReadOptions = {}): Reading => {
  const { anchor, from = NOTHING_FOLDED, until = Infinity, toAppend = false, visit } = options;
  const { lastAnchored, rejected, isRewritten } = lookAhead(lines, anchor, from.position);
  const rejectsFoldedLine = from !== NOTHING_FOLDED && [...rejected].some((seq) => seq <= from.position.head.seq);
  if (rejectsFoldedLine) return foldLines(lines, { ...options, from: NOTHING_FOLDED });

  let { state, position: start } = from;
  let settled = from;
  let unvouched: Event | undefined;
  const forged: Array<Reading["forged"][number]> = [];

  const onEvent = (written: Event, { text, position, vouched }: GoodLine) => {
    if (written.seq > until) return;
    const event = upgraded(written);
    const before = state;
    const isPastAnchor = event.seq > lastAnchored;
    const discounted = discountOf(before, event, {
      isRejected: rejected.has(event.seq),
      isPastAnchor,
      hasHooks: anchor?.hooked === true,
      isVouched: vouched || toAppend,
      isInRewrittenChain: isRewritten,
    });
    if (discounted === undefined) state = evolve(before, event);
    visit?.({ event, text, discounted, before, after: state });

    if (vouched && !isPastAnchor) settled = { position, state };
    if (discounted === "forged" && isPastAnchor) forged.push({ seq: event.seq, start });
    unvouched = discounted === "unvouched" ? event : undefined;
    start = position;
  };
  const scan = scanLines(lines(from.position.offset), { from: from.position, anchor, onEvent });
  return { state, settled, forged, unvouched, ...scan };
};

/** As `foldLines`, for a file that may not be there. */
export const foldFile = (path: string, options: ReadOptions = {}): Reading => {
  const size = statOf(path)?.size;
  if (size === undefined) return { ...foldLines(() => []), ...scanOfAbsent(options.anchor) };
  return foldLines(fileSource(path, size), options);
};
