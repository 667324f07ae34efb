import type * as Effect from "effect/Effect";
import type { TestResult } from "../domain/run.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import type { TriedChange } from "./change.ts";
import type { Check } from "./checks.ts";
import type { Edits, Lab } from "./lab.ts";
import type { TestFile, TestFileReader } from "./test-files.ts";

/** What every trial of one change works with. */
export interface Setting {
  readonly root: string;
  readonly snapshot: Snapshot;
  readonly lab: Lab;
  readonly change: TriedChange;
  /** The validators that run code. */
  readonly checks: ReadonlyArray<Check>;
  /** The test files that are tried first. */
  readonly near: ReadonlyArray<string>;
  /** The first of them, parsed, if any source changed. */
  readonly nearFiles: ReadonlyArray<TestFile>;
  /** For each check that can tell, the results of those tests at least, as the files are. */
  readonly results: ReadonlyArray<ReadonlyArray<TestResult> | undefined>;
  readonly testFiles: TestFileReader;
  /** Empties the tests that back no code. */
  readonly idleTests: Edits;
  /** Says which trial starts. It completes "Trying …". */
  readonly announce: (what: string) => Effect.Effect<void>;
}
