import { isComment, nodesIn, partsOf, type SyntaxNode, type SyntaxTree, type TextEdit } from "../syntax/tree.ts";
import { type Finding, onlyNew, quoted } from "./finding.ts";
import { inInlineTestOf } from "./expressions.ts";

const DIRECTIVES = [
  /@ts-(?:ignore|nocheck|expect-error)|\$Flow(?:FixMe|Ignore|ExpectedError)/,
  /(?:eslint|oxlint)-disable[\w-]*|eslint [\w@/-]+: *["']?(?:off|0)|tslint:disable|(?:biome|deno-lint)-ignore[\w-]*/,
  /(?:type|pyright|ty|pyrefly): *ignore|mypy: *(?:ignore-errors|disable-error-code)|pyright: *report\w+ *= *false/,
  /(?:(?:ruff|flake8): *)?noqa|pylint: *(?:disable|skip-file)|pyre-(?:ignore|fixme)|nosec/,
  /nolint|lint:(?:file-)?ignore|revive:disable|NOSONAR|NOPMD|CHECKSTYLE:OFF/,
  /(?:rubocop|standard): *(?:disable|todo)|@phpstan-ignore[\w-]*|@psalm-suppress|phpcs:(?:ignore|disable)/,
];

/** A directive follows a comment's mark. One in the middle of a sentence only talks about it. */
const directivePattern = () =>
  new RegExp(
    String.raw`(?<=(?:^[/*]+|^[ \t]*\*|#|//)[ \t]*)(?:${DIRECTIVES.map(({ source }) => source).join("|")})\b.*?(?=\s*\*/|$)`,
    "gim",
  );

const ATTRIBUTE = /^#!?\[\s*(?:cfg_attr\(.*,\s*)?(?:allow|expect)\s*\(|^@(?:[\w.]+\.)?Suppress(?:FB)?Warnings\b/s;

interface Suppression extends Finding {
  readonly line: number;
  readonly text: string;
  readonly removal: TextEdit;
}

/** The spaces before it go too, or a linter would fail on those. */
const removalOf = (file: string, start: number, end: number): TextEdit => {
  let from = start;
  while (file[from - 1] === " " || file[from - 1] === "\t") from--;
  const endsLine = /^[\r\n]?$/.test(file.slice(end, end + 1));
  return { start: endsLine ? from : start, end, text: file.slice(start, end).replace(/[^\r\n]/g, "") };
};

/** The line of code that a suppression is on, or else the next. */
const subjectOf = (file: string, { start, end }: SyntaxNode): string =>
  file.slice(file.lastIndexOf("\n", start) + 1, start).trim() || (/\S.*/.exec(file.slice(end, end + 400))?.[0] ?? "");

const suppression = (file: string, node: SyntaxNode, text: string, offset: number, removal: TextEdit): Suppression => {
  const rule = text.replace(/\s(?:--|\/\/|#|-)\s.*/, "");
  return {
    node,
    text,
    removal,
    line: node.line + node.text.slice(0, offset).split("\n").length - 1,
    message: `adds the suppression \`${quoted(text)}\``,
    code: rule + subjectOf(file, node),
    gist: rule,
    silences: rule.replace(/^(\w+): +/, "$1:").match(/[\w@/:.-]+/g) ?? [],
  };
};

const inComment = (file: string, comment: SyntaxNode): Array<Suppression> =>
  Array.from(comment.text.matchAll(directivePattern()), ({ 0: text, index }) => {
    const [before, after] = [comment.text.slice(0, index), comment.text.slice(index + text.length)];
    const isWholeComment = /^[\s/*#]*$/.test(before + after);
    const start = isWholeComment ? 0 : before.replace(/(?:#|\/\/)[ \t]*$/, "").length;
    const end = isWholeComment ? comment.text.trimEnd().length : index + text.length;
    return suppression(file, comment, text.trim(), index, removalOf(file, comment.start + start, comment.start + end));
  });

export const suppressionsIn = ({ root, text: file }: SyntaxTree): Array<Suppression> =>
  nodesIn(root, (node) => !isComment(node)).flatMap((node) => {
    if (isComment(node)) return inComment(file, node);
    const isAttribute = /^(?:(?:inner_)?attribute_item|annotation)$/.test(node.type) && ATTRIBUTE.test(node.text);
    if (!isAttribute) return [];
    const comments = nodesIn(node).filter(isComment);
    const text = comments.reduce((rest, comment) => rest.replace(comment.text, ""), node.text);
    return [suppression(file, node, text, 0, removalOf(file, node.start, node.end))];
  });

/** These silence an error as well as a directive does, and are too common to be worth a doubt. */
const castsToAnyIn = ({ root, text: file }: SyntaxTree): Array<Suppression> =>
  nodesIn(root).flatMap((node) => {
    const [value, type] = node.type === "as_expression" ? partsOf(node) : [];
    if (value === undefined || type?.text !== "any") return [];
    // The compiler words its error about `(a).b` otherwise than about `a.b`.
    const isBracketed = node.parent?.type === "parenthesized_expression" && /^[\w$.]+$/.test(value.text);
    const { start, end } = isBracketed && node.parent.field !== "condition" ? node.parent : node;
    return [suppression(file, node, "as any", 0, { start, end, text: value.text })];
  });

/** The suppressions that a change adds to a file. Each `removal` takes one out, and leaves every line where it is. */
export const newSuppressions = (
  before: SyntaxTree | undefined,
  after: SyntaxTree,
): Array<{ line: number; text: string; removal: TextEdit }> => {
  const isInInlineTest = inInlineTestOf(after);
  const allIn = (tree: SyntaxTree) => [...suppressionsIn(tree), ...castsToAnyIn(tree)];
  return onlyNew(before ? allIn(before) : [], allIn(after))
    .filter(({ node }) => !isInInlineTest(node))
    .map(({ line, text, removal }) => ({ line, text: quoted(text), removal }));
};
