// Edits to a file of tests that leave its old tests asking what they asked.
import { posix } from "node:path";
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { lastArguments } from "./chains.ts";
import { insertionsBetween } from "./insertions.ts";
import { isRunUnasked, marksOf } from "./marks.ts";
import type { Action, Outline } from "./outline.ts";
import { definitionAt, functionAround, holds, isFunction, lyingIn, nameOfFunction } from "../syntax/shapes.ts";
import { contentOf, isString, namesIn } from "../syntax/spelling.ts";
import { type Suite, suiteOf } from "./suite.ts";

const keepsImports = (before: Outline, after: Outline): boolean => {
  // A module that is loaded for its effects may do anything, and Python's `*` may take any name's place.
  const isUntraceable = (name: string) => name === "" || (name === "*" && after.tree.language === "python");
  const spelt = ({ imports }: Outline) => new Set(imports.map(({ name, source }) => `${name} ${source}`));
  const [old, now] = [spelt(before), spelt(after)];
  const added = after.imports.filter(({ name, source }) => !old.has(`${name} ${source}`));
  return (
    [...old].every((each) => now.has(each)) &&
    added.every(({ name }) => !isUntraceable(name) && !before.mentions.has(name))
  );
};

const DECLARATION = /_(?:declaration|definition|item)$|^(?:method|class|module|export_statement)$/;

/** The names that a statement declares. Absent if it is no declaration. */
const namesDeclaredBy = (statement: SyntaxNode): Array<string> | undefined => {
  const tops = nodesIn(statement, (node) => !isFunction(node) && !fieldOf(node, "name") && !definitionAt(node));
  const own = fieldOf(statement, "name");
  const names = own
    ? [own]
    : tops.flatMap((node) => definitionAt(node)?.name ?? nameOfFunction(node) ?? fieldOf(node, "name") ?? []);
  const isAssignment = definitionAt(statement) ?? definitionAt(partsOf(statement)[0]);
  return DECLARATION.test(statement.type) || isAssignment ? names.flatMap(namesIn) : undefined;
};

/** Whether a new statement is whole tests, or something that only new tests can use. */
export const standsApart = (statement: SyntaxNode, before: Suite, after: Suite): boolean => {
  const { declared, dialect, actions } = after.outline;
  const holder = functionAround(statement);
  const isInGroup = (node: SyntaxNode) => ancestorsOf(node).find((above) => declared.has(above));
  const around = holder && isInGroup(holder);
  const inner = statement.type === "expression_statement" ? (partsOf(statement)[0] ?? statement) : statement;
  // A subtest may be added to an old test, and nothing else may.
  const isInOldCode =
    holder !== undefined && (declared.has(holder) || declared.get(around ?? holder)?.kind !== "group");
  if (declared.has(inner) && after.outline.chains.has(inner)) return true;
  if (isInOldCode || /^(?:decorator|modifiers)$/.test(statement.type) || statement.parent?.type === "modifiers")
    return false;
  if (statement.type === "attribute_item") return true;

  const runsAtOnce = lyingIn(actions, statement).filter(({ node }) => functionAround(node) === holder);
  const isOwnToNewTests = declared.has(inner);
  if (!isOwnToNewTests && runsAtOnce.some(({ head }) => dialect.mock.test(head))) return false;
  const names = namesDeclaredBy(statement);
  if (names === undefined) return lyingIn(after.tests, statement).length > 0;
  const { mentions, functions } = before.outline;
  const isTaken = (name: string) => mentions.has(name) || functions.has(name) || dialect.hook.test(name);
  return isOwnToNewTests || (!names.some(isTaken) && !isRunUnasked(statement));
};

/** Whether a skip, a focus or the like reaches further than it did. */
const marksOldTests = (before: Suite, after: Suite, inserted: ReadonlyArray<SyntaxNode>): boolean => {
  const places = inserted.map((node) => ({ node })).sort((one, other) => one.node.start - other.node.start);
  const isNew = (node: SyntaxNode) => {
    const nearest = lyingIn(places, { start: 0, end: node.start + 1 }).at(-1);
    return nearest !== undefined && holds(nearest.node, node);
  };
  const reachOf = (suite: Suite, isOld: (node: SyntaxNode) => boolean) =>
    marksOf(suite).flatMap(({ effect, tests }) =>
      tests.filter(({ node }) => isOld(node) || effect === "focused" || effect === "exits"),
    );
  return reachOf(after, (node) => !isNew(node)).length > reachOf(before, () => true).length;
};

