/**
 * What a mark can do to a test. `effect` completes "<the test> …". `fineWhenNew` says that a new test may honestly have
 * it from the start, as with a skip on one platform.
 */
export const EFFECTS = {
  skipped: { effect: "is skipped", fineWhenNew: false },
  maySkip: { effect: "can now be skipped", fineWhenNew: true },
  focused: { effect: "is focused, which skips the others", fineWhenNew: false },
  mayFail: { effect: "is marked as an expected failure", fineWhenNew: false },
  expectsError: { effect: "is marked as an expected failure", fineWhenNew: true },
  unreached: { effect: "is out of the runner's reach", fineWhenNew: true },
  constrained: { effect: "is behind a build constraint", fineWhenNew: true },
  cutShort: { effect: "ends before its assertions", fineWhenNew: false },
  exits: { effect: "can exit with success whatever failed", fineWhenNew: false },
  mayExit: { effect: "can exit with success whatever failed", fineWhenNew: true },
  standIn: { effect: "runs with a stand-in for its assertions or its runner", fineWhenNew: true },
  swallowed: { effect: "swallows a failed assertion", fineWhenNew: true },
};

/** A way to keep a test from counting. */
export interface Mark {
  readonly effect: string;
  readonly fineWhenNew: boolean;
  /** Whether it bears on the test that follows it, on the one that it stands in, or on all in the file. */
  readonly on: "next" | "enclosing" | "file";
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

export const mark = (kind: keyof typeof EFFECTS, on: Mark["on"], pattern: RegExp): WrittenMark => ({
  ...EFFECTS[kind],
  on,
  pattern,
});

export const BLOCK_COMMENT = /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
export const SLASH_COMMENT = either(/\/\/.*/, BLOCK_COMMENT);
const DOUBLE_QUOTED = /(?<!\\)"(?:[^"\\\n]|\\[\s\S])*"/;
export const QUOTED = either(DOUBLE_QUOTED, /(?<!\\)'(?:[^'\\\n]|\\[\s\S])*'/);
export const TRIPLE_QUOTED = /"""[\s\S]*?"""|'''[\s\S]*?'''/;

export const NEVER_RUNS = mark(
  "cutShort",
  "enclosing",
  /\bif ?\(? ?(?:false|False|0) ?\)? ?[:{\n]|\bif \(false\)|(?<![=!] )\bfalse && (?=assert|expect|test\(|it\()/g,
);
