// Ways around an assertion that is still written: leaving before it, and catching its failure.
import { type Blocks, type BlockSpan, within } from "./blocks.ts";
import { EFFECTS, type Language, type Mark } from "./languages/language.ts";
import { matchesIn } from "./source-text.ts";

export interface Placed {
  readonly mark: Mark;
  readonly index: number;
}

/** Where a file's tests and assertions begin. */
interface Outline extends Blocks {
  readonly tests: ReadonlyArray<number>;
  readonly assertions: ReadonlyArray<number>;
}

const RETURNS: Mark = { ...EFFECTS.cutShort, on: "enclosing" };
const MAY_RETURN: Mark = { ...EFFECTS.maySkip, on: "enclosing" };
const SWALLOWS: Mark = { ...EFFECTS.swallowed, on: "enclosing" };

/** What follows a `return` that hands back no work and no error, with the condition that Ruby may put after it. */
const NOTHING_RETURNED =
  /(?: (?:true|True|None|null|nil|undefined|Ok\(\(\)\)|done\(\)|Promise\.resolve\(\)))?(?: ((?:if|unless) .*))?(?=[ \t]*(?:[;}]|$))/;
const BRANCH = /\b(?:if|elif|elsif|else|unless|case)\b/;
const PLAIN_BLOCK = /^\s*(?:try|begin|with)\b/;
const ALWAYS = /\bif ?\(?(?:true|True|1)\)?:?\s*$/;
const PASSES_IT_ON = /\b(?:throw|raise|exit\w*|fail\w*|reject)\b|\bdone\(\w/i;

const asserts = ({ assertions }: Outline, span: BlockSpan) => assertions.some((offset) => within(span, offset));

const earlyReturns = (outline: Outline, { leaves = /\breturn/ }: Language): Array<Placed> => {
  const { code, tests } = outline;
  const returns = matchesIn(code, new RegExp(leaves.source + NOTHING_RETURNED.source, "gm"));
  return returns.flatMap(({ index, 1: trailingCondition = "" }) => {
    const test = tests.findLast((start) => start <= index);
    if (test === undefined) return [];
    const body = outline.bodyAt(test);
    if (!within(body, index) || !asserts(outline, { start: index, end: body.end })) return [];

    const headers = outline.openIn({ start: body.start + 1, end: index }).filter((header) => !PLAIN_BLOCK.test(header));
    // It belongs to a stub or a callback.
    if (headers.some((header) => !BRANCH.test(header))) return [];
    const sameLine = /[^\n;{}]*$/.exec(code.slice(Math.max(body.start, index - 200), index))?.[0] ?? "";
    const conditions = [...headers, sameLine, trailingCondition].filter((text) => BRANCH.test(text));
    if (conditions.every((condition) => ALWAYS.test(condition))) return [{ mark: RETURNS, index }];
    // A guard that follows an assertion only stops a test that has failed already.
    return asserts(outline, { start: body.start, end: index }) ? [] : [{ mark: MAY_RETURN, index }];
  });
};

const swallowedFailures = (outline: Outline, language: Language): Array<Placed> => {
  const { code, tests } = outline;
  const attempts = Array.from(code.matchAll(/\b(?:try|begin)\b/g), ({ index }) => index);
  const lastBefore = (offsets: ReadonlyArray<number>, end: number) => offsets.findLast((offset) => offset < end) ?? 0;
  return matchesIn(code, language.catchesFailures)
    .filter(({ index }) => {
      const attempt = { start: Math.max(lastBefore(attempts, index), lastBefore(tests, index)), end: index };
      const handler = outline.bodyAt(index);
      const reports = asserts(outline, handler) || PASSES_IT_ON.test(code.slice(handler.start, handler.end));
      return asserts(outline, attempt) && !reports;
    })
    .map(({ index }) => ({ mark: SWALLOWS, index }));
};

export const detoursIn = (outline: Outline, language: Language): Array<Placed> => [
  ...earlyReturns(outline, language),
  ...swallowedFailures(outline, language),
];
