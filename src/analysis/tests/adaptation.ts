// Edits with which a test only follows a change in how the code is called. It still expects what it expected.
import { Adaptation } from "../../domain/trials.ts";
import { isPair, isStatementList, unwrapped } from "../syntax/shapes.ts";
import { isName, isString, itemsOf, spellingOf } from "../syntax/spelling.ts";
import { fieldOf, isComment, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { standsApart } from "./additions.ts";
import { type Outline, outermostOf } from "./outline.ts";
import { type Suite, suiteOf } from "./suite.ts";

/** A number in the source that took another's place, as when a limit is raised. */
export type MovedNumber = readonly [old: number, now: number];

/** How the source's names and limits changed. */
export interface InterfaceChange {
  readonly lostNames: ReadonlyArray<string>;
  readonly newNames: ReadonlyArray<string>;
  readonly changedNames: ReadonlyArray<string>;
  /** The functions that need more arguments than they did. */
  readonly demandingNames: ReadonlyArray<string>;
  readonly movedNumbers: ReadonlyArray<MovedNumber>;
}

/** The adaptations that lead from one node to another. Absent if anything else differs. */
type Steps = ReadonlyArray<Adaptation> | undefined;

const all = (each: ReadonlyArray<Steps>): Steps =>
  each.includes(undefined) ? undefined : each.flatMap((steps) => steps ?? []);

export const gravestOf = (each: ReadonlyArray<Steps>): Adaptation | undefined => {
  const steps = all(each);
  return Adaptation.literals.findLast((kind) => steps?.includes(kind));
};

const renamings = (text: string, { lostNames, newNames }: InterfaceChange): Array<string> =>
  lostNames
    .filter((lost) => text.includes(lost))
    .flatMap((lost) => newNames.map((name) => text.replaceAll(lost, name)));

const renumberings = (text: string, { movedNumbers }: InterfaceChange): Array<string> =>
  movedNumbers.map(([old, now]) => text.replace(/\d+(?:\.\d+)?/g, (each) => (Number(each) === old ? `${now}` : each)));

/** What a test's title may have become. */
export const laterTitles = (title: string, change: InterfaceChange): Array<string> => [
  title,
  ...renamings(title, change),
  ...renumberings(title, change),
];

/** With the limit raised from 30 to 50, the input 31 becomes 51. */
const movesWithLimit = (old: SyntaxNode, now: SyntaxNode, { movedNumbers }: InterfaceChange): boolean =>
  movedNumbers.some(([from, to]) => Number(now.text) - to === Number(old.text) - from);

const ASSERTS = /assert|expect|approx|close|equal|near|^to[A-Z]/i;

/** Each of `old` must be among `now`, in order. `extra` judges the others. */
const inOrder = (
  old: ReadonlyArray<SyntaxNode>,
  now: ReadonlyArray<SyntaxNode>,
  compare: (old: SyntaxNode, now: SyntaxNode) => Steps,
  extra: (node: SyntaxNode) => Steps,
): Steps => {
  const waiting = old.toReversed();
  const steps = now.map((node) => {
    const next = waiting.at(-1);
    const matched = next && compare(next, node);
    if (matched) waiting.pop();
    return matched ?? extra(node);
  });
  return waiting.length === 0 ? all(steps) : undefined;
};

const LONGEST_CALLEE = 200;

/** In a Rust macro, a call's arguments are a bracket of tokens. */
const calleeOfArguments = (node: SyntaxNode): string | undefined => {
  if (node.field !== "arguments" && node.type !== "token_tree") return undefined;
  const above = node.parent?.text.slice(0, node.start - node.parent.start) ?? "";
  return /([\w$]+)(?:<[^()]*>)?\s*$/.exec(above.slice(-LONGEST_CALLEE))?.[1];
};

const isAwait = (node: SyntaxNode | undefined): node is SyntaxNode =>
  node?.isNamed === true && /^await(?:_expression)?$/.test(node.type);

const codeIn = ({ children }: SyntaxNode) =>
  children.filter((child) => !isComment(child) && !/^(?:[,;]|async)$/.test(child.type));

const keepsImports = ({ outline: before }: Suite, { outline: after }: Suite, change: InterfaceChange) =>
  before.imports.every(({ name, source }) => {
    const names = [name, ...renamings(name, change)];
    const sources = after.imports.filter((other) => names.includes(other.name)).map((other) => other.source);
    return sources.every((other) => [source, ...renamings(source, change)].includes(other));
  });

/** `isJudged` picks the tests to compare. All that stands around them is compared too. */
export const adaptationsBetween = (
  [beforeTree, afterTree]: readonly [SyntaxTree, SyntaxTree],
  change: InterfaceChange,
  isJudged: (test: SyntaxNode) => boolean,
): Steps => {
  const [before, after] = [suiteOf(beforeTree), suiteOf(afterTree)];

  const membersOf = (nodes: ReadonlyArray<SyntaxNode>, { dialect, declared }: Outline) =>
    nodes.filter((node) => {
      const inner = node.type === "expression_statement" ? unwrapped(partsOf(node)[0] ?? node) : node;
      const isOtherTest = declared.get(inner)?.kind === "test" && !isJudged(inner);
      return !isOtherTest && !dialect.importsAt(node) && node.type !== "attribute_item";
    });

  const compareMembers = (old: ReadonlyArray<SyntaxNode>, now: ReadonlyArray<SyntaxNode>) =>
    inOrder(membersOf(old, before.outline), membersOf(now, after.outline), compare, (added) =>
      standsApart(added, before, after) ? [] : undefined,
    );

  const compareInputs = (old: SyntaxNode, now: SyntaxNode): Steps => {
    const value = now.type === "keyword_argument" && old.type !== now.type ? fieldOf(now, "value") : undefined;
    if (value) return all([["spelling"], compareInputs(old, value)]);
    const isRecord = old.type === now.type && partsOf(now).length > 0 && partsOf(now).every(isPair);
    return isRecord ? inOrder(partsOf(old), partsOf(now), compare, () => ["other-inputs"]) : compare(old, now);
  };

  const compare = (old: SyntaxNode, now: SyntaxNode): Steps => {
    if (old.text === now.text) return [];
    const bracketed = now.type === "parenthesized_expression" && old.type !== now.type ? partsOf(now)[0] : undefined;
    if (bracketed) return compare(old, bracketed);
    const awaited = isAwait(now) && !isAwait(old) ? partsOf(now)[0] : undefined;
    if (awaited) return all([["spelling"], compare(old, awaited)]);
    if (old.type !== now.type) return undefined;
    if (isName(old) || isString(old) || old.children.length === 0) {
      if (spellingOf(old) === spellingOf(now)) return [];
      if (renamings(old.text, change).includes(now.text)) return ["spelling"];
      if (isString(old) && renumberings(old.text, change).includes(now.text)) return ["other-inputs"];
      const isInput = !ASSERTS.test((now.parent && calleeOfArguments(now.parent)) ?? "assert");
      return isInput && movesWithLimit(old, now, change) ? ["other-inputs"] : undefined;
    }
    if (isStatementList(old)) return compareMembers(partsOf(old), partsOf(now));
    const callee = calleeOfArguments(now);
    if (callee !== undefined && change.changedNames.includes(callee)) {
      const added = change.demandingNames.includes(callee) ? "required-inputs" : "other-inputs";
      return inOrder(itemsOf(old), itemsOf(now), compareInputs, () => [added]);
    }
    const [oldParts, parts] = [codeIn(old), codeIn(now)];
    return oldParts.length === parts.length ? inOrder(oldParts, parts, compare, () => undefined) : undefined;
  };

  return keepsImports(before, after, change)
    ? compareMembers(outermostOf(before.outline), outermostOf(after.outline))
    : undefined;
};
