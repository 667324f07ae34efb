import { sha256 } from "../domain/digest.ts";
import type { Event, EventOf } from "../domain/event.ts";
import type { Anchor } from "../ledger/anchor.ts";
import type { Head } from "../ledger/line.ts";
import { fileLines } from "../ledger/lines.ts";
import { type Position, scanFile } from "../ledger/scan.ts";
import { rejectedLines } from "../projections/adoption.ts";

/** What the rest of a ledger says about its earlier lines. A replay shows lines as it goes, so it must know first. */
export interface Ahead {
  /** The anchor's head, or that of the append which it announced, if that landed. */
  readonly anchored: Head | undefined;
  readonly rejected: ReadonlySet<number>;
  /** The chain does not lead to the anchor, so any of its lines may be the one that was changed. */
  readonly isRewritten: boolean;
}

const REJECTIONS = Buffer.from('"rejected":[');
const NO_REJECTIONS = Buffer.from('"rejected":[]');

/** It parses nothing, unless a line mentions a rejection or is not the one that the anchor names. */
export const lookAhead = (path: string, anchor: Anchor | undefined, from: Position): Ahead => {
  let anchored: Head | undefined = anchor;
  let needsScan = false;
  let { seq } = from.head;
  for (const { bytes } of fileLines(path, from.offset)) {
    if (bytes.length === 0) continue;
    seq += 1;
    if (seq === anchor?.seq && sha256(bytes) !== anchor.hash) needsScan = true;
    if (seq === anchor?.next?.seq && sha256(bytes) === anchor.next.hash) anchored = anchor.next;
    needsScan ||= bytes.includes(REJECTIONS) && !bytes.includes(NO_REJECTIONS);
  }

  const adoptions: Array<EventOf<"LinesAdopted">> = [];
  const onEvent = (event: Event) => {
    if (event.type === "LinesAdopted" && event.seq <= (anchored?.seq ?? Infinity)) adoptions.push(event);
  };
  const damage = needsScan ? scanFile(path, { from, anchor, onEvent }).damage : undefined;
  return { anchored, rejected: rejectedLines(adoptions), isRewritten: damage?.kind === "rewritten" };
};
