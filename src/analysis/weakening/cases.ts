// A test that runs once for each row of a table counts as that many, so folding tests into a table loses none, and
// dropping a row loses one.
import { type Blocks, type BlockSpan, within } from "./blocks.ts";
import type { Language } from "./languages/language.ts";
import { matchesIn } from "./source-text.ts";

const MOST_CASES = 500;

/** `cases = [`, with any type after the name, or Go's `cases := []struct{…}{`. */
const LIST_DEFINITION =
  /\b(\w{1,80})(?:(?<=(?:const|let|var) \w+): [^=]{1,400}|: [^=\n]{1,200})? :?=\s*(?:\[\](?:struct ?\{(?:[^{}]|\{\}){0,2000}\}|\w+)\{|\[)/g;
const NAME_ALONE = /^(\w+)\s*[),:{.]/;
/** After a loop's list, the first bracket that holds anything is its block, its callback or its one statement. */
const LOOP_OPENING = /[({](?!\))/;

/** Finds the list that is written at an offset, or that the name written there was last given. */
const listFinder = ({ code, bracketAt }: Blocks) => {
  const definitions = [...code.matchAll(LIST_DEFINITION)];
  return (offset: number) => {
    const name = NAME_ALONE.exec(code.slice(offset))?.[1];
    if (name === undefined) return bracketAt(offset);
    const last = definitions.findLast((definition) => definition[1] === name && definition.index < offset);
    return last && bracketAt(last.index + last[0].length - 1);
  };
};

/** How many times the code at an offset runs. `tests` are where the file's tests begin. */
export const caseCounter = (blocks: Blocks, tests: ReadonlyArray<number>, language: Language) => {
  const { code } = blocks;
  const listAt = listFinder(blocks);
  const tablesOf = (pattern: RegExp | undefined, reach: (start: number, listEnd: number) => BlockSpan) =>
    matchesIn(code, pattern).flatMap(({ index, 0: lead }) => {
      const list = listAt(index + lead.length);
      return list ? [{ ...reach(index, Math.max(index + lead.length, list.end)), rows: list.items }] : [];
    });

  const throughNextTest = (start: number) => {
    const next = tests.findIndex((test) => test >= start);
    return { start, end: tests[next + 1] ?? code.length };
  };
  const loopBody = (start: number, listEnd: number) => {
    if (language.indented) return blocks.bodyAt(start);
    const opening = listEnd + code.slice(listEnd).search(LOOP_OPENING);
    return { start, end: blocks.bracketAt(opening)?.end ?? start };
  };

  const tables = [...tablesOf(language.parametrised, throughNextTest), ...tablesOf(language.loop, loopBody)];
  return (offset: number): number =>
    tables.filter((table) => within(table, offset)).reduce((runs, { rows }) => Math.min(MOST_CASES, runs * rows), 1);
};
