// Which test of the baseline is which test now.
import { fieldOf, type SyntaxNode } from "../syntax/tree.ts";
import { type Assertion, testAround } from "./assertions.ts";
import { addTo } from "./outline.ts";
import { paired, type Pairing } from "./pairing.ts";
import { spellingOf } from "../syntax/spelling.ts";
import type { Suite, WrittenTest } from "./suite.ts";

/** A test with its own assertions, or all of a file that stands in no test. */
export interface Unit {
  readonly suite: Suite;
  readonly test: WrittenTest | undefined;
  readonly assertions: ReadonlyArray<Assertion>;
}

export const unitsOf = (suite: Suite): Array<Unit> => {
  const own = new Map<SyntaxNode | undefined, Array<Assertion>>();
  const { outline } = suite;
  for (const assertion of suite.assertions) {
    let test = testAround(assertion.node, outline);
    while (test && outline.declared.get(test)?.kind === "case") test = testAround(test, outline);
    addTo(own, test, assertion);
  }
  return [undefined, ...suite.tests].map((test) => ({ suite, test, assertions: own.get(test?.node) ?? [] }));
};

export const pathOf = ({ suite }: Unit): string => suite.outline.tree.path;

const fullName = ({ test }: Unit) => JSON.stringify(test ? [...test.groups, test.name] : []);
const bodyOf = ({ test }: Unit) => spellingOf(fieldOf(test?.declared.runs, "body")) || undefined;
const claimsOf = ({ test, assertions }: Unit) => (test && assertions.map(({ key }) => key).join("\n")) || undefined;
const subjectsOf = (unit: Unit) =>
  claimsOf(unit) && `${pathOf(unit)} ${unit.assertions.map(({ subject }) => spellingOf(subject)).join("\n")}`;

/** By name where that is sure, and for a test that was renamed or moved, by what it does. */
export const pairedUnits = <Each extends Unit>(
  before: ReadonlyArray<Each>,
  after: ReadonlyArray<Each>,
): Pairing<Each> =>
  paired(before, after, [
    (unit) => `${pathOf(unit)} ${fullName(unit)} ${unit.test?.node.text}`,
    (unit) => `${pathOf(unit)} ${fullName(unit)} ${bodyOf(unit)}`,
    (unit) => unit.test && `${fullName(unit)} ${unit.test.node.text}`,
    (unit) => `${pathOf(unit)} ${fullName(unit)}`,
    (unit) => unit.test && `${unit.test.name} ${bodyOf(unit)}`,
    (unit) => unit.test && fullName(unit),
    bodyOf,
    (unit) => unit.test && `${pathOf(unit)} ${unit.test.name}`,
    claimsOf,
    subjectsOf,
    (unit) => unit.test?.name,
    (unit) => (unit.test ? undefined : unit.suite.outline.tree.text),
  ]);
