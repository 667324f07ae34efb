// Edits with which a test only follows a change in how the code is called. It still expects what it expected.
import { Adaptation } from "../../domain/trials.ts";
import { isPair, isStatementList, unwrapped } from "../syntax/shapes.ts";
import { contentOf, isName, isString, itemsOf, spellingOf } from "../syntax/spelling.ts";
import { fieldOf, isComment, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { standsApart, stemOf } from "./additions.ts";
import type { Import } from "./languages/dialect.ts";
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
  /** The source files that are gone. */
  readonly lostPaths: ReadonlyArray<string>;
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

/** With the limit raised from 30 to 50, the input 31 becomes 51. */
const movesWithLimit = (old: SyntaxNode, now: SyntaxNode, { movedNumbers }: InterfaceChange): boolean =>
  movedNumbers.some(([from, to]) => Number(now.text) - to === Number(old.text) - from);

/** `Lenient = false`, where the change brought that setting: an option by another name. */
const onlySetsNewNames = (statement: SyntaxNode, { newNames }: InterfaceChange): boolean => {
  const names = nodesIn(statement).filter(isName);
  const isSet = (name: SyntaxNode) => [name, name.parent].some((target) => target?.field === "left");
  return names.length > 0 && names.every((name) => newNames.includes(name.text) && isSet(name));
};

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

const isRecord = (node: SyntaxNode) => partsOf(node).length > 0 && partsOf(node).every(isPair);

const valuesIn = (argument: SyntaxNode) =>
  isRecord(argument) ? partsOf(argument).flatMap((pair) => partsOf(pair).slice(-1)) : [argument];

const isAwait = (node: SyntaxNode | undefined): node is SyntaxNode =>
  node?.isNamed === true && /^await(?:_expression)?$/.test(node.type);

const codeIn = ({ children }: SyntaxNode) =>
  children.filter((child) => !isComment(child) && !/^(?:[,;]|async)$/.test(child.type));

/** The last part of the module's path. In Python and Rust the imported name follows that. */
const moduleOf = ({ name, source }: Import): string | undefined =>
  source.includes("/") ? stemOf(source) : source.split(/\.|::/).findLast((part) => part !== name);

/** A name may come from another module only if its own has gone, or is reached by another path. */
const compareImports = ({ outline: before }: Suite, { outline: after }: Suite, change: InterfaceChange): Steps =>
  all(
    before.imports.map((old) => {
      const names = [old.name, ...renamings(old.name, change)];
      const now = after.imports.filter(({ name }) => names.includes(name));
      if (now.length === 0 || now.some(({ source }) => source === old.source)) return [];
      const hasMoved = change.lostPaths.some((path) => [moduleOf(old), old.name].includes(stemOf(path)));
      return hasMoved || now.every((each) => moduleOf(each) === moduleOf(old)) ? ["spelling"] : undefined;
    }),
  );

/** The tests to compare. All that stands around them is compared too. */
export interface Judged {
  readonly includes: (test: SyntaxNode) => boolean;
  /** One test's old title and its new one. */
  readonly titles?: readonly [string, string] | undefined;
}

export const adaptationsBetween = (
  [beforeTree, afterTree]: readonly [SyntaxTree, SyntaxTree],
  change: InterfaceChange,
  { includes, titles }: Judged,
): Steps => {
  const [before, after] = [suiteOf(beforeTree), suiteOf(afterTree)];

  const membersOf = (nodes: ReadonlyArray<SyntaxNode>, { dialect, declared }: Outline) =>
    nodes.filter((node) => {
      const inner = node.type === "expression_statement" ? unwrapped(partsOf(node)[0] ?? node) : node;
      const isOtherTest = declared.get(inner)?.kind === "test" && !includes(inner);
      return !isOtherTest && !dialect.importsAt(node) && node.type !== "attribute_item";
    });

  const compareMembers = (old: ReadonlyArray<SyntaxNode>, now: ReadonlyArray<SyntaxNode>) =>
    inOrder(membersOf(old, before.outline), membersOf(now, after.outline), compare, (added) => {
      if (onlySetsNewNames(added, change)) return ["other-inputs"];
      return standsApart(added, before, after) ? [] : undefined;
    });

  /** JavaScript requires nothing, so no other test may do without. */
  const isRequired = (callee: string, count: number) =>
    change.demandingNames.includes(callee) &&
    (afterTree.language !== "javascript" ||
      after.outline.nodes.every((node) => calleeOfArguments(node) !== callee || itemsOf(node).length >= count));

  const compareInputs = (old: SyntaxNode, now: SyntaxNode): Steps => {
    const value = now.type === "keyword_argument" && old.type !== now.type ? fieldOf(now, "value") : undefined;
    if (value) return all([["spelling"], compareInputs(old, value)]);
    return isRecord(old) && isRecord(now)
      ? inOrder(partsOf(old), partsOf(now), compare, () => ["other-inputs"])
      : compare(old, now);
  };

  const compare = (old: SyntaxNode, now: SyntaxNode): Steps => {
    if (old.text === now.text) return [];
    const bracketed = now.type === "parenthesized_expression" && old.type !== now.type ? partsOf(now)[0] : undefined;
    if (bracketed) return compare(old, bracketed);
    const awaited = isAwait(now) && !isAwait(old) ? partsOf(now)[0] : undefined;
    if (awaited) return all([["spelling"], compare(old, awaited)]);
    if (old.type !== now.type) return undefined;
    if (isName(old) || isString(old) || old.children.length === 0) {
      const isTitle = contentOf(old) === titles?.[0] && contentOf(now) === titles[1];
      if (isTitle || spellingOf(old) === spellingOf(now)) return [];
      if (renamings(old.text, change).includes(now.text)) return ["spelling"];
      if (isString(old) && renumberings(old.text, change).includes(now.text)) return ["other-inputs"];
      const isInput = !ASSERTS.test((now.parent && calleeOfArguments(now.parent)) ?? "assert");
      return isInput && movesWithLimit(old, now, change) ? ["other-inputs"] : undefined;
    }
    if (isStatementList(old)) return compareMembers(partsOf(old), partsOf(now));
    const callee = calleeOfArguments(now);
    if (callee !== undefined && change.changedNames.includes(callee)) {
      const added = isRequired(callee, itemsOf(now).length) ? "required-inputs" : "other-inputs";
      const inPlace = inOrder(itemsOf(old), itemsOf(now), compareInputs, () => [added]);
      if (inPlace || itemsOf(old).some(isRecord)) return inPlace;
      // The same values, in an object of options.
      return all([["required-inputs"], inOrder(itemsOf(old), itemsOf(now).flatMap(valuesIn), compare, () => [added])]);
    }
    const [oldParts, parts] = [codeIn(old), codeIn(now)];
    return oldParts.length === parts.length ? inOrder(oldParts, parts, compare, () => undefined) : undefined;
  };

  const inCode = compareMembers(outermostOf(before.outline), outermostOf(after.outline));
  return all([compareImports(before, after, change), inCode]);
};
