// Splits a change into its source side and its test side, and reads both.
import * as Effect from "effect/Effect";
import { type CodeChange, compareCode } from "../analysis/code/compare.ts";
import { inlineTestsDiffer, withTestsOf } from "../analysis/code/inline-tests.ts";
import { type Side, sideOf } from "../analysis/sides.ts";
import { grammarOf } from "../analysis/syntax/grammars.ts";
import type { Parse, SyntaxTree } from "../analysis/syntax/tree.ts";
import type { ChangeSince } from "../observe/tree/changes.ts";
import { isPartOfCheck, type Survey } from "../observe/tree/survey.ts";
import { decodeText, Files, orIfUnreadable } from "../platform/files.ts";
import { MOST_PARSED_CHARACTERS, parserFor } from "../platform/parser.ts";
import type { Work } from "../policy/proof.ts";
import { sidesOfData } from "./data-sides.ts";
import { type Edits, type Version, written } from "./lab.ts";
import { withoutIdleTests } from "./test-files.ts";
import { undoing } from "./undo.ts";

export interface ChangedFile extends Pick<ChangeSince, "path" | "kind"> {
  readonly side: Side;
  /** What the baseline has. Absent when that is no longer to be had. */
  readonly earlier: Version | undefined;
  readonly before: SyntaxTree | undefined;
  readonly after: SyntaxTree | undefined;
}

export interface SourceFile extends ChangedFile {
  /** Absent when no grammar reads it. */
  readonly code: CodeChange | undefined;
}

const holdsInlineTests = ({ side, path }: ChangedFile) => side === "source" && grammarOf(path)?.language === "rust";

const undone = (files: ReadonlyArray<ChangedFile>, versionOf = (file: ChangedFile) => file.earlier): Edits =>
  new Map(
    files.flatMap((file) => {
      const version = versionOf(file);
      return version ? [[file.path, version] as const] : [];
    }),
  );

/** A file that holds both sides keeps its new tests on the old source, and gets its old tests on the new. */
const oldSourceOf = (file: ChangedFile): Version | undefined =>
  holdsInlineTests(file) && file.before && file.after ? written(withTestsOf(file.before, file.after)) : file.earlier;

export const oldTestsOf = (file: ChangedFile): Version | undefined =>
  holdsInlineTests(file) && file.after ? written(withTestsOf(file.after, file.before)) : file.earlier;

const compared = (files: ReadonlyArray<ChangedFile>): Array<SourceFile> => {
  const [earlier, later] = [files.flatMap(({ before }) => before ?? []), files.flatMap(({ after }) => after ?? [])];
  return files
    .map((file) => {
      const isRead = (file.before || file.kind === "added") && (file.after || file.kind === "deleted");
      return { ...file, code: isRead ? compareCode(file.before, file.after, earlier, later) : undefined };
    })
    .filter(({ code }) => code?.changesCode ?? true);
};

const treeOf = (parse: Parse, path: string, bytes: Buffer | undefined) =>
  bytes && grammarOf(path) && bytes.length <= MOST_PARSED_CHARACTERS ? parse(path, decodeText(bytes)) : undefined;

/** The task's own change, with the edits that undo each side of it. */
export const readChange = Effect.fnUntraced(function* (root: string, { changes, snapshot }: Survey, work: Work) {
  const ownPaths = new Set(work.changed);
  const own = changes.filter(({ path }) => ownPaths.has(path));
  const baseline = yield* undoing(root, own);
  const parse = yield* parserFor(ownPaths);
  const dataSides = yield* sidesOfData(root, snapshot, work.changed);
  const files: Array<ChangedFile> = [];
  for (const change of own) {
    const { path, kind } = change;
    const isCode = kind !== "deleted" && grammarOf(path) !== undefined && snapshot.get(path)?.mode !== "link";
    const bytes = isCode
      ? yield* (yield* Files).readBytes(`${root}/${path}`).pipe(orIfUnreadable(undefined))
      : undefined;
    const earlier = baseline.get(path);
    const side = isPartOfCheck(change, work.needed) ? "test" : (dataSides.get(path) ?? sideOf(path));
    const file = {
      path,
      kind,
      side,
      earlier,
      before: treeOf(parse, path, earlier?.bytes),
      after: treeOf(parse, path, bytes),
    };
    // Every version that the trials make of such a file starts from this tree.
    files.push(holdsInlineTests(file) && file.after ? { ...file, after: withoutIdleTests(parse, file.after) } : file);
  }

  const source = compared(files.filter(({ side }) => side === "source"));
  const namesIn = (which: "newNames" | "changedNames") => [
    ...new Set(source.flatMap(({ code }) => code?.[which] ?? [])),
  ];
  return {
    files,
    /** Those whose change is more than comments, layout and types. */
    source,
    tests: files.filter(
      (file) => file.side === "test" || (holdsInlineTests(file) && inlineTestsDiffer(file.before, file.after)),
    ),
    newNames: namesIn("newNames"),
    changedNames: namesIn("changedNames"),
    baseline,
    oldSource: undone(source, oldSourceOf),
  };
});

export type TriedChange = Effect.Success<ReturnType<typeof readChange>>;

export const withOldTests = (files: ReadonlyArray<ChangedFile>): Edits => undone(files, oldTestsOf);
