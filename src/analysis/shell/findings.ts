import type { Write } from "../../domain/call.ts";
import type { Discard, ShellWrite } from "../../domain/classification.ts";

/** One run of a program. Its words may hold holes. */
export interface ProgramRun {
  /** Without folder or `.exe`. */
  readonly name: string;
  readonly args: ReadonlyArray<string>;
  /** Absent when nothing is piped or redirected into it. */
  readonly stdin: string | undefined;
}

/** Where an inner command runs, when that differs from its wrapper. */
export interface RunPlace {
  readonly cwd?: string;
  /** On another machine or in a container, where paths are not local files. */
  readonly remote?: boolean;
  /** It does not get the wrapper's input. */
  readonly detached?: boolean;
  /** In the calling shell, so that a `cd` lasts. */
  readonly inPlace?: boolean;
  /** The wrapper passes on only some of its output, or as good as none. */
  readonly output?: "trimmed" | "hidden";
  /** What it does if the tables do not know it, in place of counting as an unknown program. */
  readonly orElse?: ShellFinding;
}

/** One fact about an invocation. Paths are as written. An invocation with no findings is read-only. */
export type ShellFinding =
  | { readonly kind: "shows"; readonly path: string; readonly whole: boolean }
  | { readonly kind: "searches"; readonly path: string; readonly inFolder: boolean }
  | { readonly kind: "uses"; readonly path: string; readonly op: "read" | "list" | "execute" }
  | ({ readonly kind: "writes" } & ShellWrite)
  | { readonly kind: "generates"; readonly path: string }
  | { readonly kind: "changes"; readonly reason: string; readonly opaque: boolean }
  | { readonly kind: "unknown"; readonly reason: string }
  | {
      readonly kind: "loses";
      readonly reason: string;
      readonly discards?: ReadonlyArray<Discard>;
      readonly leasedBranches?: ReadonlyArray<string>;
      /** The harm stays within the repository that it runs in. */
      readonly staysInRepository?: boolean;
    }
  | { readonly kind: "requests"; readonly url: string; readonly method: string }
  | { readonly kind: "sends"; readonly text: string; readonly files: ReadonlyArray<string> }
  | { readonly kind: "prints"; readonly text: string }
  | { readonly kind: "assigns"; readonly name: string; readonly value: string }
  | {
      readonly kind: "enters";
      readonly path: string;
      readonly lasting: boolean;
      readonly stack?: "push" | "pop";
    }
  | { readonly kind: "runs"; readonly argv: ReadonlyArray<string>; readonly place: RunPlace }
  /** Words that the program may or may not run as a command. Only what they would lose counts. */
  | { readonly kind: "mayRun"; readonly argv: ReadonlyArray<string> }
  | {
      readonly kind: "interprets";
      readonly script: { readonly text: string } | { readonly file: string };
      /** `$0`, `$1` and so on. */
      readonly parameters: ReadonlyArray<string>;
      readonly place?: RunPlace;
    }
  | { readonly kind: "gravitas"; readonly program?: string; readonly argv: ReadonlyArray<string> }
  | { readonly kind: "answers" | "interactive" | "inlineCode" };

export type Findings = ReadonlyArray<ShellFinding>;
export type Program = (invocation: ProgramRun) => Findings;
/** Each key is one or more names with spaces between them. */
export type ProgramTable = Readonly<Record<string, Program>>;

type Paths = ReadonlyArray<string>;

/** The files' lines reach the output. `-`, or no file at all, is standard input. */
export const shows = (paths: Paths, whole = false): Findings =>
  (paths.length > 0 ? paths : ["-"]).map((path) => ({ kind: "shows", path, whole }));

/** The matching lines of these files, or of the files in these folders, reach the output. */
export const searches = (paths: Paths, inFolder: boolean): Findings =>
  paths.map((path) => ({ kind: "searches", path, inFolder }));

export const reads = (paths: Paths): Findings => paths.map((path) => ({ kind: "uses", path, op: "read" }));

export const lists = (paths: Paths): Findings => paths.map((path) => ({ kind: "uses", path, op: "list" }));

export const executes = (paths: Paths): Findings => paths.map((path) => ({ kind: "uses", path, op: "execute" }));

export const writes = (paths: Paths, how: Write["how"] = "replace"): Findings =>
  paths.map((path) => ({ kind: "writes", path, how }));

/** If `keeps`, these writes leave a file that is in their way alone, or back it up. */
export const keeping = (keeps: boolean, findings: Findings): Findings =>
  findings.map((found) =>
    keeps && found.kind === "writes" && found.how !== "delete" ? { ...found, keepsExisting: true } : found,
  );

/** The value of an output flag, where `-` is standard output. */
export const outputs = (paths: Paths): Findings => writes(paths.filter((path) => path !== "-"));

/** Where a tool is told to put what it makes. That is a guess at a file or a folder, so it is no evident write. */
export const generates = (paths: Paths): Findings => paths.map((path) => ({ kind: "generates", path }));

/** It may change files that the text does not name. Every reason is a clause that starts with "it". */
export const changes = (reason: string): ShellFinding => ({ kind: "changes", reason, opaque: true });

/** It changes something, but no working file beyond those named. */
export const delivers = (reason: string): ShellFinding => ({ kind: "changes", reason, opaque: false });

export const unknown = (reason: string): ShellFinding => ({ kind: "unknown", reason });

export const loses = (reason: string): ShellFinding => ({ kind: "loses", reason });

/** A loss that is confined to local paths. */
export function discards(reason: string, paths: Paths, ...kinds: Array<Discard["what"]>): ShellFinding {
  const discarded = paths.flatMap((path) => kinds.map((what) => ({ path, what })));
  return { kind: "loses", reason, discards: paths.length > 0 ? discarded : undefined };
}

export const prints = (text: string): ShellFinding => ({ kind: "prints", text });

/** Text and files that leave this machine. */
export const sends = (text: string, files: Paths = []): ShellFinding => ({ kind: "sends", text, files });

const HERE: RunPlace = {};

export const runs = (argv: Paths, place = HERE): ShellFinding => ({ kind: "runs", argv, place });

/** Shell text, run by a new shell. */
export const runsScript = (text: string, place = HERE, parameters: Paths = []): ShellFinding => ({
  kind: "interprets",
  script: { text },
  parameters,
  place,
});

/** The program's later findings are relative to this folder, as with `git -C`. */
export const within = (path: string): ShellFinding => ({ kind: "enters", path, lasting: false });

export const when = (condition: boolean, ...findings: ShellFinding[]): Findings => (condition ? findings : []);

/** Exit code 1 is an answer and no failure. */
export const ANSWERS: ShellFinding = { kind: "answers" };
export const INTERACTIVE: ShellFinding = { kind: "interactive" };
/** The code that it runs is spelt out in the command. */
export const INLINE_CODE: ShellFinding = { kind: "inlineCode" };
export const SWEEPS = "it deletes every file that a search finds";
export const RUNS_CODE = changes("it runs code that may change any file");
export const RUNS_DOWNLOAD = loses("it runs code straight from a download");
