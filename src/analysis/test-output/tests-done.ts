import { stripVTControlCharacters } from "node:util";

/** A line for one test, as node:test, TAP, Mocha, Jest, `go test -v`, Cargo, `pytest -v` and `unittest -v` print it. */
const ONE_TEST =
  /^\s*(?:[✔✓√✖✕×] |(?:not )?ok \d|--- (?:PASS|FAIL|SKIP):)| \.\.\. (?:ok|FAIL(?:ED)?|ignored)$|::\S.* (?:PASSED|FAILED|SKIPPED)\b/;
/** Vitest's line for a file. */
const ONE_FILE = /^\s*[✓❯] .*\((\d+) tests?\b/;
/** A mark for each test, as pytest, unittest, RSpec and PHPUnit print them. */
const MARKS = /^(?:\S+\.py )?([.FEsxX]+)(?:\s+\[ *\d+%\]|\s+\d+ \/ \d+ .*)?$/;

const MOST_LINE_LENGTH = 1000;

const testsIn = (written: string): number => {
  const line = stripVTControlCharacters(written.slice(0, MOST_LINE_LENGTH)).trimEnd();
  return Number(ONE_FILE.exec(line)?.[1] ?? MARKS.exec(line)?.[1]?.length ?? ONE_TEST.test(line));
};

/** Counts the tests that a run's output has reported so far. It is for show, and decides nothing. */
export const testCounter = () => {
  const decoder = new TextDecoder();
  let [done, unfinished] = [0, ""];
  return {
    add: (chunk: Uint8Array) => {
      const lines = (unfinished + decoder.decode(chunk, { stream: true })).split("\n");
      unfinished = lines.pop()?.slice(0, MOST_LINE_LENGTH) ?? "";
      for (const line of lines) done += testsIn(line);
    },
    count: () => done + testsIn(unfinished),
  };
};
