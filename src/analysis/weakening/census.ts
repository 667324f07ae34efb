import { type Blocks, blocksOf, within } from "./blocks.ts";
import { caseCounter } from "./cases.ts";
import { detoursIn, type Placed } from "./detours.ts";
import type { Language, Mark } from "./languages/language.ts";
import { matchesIn, readSource, type SourceText, statementAt, withoutLayout } from "./source-text.ts";
import { isTestFile } from "./test-files.ts";

/** Assertions, without their layout, that hold whatever the code does. */
const CANNOT_FAIL = [
  // `assert True`, `assert.ok(true)`, `assert!(true)`, `assert.True(t, true)`, `assertFalse(false)`
  /^assert(?:True|true|1|notFalse)(?:,"[^"]*")?$/,
  /^(?:assert|ok|[\w.]*(?:\.ok|[tT]rue))!?\((?:t,)?(?:true|True|1|!false)(?:,"[^"]*")?\)$/,
  /^[\w.]*[fF]alse\((?:t,)?[fF]alse\)$/,
  // `assert.equal(total, total)`, `assert_equal 1, 1`, `assert.ok(1 === 1)`, `assert 1 == 1`
  /^[\w.]+!?\((?:t,)?(.{1,200}),\1(?:,"[^"]*")?\)$/,
  /^assert_equal(.{1,200}),\1$/,
  /^[\w.]+!?\((.{1,200})===?\1\)$/,
  /^assert\(?(.{1,200})===?\1\)?$/,
  // `expect(total).toBe(total)`, `expect(true).toBeTruthy()`, and an `expect` with no matcher
  /^expect\((.{1,200})\)\.to\.?(?:Be|Equal|StrictEqual|eq|equal|be)\(\1\)$/,
  /^(?:expect|assertThat)\((?:true|\d+)\)[\w.]*(?:\(\d*\))?$/,
  /^expect\((?:[^()]|\([^()]*\))*\)$/,
  // `assert.ok(passed || true)`
  /(?:\|\|true|orTrue)(?:,"[^"]*")?\)?$/,
];

interface Test {
  readonly name: string;
  /** How many times it runs: once, or once for each row of its table. */
  readonly cases: number;
  readonly assertions: number;
  /** Whether its body holds no statement at all. */
  readonly isHollow: boolean;
  /** The names of what it calls. */
  readonly calls: ReadonlySet<string>;
}

export interface Marked {
  readonly mark: Mark;
  /** The names of the tests that it bears on. */
  readonly tests: ReadonlyArray<string>;
}

/** What one version of a file holds. */
export interface Census {
  readonly tests: ReadonlyArray<Test>;
  /** The statements, without their layout, once for each time that they run. Those that cannot fail are left out. */
  readonly assertions: ReadonlyArray<string>;
  /** The assertions, and the other statements that hold expected values. */
  readonly expectations: ReadonlyArray<string>;
  /** The names of tests and the assertions, by whether they stand under an `if`. */
  readonly conditional: ReadonlyArray<string>;
  readonly unconditional: ReadonlyArray<string>;
  readonly marks: ReadonlyArray<Marked>;
  readonly testModules: number;
}

export const NOTHING: Census = {
  tests: [],
  assertions: [],
  expectations: [],
  conditional: [],
  unconditional: [],
  marks: [],
  testModules: 0,
};

const EXPECTED_VALUE = /\b(?:want|expected)\w{0,40} ?(?::=|=(?!=)|:)/g;

/** Python's formatters put brackets around a long condition. */
const WRAPPED_ASSERT = /^assert\((.*)\)$/;

const statementsMatching = (source: SourceText, pattern: RegExp | undefined, from: number) =>
  matchesIn(source.code, pattern)
    .filter(({ index }) => index >= from)
    .map(({ index }) => ({
      index,
      statement: withoutLayout(statementAt(source, index)).replace(WRAPPED_ASSERT, "assert$1"),
    }));

const testsIn = ({ text, code }: SourceText, { test }: Language) =>
  [...code.matchAll(new RegExp(test, "dgm"))].map(({ index, indices }) => {
    const [start, end] = indices?.slice(1).find((group) => group !== undefined) ?? [index, index];
    return { index, name: text.slice(start, end).replace(/^["'`]|\\/g, "") };
  });

/** Calls that cannot be a helper that asserts: the structure around tests, the assertions themselves, and logging. */
const NOT_A_HELPER =
  /^(?:describe|context|suite|test\w*|Test\w*|it|function|async|func|if|for|log|print\w*)$|^(?:assert|expect)(?:\.|$)|^\.to|\.log$/;

const callsIn = (code: string) =>
  new Set(code.match(/(?<![\w.])[\w.]+(?=!?\()/g)?.filter((name) => !NOT_A_HELPER.test(name)));

const hasEmptyBody = ({ code, bodyAt }: Blocks, test: number, language: Language) => {
  const { start, end } = bodyAt(test);
  const empty = language.indented ? /^.*(?::|\bdo|\bdef \w+)\s*(?:\spass|\s\.{3})?\s*$/ : /^\{\s*(?:return;?\s*)?$/;
  return empty.test(code.slice(start, end));
};

const writtenMarks = (code: string, { marks }: Language, from: number): Array<Placed> =>
  marks.flatMap((mark) =>
    [...code.matchAll(mark.pattern)]
      .filter((match) => match.index + match[0].length >= from)
      .map(({ index }) => ({ mark, index })),
  );

const withTheirTests = (marks: ReadonlyArray<Placed>, tests: ReturnType<typeof testsIn>): Array<Marked> => {
  const names = tests.map(({ name }) => name);
  const lastBegunBy = (offset: number) => tests.findLastIndex(({ index }) => index <= offset);
  return marks.map(({ mark, index }) => {
    const position = mark.on === "next" ? lastBegunBy(index - 1) + 1 : lastBegunBy(index);
    return { mark, tests: mark.on === "file" || position < 0 ? names : names.slice(position, position + 1) };
  });
};

/** `isRun` tells a test script, which may fail by throwing, from a helper. */
export const takeCensus = (path: string, content: string, language: Language, isRun: boolean): Census => {
  const source = readSource(content, language);
  // An assertion in a source file's own code is no test's.
  const from = language.inlineTests && !isTestFile(path) ? source.code.search(language.inlineTests) : 0;
  const testModules = statementsMatching(source, language.testModule, 0).length;
  if (from < 0) return { ...NOTHING, testModules };

  const found = testsIn(source, language);
  const asserted = statementsMatching(source, language.assertion, from);
  const isBareScript = asserted.length === 0 && isRun;
  const assertions = (isBareScript ? statementsMatching(source, language.bareFailure, from) : asserted).filter(
    ({ statement }) => !CANNOT_FAIL.some((pattern) => pattern.test(statement)),
  );
  const values = [EXPECTED_VALUE, language.expectation].flatMap((pattern) => statementsMatching(source, pattern, from));

  const starts = found.map(({ index }) => index);
  const blocks = blocksOf(source.code, language);
  const casesAt = caseCounter(blocks, starts, language);
  const outline = { ...blocks, tests: starts, assertions: assertions.map(({ index }) => index) };
  const marks = [...writtenMarks(source.code, language, from), ...detoursIn(outline, language)];

  let counted = 0;
  const assertionsBefore = (offset: number) => {
    while ((assertions[counted]?.index ?? Infinity) < offset) counted++;
    return counted;
  };
  const tests = found.map(({ index, name }, position) => {
    const end = found[position + 1]?.index ?? source.code.length;
    const earlier = assertionsBefore(index);
    return {
      name,
      cases: casesAt(index),
      assertions: assertionsBefore(end) - earlier,
      isHollow: hasEmptyBody(blocks, index, language),
      calls: callsIn(source.code.slice(index, end)),
    };
  });

  const checks = [...found.map(({ index, name }) => ({ index, statement: name })), ...assertions];
  const checksWhere = (inBranch: boolean) =>
    checks
      .filter(({ index }) => blocks.branches.some((branch) => within(branch, index)) === inBranch)
      .map(({ statement }) => statement);

  return {
    tests,
    conditional: checksWhere(true),
    unconditional: checksWhere(false),
    assertions: assertions.flatMap(({ index, statement }) => Array<string>(casesAt(index)).fill(statement)),
    expectations: [...assertions, ...values].map(({ statement }) => statement),
    marks: withTheirTests(marks, found),
    testModules,
  };
};
