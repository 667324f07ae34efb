import type { Function as FunctionNode, ParsedScript } from "unbash";
import type { Read } from "../../domain/call.ts";
import type { ShellContext } from "../../domain/classification.ts";
import { limits } from "../../domain/limits.ts";
import { derivedFrom, UNKNOWN } from "./holes.ts";
import type { WalkReport } from "./report.ts";

/** A variable that is set once `shift` or `set --` has changed what `$1` means. */
export const SHIFTED = "shifted parameters";

interface FolderStack {
  readonly cwd: string;
  readonly below: FolderStack | undefined;
}

/** What a shell remembers between commands. A child sees its parent's variables without copying them. */
export class ShellScope {
  readonly #parent: ShellScope | undefined;
  #variables: Map<string, string> | undefined;
  cwd: string;
  /** Where the shell still is if a `cd` failed and nothing checked. */
  cwdIfFailed: string | undefined;
  /** The folders that `pushd` has left. */
  pushed: FolderStack | undefined;
  /** `$0`, `$1` and so on, where the text gives them. */
  parameters: ReadonlyArray<string> | undefined;

  constructor(cwd: string, parent?: ShellScope) {
    this.cwd = cwd;
    this.#parent = parent;
    this.cwdIfFailed = parent?.cwdIfFailed;
    this.pushed = parent?.pushed;
    this.parameters = parent?.parameters;
  }

  get(name: string): string | undefined {
    return this.#variables?.get(name) ?? this.#parent?.get(name);
  }

  set(name: string, value: string): void {
    (this.#variables ??= new Map()).set(name, value);
  }

  child(): ShellScope {
    return new ShellScope(this.cwd, this);
  }

  isWithin(other: ShellScope): boolean {
    return this === other || (this.#parent?.isWithin(other) ?? false);
  }

  /** Takes over from a child that has probably run, as after `&&`. Only a variable that had another value is lost. */
  adopt(likely: ShellScope): void {
    this.cwd = likely.cwd;
    this.pushed = likely.pushed;
    for (const [name, value] of likely.#variables ?? []) {
      const before = this.get(name) ?? value;
      this.set(name, before === value ? value : derivedFrom(value + before));
    }
  }

  /** Takes over from a child that may or may not have run: whatever it changed is no longer known. */
  merge(branch: ShellScope): void {
    if (branch.cwd !== this.cwd) this.cwd = UNKNOWN;
    for (const [name, value] of branch.#variables ?? []) {
      const before = this.get(name) ?? "";
      if (value !== before) this.set(name, derivedFrom(value + before));
    }
  }
}

/** Lines of the file at `path`. Those of a search may be none, or come from any file in a folder. */
export interface FileLines extends Read {
  readonly search?: { readonly cwd: string; readonly inFolder: boolean };
}

/** What flows through a pipe: its text, holes and all, and the files whose lines it carries. */
export interface Stream {
  readonly text: string;
  readonly lines: ReadonlyArray<FileLines>;
}

export const SILENCE: Stream = { text: "", lines: [] };

export function joined(streams: ReadonlyArray<Stream>): Stream {
  if (streams.length <= 1) return streams[0] ?? SILENCE;
  let text = "";
  const lines: FileLines[] = [];
  for (const stream of streams) {
    text += stream.text;
    for (const line of stream.lines) lines.push(line);
  }
  return { text, lines };
}

/** Loops, functions and variables let a short text stand for a long one. This keeps the work linear in the text. */
export class Budget {
  #left: number;

  constructor(textLength: number) {
    this.#left = 65_536 + 4 * textLength;
  }

  /** False when the work is too much. The caller then settles for less precision, on the safe side. */
  spend(characters: number): boolean {
    if (characters > this.#left) return false;
    this.#left -= characters;
    return true;
  }
}

export interface ShellFunction {
  readonly node: FunctionNode;
  readonly source: string;
  /** Only this shell and its children know it. */
  readonly scope: ShellScope;
  state: "defined" | "running" | "called";
}

/** What one classification shares. */
export interface Analysis {
  readonly context: ShellContext;
  readonly report: WalkReport;
  readonly budget: Budget;
  /** For text that is parsed again by `sh -c` or `eval`. It is separate, so that padding cannot use it up. */
  readonly scriptBudget: Budget;
  readonly functions: Map<string, ShellFunction>;
  /** What earlier segments put in files, by path. */
  readonly contents: Map<string, string>;
  /** Folders that earlier segments made. */
  readonly folders: Set<string>;
  /** The way back into the walker, for substitutions and inner shells. */
  readonly walkScript: (script: ParsedScript, frame: Frame) => Stream;
  readonly callFunction: (callee: ShellFunction, args: ReadonlyArray<string>, frame: Frame) => Stream;
}

/** Where a piece of syntax is being followed. */
export interface Frame {
  readonly analysis: Analysis;
  /** The text that node positions refer to. */
  readonly source: string;
  readonly scope: ShellScope;
  readonly stdin: Stream | undefined;
  readonly depth: number;
  readonly remote: boolean;
}

/** Unwinds the walk. It never leaves `classify`. */
export class TooDeep extends Error {}

/** Spelt out, because this runs for every command and a spread is far slower. */
export function altered(frame: Frame, changed: Partial<Frame>): Frame {
  return {
    analysis: frame.analysis,
    source: changed.source ?? frame.source,
    scope: changed.scope ?? frame.scope,
    stdin: changed.stdin ?? frame.stdin,
    depth: changed.depth ?? frame.depth,
    remote: changed.remote ?? frame.remote,
  };
}

/** The same frame in a child shell, whose variables and folder do not outlast it. */
export const inChildShell = (frame: Frame): Frame => altered(frame, { scope: frame.scope.child() });

export function deeper(frame: Frame, changed?: Partial<Frame>): Frame {
  if (frame.depth >= limits.shellNesting) throw new TooDeep();
  return altered(changed ? altered(frame, changed) : frame, { depth: frame.depth + 1 });
}
