import { posix } from "node:path";
import type { Plan } from "../domain/contract.ts";
import { isInputOf } from "../policy/evidence.ts";
import { isCollected } from "../analysis/weakening/collected.ts";
import { isTestFile } from "../analysis/weakening/test-files.ts";
import type { Related } from "./ranking.ts";
import { type Argv, type Check, isSuite } from "../discovery/check.ts";

export interface RungStep {
  readonly id: string;
  readonly command: Argv;
  readonly cwd: string | undefined;
}

interface Rung {
  readonly rung: Plan["verification_depth"];
  readonly steps: ReadonlyArray<RungStep>;
}

const whole = ({ id, command, cwd }: Check): RungStep => ({ id, command, cwd });

/** Runs just those of `tests` that are this check's. */
const narrowed = (check: Check, tests: ReadonlyArray<string>): RungStep | undefined => {
  const own = tests
    .filter((path) => check.testFiles?.test(path) && isCollected(path))
    .map((path) => posix.relative(check.cwd ?? ".", path))
    .filter((path) => !path.startsWith("../"));
  return check.only && own.length > 0 ? { ...whole(check), command: check.only(own) } : undefined;
};

/**
 * What to run while working, from cheap to thorough: the changed files' own tests; then their users' tests, with the
 * linters and type checkers; then everything. A rung with nothing to run is left out.
 */
export const planRungs = (
  checks: ReadonlyArray<Check>,
  changed: ReadonlyArray<string>,
  related: ReadonlyArray<Related>,
): Array<Rung> => {
  const affected = checks.filter((check) => changed.some(isInputOf(check)));
  const suites = affected.filter(isSuite);
  // A script that runs every package, or a Makefile, takes no files. The checks that it stands for do.
  const narrowable = affected.filter((check) => isSuite(check) || check.isCovered);
  const testsFor = (...wanted: Related["reasons"]) => [
    ...changed.filter(isTestFile),
    ...related
      .filter(({ path, reasons }) => isTestFile(path) && wanted.some((reason) => reasons.includes(reason)))
      .map(({ path }) => path),
  ];
  const rungs: Array<Rung> = [
    { rung: "targeted", steps: narrowable.flatMap((suite) => narrowed(suite, testsFor("covers-target")) ?? []) },
    {
      rung: "impact",
      steps: [
        ...suites.map(
          (suite) => narrowed(suite, testsFor("covers-target", "second-hop", "co-changed")) ?? whole(suite),
        ),
        ...affected.filter(({ kind }) => kind !== "test").map(whole),
      ],
    },
    { rung: "full", steps: checks.filter(({ kind, adopted }) => adopted || kind !== "test").map(whole) },
  ];
  return rungs.filter(({ steps }) => steps.length > 0);
};