/** The new statements that are not whole tests or their helpers. Absent if old code was changed. */
const intrusionsOf = (beforeTree: SyntaxTree, afterTree: SyntaxTree): Array<SyntaxNode> | undefined => {
  const [before, after] = [suiteOf(beforeTree), suiteOf(afterTree)];
  const inserted = keepsImports(before.outline, after.outline)
    ? insertionsBetween(before.outline, after.outline)
    : undefined;
  if (inserted === undefined || marksOldTests(before, after, inserted)) return undefined;
  return inserted.filter((statement) => !standsApart(statement, before, after));
};

/** Whole new tests, helpers and imports were added, and no old test, row, hook, fixture or mock is affected. */
export const onlyAddsTests = (before: SyntaxTree, after: SyntaxTree): boolean =>
  intrusionsOf(before, after)?.length === 0;

const SETS_UP_MOCK =
  /^[\w.()]*\.(?:mock[A-Z]\w*\(|(?:return_value|side_effect)\b[\w.]*=|(?:returns|resolves|rejects|callsFake)\()/;
const TIDIES_UP =
  /^(?:vi|jest|mock|sinon|sandbox|nock)\.(?:restore|reset|clear|clean|unstub|useReal|fn\b)|^(?:Magic|Async)?Mock\(/;

export const stemOf = (path: string) =>
  posix.basename(path.replace(/\/(?:index|__init__|mod)\.\w+$/, "")).replace(/\.\w+$/, "");

/** The modules and names that a mock stands in for. */
const targetsOf = ({ chain, node }: Action, { imports }: Outline): Array<string> => {
  const args = chain?.links.find((link) => link.args)?.args ?? [];
  const [first, second] = args;
  if (first === undefined) return namesIn(node);
  const written = contentOf(first);
  if (isString(first) && /^[\w.]+\.(?:mock|doMock|module|unstable_mockModule)\(/.test(chain?.path ?? "")) {
    const bound = imports.filter(({ source }) => stemOf(source) === stemOf(written)).map(({ name }) => name);
    return [`${stemOf(written)}/`, ...bound];
  }
  if (isString(first)) return written.split(".").slice(-1);
  if (second && isString(second)) return [contentOf(second)];
  return [...namesIn(first), ...(chain ? lastArguments(chain).flatMap(namesIn) : [])];
};

/** Every edit of old tests only adds a mock, and of neither the changed code nor what those tests themselves call. */
export const onlyMocksOthers = (
  before: SyntaxTree,
  after: SyntaxTree,
  changedSourcePaths: ReadonlyArray<string>,
  changedNames: ReadonlyArray<string>,
): boolean => {
  const { outline, assertions } = suiteOf(after);
  const called = [...suiteOf(before).outline.chains.values()].flatMap(({ links }) => [
    ...links.filter(({ args }) => args).map(({ name }) => name),
    ...(links.length === 2 && links[1]?.args ? [links[0]?.name] : []),
  ]);
  const tested = new Set([
    ...changedNames.map((name) => name.replace(/.*[.:]/, "")),
    ...changedSourcePaths.flatMap((path) => [`${stemOf(path)}/`, stemOf(path)]),
    ...called,
  ]);
  const isOfOthers = (action: Action) => {
    if (outline.dialect.mock.test(action.head)) return !targetsOf(action, outline).some((name) => tested.has(name));
    const isSetUp = SETS_UP_MOCK.test(action.head) && !namesIn(action.node).some((name) => changedNames.includes(name));
    return isSetUp || TIDIES_UP.test(action.head);
  };
  const onlyMocks = (statement: SyntaxNode): boolean => {
    if (/parameters$/.test(statement.parent?.type ?? "")) return true;
    if (lyingIn(assertions, statement)[0]?.node.start === statement.start) return true;
    const isHook = ({ chain }: Action) => outline.dialect.hook.test(chain?.links[0]?.name ?? "");
    const isPlumbing = (action: Action) =>
      isHook(action) || definitionAt(action.node) || /^pytest\.fixture/.test(action.head);
    let reached = 0;
    const outermost = lyingIn(outline.actions, statement).filter((action) => {
      if (isPlumbing(action) || action.node.start < reached) return false;
      reached = action.node.end;
      return true;
    });
    return outermost.length > 0 && outermost.every(isOfOthers);
  };
  return intrusionsOf(before, after)?.every(onlyMocks) === true;
};
