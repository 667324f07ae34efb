import type { DiscardKind, Level, Read, Request, Write } from "./call.ts";

/** What the classifier may assume. It does no I/O. */
export interface ShellContext {
  /** Absolute, with forward slashes. */
  readonly cwd: string;
  readonly home: string;
  /** Variables that are known to hold in the agent's shell, such as `TMPDIR`. */
  readonly variables?: Readonly<Record<string, string | undefined>>;
  /** The project's own commands, as word prefixes such as `make lint`. */
  readonly readOnly?: ReadonlyArray<string>;
  readonly destructive?: ReadonlyArray<string>;
}

/** An absolute path. With `glob`, it is a pattern that the shell would expand. */
interface Named {
  readonly path: string;
  readonly glob?: boolean;
}

export interface ShellWrite extends Write {
  /** The text shows the path to be a folder. */
  readonly folder?: boolean;
  /** A file that is already at the path is left alone or backed up, as with `mv -n` or `cp --backup`. */
  readonly keepsExisting?: true;
}

/** Local files that a destructive segment discards at or under a path. */
export interface Discard extends Named {
  readonly what: DiscardKind;
  /** As with `git reset --hard`: `path` is only where git runs, and the whole work tree around it is affected. */
  readonly wholeTree?: boolean;
}

/** A file or folder whose matching lines reach the output. Only that output tells which files had any. */
export interface Search extends Named {
  /** The folder that the names in its output are relative to. */
  readonly cwd: string;
}

/** The folder in which git runs. */
export interface GitFolder {
  readonly path: string;
  /** A `cd` that nothing checks leads there, so git runs elsewhere if the folder is missing. */
  readonly isUnchecked: boolean;
}

export interface Loss {
  /** The harm, as a clause: "it discards uncommitted changes". */
  readonly reason: string;
  /** Absent when the harm is not confined to local paths that the text names. */
  readonly discards?: ReadonlyArray<Discard>;
  /** Present for `git push --force-with-lease`, which is harmless off the default branch. Empty: the current branch. */
  readonly leasedBranches?: ReadonlyArray<string>;
  /** Present when the harm stays within the repository around this folder. */
  readonly repository?: GitFolder;
}

export interface Segment {
  readonly text: string;
  readonly level: Level;
  readonly reason: string;
}

export interface Classification {
  readonly level: Level;
  readonly reason: string;
  readonly segments: ReadonlyArray<Segment>;
  /** The distinct names of the programs that it runs, wrappers included. Any `gravitas` segment is just `gravitas`. */
  readonly programs: ReadonlyArray<string>;
  /** Files whose lines reach the output. `whole` means all of their lines do, and `ifMatching` that none may. */
  readonly reads: ReadonlyArray<Read & Named & { readonly ifMatching?: true }>;
  readonly searches: ReadonlyArray<Search>;
  /** Paths that are used without being shown: listed, searched, counted, copied from, sourced or run. */
  readonly uses: ReadonlyArray<Named & { readonly op: "read" | "list" | "execute" }>;
  /** Files and folders alike. */
  readonly writes: ReadonlyArray<ShellWrite & Named>;
  /** Where the code that it runs is told to put its output, as with `go build -o app`. */
  readonly destinations: ReadonlyArray<string>;
  readonly requests: ReadonlyArray<Request>;
  /** One for each destructive segment. */
  readonly losses: ReadonlyArray<Loss>;
  /** A segment may change working files beyond `writes`. `gravitas` and delivery (`git commit`, `gh`) do not count. */
  readonly opaque: boolean;
  /** Each `gravitas` segment: the program as written, its arguments, and the folder that it runs in. */
  readonly gravitas: ReadonlyArray<{
    readonly program: string;
    readonly argv: ReadonlyArray<string>;
    readonly cwd: string;
  }>;
  /** The same for any two texts that differ only in spacing, comments or quoting style. */
  readonly canonical: string;
  /** Where heredocs and other file bodies lie in the text, in order, so that they can be left out of the ledger. */
  readonly bodies: ReadonlyArray<{ readonly start: number; readonly end: number }>;
  /** The line's exit code 1 is an answer and no failure: `grep`, `diff`, `test`. */
  readonly exitOneIsAnswer: boolean;
  /** It starts a shell or REPL that waits for typed input. */
  readonly interactive: boolean;
  /** It hands an interpreter code that is part of the text, as with `python -c` or a heredoc. */
  readonly hasInlineCode: boolean;
  /** Present when the text is past a limit and was not analysed. The level is then `unknown`. */
  readonly refused?: string;
}
