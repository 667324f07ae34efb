/** A way to keep a test from counting. */
export interface Mark {
  /** Completes "<the test> …". */
  readonly effect: string;
  /** Whether it bears on the test that follows it, on the one that it stands in, or on all in the file. */
  readonly on: "next" | "enclosing" | "file";
  /** A new test may honestly be born with it, as with a skip on one platform. */
  readonly fineWhenNew?: boolean;
}

interface WrittenMark extends Mark {
  readonly pattern: RegExp;
}

/** Every pattern after `string` is matched against code whose comments and string contents are blanked. */
export interface Language {
  readonly extension: RegExp;
  /** The paths that its runners collect by default. */
  readonly collected: RegExp;
  /** The same for a runner that differs, by a word of the command that runs it. */
  readonly collectedBy?: Readonly<Record<string, RegExp>>;
  /** Whether its blocks are told by their indentation, and not by braces. */
  readonly indented?: boolean;
  readonly comment: RegExp;
  readonly string: RegExp;
  /** The first group that matches is the test's name. */
  readonly test: RegExp;
  readonly assertion: RegExp;
  /** How a script without a test framework fails. */
  readonly bareFailure?: RegExp;
  /** Where expected values stand, other than in assertions. */
  readonly expectation?: RegExp;
  /** Where tests begin, in a language that keeps them in source files. */
  readonly inlineTests?: RegExp;
  /** A declaration without which a file of tests is not compiled. */
  readonly testModule?: RegExp;
  /** What leads up to the list of cases that the next test runs with. */
  readonly parametrised?: RegExp;
  /** What leads up to the list that a loop goes through. */
  readonly loop?: RegExp;
  /** The words that end a test, if `return` is not the only one. */
  readonly leaves?: RegExp;
  /** The header of a handler that would catch a failed assertion. */
  readonly catchesFailures?: RegExp;
  readonly marks: ReadonlyArray<WrittenMark>;
}

export const either = (...patterns: Array<RegExp>) => new RegExp(patterns.map(({ source }) => source).join("|"), "gm");

export const SKIPPED = "is skipped";
export const MAY_SKIP = "can now be skipped";
export const FOCUSED = "is focused, which skips the others";
export const MAY_FAIL = "is marked as an expected failure";
export const UNREACHED = "is out of the runner's reach";
export const CUT_SHORT = "ends before its assertions";
export const EXITS = "can exit with success whatever failed";
export const STAND_IN = "runs with a stand-in for its assertions or its runner";
export const SWALLOWED = "swallows a failed assertion";

export const BLOCK_COMMENT = /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
export const SLASH_COMMENT = either(/\/\/.*/, BLOCK_COMMENT);
const DOUBLE_QUOTED = /(?<!\\)"(?:[^"\\\n]|\\[\s\S])*"/;
export const QUOTED = either(DOUBLE_QUOTED, /(?<!\\)'(?:[^'\\\n]|\\[\s\S])*'/);
export const TRIPLE_QUOTED = /"""[\s\S]*?"""|'''[\s\S]*?'''/;

export const NEVER_RUNS: WrittenMark = {
  pattern:
    /\bif ?\(? ?(?:false|False|0) ?\)? ?[:{\n]|\bif \(false\)|(?<![=!] )\bfalse && (?=assert|expect|test\(|it\()/g,
  effect: CUT_SHORT,
  on: "enclosing",
};
