// A quick reading of the changed code, before any validator runs.
import * as Effect from "effect/Effect";
import { compareCode } from "../analysis/code/compare.ts";
import { sideOf } from "../analysis/sides.ts";
import { grammarOf } from "../analysis/syntax/grammars.ts";
import { isComment, nodesIn, type SyntaxTree } from "../analysis/syntax/tree.ts";
import type { Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import { earlierContents } from "../observe/tree/baseline.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { digestsOf, type Survey } from "../observe/tree/survey.ts";
import { decodeText, textAt } from "../platform/files.ts";
import { parserFor } from "../platform/parser.ts";
import { isInputOf } from "../policy/evidence.ts";
import type { ByProducts } from "../projections/evidence.ts";

export interface ChangedCode {
  /** The functions that changed. */
  readonly names: ReadonlyArray<string>;
  /** By a file's content id, an id that an edit to its comments or layout leaves as it is. */
  readonly sameAs: ReadonlyMap<string, string>;
}

/** Parsing more files than this would hold up a quick failure. */
const MOST_PARSED = 20;
const BLOB_ID_LENGTH = 40;
const UNREAD: ChangedCode = { names: [], sameAs: new Map() };

/** Comments that a compiler or a runner obeys. */
const DIRECTIVE = /^\/\/go:|^\/\/ *\+build|^\/\/ *(?:Unordered o|O)utput:|@(?:ts|jsx|jest|vitest)|^#!|coding[:=]/;

const withoutComments = ({ root, text, hasError }: SyntaxTree): string => {
  if (hasError) return text;
  const nodes = nodesIn(root, (node) => !isComment(node)).slice(1);
  const shapes = nodes.flatMap((node) => {
    if (isComment(node)) return DIRECTIVE.test(node.text) ? [node.text] : [];
    const parts = node.children.filter((child) => !isComment(child));
    // Some grammars give a string's escapes as its children, and the rest of its text to no node.
    return parts.length === 0 || /string|heredoc/.test(node.type) ? node.text : `${node.type} ${parts.length}`;
  });
  return JSON.stringify(shapes);
};

export const readChangedCode = Effect.fnUntraced(
  function* (root: string, { changes }: Survey) {
    const files = changes.filter(({ path }) => grammarOf(path) !== undefined);
    if (files.length > MOST_PARSED) return UNREAD;
    const [parse, earlier] = [yield* parserFor(files.map(({ path }) => path)), yield* earlierContents(root, files)];
    const names: Array<string> = [];
    const sameAs = new Map<string, string>();
    for (const { path, before, content } of files) {
      const bytes = earlier.get(path);
      const old = bytes && parse(path, decodeText(bytes));
      const now = content === undefined ? undefined : parse(path, yield* textAt(`${root}/${path}`));
      if (sideOf(path) === "source") names.push(...compareCode(old, now).changedNames);
      if (content === undefined || now === undefined) continue;
      const shape = withoutComments(now);
      const isAsBefore = before && old && withoutComments(old) === shape;
      sameAs.set(content, isAsBefore ? before.content : sha256(shape).slice(0, BLOB_ID_LENGTH));
    }
    const code: ChangedCode = { names, sameAs };
    return code;
  },
  Effect.catchTag(["FileError", "GitError"], () => Effect.succeed(UNREAD)),
);

/** A template or a word list among the sources is data, whatever its extension. */
const isDocument = (path: string): boolean =>
  sideOf(path) === "prose" && !/(?:^|\/)(?:src|lib|app|templates?|content|data)\//.test(path);

/** The digest of a validator's inputs, less documents and comments. */
export const codeDigest = (
  validator: Validator,
  { sameAs }: ChangedCode,
  snapshot: Snapshot,
  byProducts: ByProducts,
) => {
  const files = new Map(snapshot);
  for (const [path, file] of snapshot) {
    const content = sameAs.get(file.content);
    if (content !== undefined) files.set(path, { ...file, content });
  }
  const isInput = isInputOf(validator);
  return digestsOf(files, [], byProducts, (path) => isDocument(path) || !isInput(path)).tree;
};
