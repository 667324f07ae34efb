// What keeps a test from counting though it is still written: a skip, a focus, an early return, a swallowed failure.
import { ancestorsOf, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { isInUnusedFunction, testAround } from "./assertions.ts";
import { earlyExits } from "./early-exits.ts";
import { alwaysPasses, guardsOf, neverPasses } from "./flow.ts";
import type { Effect, Marks, Placed } from "./languages/dialect.ts";
import type { Outline } from "./outline.ts";
import { definitionAt, functionAround, isHandler, lyingIn, nameOfFunction } from "../syntax/shapes.ts";

import type { Suite, WrittenTest } from "./suite.ts";

export interface Mark {
  readonly effect: Effect;
  readonly node: SyntaxNode;
  /** The tests that it bears on. */
  readonly tests: ReadonlyArray<WrittenTest>;
  /** It bears on all that the file runs. */
  readonly isFileWide: boolean;
}

const effectOf = (text: string, marks: Marks = []) => marks.find(([pattern]) => pattern.test(text))?.[1];

const writtenMarks = ({ dialect, declared, actions, nodes, mentions, tree }: Outline): Array<Placed> => {
  const placed: Array<Placed> = [];
  for (const [node, { labels, name, kind }] of declared) {
    // The tests of a class that is not collected run in those that inherit them.
    const isInherited = kind === "group" && tree.language === "python" && mentions.has(name);
    for (const label of labels) {
      const effect = effectOf(label, dialect.labelMarks);
      if (effect && !(isInherited && effect === "unreached")) placed.push({ effect, node, scope: node });
    }
  }
  for (const { node, head } of actions) {
    if (declared.has(node) || node.parent?.type === "decorator") continue;
    const [acting, value] = [effectOf(head, dialect.statementMarks), effectOf(head, dialect.valueMarks)];
    const effect = acting ?? value;
    if (effect === undefined) continue;
    const guards = guardsOf(node);
    if (guards.some((guard) => neverPasses(guard) || /^__name__\b/.test(guard.condition?.text ?? ""))) continue;
    const isCertain = guards.every(alwaysPasses) && !ancestorsOf(node).some(isHandler);
    placed.push({ effect: effect === "skipped" && !isCertain ? "maySkip" : effect, node, isValue: !acting });
  }
  for (const node of nodes) {
    const effect = dialect.effectAt?.(node);
    if (effect) placed.push({ effect, node, scope: functionAround(node) ?? tree.root });
  }
  return placed;
};

const testsThatNeverRun = ({ outline, tests }: Suite): Array<Placed> => {
  const fullName = ({ groups, name }: WrittenTest) => JSON.stringify([...groups, name]);
  const lastOfName = new Map(tests.map((test) => [fullName(test), test]));
  return tests.flatMap((test): Array<Placed> => {
    const { node } = test;
    const guards = guardsOf(node, testAround(node, outline));
    const last = lastOfName.get(fullName(test));
    const isFunction = !outline.chains.has(node);
    const isRedefined =
      outline.dialect.redefinesTests && isFunction && last !== test && last?.node.parent === node.parent;
    if (isRedefined || guards.some(neverPasses) || isInUnusedFunction(node, undefined, outline)) {
      return [{ effect: "unreached", node, scope: node }];
    }
    return guards.every(alwaysPasses) ? [] : [{ effect: "maySkip", node, scope: node }];
  });
};

/** The tests, groups or whole file that the code at a node runs for. */
const scopesOf = (node: SyntaxNode, isValue: boolean, outline: Outline, seen: Set<string>): Array<SyntaxNode> => {
  for (const above of ancestorsOf(node)) {
    const declared = outline.declared.get(above);
    if (declared && declared.kind !== "case") return [above];
    const isOfTest = outline.declared.get(above.parent ?? above)?.runs === above;
    const name = isOfTest
      ? undefined
      : (nameOfFunction(above) ?? (isValue ? definitionAt(above)?.name : undefined))?.text;
    if (name === undefined || outline.dialect.hook.test(name) || isRunUnasked(above)) continue;
    if (seen.has(name)) return [];
    seen.add(name);
    return (outline.mentions.get(name) ?? []).flatMap((use) => scopesOf(use, isValue, outline, seen));
  }
  return [outline.tree.root];
};

/** A fixture or a method that its decorator makes a hook. */
export const isRunUnasked = (definition: SyntaxNode): boolean => {
  const holder = definition.field === "definition" ? definition.parent : definition;
  const decorators = partsOf(holder).filter(({ type }) => /^(?:decorator|modifiers|attribute_list)$/.test(type));
  return decorators.some(({ text }) => /autouse\s*=\s*True|[@[](?:Before|After|Rule|RegisterExtension)/.test(text));
};

export const marksOf = (suite: Suite): Array<Mark> => {
  const { outline, assertions, tests } = suite;
  const swallowed = assertions
    .filter(({ flaw, isBare }) => flaw === "swallowed" && !isBare)
    .map(({ node }): Placed => ({ effect: "swallowed", node }));
  const placed = [...writtenMarks(outline), ...earlyExits(suite), ...testsThatNeverRun(suite), ...swallowed];
  return placed.map(({ effect, node, scope, isValue = false }) => {
    const scopes = scope ? [scope] : [...new Set(scopesOf(node, isValue, outline, new Set()))];
    const test = testAround(node, outline);
    const inside = scopes.flatMap((each) => lyingIn(tests, each));
    const borne = inside.length === 0 && test && scope ? lyingIn(tests, test) : inside;
    return { effect, node, tests: borne, isFileWide: scopes.includes(outline.tree.root) };
  });
};
