import * as Schema from "effect/Schema";
import { GravitasUse } from "./gravitas-use.ts";
import { OptionalBoolean, OptionalNumber, OptionalString, OptionalStrings, Strings } from "./primitives.ts";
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
  readonly cwd?: string;
  /** Shell text, for the `shell` kind. */
  readonly command?: string;
  readonly reads?: ReadonlyArray<Read>;
  /** Folders that are listed or searched. */
  readonly lists?: ReadonlyArray<string>;
  readonly writes?: ReadonlyArray<Write>;
  readonly requests?: ReadonlyArray<Request>;
}

/** Only `failed` bans a retry. `running` means that the host answered while the command goes on. */
export const Outcome = Schema.Literals(["ok", "failed", "unknown", "cancelled", "running"]);
export type Outcome = typeof Outcome.Type;

/** `free` is a temp, artifact, plan or memory folder. Only lines of earlier releases say `protected`. */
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

/** A file as it is on disk. `changedAt` is its ctime, in milliseconds. */
export const FileOnDisk = Schema.Struct({ path: Schema.String, content: OptionalString, changedAt: OptionalNumber });
export type FileOnDisk = typeof FileOnDisk.Type;

/**
 * The task's baseline lacks the file, and it came to be while the agent's own script ran, or in a folder of the agent's
 * during one of its commands. Only timing says so.
 */
const seemsGenerated = OptionalBoolean;

/** A write, with what was at its path just before the call. A fact that is costly to learn is there only where it matters. */
export const Target = Schema.Struct({
  ...Write.fields,
  ...located,
  ...FileOnDisk.fields,
  found: Schema.Literals(["file", "folder", "nothing"]),
  /** The command makes a folder here. */
  folder: OptionalBoolean,
  /** The outermost folder that is not there yet, and that the write makes. */
  newFolder: OptionalString,
  seemsGenerated,
  /** It is written only if nothing is there, or what is there is kept under another name. */
  keepsExisting: OptionalBoolean,
  /** What was at `from`. */
  source: Schema.optional(Schema.Struct({ zone: Zone, content: OptionalString })),
  /** The folder or settings file of Gravitas's or a host's that it lies in. */
  partOf: OptionalString,
  /** Those that lie in it. */
  holds: OptionalStrings,
  /** What the task's baseline has at this path, beside what is there now. */
  baseline: Schema.optional(Schema.Literals(["absent", "same", "different"])),
  /** The files of a folder that the baseline lacks. */
  files: Schema.optional(Schema.Array(FileOnDisk)),
  /** Git has it as an unresolved conflict. */
  conflicted: OptionalBoolean,
  ignored: OptionalBoolean,
  /** It is untracked, and lies where a tool can make it again. */
  isOutput: OptionalBoolean,
  /** For a workspace's lock file: a package's manifest that lies below it and has no lock of its own. */
  follows: OptionalString,
});
export type Target = typeof Target.Type;

/** `all` is `rm -r`, `changes` is `git checkout --`, `untracked` is `git clean`, and `ignored` is what `-x` adds. */
export const DiscardKind = Schema.Literals(["all", "changes", "untracked", "ignored"]);
export type DiscardKind = typeof DiscardKind.Type;

/** A path at or under which a destructive segment discards files. */
export const DiscardedPlace = Schema.Struct({
  ...located,
  what: DiscardKind,
  /** How many files it takes, outputs aside. Absent where they were not counted. */
  count: OptionalNumber,
  /** The files of Gravitas's or a host's that go with them. */
  holds: OptionalStrings,
});
export type DiscardedPlace = typeof DiscardedPlace.Type;

/** A destructive segment of a command. With neither `discards` nor `lease`, its harm is not confined to known paths. */
export const Hazard = Schema.Struct({
  /** The harm, as a clause: "it discards uncommitted changes". */
  reason: Schema.String,
  discards: Schema.optional(Schema.Array(DiscardedPlace)),
  /** For `git push --force-with-lease`. */
  lease: Schema.optional(Schema.Struct({ branches: Strings, defaultBranch: OptionalString })),
  /** Its harm stays within a repository that lies wholly in a temp folder. */
  inTempRepository: OptionalBoolean,
});
export type Hazard = typeof Hazard.Type;

/** A file that a call would take, that is no output, and whose content HEAD does not have. Git's side is in blob ids. */
export const UncommittedFile = Schema.Struct({
  path: Schema.String,
  content: OptionalString,
  committed: OptionalString,
  /** One blob, or each side of a conflict. */
  staged: OptionalStrings,
  /** It is untouched since it was staged. */
  asStaged: OptionalBoolean,
  /** It is what git makes of `committed`, so only the index differs. */
  asCommitted: OptionalBoolean,
  /** Present for an unresolved conflict. */
  conflict: Schema.optional(Schema.Struct({ hasMarkers: Schema.Boolean })),
  /** A content that it had earlier in the session, and that HEAD has under another name. */
  copyOf: OptionalString,
  seemsGenerated,
  /** `content` has been put in git's object store, so `git show` gives it back. */
  isKept: OptionalBoolean,
});
export type UncommittedFile = typeof UncommittedFile.Type;

/** A command that is apt to rewrite the files that its actor knows. Those are compared before and after it. */
export const Watch = Schema.Struct({
  /** `own-code` is a script that the session wrote, or code in the command itself. */
  runs: Schema.Literals(["own-code", "formatter", "commit"]),
  /** Those of the files that had already changed since the actor knew them. */
  drifted: Schema.Array(FileOnDisk),
});
export type Watch = typeof Watch.Type;

/** All that the rules know of a call. It holds no conclusion, so that a replay can decide again. */
export const CallFacts = Schema.Struct({
  id: Schema.String,
  actor: Schema.String,
  tool: Schema.String,
  kind: ToolKind,
  fingerprint: Schema.String,
  /** Masked, and without heredoc bodies. */
  command: OptionalString,
  /** Where the call is made, when that is not the workspace's root. */
  cwd: OptionalString,
  level: Schema.optional(Level),
  /** The programs that the command runs. */
  programs: OptionalStrings,
  /** It may change files beyond its targets. `gravitas` and delivery segments do not count. */
  opaque: OptionalBoolean,
  watch: Schema.optional(Watch),
  hazards: Schema.optional(Schema.Array(Hazard)),
  /** Among all that its hazards and targets would take. */
  uncommitted: Schema.optional(Schema.Array(UncommittedFile)),
  /** Why those are not known. */
  unexamined: Schema.optional(Schema.Literals(["too-many-files", "unreadable"])),
  /** The host cannot put a question to the person, or the run is unattended. Earlier releases did not record it. */
  nobodyToAsk: OptionalBoolean,
  /** A shell or REPL whose later input the host does not show to hooks. */
  unhookedInput: OptionalBoolean,
  /** Exit code 1 is an answer, as from an empty `grep`. */
  exitOneIsAnswer: OptionalBoolean,
  /** It prints the lines that a search matches, so its output tells which files it showed. */
  showsMatches: OptionalBoolean,
  accesses: Schema.Array(Access),
  targets: Schema.Array(Target),
  /** Where in the workspace the command is told to put its output, and nothing is yet. */
  newDestinations: OptionalStrings,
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
