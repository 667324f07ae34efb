// What one version of a file holds, counted so that two versions can be compared.
import type { SyntaxNode } from "../syntax/tree.ts";
import type { Assertion } from "../tests/assertions.ts";
import type { Effect } from "../tests/languages/dialect.ts";
import { type Mark, marksOf } from "../tests/marks.ts";
import { addTo } from "../tests/outline.ts";
import { holds, lyingIn } from "../syntax/shapes.ts";
import { isLiteral } from "../syntax/spelling.ts";
import type { Suite, WrittenTest } from "../tests/suite.ts";
import { type Unit, unitsOf } from "../tests/versions.ts";

/** How the validators treat a file. */
export interface Standing {
  /** Whether the runner is expected to find it. */
  readonly inReach: boolean;
  /** Tells a script, which may fail by throwing, from a helper. */
  readonly isRun: boolean;
}

export interface Entry extends Unit, Standing {
  /** How many tests it counts as: one, or one for each row of its table. */
  readonly cases: number;
  readonly rows: ReadonlyArray<SyntaxNode>;
  /** It runs over rows that are not written in its file. */
  readonly isOpenEnded: boolean;
  /** Its own assertions that can fail. */
  readonly able: ReadonlyArray<Assertion>;
  /** The same, each counted as often as it runs. */
  readonly checks: number;
  readonly effects: ReadonlyArray<Effect>;
  /** How many of those effects are of one row alone. */
  readonly markedRows: number;
}

export interface Census {
  readonly suite: Suite;
  /** First all that stands in no test, then each test. */
  readonly entries: ReadonlyArray<Entry>;
  readonly marks: ReadonlyArray<Mark>;
}

export const sum = (numbers: ReadonlyArray<number>): number => numbers.reduce((total, number) => total + number, 0);

/** The tables inside a test whose rows are tests of their own. */
const innerTables = ({ suite, assertions }: Unit, test: WrittenTest) => {
  const { dialect, declared, actions } = suite.outline;
  if (!dialect.loopsOverCases) return { tables: [], isOpenEnded: false };
  const inside = lyingIn(actions, test.node);
  const subtests = inside
    .filter(({ node }) => declared.get(node)?.kind === "case")
    .map(({ node }) => suite.repeatsOf(node));
  const checks = [...assertions, ...inside.filter(({ head }) => /^\w+\(t,/.test(head))].map(({ node }) =>
    suite.repeatsOf(node),
  );
  // A list of plain values is as often a test's data as its cases.
  const isOfRecords = (rows: ReadonlyArray<SyntaxNode>) =>
    rows.some(({ children: [value] }) => value && !isLiteral(value));
  const outer = suite.repeatsOf(test.node).tables.length;
  const tables = [
    ...subtests.flatMap((each) => each.tables.slice(outer, outer + 1)),
    ...checks.flatMap((each) => each.tables.slice(outer, outer + 1)).filter(isOfRecords),
  ];
  return { tables: [...new Set(tables)], isOpenEnded: subtests.some(({ isOpenEnded }) => isOpenEnded) };
};

const casesOf = (unit: Unit) => {
  const { suite, test, assertions } = unit;
  if (test === undefined) return { cases: 0, rows: [], isOpenEnded: false };
  const own = suite.repeatsOf(test.node);
  const inner = innerTables(unit, test);
  const onlyHoldsSubtests = assertions.length === 0 && lyingIn(suite.tests, test.node).length > 1;
  const each = Math.max(inner.tables.flat().length, onlyHoldsSubtests ? 0 : 1);
  const rows = [...own.tables, ...inner.tables].flat();
  return { cases: own.times * each, rows, isOpenEnded: own.isOpenEnded || inner.isOpenEnded };
};

/** `request(app).get("/").expect(200).expect("ok")` checks two things. */
const checksIn = (assertion: SyntaxNode, { outline }: Suite): number =>
  outline.chains.get(assertion)?.path.match(/\.(?:expect|andExpect)\(/g)?.length ?? 1;

export const takeCensus = (suite: Suite, standing: Standing): Census => {
  const marks = marksOf(suite);
  const byTest = new Map<WrittenTest | undefined, Array<Mark>>();
  for (const mark of marks) for (const test of mark.tests) addTo(byTest, test, mark);
  const isScript = standing.isRun && suite.tests.length === 0 && suite.assertions.every(({ isBare }) => isBare);
  const entries = unitsOf(suite).map((unit): Entry => {
    const able = unit.assertions.filter(({ flaw, isBare }) => flaw === undefined && (isScript || !isBare));
    const checks = sum(able.map(({ node }) => suite.repeatsOf(node).times * checksIn(node, suite)));
    const [own, counted] = [byTest.get(unit.test) ?? [], casesOf(unit)];
    const markedRows = own.filter(({ node }) => counted.rows.some((row) => holds(row, node))).length;
    return { ...unit, ...standing, ...counted, able, checks, effects: own.map(({ effect }) => effect), markedRows };
  });
  return { suite, entries, marks };
};
