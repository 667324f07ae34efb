import type { Level, Request } from "../../domain/call.ts";
import type { Classification, Loss, Segment } from "../../domain/classification.ts";
import type { FileLines } from "./frame.ts";
import { displayed, isGlob, isKnown, withoutWildcardMarks } from "./holes.ts";

export const RANK: Readonly<Record<Level, number>> = { none: 0, write: 1, mutation: 2, unknown: 3, destructive: 4 };

export const READ_ONLY = "it only reads";

/** A segment while it is being judged. The worst finding wins, and the first of equals gives the reason. */
export class OpenSegment implements Segment {
  readonly text: string;
  level: Level = "none";
  reason = READ_ONLY;

  constructor(text: string) {
    this.text = displayed(text);
  }

  raise(level: Level, reason: string): void {
    if (RANK[level] <= RANK[this.level]) return;
    this.level = level;
    this.reason = displayed(reason);
  }
}

/** Collects what the walk finds. */
export class WalkReport {
  readonly segments: OpenSegment[] = [];
  readonly uses: Array<Classification["uses"][number]> = [];
  readonly writes: Array<Classification["writes"][number]> = [];
  readonly destinations: string[] = [];
  readonly programs: string[] = [];
  readonly requests: Request[] = [];
  readonly losses: Loss[] = [];
  readonly gravitas: Array<Classification["gravitas"][number]> = [];
  opaque = false;
  interactive = false;
  hasInlineCode = false;
  exitOneIsAnswer = false;

  open(text: string): OpenSegment {
    const segment = new OpenSegment(text);
    this.segments.push(segment);
    return segment;
  }

  use(path: string, op: "read" | "list" | "execute"): void {
    if (isKnown(path)) this.uses.push({ path: withoutWildcardMarks(path), op, glob: isGlob(path) });
  }

  /** These lines went into a file, a variable or another program, and perhaps no further. */
  useUnseen(lines: ReadonlyArray<FileLines>): void {
    for (const { path, search } of lines) if (!search?.inFolder) this.use(path, "read");
  }

  giveUp(segment: OpenSegment, reason: string): void {
    segment.raise("unknown", reason);
    this.opaque = true;
  }

  lose(segment: OpenSegment, loss: Loss): void {
    segment.raise("destructive", loss.reason);
    this.losses.push(loss);
    this.opaque ||= loss.discards === undefined && loss.leasedBranches === undefined;
  }
}
