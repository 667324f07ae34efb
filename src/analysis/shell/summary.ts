import type { ParsedScript } from "unbash";
import type { Level } from "../../domain/call.ts";
import type { Classification } from "../../domain/classification.ts";
import { bodiesIn } from "./bodies.ts";
import type { Stream } from "./frame.ts";
import { isGlob, isKnown, withoutWildcardMarks } from "./holes.ts";
import { canonicalForm } from "./outline.ts";
import { RANK, READ_ONLY, type Report } from "./report.ts";

function distinct<Item>(items: ReadonlyArray<Item>, keyOf: (item: Item) => string): ReadonlyArray<Item> {
  if (items.length < 2) return items;
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** A file that was shown needs no second mention as used. */
function usedButNotShown(uses: Classification["uses"], reads: Classification["reads"]): Classification["uses"] {
  if (uses.length === 0 || reads.length === 0) return uses;
  const shown = new Set(reads.map(({ path }) => path));
  return uses.filter(({ path, op }) => op !== "read" || !shown.has(path));
}

/** A finished report. What takes a second pass over the tree is worked out only for a caller that asks. */
export class Summary implements Classification {
  readonly #command: string;
  readonly #script: ParsedScript;
  readonly level: Level = "none";
  readonly reason: string = READ_ONLY;
  readonly segments;
  readonly programs;
  readonly reads;
  readonly uses;
  readonly writes;
  readonly requests;
  readonly losses;
  readonly opaque;
  readonly gravitas;
  readonly exitOneIsAnswer;
  readonly interactive;

  constructor(command: string, script: ParsedScript, report: Report, output: Stream) {
    this.#command = command;
    this.#script = script;
    for (const { level, reason } of report.segments) {
      if (RANK[level] <= RANK[this.level]) continue;
      this.level = level;
      this.reason = reason;
    }
    const reads = output.lines
      .filter(({ path }) => isKnown(path))
      .map(({ path, whole }) => ({ path: withoutWildcardMarks(path), whole, glob: isGlob(path) }));
    this.segments = report.segments;
    this.programs = distinct(report.programs, (name) => name);
    this.reads = distinct(reads, ({ path, whole }) => whole + path);
    this.uses = distinct(usedButNotShown(report.uses, reads), ({ path, op }) => op + path);
    this.writes = distinct(
      report.writes,
      ({ path, how, from, keepsExisting }) => `${how}${path}\0${from}\0${keepsExisting}`,
    );
    this.requests = report.requests;
    this.losses = report.losses;
    this.opaque = report.opaque;
    this.gravitas = report.gravitas;
    this.exitOneIsAnswer = report.exitOneIsAnswer;
    this.interactive = report.interactive;
  }

  get canonical(): string {
    return this.#script.errors?.length ? this.#command : canonicalForm(this.#script);
  }

  get bodies(): Classification["bodies"] {
    return /<<|>(?!&\d)|tee/.test(this.#command) ? bodiesIn(this.#script) : [];
  }
}
