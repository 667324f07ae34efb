// The changed test files of one language, with each test of the baseline beside what became of it.
import { someOf } from "../../domain/text.ts";
import { nodesIn, type SyntaxTree } from "../syntax/tree.ts";
import type { Pairing } from "../tests/pairing.ts";
import { shortened, tokensOf } from "../syntax/spelling.ts";
import { pairedUnits, pathOf } from "../tests/versions.ts";
import type { Census, Entry } from "./census.ts";

/** A file of tests, at the baseline and now. */
export interface Compared {
  readonly path: string;
  readonly before: Census | undefined;
  readonly after: Census | undefined;
}

export interface Comparison extends Pairing<Entry> {
  readonly files: ReadonlyArray<Compared>;
}

export const quoted = (names: ReadonlyArray<string>): string =>
  someOf(
    [...new Set(names)].map((name) => `"${name}"`),
    3,
  );

/** A test with no name is known by its code. */
export const titleOf = ({ test }: Entry): string => test?.name || shortened(test?.node.text ?? "", 40);

export const nameOf = (entry: Entry): string => (entry.test ? quoted([titleOf(entry)]) : "the file");

/** The first line that the grammar could not read. */
export const lineOfError = ({ root }: SyntaxTree): number =>
  nodesIn(root).find((node) => node.type === "ERROR" || (node.start === node.end && node !== root))?.line ?? 1;

const codeOf = (node: SyntaxTree["root"]) =>
  tokensOf(node)
    .map(({ text }) => text)
    .join("")
    .replace(/[\s()'"`,;]/g, "");

/** Where the grammar lost its way, a test that is still there to the letter counts as it did. */
const stillWrittenIn = (files: ReadonlyArray<Compared>): ((entry: Entry) => boolean) => {
  const trees = files.flatMap(({ after }) => after?.suite.outline.tree ?? []).filter(({ hasError }) => hasError);
  const codes = new Map(trees.map(({ path, root }) => [path, codeOf(root)]));
  return (entry) => {
    const code = codes.get(pathOf(entry));
    const parts = entry.test ? [entry.test.node] : entry.able.map(({ node }) => node);
    return code !== undefined && parts.every((part) => code.includes(codeOf(part)));
  };
};

export const compareTests = (files: ReadonlyArray<Compared>): Comparison => {
  const entriesOf = (census: Census | undefined) => census?.entries ?? [];
  const { pairs, gone, added } = pairedUnits(
    files.flatMap(({ before }) => entriesOf(before)),
    files.flatMap(({ after }) => entriesOf(after)),
  );
  const isStillWritten = stillWrittenIn(files);
  const soundly = ([old, now]: readonly [Entry, Entry]) =>
    [old, now.checks < old.checks && isStillWritten(old) ? { ...old, effects: now.effects } : now] as const;
  return { files, pairs: pairs.map(soundly), gone: gone.filter((entry) => !isStillWritten(entry)), added };
};
