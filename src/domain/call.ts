import * as Schema from "effect/Schema";
import { GravitasUse } from "./gravitas-use.ts";
import { OptionalBoolean, OptionalNumber, OptionalString, OptionalStrings } from "./primitives.ts";
import { Change } from "./verdict.ts";

export const Level = Schema.Literals(["none", "write", "mutation", "unknown", "destructive"]);
export type Level = typeof Level.Type;

/** What a tool is for, whatever its host calls it. */
export const ToolKind = Schema.Literals([
  "read",
  "list",
  "write",
  "shell",
  "code", // Runs a program that the model wrote, or types into a live process.
  "fetch",
  "web-search",
  "subagent",
  "message",
  "task-control",
  "question",
  "inert", // Known to change no file: to-do lists, timers, skills.
  "unknown", // MCP tools and anything new. It may mutate.
]);
export type ToolKind = typeof ToolKind.Type;

export const Read = Schema.Struct({ path: Schema.String, whole: Schema.Boolean });
export type Read = typeof Read.Type;

export const Write = Schema.Struct({
  path: Schema.String,
  /**
   * `edit` changes part of the content and `replace` all of it. `move` is the arriving end of a move, whose source is a
   * `delete`. `restore` takes content from git. `touch` leaves content alone: a mode, a time or a new folder.
   */
  how: Schema.Literals(["edit", "replace", "append", "delete", "move", "restore", "touch"]),
  /** The source of a move or copy. When `path` is a folder, the file arrives inside it under this one's name. */
  from: OptionalString,
});
export type Write = typeof Write.Type;

export const Request = Schema.Struct({ url: Schema.String, method: Schema.String });
export type Request = typeof Request.Type;

/** A tool call as an adapter hands it over. Paths are as the host sent them, and may be relative to `cwd`. */
export interface Call {
  /** Pairs the before-hook with the after-hook. */
  readonly id: string;
  readonly tool: string;
  readonly kind: ToolKind;
  /** The arguments, less the cosmetic ones that differ between identical retries. */
  readonly identity: unknown;
  readonly cwd?: string | undefined;
  /** Shell text, for the `shell` kind. */
  readonly command?: string | undefined;
  readonly reads?: ReadonlyArray<Read> | undefined;
  /** Folders that are listed or searched. */
  readonly lists?: ReadonlyArray<string> | undefined;
  readonly writes?: ReadonlyArray<Write> | undefined;
  readonly requests?: ReadonlyArray<Request> | undefined;
}

/** Only `failed` bans a retry. `running` means that the host answered while the command goes on. */
export const Outcome = Schema.Literals(["ok", "failed", "unknown", "cancelled", "running"]);
export type Outcome = typeof Outcome.Type;

/** `free` is a temp, artifact, plan or memory folder. `protected` belongs to Gravitas or to the host's hook settings. */
export const Zone = Schema.Literals(["workspace", "outside", "free", "protected"]);
export type Zone = typeof Zone.Type;

/** Recorded paths are real paths: relative inside the workspace, `~/…` inside the home folder, else absolute. */
const located = {
  path: Schema.String,
  zone: Zone,
  /** The path as written, in the same form, when a symbolic link led elsewhere. */
  alias: OptionalString,
};

export const Access = Schema.Struct({
  ...located,
  op: Schema.Literals(["read", "list", "execute"]),
  whole: OptionalBoolean,
});
export type Access = typeof Access.Type;

/** A write, with what was at its path just before the call. */
export const Target = Schema.Struct({
  ...Write.fields,
  ...located,
  found: Schema.Literals(["file", "folder", "nothing"]),
  content: OptionalString,
  /** The file's ctime, in milliseconds. */
  changedAt: OptionalNumber,
  conflicted: OptionalBoolean,
  /** The command makes a folder here. */
  folder: OptionalBoolean,
  /** It is not in the task's baseline, and it appeared during one of the session's commands. */
  madeBySession: OptionalBoolean,
  /** It seems only to clear away a stray change or an output, so Scope leaves it to Destructive. */
  tidies: OptionalBoolean,
  /** It is written only if nothing is there, or what is there is kept under another name. */
  keepsExisting: OptionalBoolean,
  /** Its name or its time suggests a throwaway file, but nothing shows that it is one. */
  precious: OptionalBoolean,
  /** For a workspace's lock file: a package's manifest that is in scope. */
  follows: OptionalString,
});
export type Target = typeof Target.Type;

/** Everything that the rules need to know of a call. It is recorded, so that replay can decide again. */
export const CallFacts = Schema.Struct({
  id: Schema.String,
  actor: Schema.String,
  tool: Schema.String,
  kind: ToolKind,
  fingerprint: Schema.String,
  /** Masked, and without heredoc bodies. */
  command: OptionalString,
  /** Where the command runs, when that is not the workspace's root. */
  cwd: OptionalString,
  level: Schema.optional(Level),
  /** The programs that the command runs. */
  programs: OptionalStrings,
  /** It may change files beyond its targets. `gravitas` and delivery segments do not count. */
  opaque: OptionalBoolean,
  /** What would be lost for good. Absent when nothing would. */
  loss: OptionalString,
  /** A shell or REPL whose later input the host does not show to hooks. */
  unhookedInput: OptionalBoolean,
  /** Exit code 1 is an answer, as from an empty `grep`. */
  exitOneIsAnswer: OptionalBoolean,
  accesses: Schema.Array(Access),
  targets: Schema.Array(Target),
  requests: Schema.optional(Schema.Array(Request)),
  gravitas: Schema.optional(Schema.Array(GravitasUse)),
  /** Other people's changes, noted before a `git stash` writes them again and gives them the session's ctime. */
  changesByOthers: Schema.optional(Schema.Array(Change)),
  /** The evident writes of the commands that a `gravitas` call will run. */
  checkTargets: Schema.optional(Schema.Array(Target)),
});
export type CallFacts = typeof CallFacts.Type;

/**
 * What a call may change.
 * - `files`: it names a file outside the free folders, or it is a command that runs code.
 * - `unknown`: a tool that names no file and whose effects Gravitas does not know.
 * - `no-work`: a commit, a push, a temp file. None of those is the task's work.
 */
export type Reach = "files" | "unknown" | "no-work" | "nothing";

/** The one answer to "may this call change something?". A `gravitas` command keeps its own record, and does not count. */
export const reachOf = ({ kind, opaque, targets, level = "none", gravitas }: CallFacts): Reach => {
  if ((opaque && kind === "shell") || targets.some(({ zone }) => zone !== "free")) return "files";
  if (opaque) return "unknown";
  return targets.length > 0 || (level !== "none" && gravitas === undefined) ? "no-work" : "nothing";
};

export const mayChangeWork = (call: CallFacts): boolean => ["files", "unknown"].includes(reachOf(call));

/** A command may have its effect even when it fails, or before its after-hook comes. A file tool does not. */
export const actsWhileRunning = (call: CallFacts): boolean =>
  (call.kind === "shell" || call.opaque === true) && reachOf(call) !== "nothing";
