// Every expected failure is one of these. Code that can do without something recovers from the kinds that it expects.
import * as Data from "effect/Data";

interface Explanation {
  /** The cause, as a sentence. */
  readonly message: string;
  /** What to do about it, as a sentence. */
  readonly next: string;
}

/** A file or folder could not be read or written. */
export class FileError extends Data.TaggedError("FileError")<Explanation> {}

/** Git could not be started, or failed. */
export class GitError extends Data.TaggedError("GitError")<Explanation> {}

/** A ledger is broken or locked, or lacks an object that it names. */
export class LedgerError extends Data.TaggedError("LedgerError")<Explanation> {}

/** A server, a host or another program failed. */
export class ExternalError extends Data.TaggedError("ExternalError")<Explanation> {}

/** A flag, a payload or a file that someone wrote is not valid. */
export class InvalidInput extends Data.TaggedError("InvalidInput")<Explanation> {}

/** The request is valid, and cannot be met as things stand. */
export class Refusal extends Data.TaggedError("Refusal")<Explanation> {}

const KINDS = [FileError, GitError, LedgerError, ExternalError, InvalidInput, Refusal];

/** Any failure that a person or an agent can act on. */
export type Problem = InstanceType<(typeof KINDS)[number]>;

export const isProblem = (error: unknown): error is Problem => KINDS.some((kind) => error instanceof kind);

export const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause));
