// How each test runner's output shows whether any test ran. A skipped test did not run.

/** What one line says: that `some` test ran, or that a runner ran `none`. */
export type TestsRanSign = "some" | "none" | undefined;

/** Reads a run's lines in order. It may remember earlier ones. */
type LineReader = (line: string) => TestsRanSign;

interface Patterns {
  /** A summary whose first group counts the tests, and whose other groups count those that were left out. */
  readonly counts?: RegExp;
  readonly some?: RegExp;
  readonly none?: RegExp;
}

const RUNNERS: Readonly<Record<string, Patterns>> = {
  "node:test, tape": { counts: /(?:#|ℹ) pass +(\d+)$/, none: /^1\.\.0\b/ },
  "jest, vitest, playwright, ava, deno, cargo": {
    // A file "passes" though each of its tests was skipped.
    some: /^(?! *Test (?:Files|Suites)\b|Snapshots:).*(?<![\d.])[1-9]\d* (?:tests? )?(?:passed|failed|expected fail)\b/,
    none: /\bNo test(?:s| files) found(?:,|$| related)|\bTests:? +\d+ (?:skipped|todo)\b|^ {2}\d+ (?:tests? )?(?:skipped|todo)$|^(?:ok \||test result: ok\.) 0 passed/,
  },
  mocha: { counts: /(?:^| )(\d+) passing\b/ },
  bun: { counts: /^ (\d+) pass$/ },
  jasmine: { counts: /^(\d+) specs?, \d+ failures?(?:, (\d+) pending)?/, none: /^No specs found$/ },
  pytest: {
    // With `-qq` there is no summary, only a mark for each test.
    some: /\b[1-9]\d* (?:xpassed|xfailed|subtests passed)\b|^s*[.xX][.sxX]* +\[ *\d+%\]$/,
    none: /^(?:=+ )?(?:no tests ran|\d+ (?:skipped|deselected)(?:, \d+ [a-z ]+)*) in \d|^s+ +\[100%\]$/,
  },
  gotestsum: { counts: /^DONE (\d+) tests?(?:, (\d+) skipped)?/ },
  maven: { counts: /\bTests run: (\d+),(?:.* Skipped: (\d+))?/, none: /\] No tests to run\.|\] Tests are skipped\./ },
  gradle: {
    some: /^> Task \S*:\w*[tT]est(?: UP-TO-DATE| FROM-CACHE| FAILED)?$/,
    none: /^> Task \S*:test (?:NO-SOURCE|SKIPPED)$/,
  },
  rspec: { counts: /^(\d+) examples?, \d+ failures?(?:, (\d+) pending)?/ },
  minitest: { counts: /^(\d+) (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, (\d+) skips/ },
  "test-unit": { counts: /^(\d+) tests, \d+ assertions, .* (\d+) pendings, (\d+) omissions/ },
  phpunit: {
    counts: /^Tests: (\d+), Assertions: (?:.* Skipped: (\d+))?(?:.* Incomplete: (\d+))?/,
    some: /^OK \([1-9]/,
    none: /^No tests executed!/,
  },
  ctest: {
    some: /\bTest +#\d+: .* Passed +\d/,
    none: /^No tests were found!!!|\bTest +#\d+: .*\*{3}(?:Skipped|Not Run)/,
  },
  dotnet: { counts: /^\w+! +- Failed: +\d+, Passed: +(\d+),/, none: /^No test (?:is available|matches the given)/ },
  "dotnet, at a terminal": { counts: /^Test summary: .*\bsucceeded: (\d+)/ },
};

const patternReader =
  ({ counts, some, none }: Patterns): LineReader =>
  (line) => {
    const [, total, ...leftOut] = counts?.exec(line) ?? [];
    if (total !== undefined) {
      const ran = leftOut.reduce((rest, count = "0") => rest - Number(count), Number(total));
      return ran > 0 ? "some" : "none";
    }
    if (some?.test(line)) return "some";
    return none?.test(line) ? "none" : undefined;
  };

/**
 * `skipped` also counts skipped classes, modules and subtests, which `Ran` does not. So where it reaches `Ran`, the
 * marks that came before decide: a dot or an "ok" is a test that ran.
 */
const unittestReader = (): LineReader => {
  let total: number | undefined;
  let sawPass = false;
  return (line) => {
    sawPass ||= /^s*[.x][sx.]*(?:$|[^./a-z])|\.[sx.]*s$|^s*\.\/\S+\.py:\d|(?:^| \.\.\. )(?:ok|expected failure)$/.test(
      line,
    );
    const ran = /^Ran (\d+) tests? in /.exec(line)?.[1];
    if (ran !== undefined) total = Number(ran);
    if (total === undefined || !/^(?:OK|NO TESTS RAN)\b/.test(line)) return undefined;
    const skipped = Number(/\bskipped=(\d+)/.exec(line)?.[1] ?? 0);
    return total > skipped || (total > 0 && sawPass) ? "some" : "none";
  };
};

const GO_RESULT = /--- (PASS|FAIL|SKIP): (\S+) \(/;

/**
 * A Go test whose subtests were all skipped is reported as passed, so only a pass with no subtests counts. A package's
 * `ok` counts where its tests are not listed.
 */
const goReader = (): LineReader => {
  const parents = new Set<string>();
  let isListed = false;
  return (line) => {
    const parent = /=== RUN +(\S+)\//.exec(line)?.[1];
    if (parent !== undefined) parents.add(parent);
    const [, result, name = ""] = GO_RESULT.exec(line) ?? [];
    if (result !== undefined) {
      isListed = true;
      return result === "SKIP" || parents.has(name) ? "none" : "some";
    }
    if (/^ok\s+[^\d\s|]/.test(line)) {
      const ranNone = isListed || line.includes("[no tests to run]");
      parents.clear();
      isListed = false;
      return ranNone ? "none" : "some";
    }
    if (/^Benchmark\S+\s+\d+\s/.test(line)) return "some";
    return line.endsWith("[no test files]") ? "none" : undefined;
  };
};

/** Fresh readers for one run. */
export const runnerReaders = (): Array<LineReader> => [
  ...Object.values(RUNNERS).map(patternReader),
  unittestReader(),
  goReader(),
];
