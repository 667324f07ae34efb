// Several assertions may become one that says all that they said.
import { partsOf, type SyntaxNode } from "../syntax/tree.ts";
import type { Assertion } from "./assertions.ts";
import { type Claim, claimsWithin } from "./claims.ts";
import { isPair, unwrapped } from "../syntax/shapes.ts";
import { contentOf, isLiteral, itemsOf, literalsIn, namesIn, spellingOf } from "../syntax/spelling.ts";

const LENGTH = /^len\((.*)\)$|^(.*)\.(?:length|size|len|count)(?:\(\))?$/s;
const LAST_STEP = /^(.+)(?:\.(\w+)(?:\(\))?|->(\w+)|\["?([^"\]]+)"?\])$/s;
/** What any value that is written out also shows. */
const IMPLIED = /^(?:true|defined|not (?:null|none|nil|undefined|empty)|instance(?: of)?)$/;
const CONTAINS = /^(?:contains?|includes?|in|property)$/;
export const MOST_COMPARISONS = 10_000;

const membersOf = (value: SyntaxNode): Array<SyntaxNode> => {
  const last = partsOf(value).at(-1);
  const isBuilt =
    last && /^(?:literal_value|token_tree|arguments|argument_list|field_initializer_list)$/.test(last.type);
  return itemsOf(isBuilt ? last : value).map(unwrapped);
};

const memberAt = (value: SyntaxNode, step: string): SyntaxNode | undefined => {
  const members = membersOf(value);
  const keyed = members.find((member) => isPair(member) && contentOf(partsOf(member)[0] ?? member) === step);
  const found = keyed ? partsOf(keyed).at(-1) : members[Number(step)];
  return found && unwrapped(found);
};

/** What an equality says that `subject` is, which may be a part of its own subject. */
const valueGiven = (subject: string, whole: Claim): SyntaxNode | undefined => {
  const [expected] = whole.expected;
  if (whole.subject === undefined || expected === undefined) return undefined;
  if (spellingOf(whole.subject) === subject) return unwrapped(expected);
  // `(a, b) == (1, 2)`
  const position = membersOf(whole.subject).findIndex((member) => spellingOf(member) === subject);
  if (position >= 0 && /tuple|array|list|token_tree/.test(whole.subject.type)) return membersOf(expected)[position];
  const [, holder, ...steps] = LAST_STEP.exec(subject) ?? [];
  const outer = holder === undefined ? undefined : valueGiven(holder, whole);
  return outer && memberAt(outer, steps.find((step) => step !== undefined) ?? "");
};

/** Where the parts cannot be told apart, as in `[1, 2].map(cost)`: the same thing is checked, and the value is there. */
const mentionsValue = ({ subject, expected: [value] }: Claim, whole: Claim): boolean => {
  if (!subject || !value || !whole.subject || !isLiteral(value)) return false;
  const wordsOf = (node: SyntaxNode) => [...namesIn(node), ...literalsIn(node)];
  const words = new Set(wordsOf(whole.subject));
  const isPart = spellingOf(subject).startsWith(`${spellingOf(whole.subject)}.`);
  const values = whole.expected.flatMap(literalsIn);
  const isCovered = isPart || wordsOf(subject).every((word) => words.has(word));
  return isCovered && values.length > 1 && values.includes(spellingOf(value));
};

const follows = (old: Claim, whole: Claim): boolean => {
  const [subject, expected] = [spellingOf(old.subject), spellingOf(old.expected[0])];
  const said = ({ subject, matcher, expected }: Claim) =>
    [matcher, ...[subject, ...expected].map(spellingOf)].join(" ");
  if (said(old) === said(whole)) return true;
  if (whole.matcher !== "equal" && whole.matcher !== "match object") return false;
  const [, called, measured] = LENGTH.exec(subject) ?? [];
  const sized = /^(?:length(?: of)?|len|size|has size|count)$/.test(old.matcher) ? subject : (called ?? measured);
  const list = sized === undefined ? undefined : valueGiven(sized, whole);
  if (list) return String(membersOf(list).length) === expected;

  const value = valueGiven(subject, whole);
  if (value === undefined) return old.matcher === "equal" && mentionsValue(old, whole);
  const given = spellingOf(value);
  if (old.matcher === "equal") return given === expected;
  if (CONTAINS.test(old.matcher)) return old.expected.every((part) => given.includes(contentOf(part)));
  const isNothing = /^(?:false|null|none|nil|undefined|0|"")$/i.test(given);
  return IMPLIED.test(old.matcher) ? !isNothing : given.toLowerCase() === old.matcher;
};

/** Those of a test's old assertions that one of its new ones implies. */
export const mergedInto = (gone: ReadonlyArray<Assertion>, added: ReadonlyArray<Assertion>): Array<Assertion> => {
  if (gone.length * added.length > MOST_COMPARISONS) return [];
  const able = added.filter(({ flaw }) => flaw === undefined).flatMap(claimsWithin);
  return gone.filter((old) => able.some((whole) => follows(old, whole)));
};
