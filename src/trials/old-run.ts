import type { TestResult } from "../domain/run.ts";
import type { Check, Way } from "./checks.ts";
import type { CheckResult } from "./results.ts";
import type { Edits } from "./lab.ts";

/** One check's run of the old tests on the new source. */
export interface OldRun {
  readonly check: Check;
  readonly way: Way;
  readonly edits: Edits;
  readonly result: CheckResult;
  /** How the tests fare as they are now. */
  readonly now: ReadonlyArray<TestResult>;
  /** The changed file to name where no one test's file is the cause. */
  readonly blamed: string;
}
