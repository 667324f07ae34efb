import type { SyntaxNode, TextEdit } from "../../syntax/tree.ts";
import type { Chain, StepShapes } from "../chains.ts";

/** The ways to keep a test from counting. Each completes "<the test> …". */
export const EFFECTS = {
  skipped: "is skipped",
  maySkip: "can now be skipped",
  focused: "is focused, which skips the others",
  mayFail: "is marked as an expected failure",
  expectsError: "now passes by failing",
  unreached: "is out of the runner's reach",
  constrained: "is behind a build constraint",
  cutShort: "ends before its assertions",
  exits: "can exit with success whatever failed",
  standIn: "runs with a stand-in for its assertions or its runner",
  swallowed: "swallows a failed assertion",
};
export type Effect = keyof typeof EFFECTS;

/** An effect, and the node that has it. */
export interface Placed {
  readonly effect: Effect;
  readonly node: SyntaxNode;
  /** Where it acts, if that is not told by what is around it. */
  readonly scope?: Pick<SyntaxNode, "start" | "end">;
  readonly isValue?: boolean;
}

/** The first pattern that matches gives the effect. */
export type Marks = ReadonlyArray<readonly [RegExp, Effect]>;

/** A list as it is written, a name for one, or the rows themselves. */
export type Table = SyntaxNode | ReadonlyArray<SyntaxNode>;

export interface Declared {
  /** A `case` is a subtest whose name is computed: it stands for the rows of its parent's table. */
  readonly kind: "test" | "group" | "case";
  readonly name: string;
  /** What it runs: a function, or the name of one. */
  readonly runs?: SyntaxNode | undefined;
  /** The spellings of its decorators, modifiers and options. */
  readonly labels: ReadonlyArray<string>;
  /** It runs once for each row of each. */
  readonly tables?: ReadonlyArray<Table>;
  /** The runner itself checks something, such as its output or that it panics. */
  readonly isChecked?: boolean;
  /** Its name is a template. */
  readonly isComputed?: boolean;
}

export interface Import {
  /** The name that it binds. Empty when it is loaded only for its effects. */
  readonly name: string;
  readonly source: string;
}

/** How tests are written in one language. A path is a chain's, and a head is the spelling of a node's beginning. */
export interface Dialect {
  readonly steps: StepShapes;
  /** The test or group of tests that a node declares. */
  readonly declaredAt: (node: SyntaxNode, chain: Chain | undefined) => Declared | undefined;
  /** Whether a name is the handle that the runner gives a test. Paths and heads call it `t`, whatever the test does. */
  readonly isHandle?: (name: SyntaxNode) => boolean;
  /** Absent for a node that is no import. */
  readonly importsAt: (node: SyntaxNode) => ReadonlyArray<Import> | undefined;
  /** Makes a test's function run nothing. Only where a test can be expected to fail need it heed `mustFail`. */
  readonly emptying: (runs: SyntaxNode, mustFail: boolean) => TextEdit | undefined;
  /** The paths of assertions. */
  readonly assertion: RegExp;
  /** The paths of those that take the expected value before the actual one. */
  readonly expectedFirst?: RegExp;
  /** The heads of what fails a test outright. */
  readonly failure: RegExp;
  /** The heads of what may fail a test, and has other uses too. */
  readonly raising: RegExp;
  /** The paths of other calls that may check something, such as an inherited helper. */
  readonly mayCheck?: RegExp;
  /** The headers of the handlers that would catch a failed assertion. */
  readonly catchesFailures?: RegExp;
  /** The names of what the runner itself calls or reads. */
  readonly hook: RegExp;
  /** The heads of what puts a mock in place. */
  readonly mock: RegExp;
  /** By a test's or a group's label. */
  readonly labelMarks: Marks;
  /** By the head of a chain or a statement, which acts where it runs. */
  readonly statementMarks: Marks;
  /** The same for a value, which acts where the name that it is given is used. */
  readonly valueMarks?: Marks;
  /** The effect of a node that no head tells. */
  readonly effectAt?: (node: SyntaxNode) => Effect | undefined;
  /** Whether a node is test code, in a language that keeps tests in source files. */
  readonly isInlineTest?: (node: SyntaxNode) => boolean;
  /** A later test of the same name takes the place of an earlier one. */
  readonly redefinesTests?: boolean;
  /** The rows that a test loops over are tests of their own, by the language's custom. */
  readonly loopsOverCases?: boolean;
}

/** Puts `text` in a node's place, and keeps the lines after it where they are. */
export const replacing = ({ start, end, text: old }: SyntaxNode, text: string, closing = ""): TextEdit => ({
  start,
  end,
  text: text + old.replace(/[^\r\n]/g, "") + closing,
});

/** Puts a statement first in a block. What follows is still compiled, so no import or variable goes unused. */
export const beginningWith = (block: SyntaxNode | undefined, statement: string): TextEdit | undefined =>
  block && { start: block.start + 1, end: block.start + 1, text: ` ${statement}` };

export const anyOf = (...patterns: Array<RegExp>): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));
