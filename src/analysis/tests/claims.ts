// What an assertion says: of which value, how it is compared, and with what.
import { fieldOf, nodesIn, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { type Chain, chainOf } from "./chains.ts";
import type { Dialect } from "./languages/dialect.ts";
import { isPair, unwrapped } from "../syntax/shapes.ts";
import { isLiteral, isName, isString, joined, spellingOf } from "../syntax/spelling.ts";

export interface Claim {
  readonly subject: SyntaxNode | undefined;
  /** `equal`, `true` or `false` in any framework's words, `not …` for the opposite, else the framework's own. */
  readonly matcher: string;
  readonly expected: ReadonlyArray<SyntaxNode>;
}

const FILLER = /^(?:assert|require|expect|should|must|to|be|is|that|have|deep|deeply|strict|strictly|f|t)$/;
const EQUAL = /^(?:equals?|eq|eql|same|equal values|exactly|array equals|dict equal|list equal)?$/;

const matcherOf = (names: ReadonlyArray<string>, hasExpected: boolean): string => {
  const words = names.flatMap((name) => name.split(/_|(?<=[a-z])(?=[A-Z])/)).map((word) => word.toLowerCase());
  const isNegated = words.some((word) => /^(?:not|refute|wont|ne)$/.test(word));
  const telling = words.filter((word) => word !== "" && !FILLER.test(word) && !/^(?:not|refute|wont|ne)$/.test(word));
  const said = telling.join(" ");
  if (!hasExpected && /^(?:ok|true|truthy|)$/.test(said)) return isNegated ? "false" : "true";
  if (!hasExpected && /^(?:false|falsy|falsey)$/.test(said)) return isNegated ? "true" : "false";
  return `${isNegated ? "not " : ""}${EQUAL.test(said) ? "equal" : said}`;
};

/** Whether it is written out in full, with no name in it but those of keys. */
export const isConstant = (node: SyntaxNode): boolean =>
  !nodesIn(node).some((part) => isName(part) && !(isPair(part.parent) && partsOf(part.parent)[0] === part));

const looksExpected = (node: SyntaxNode) => isConstant(node) || /^[\w.$]*\b(?:want|expect)\w*$/i.test(node.text);

const compared = (first: SyntaxNode, second: SyntaxNode, matcher: string, isExpectedFirst = false): Claim => {
  const isReversed = looksExpected(first) === looksExpected(second) ? isExpectedFirst : looksExpected(first);
  return isReversed ? { subject: second, matcher, expected: [first] } : { subject: first, matcher, expected: [second] };
};

const COMPARISON = /^(?:[=!]==?|[<>]=?|is|is not|in|not in)$/;
const CONNECTIVE = /^(?:&&|\|\||and|or)$/;

const EQUALITY_CALL = /^(?:reflect\.DeepEqual|(?:cmp|bytes|slices|maps)\.Equal|(?:util\.)?isDeepStrictEqual)$/;

const negated = (matcher: string) => (matcher.startsWith("not ") ? matcher.slice(4) : `not ${matcher}`);

/** The claim that a condition holds, or that it does not. */
export const claimOfCondition = (written: SyntaxNode, isHeld: boolean): Claim => {
  const condition = unwrapped(written);
  const { children } = condition;
  const [first, ...rest] = children;
  const operand = first && /^(?:!|not)$/.test(first.type) ? joined(rest) : undefined;
  if (operand && condition.type !== "tokens") return claimOfCondition(operand, !isHeld);
  const at = children.findIndex(({ type, isNamed }) => !isNamed && COMPARISON.test(type));
  const [left, right] = [joined(children.slice(0, at)), joined(children.slice(at + 1))];
  const operator = children[at]?.type;
  const [one, other] = EQUALITY_CALL.test(fieldOf(condition, "function")?.text ?? "")
    ? partsOf(fieldOf(condition, "arguments"))
    : [];
  if (one && other) return compared(one, other, isHeld ? "equal" : "not equal");
  if (!operator || !left || !right || children.some(({ type }) => CONNECTIVE.test(type))) {
    return { subject: condition, matcher: String(isHeld), expected: [] };
  }
  const said = /^(?:!==?|is not)$/.test(operator) ? "not equal" : operator.replace(/^(?:===?|is)$/, "equal");
  const matcher = isHeld ? said : negated(said);
  return matcher.endsWith("equal") ? compared(left, right, matcher) : { subject: left, matcher, expected: [right] };
};

/** The claims that `a == 1 and b == 2` makes at once, as does a failure under `a != 1 || b != 2`. */
export const claimsWithin = (claim: Claim): Array<Claim> => {
  const { subject, matcher } = claim;
  const joins = matcher === "true" ? /^(?:&&|and)$/ : /^(?:\|\||or)$/;
  const children = subject && /^(?:true|false)$/.test(matcher) ? subject.children : [];
  const at = children.findLastIndex(({ type }) => joins.test(type));
  if (at < 0) return [claim];
  const sides = [joined(children.slice(0, at)), joined(children.slice(at + 1))];
  return sides.flatMap((side) => (side ? claimsWithin(claimOfCondition(side, matcher === "true")) : []));
};

/** The beginning of `expect(x).toBe(1)` and its like. */
const OPENS =
  /^(?:(?:chai|g|Assertions)\.)?(?:expect(?:\.soft|\.poll|\.element|TypeOf|Async)?|Expect|assertThat\w*|assert_that|then|Eventually)\(\)/;
const TAKES_MATCHER = /^(?:to|not_to|to_not|should|should_not|To|ToNot|NotTo|Should|ShouldNot)$/;
/** Jest's matchers, and most of Chai's, do nothing until they are called. */
const NEEDS_CALLING = /^to[A-Z]|^(?:equals?|eql|include|contain|throw|above|below|closeTo)$/;
const ONE_OPERAND = /^(?:not |no )?(?:true|false|nil|null|none|error|empty|zero|ok)$/;

/** `expect(x).toBe(1)` and `x.should.equal(1)`, from the link that follows the subject. */
const fluentClaim = (subject: SyntaxNode | undefined, rest: Chain["links"], { steps }: Dialect): Claim => {
  const links = rest.flatMap((link) => {
    const matcher = TAKES_MATCHER.test(link.name) ? link.args?.[0] : undefined;
    return matcher ? [{ ...link, args: [] }, ...chainOf(matcher, steps).links] : [link];
  });
  const expected = links.flatMap(({ args = [] }) => args);
  const names = links.map(({ name }) => name);
  const isUnfinished = links.length === 0 || (NEEDS_CALLING.test(names.at(-1) ?? "") && !links.at(-1)?.args);
  return { subject, matcher: isUnfinished ? "" : matcherOf(names, expected.length > 0), expected };
};

export const claimOfCall = ({ links, path }: Chain, dialect: Dialect): Claim => {
  const opener = OPENS.test(path) ? links.findIndex(({ args }) => args) : -1;
  const opening = links[opener];
  // Hamcrest's `assertThat(x, is(1))` needs nothing after it.
  const isWhole = opener === links.length - 1 && opening?.name !== "expect" && opening?.args?.length !== 1;
  if (opening && !isWhole) return fluentClaim(opening.args?.[0], links.slice(opener + 1), dialect);
  const suffix = links.findIndex(({ name }) =>
    /^(?:should|must_|wont_|assert_\w*(?:call|await)|expect$|andExpect)/.test(name),
  );
  if (suffix >= 0) return fluentClaim(links[suffix - 1]?.node, links.slice(suffix), dialect);

  const { name = "", args: all = [] } = links.at(-1) ?? {};
  const args = all.filter(
    (arg, index) => !(index === 0 && /^(?:t|tb|tt|\w+\.T\(\))$/.test(arg.text) && all.length > 1),
  );
  const alone = /^(?:is|not)$|(?:Is|IsNot|_ne)$/.test(name) ? "" : matcherOf([name], false);
  // JUnit 4 takes a message first.
  const hasMessageFirst = dialect.expectedFirst && isString(args[0]) && !isString(args.at(-1));
  const operands = ONE_OPERAND.test(alone) ? 1 : 2;
  const [first, second, ...others] = hasMessageFirst && args.length > operands ? args.slice(1) : args;
  if (first && (alone === "true" || alone === "false")) return claimOfCondition(first, alone === "true");
  if (!first || !second || operands === 1) return { subject: first, matcher: alone, expected: [] };
  const claim = compared(first, second, matcherOf([name], true), dialect.expectedFirst?.test(path));
  const isTolerance = (arg: SyntaxNode) =>
    /^(?:(?:places|delta|[ar]tol|rel|abs|decimal) ?= ?)?[\d.][\d.e_-]*[fd]?$/.test(arg.text);
  return { ...claim, expected: [...claim.expected, ...others.filter(isTolerance)] };
};

/** Whether a condition is always true or always false. */
export const truthOf = (written: SyntaxNode): boolean | undefined => {
  const condition = unwrapped(written);
  if (/^(?:false|False|0|null|None|nil|undefined|""|'')$/.test(condition.text)) return false;
  if (isLiteral(condition) && isConstant(condition)) return true;
  if (condition.type === "tuple") return partsOf(condition).length > 0;
  const { children } = condition;
  const at = children.findLastIndex(({ type }) => CONNECTIVE.test(type));
  if (at > 0) {
    const deciding = /^(?:\|\||or)$/.test(children[at]?.type ?? "");
    const sides = [joined(children.slice(0, at)), joined(children.slice(at + 1))].map((side) => side && truthOf(side));
    if (sides.includes(deciding)) return deciding;
    return sides.includes(undefined) ? undefined : !deciding;
  }
  const operand = /^(?:!|not)$/.test(children[0]?.type ?? "") && children.length === 2 ? children[1] : undefined;
  const inner = operand && truthOf(operand);
  return inner === undefined ? undefined : !inner;
};

/** Two calls may be compared to see that they give the same, as of a cache. */
const ABOUT_SAMENESS = /same|cach|memo|single|determin|stab|idempot|identi|consist|reus|equal|eq\b|hash|intern|reflex/i;

/** Any other may be a project's own, which runs the code on what it is given, as `assert_parses("1 + 1")` does. */
const PLAIN_MATCHER =
  /^(?:not )?(?:equal|defined|undefined|null|none|nil|(?:greater|less)(?: than)?(?: or)?(?: equal)?|[<>]=?|in|contains?)$/;

/** Whether a claim holds whatever the code does. `title` is that of the test which makes it. */
export const alwaysHolds = ({ subject, matcher, expected }: Claim, title: string): boolean => {
  if (subject === undefined) return false;
  if (matcher === "") return true;
  if (matcher === "true" || matcher === "false") return String(truthOf(subject)) === matcher;
  const [value] = expected;
  if (matcher === "equal" && value) {
    if (spellingOf(subject) !== spellingOf(value)) return false;
    return isConstant(subject) || !ABOUT_SAMENESS.test(title) || isName(subject);
  }
  return PLAIN_MATCHER.test(matcher) && isLiteral(subject) && isConstant(subject) && expected.every(isConstant);
};
