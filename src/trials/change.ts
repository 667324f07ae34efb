// Splits a change into its source side and its test side, and reads both.
import * as Effect from "effect/Effect";
import { type CodeChange, compareCode } from "../analysis/code/compare.ts";
import { type Side, sideOf } from "../analysis/sides.ts";
import { grammarOf } from "../analysis/syntax/grammars.ts";
import type { Parse, SyntaxTree } from "../analysis/syntax/tree.ts";
import { mayHoldDoctests } from "../analysis/tests/doc-tests.ts";
import type { ChangeSince } from "../observe/tree/changes.ts";
import { isPartOfCheck, type Survey } from "../observe/tree/survey.ts";
import { decodeText, Files, orIfUnreadable } from "../platform/files.ts";
import { MOST_PARSED_CHARACTERS, parserFor } from "../platform/parser.ts";
import type { Work } from "../policy/proof.ts";
import { sidesOfData } from "./data-sides.ts";
import type { Edits, Version } from "./lab.ts";
import { type Crossed, crossed } from "./mixed-files.ts";
import { withoutIdleTests } from "./test-files.ts";
import { undoing } from "./undo.ts";

export interface ChangedFile extends Pick<ChangeSince, "path" | "kind"> {
  readonly side: Side;
  /** What the baseline has. Absent when that is no longer to be had. */
  readonly earlier: Version | undefined;
  readonly before: SyntaxTree | undefined;
  readonly after: SyntaxTree | undefined;
  /** For a source file whose own tests changed. */
  readonly crossed?: Crossed;
}

export interface SourceFile extends ChangedFile {
  /** Absent when no grammar reads it. */
  readonly code: CodeChange | undefined;
}

const undone = (files: ReadonlyArray<ChangedFile>, mixed: keyof Crossed): Edits =>
  new Map(
    files.flatMap((file) => {
      const version = file.crossed?.[mixed] ?? file.earlier;
      return version ? [[file.path, version] as const] : [];
    }),
  );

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
export const readChange = Effect.fnUntraced(function* (root: string, seen: Survey, work: Work) {
  const { changes, snapshot, observed } = seen;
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
    const hasDoctests = mayHoldDoctests(path) && observed.changedExpectations.includes(path);
    const side = isPartOfCheck(change, work.needed) || hasDoctests ? "test" : (dataSides.get(path) ?? sideOf(path));
    const [before, now] = [treeOf(parse, path, earlier?.bytes), treeOf(parse, path, bytes)];
    // Every version that the trials make of a file with inline tests starts from this tree.
    const after = side === "source" && now?.language === "rust" ? withoutIdleTests(parse, now) : now;
    const isWhole = after !== undefined && (before !== undefined || kind === "added");
    files.push({
      path,
      kind,
      side,
      earlier,
      before,
      after,
      crossed: side === "source" && isWhole ? crossed(parse, before, after) : undefined,
    });
  }

  const source = compared(files.filter(({ side }) => side === "source"));
  const namesIn = (which: Extract<keyof CodeChange, `${string}Names`>) => [
    ...new Set(source.flatMap(({ code }) => code?.[which] ?? [])),
  ];
  return {
    files,
    /** Those whose change is more than comments, layout and types. */
    source,
    tests: files.filter((file) => file.side === "test" || file.crossed !== undefined),
    newNames: namesIn("newNames"),
    changedNames: namesIn("changedNames"),
    lostNames: namesIn("lostNames"),
    demandingNames: namesIn("demandingNames"),
    movedNumbers: source.flatMap(({ code }) => code?.movedNumbers ?? []),
    lostPaths: source.filter(({ kind }) => kind === "deleted").map(({ path }) => path),
    baseline,
    oldSource: undone(source, "newTestsOnOldSource"),
  };
});

export type TriedChange = Effect.Success<ReturnType<typeof readChange>>;

export const withOldTests = (files: ReadonlyArray<ChangedFile>): Edits => undone(files, "oldTestsOnNewSource");
