// Test files that have no tree, since they are in Kotlin or very large. Only their plainest words are counted.
import type { Weakening } from "../../domain/verdict.ts";
import { sum } from "./census.ts";
import type { ChangedFile } from "./config-changes.ts";

const TEST = /^[ \t]*(?:@(?:Parameterized)?Test\b|#\[test\]|(?:it|test)[.(]|(?:async )?def test|func Test)/gm;
const SKIP = /^[ \t]*(?:@(?:Disabled|Ignore|[\w.]*skip)|#\[ignore|(?:it|test|describe)\.(?:skip|only)|t\.Skip)/gm;

export const weakenedUnread = (files: ReadonlyArray<ChangedFile>): Array<Weakening> => {
  const blamed = (pattern: RegExp, direction: number, reason: string) => {
    const count = (text = "") => text.match(pattern)?.length ?? 0;
    const changeIn = ({ before, after }: ChangedFile) => direction * (count(after) - count(before));
    const isWorse = sum(files.map(changeIn)) > 0;
    return files.filter((file) => isWorse && changeIn(file) > 0).map(({ path }) => ({ path, reason }));
  };
  return [...blamed(TEST, -1, "it has fewer tests"), ...blamed(SKIP, 1, "it has a new skip or focus")];
};
