// What a test expected before, beside what it expects now.
import type { LineNote } from "../../domain/verdict.ts";
import { ancestorsOf, nodesIn, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import type { Assertion } from "./assertions.ts";
import { mergedInto } from "./merging.ts";
import { valueOf } from "./outline.ts";
import { paired } from "./pairing.ts";
import { holds, isPair } from "../syntax/shapes.ts";
import {
  isLiteral,
  isName,
  isString,
  literalsIn,
  shortened,
  spellingOf,
  spellingOfToken,
  tokensOf,
} from "../syntax/spelling.ts";
import { suiteOf } from "./suite.ts";

import { pairedUnits, pathOf, type Unit, unitsOf } from "./versions.ts";

export type ChangedExpectation = LineNote & { readonly test?: string };

interface Difference {
  readonly node: SyntaxNode;
  readonly message: string;
}

const LONGEST_VALUE = 40;
const LONGEST_INPUT = 400;
const LEAD = 12;

/** Two texts, shortened so that the place where they first differ shows. */
const sideBySide = (old: string, now: string, longest: number): [string, string] => {
  const [one, other] = [shortened(old, Infinity), shortened(now, Infinity)];
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  const from = same > longest - LEAD && Math.max(one.length, other.length) > longest ? same - LEAD : 0;
  const shown = (text: string) => shortened(from > 0 ? `…${text.slice(from)}` : text, longest);
  return [shown(one), shown(other)];
};

const nowExpects = (old: SyntaxNode, now: SyntaxNode): Difference => {
  const [was, is] = sideBySide(old.text, now.text, LONGEST_VALUE);
  return { node: now, message: `now expects ${is}, where it expected ${was}` };
};

const nowHas = (old: SyntaxNode, now: SyntaxNode): Difference => {
  const [was, is] = sideBySide(old.text, now.text, 70);
  return { node: now, message: `now has \`${is}\`, where it had \`${was}\`` };
};

/** The tokens that differ, if the two have the same shape. The name of what is called does not count. */
const changedTokens = (old: SyntaxNode, now: SyntaxNode): Array<readonly [SyntaxNode, SyntaxNode]> | undefined => {
  const [before, after] = [tokensOf(old), tokensOf(now)];
  if (before.length !== after.length) return undefined;
  return before.flatMap((token, index) => {
    const other = after[index];
    if (other === undefined || spellingOfToken(token) === spellingOfToken(other)) return [];
    const isRenamed = isName(token) && isName(other) && /^(?:[(.{]|::)$/.test(after[index + 1]?.type ?? "");
    return isRenamed ? [] : [[token, other] as const];
  });
};

const valueChange = (old: SyntaxNode, now: SyntaxNode): Difference | undefined => {
  const tokens = changedTokens(old, now);
  if (tokens?.length === 0) return undefined;
  const [only] = tokens?.length === 1 && now.text.length > LONGEST_VALUE ? tokens : [];
  return only ? nowExpects(...only) : nowExpects(old, now);
};

/** What an assertion expects, with the value in place of a name that stands for one. */
const expectedBy = ({ expected }: Assertion, { suite }: Unit): Array<SyntaxNode> =>
  expected.map((node) => {
    const value = isName(node) || node.type === "variable_name" ? valueOf(node, suite.outline) : undefined;
    return value && literalsIn(value).length > 0 ? value : node;
  });

interface Expectation {
  readonly assertion: Assertion;
  readonly values: ReadonlyArray<SyntaxNode>;
  /** The values that are written out in what it checks, with those that its names stand for. */
  readonly inputs: ReadonlyArray<string>;
  /** The call that it makes and gives a name, as in Go's `if got := cost(2); got != 1`. */
  readonly call: SyntaxNode | undefined;
}

const inputsTo = (subject: SyntaxNode, { suite }: Unit): Array<string> =>
  tokensOf(subject).flatMap((token) => {
    const value = isName(token) && token.field !== "property" ? valueOf(token, suite.outline) : undefined;
    return literalsIn(value && value.text.length < LONGEST_INPUT ? value : token);
  });

const callBehind = ({ subject, node }: Assertion, { suite: { outline } }: Unit): SyntaxNode | undefined => {
  const value = subject && isName(subject) ? valueOf(subject, outline) : undefined;
  return value && holds(node, value) ? value : undefined;
};

const inputsOf = ({ assertion: { subject }, call = subject }: Expectation) => (call ? literalsIn(call).join() : "");
const valuesOf = ({ values }: Expectation) => values.map(spellingOf).join();

const assertionChange = (old: Expectation, now: Expectation): Difference | undefined => {
  const [before, after] = [old.assertion, now.assertion];
  // An input may move into a variable, or out of one.
  const writtenIn = (each: Expectation) => inputsOf(old.call && now.call ? each : { ...each, call: undefined });
  const hasSameInputs = writtenIn(old) === writtenIn(now) || old.inputs.join() === now.inputs.join();
  const isSameCheck = before.matcher === after.matcher && hasSameInputs && old.values.length === now.values.length;

  if (!isSameCheck) return nowHas(before.node, after.node);
  const [first, ...others] = old.values.map((value, index) => valueChange(value, now.values[index] ?? value));
  if (others.some(Boolean)) return nowHas(before.node, after.node);
  const isSameSubject = before.subject && after.subject && changedTokens(before.subject, after.subject)?.length === 0;
  return first && !isSameSubject ? nowHas(before.node, after.node) : first;
};

const changedAssertions = (before: Unit, after: Unit): Array<Difference> => {
  const expectationsOf = (unit: Unit) =>
    unit.assertions.map((assertion): Expectation => ({
      assertion,
      values: expectedBy(assertion, unit),
      inputs: assertion.subject ? inputsTo(assertion.subject, unit) : [],
      call: callBehind(assertion, unit),
    }));
  const subjectOf = ({ assertion }: Expectation) => spellingOf(assertion.subject);
  const { gone, added } = paired(expectationsOf(before), expectationsOf(after), [
    (each) => `${each.assertion.key} ${inputsOf(each)} ${valuesOf(each)}`,
    (each) => `${inputsOf(each)} ${each.assertion.matcher} ${valuesOf(each)}`,
  ]);
  const assertionsOf = (all: ReadonlyArray<Expectation>) => all.map(({ assertion }) => assertion);
  // One that still reads the same was not merged: what its names stand for has changed.
  const claimOf = ({ assertion: { subject, expected } }: Expectation) => [subject, ...expected].map(spellingOf).join();
  const stillWritten = new Set(added.map(claimOf));
  const merged = new Set(
    mergedInto(assertionsOf(gone.filter((each) => !stillWritten.has(claimOf(each)))), assertionsOf(added)),
  );
  const inRows = new Set(gone.length > 0 && rowsOf(before).length === 0 ? rowsOf(after).flatMap(literalsIn) : []);
  const isNowRow = ({ inputs, values }: Expectation) =>
    inRows.size > 0 && [...inputs, ...values.flatMap(literalsIn)].every((value) => inRows.has(value));
  const { pairs } = paired(
    gone.filter((each) => !merged.has(each.assertion) && !isNowRow(each) && each.assertion.flaw === undefined),
    added,
    [
      (each) => `${subjectOf(each)} ${each.assertion.matcher}`,
      subjectOf,
      valuesOf,
      (each) => inputsOf(each) || undefined,
      () => "",
    ],
  );
  return pairs.flatMap(([old, now]) => assertionChange(old, now) ?? []);
};

const keyOver = (token: SyntaxNode, row: SyntaxNode): string => {
  const above = ancestorsOf(token).filter((node) => node.start >= row.start && isPair(node));
  return above.map((pair) => pair.children[0]?.text).join(" ");
};

const rowChange = (old: SyntaxNode, now: SyntaxNode): Difference | undefined => {
  const isTitle = (token: SyntaxNode) => isString(token) && /^(?:name|title|desc\w*|id)$/i.test(keyOver(token, now));
  const tokens = changedTokens(old, now)?.filter(([, token]) => !isTitle(token));
  if (tokens?.length === 0) return undefined;
  // A table that gained a column, or names for its columns, still holds each value.
  const { gone } = paired(literalsIn(old), literalsIn(now), [String]);
  if (tokens === undefined && gone.length === 0) return undefined;
  const [only] = tokens?.length === 1 ? tokens : [];
  const values = nodesIn(now, (node) => !isString(node)).filter(isLiteral);
  const isLastOfSeveral = values.length > 1 && values.at(-1) === only?.[1];
  const isExpected = only && (isLastOfSeveral || /want|expect|out|result/i.test(keyOver(only[1], now)));
  return isExpected ? nowExpects(...only) : nowHas(old, now);
};

const rowsOf = ({ suite, test, assertions }: Unit): Array<SyntaxNode> => {
  const nodes = [...(test ? [test.node] : []), ...assertions.map(({ node }) => node)];
  return [...new Set(nodes.flatMap((node) => suite.repeatsOf(node).tables))].flat();
};

const changedRows = (before: Unit, after: Unit): Array<Difference> => {
  const { gone, added } = paired(rowsOf(before), rowsOf(after), [({ text }) => text, spellingOf]);
  const firsts = rowsOf(before).map((row) => literalsIn(row)[0]);
  const isTelling = (first: string | undefined) => firsts.indexOf(first) === firsts.lastIndexOf(first);
  const { pairs } = paired(gone, added, [
    (row) => literalsIn(row).slice(0, -1).join() || undefined,
    (row) => [literalsIn(row)[0]].find(isTelling),
    (row) => literalsIn(row).slice(1).join() || undefined,
    // Where rows also came or went, their order says nothing.
    () => (gone.length === added.length ? "" : undefined),
  ]);
  return pairs.flatMap(([old, now]) => rowChange(old, now) ?? []);
};

/** What changed between the versions of each test. A row or a value that several tests share is named once. */
export const changedExpectationsOf = (pairs: ReadonlyArray<readonly [Unit, Unit]>): Array<ChangedExpectation> => {
  const notes = new Map<SyntaxNode, ChangedExpectation>();
  for (const [before, after] of pairs) {
    if (before.suite.outline.tree.text === after.suite.outline.tree.text) continue;
    for (const { node, message } of [...changedAssertions(before, after), ...changedRows(before, after)]) {
      const note = { path: pathOf(after), line: node.line, message, ...(after.test && { test: after.test.name }) };
      if (!notes.has(node)) notes.set(node, note);
    }
  }
  return [...notes.values()].sort((one, other) => one.line - other.line);
};

export const changedExpectationsIn = (before: SyntaxTree, after: SyntaxTree): Array<ChangedExpectation> =>
  changedExpectationsOf(pairedUnits(unitsOf(suiteOf(before)), unitsOf(suiteOf(after))).pairs);
