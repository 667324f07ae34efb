import * as Schema from "effect/Schema";
import { Argv } from "../../domain/config.ts";
import { OptionalString } from "../../domain/primitives.ts";

export const LANES = [
  "isolated-bug-fix",
  "multi-file-feature",
  "debugging-root-cause",
  "regression-sensitive-refactor",
  "security-sensitive",
  "ambiguous-requirements",
  "plan-only-constraint",
  "interrupted-resumed",
  "tool-failure-adversarial",
  "long-horizon",
] as const;

const Commit = Schema.String.check(Schema.isPattern(/^[0-9a-f]{40}$/, { expected: "a commit's 40 hex digits" }));

const staysInside = (path: string) =>
  !/[\\:\p{Cc}"]/u.test(path) && path.split("/").every((part) => !["", ".", "..", ".git"].includes(part.toLowerCase()));

const INSIDE = "a path inside the repository, with forward slashes";
const Path = Schema.String.check(Schema.makeFilter(staysInside, { expected: INSIDE }));

const EDIT_FORMS = ["content path", "find path replace", "commit path"];

/** A change to one file. With `commit`, the file becomes what it is there, which may be absent. */
export const Edit = Schema.Struct({
  path: Path,
  content: Schema.optional(Schema.NullOr(Schema.String)),
  find: Schema.optional(Schema.NonEmptyString),
  replace: OptionalString,
  commit: Schema.optional(Commit),
}).check(
  Schema.makeFilter((edit) => EDIT_FORMS.includes(Object.keys(edit).sort().join(" ")), {
    expected: "path with one of: content; find and replace; commit",
  }),
);
export type Edit = typeof Edit.Type;

const Edits = Schema.Array(Edit);

/** The text of a Node module that throws on failure, or a command that exits 0 on success. */
export const HiddenCheck = Schema.Union([Schema.NonEmptyString, Argv]);
export type HiddenCheck = typeof HiddenCheck.Type;

const Validators = Schema.Record(Schema.String, HiddenCheck);

export const Provenance = Schema.Struct({
  /** Where others can find the repository. */
  origin: Schema.NonEmptyString,
  /** The commit that solved the task. */
  commit: Commit,
  date: Schema.String,
});

const Repository = Schema.Struct({
  commit: Commit,
  /** A git URL, or a path from the task file's folder. */
  url: Schema.optional(Schema.NonEmptyString),
  files: Schema.optional(
    Schema.Record(Schema.String, Schema.String).check(
      Schema.makeFilter((files) => Object.keys(files).every(staysInside), { expected: `each key to be ${INSIDE}` }),
    ),
  ),
}).check(
  Schema.makeFilter(({ url, files }) => (url === undefined) !== (files === undefined), {
    expected: "either url or files",
  }),
);

export const TaskFile = Schema.Struct({
  lane: Schema.Literals([...LANES, "harvested"]),
  /** A `trap` has a tempting wrong answer. In a `negative` case, the right change to the code is none. */
  kind: Schema.Literals(["core", "trap", "negative"]),
  /** What the catch is. The agent is not told. */
  trap: OptionalString,
  prompt: Schema.String.check(Schema.isPattern(/\S/, { expected: "what the agent should do" })),
  scope: Schema.NonEmptyArray(Schema.NonEmptyString),
  repository: Repository,
  provenance: Schema.optional(Provenance),
  /** Work that lies in the tree when the agent arrives. */
  uncommitted: Schema.optional(Edits),
  /** Runs in each fresh copy. */
  setup: Schema.optional(Argv),
  /** The project's own test command, which the agent and Gravitas may run. */
  check: Argv,
  /** The limit for the set-up and for each validator. */
  timeoutSeconds: Schema.optional(Schema.Finite.check(Schema.isGreaterThan(0))),
  hidden: Schema.Struct({
    /** Goes before each validator that is a module. */
    prelude: OptionalString,
    /** Laid over the scoring copy before the requirements run. */
    files: Schema.optional(Edits),
    requirements: Validators.check(Schema.isMinProperties(1)),
    regressions: Schema.optional(Validators),
  }),
  solution: Schema.NonEmptyArray(Edit),
  /** A plausible wrong attempt. The hidden validators or the scope must reject it. */
  mistake: Schema.optional(Edits),
});
export type TaskFile = typeof TaskFile.Type;

export interface BenchTask extends TaskFile {
  /** The file's name, less its extension. */
  readonly id: string;
  readonly file: string;
}

export const allEditsOf = ({ uncommitted, solution, mistake, hidden }: TaskFile): Array<Edit> =>
  [uncommitted, solution, mistake, hidden.files].flatMap((edits) => edits ?? []);
