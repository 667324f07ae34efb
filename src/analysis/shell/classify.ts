import { Buffer } from "node:buffer";
import { parse, type ParsedScript } from "unbash";
import type { Level } from "../../domain/call.ts";
import type { Classification, ShellContext } from "../../domain/classification.ts";
import { limits } from "../../domain/limits.ts";
import { type Analysis, Budget, type Frame, ShellScope, type Stream, TooDeep } from "./frame.ts";
import { isGlob, isKnown, withoutWildcardMarks } from "./holes.ts";
import { invoke } from "./invoke.ts";
import { bodiesIn, canonicalForm } from "./outline.ts";
import { RANK, READ_ONLY, WalkReport } from "./report.ts";
import { callFunction, walkScript } from "./walk.ts";

function distinct<Item>(items: ReadonlyArray<Item>, keyOf: (item: Item) => string): ReadonlyArray<Item> {
  if (items.length < 2) return items;
  const seen = new Set<string>();
  // The set grows only with a key that is new.
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** A file that was shown needs no second mention as used. */
function usedButNotShown(uses: Classification["uses"], reads: Classification["reads"]): Classification["uses"] {
  if (uses.length === 0 || reads.length === 0) return uses;
  const shown = new Set(reads.map(({ path }) => path));
  return uses.filter(({ path, op }) => op !== "read" || !shown.has(path));
}

const named = (path: string) => ({ path: withoutWildcardMarks(path), glob: isGlob(path) });

/** A finished report. What takes a second pass over the tree is worked out only for a caller that asks. */
class Summary implements Classification {
  readonly #command: string;
  readonly #script: ParsedScript;
  readonly level: Level = "none";
  readonly reason: string = READ_ONLY;
  readonly segments;
  readonly programs;
  readonly reads;
  readonly searches;
  readonly uses;
  readonly writes;
  readonly destinations;
  readonly requests;
  readonly losses;
  readonly opaque;
  readonly gravitas;
  readonly exitOneIsAnswer;
  readonly interactive;
  readonly hasInlineCode;

  constructor(command: string, script: ParsedScript, report: WalkReport, output: Stream) {
    this.#command = command;
    this.#script = script;
    for (const { level, reason } of report.segments) {
      if (RANK[level] <= RANK[this.level]) continue;
      this.level = level;
      this.reason = reason;
    }
    const lines = output.lines.filter(({ path }) => isKnown(path));
    const reads = lines
      .filter(({ search }) => !search?.inFolder)
      .map(({ path, whole, search }) => ({ ...named(path), whole, ifMatching: search && (true as const) }));
    const searches = lines.flatMap(({ path, search }) => (search ? [{ ...named(path), cwd: search.cwd }] : []));
    this.segments = report.segments;
    this.programs = distinct(report.programs, (name) => name);
    this.reads = distinct(reads, ({ path, whole, ifMatching }) => `${whole}${ifMatching}${path}`);
    this.searches = distinct(searches, ({ path, cwd }) => `${cwd}\0${path}`);
    this.uses = distinct(usedButNotShown(report.uses, reads), ({ path, op }) => op + path);
    this.writes = distinct(
      report.writes,
      ({ path, how, from, keepsExisting }) => `${how}${path}\0${from}\0${keepsExisting}`,
    );
    this.destinations = distinct(report.destinations, (path) => path);
    this.requests = report.requests;
    this.losses = report.losses;
    this.opaque = report.opaque;
    this.gravitas = report.gravitas;
    this.exitOneIsAnswer = report.exitOneIsAnswer;
    this.interactive = report.interactive;
    this.hasInlineCode = report.hasInlineCode;
  }

  get canonical(): string {
    return this.#script.errors?.length ? this.#command : canonicalForm(this.#script);
  }

  get bodies(): Classification["bodies"] {
    return /<<|>(?!&\d)|tee/.test(this.#command) ? bodiesIn(this.#script) : [];
  }
}

const CMDLET = /\b(Get|Set|New|Remove|Invoke|Test|Clear|ForEach)-[A-Z]\w|\biex\b/;

function refusal(command: string, refused: string): Classification {
  return {
    level: "unknown",
    reason: refused,
    refused,
    segments: [],
    programs: [],
    reads: [],
    searches: [],
    uses: [],
    writes: [],
    destinations: [],
    requests: [],
    losses: [],
    opaque: true,
    gravitas: [],
    canonical: command,
    bodies: [],
    exitOneIsAnswer: false,
    interactive: false,
    hasInlineCode: false,
  };
}

function follow(script: ParsedScript, source: string, context: ShellContext, report: WalkReport): Stream {
  const analysis: Analysis = {
    context,
    report,
    budget: new Budget(source.length),
    scriptBudget: new Budget(source.length),
    functions: new Map(),
    folders: new Set(),
    contents: new Map(),
    walkScript,
    callFunction,
  };
  const frame: Frame = {
    analysis,
    source,
    scope: new ShellScope(context.cwd),
    stdin: undefined,
    depth: 0,
    remote: false,
  };
  const output = walkScript(script, frame);
  // On Windows a host's shell may be PowerShell, whose blocks and brackets are not Bash.
  if (script.errors?.length && CMDLET.test(source) && !source.includes("<<")) {
    invoke(["pwsh", "-c", source], report.open(source), frame);
  }
  // A host's shell may outlive this text, so a function counts even if nothing here calls it.
  for (const callee of analysis.functions.values()) if (callee.state === "defined") callFunction(callee, [], frame);
  return output;
}

/** A byte order mark or a carriage return would become part of a name. The stand-ins keep every position. */
function withPlainLineEnds(command: string): string {
  const text = command.startsWith("\ufeff") ? ` ${command.slice(1)}` : command;
  return text.includes("\r\n") ? text.replaceAll("\\\r\n", " \\\n").replaceAll("\r\n", "\n\n") : text;
}

/** Says what a command evidently reads, writes and risks, from its text alone. It does no I/O and never throws. */
export function classify(command: string, context: ShellContext): Classification {
  if (Buffer.byteLength(command) > limits.commandBytes) return refusal(command, "it is longer than 1 MiB");
  const source = withPlainLineEnds(command);
  const report = new WalkReport();
  try {
    const script = parse(source);
    return new Summary(command, script, report, follow(script, source, context, report));
  } catch (error) {
    // A RangeError is the stack running out, on a form of nesting that the parser itself does not bound.
    if (!(error instanceof TooDeep || error instanceof RangeError)) throw error;
    return refusal(command, `it nests more than ${limits.shellNesting} levels deep`);
  }
}
