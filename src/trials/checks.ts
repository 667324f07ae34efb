// Runs a validator in the lab: all of its command, or only its test runners, on all tests or on some.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import { isInside } from "../domain/paths.ts";
import { type TestResult, testId } from "../domain/run.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { stillKnown } from "../policy/failures.ts";
import { judgeRun } from "../policy/runs.ts";
import { checkKind } from "../validators/check-kind.ts";
import { unmasked } from "../validators/run.ts";
import { toolsOf } from "../validators/steps.ts";
import { type Edits, type Lab, NO_EDITS, together, type TrialRun } from "./lab.ts";
import { launchAfter } from "./launches.ts";
import { withoutLinters } from "./linters.ts";
import { type CheckResult, isRed } from "./results.ts";

export interface Way {
  /** Starts its test runners alone. A linter would object to a trial's edits, and takes time. */
  readonly isDirect: boolean;
  /** Test files. All by default. */
  readonly only?: ReadonlyArray<string>;
}

export const WHOLE: Way = { isDirect: false };

/** A change may have mended an endless loop, so a trial gets only so long beside one that ended. */
const SLOWER_AT_MOST = 5;
const LEAST_TIMEOUT_SECONDS = 15;

/** The first run in the copy may have to build everything, so only later ones are held to a time. */
const timeLimits = (suiteMs: number | undefined) => {
  const durations = new Map<string, number>();
  return {
    note: (key: string, durationMs: number) => durations.set(key, Math.max(durationMs, durations.get(key) ?? 0)),
    secondsFor: (key: string, configured = Infinity): number | undefined => {
      const expectedMs =
        durations.get(key) ?? (durations.size > 0 ? Math.max(suiteMs ?? Infinity, ...durations.values()) : Infinity);
      const seconds = Math.min(
        configured,
        Math.max(LEAST_TIMEOUT_SECONDS, Math.ceil((expectedMs * SLOWER_AT_MOST) / 1000)),
      );
      return Number.isFinite(seconds) ? seconds : undefined;
    },
  };
};

/** `suite` is its run in the working tree, if this command made one. */
export const openCheck = Effect.fnUntraced(function* (
  { root, lab, snapshot }: { readonly root: string; readonly lab: Lab; readonly snapshot: Snapshot },
  validator: Validator,
  suite: TrialRun | undefined,
) {
  const runnable = { ...(yield* unmasked(root, validator)), knownFailures: stillKnown(validator, suite?.tests) };
  const failsAnyway = new Set([...runnable.knownFailures, ...(suite?.tests?.filter(isRed).map(testId) ?? [])]);
  const limits = timeLimits(suite?.narrowed ? undefined : suite?.durationMs);
  const tools = yield* toolsOf(root, runnable);
  const quietLinters = yield* withoutLinters(root, runnable, tools);
  let launches = suite?.launches;
  /** A command that is nothing but its runner needs no run of its own to show how that starts, and how each test ends. */
  const learnsInPassing = () => launches === undefined && tools.length === 1 && tools[0]?.role === "tests";
  let learnt: { readonly only: Way["only"]; readonly tests: TrialRun["tests"] } | undefined;

  const runOne = Effect.fnUntraced(function* (config: ValidatorConfig, edits: Edits, only: Way["only"], anew: boolean) {
    const key = JSON.stringify([config.command, config.cwd, only]);
    const timeoutSeconds = limits.secondsFor(key, config.timeoutSeconds);
    const run = yield* lab.run({ ...config, timeoutSeconds }, edits, { only, anew });
    const red = run.tests?.filter(isRed) ?? [];
    const passed =
      run.exitCode === 0 ||
      judgeRun(config, run).passed ||
      (red.length > 0 && red.every((test) => failsAnyway.has(testId(test))));
    if (passed) limits.note(key, run.durationMs);
    return { ...run, passed };
  });

  /** How its test runners start. It has none if its runner is unknown. */
  const launchesFor = Effect.fnUntraced(function* (only: Way["only"]) {
    launches ??= (yield* runOne(runnable, NO_EDITS, only, false)).launches;
    return launches;
  });

  const configsFor = Effect.fnUntraced(function* (edits: Edits, { isDirect, only }: Way) {
    const known = isDirect ? yield* launchesFor(only) : [];
    if (known.length === 0) return [runnable];
    return known
      .filter(({ cwd }) => only === undefined || only.some((path) => isInside(posix.resolve("/", cwd), `/${path}`)))
      .flatMap((launch) => launchAfter(edits, snapshot, launch))
      .map(({ command, cwd, env }): ValidatorConfig => ({
        ...runnable,
        command,
        cwd,
        env: { ...runnable.env, ...env },
        report: undefined,
      }));
  });

  /** With `anew`, it runs even if it has run on these files before. */
  const run = Effect.fnUntraced(function* (edits: Edits, way: Way, { anew = false } = {}) {
    const isLearning = way.isDirect && learnsInPassing();
    const configs = isLearning ? [runnable] : yield* configsFor(edits, way);
    const only = launches?.length === 0 ? undefined : way.only;
    const applied = way.isDirect && launches?.length === 0 ? together(edits, quietLinters) : edits;
    const runs = yield* Effect.forEach(configs, (config) => runOne(config, applied, only, anew));
    const [first] = runs;
    if (isLearning && first?.passed) [launches, learnt] = [first.launches, { only, tests: first.tests }];
    const result: CheckResult = {
      passed: runs.every(({ passed }) => passed),
      tests:
        runs.length > 0 && runs.every(({ tests }) => tests === undefined)
          ? undefined
          : runs.flatMap(({ tests = [] }) => tests),
      timedOut: runs.some(({ ending }) => ending?.startsWith("it timed out")),
      output: runs.map(({ tail }) => tail).join("\n"),
    };
    return result;
  });

  const suiteTests = suite?.narrowed ? undefined : suite?.tests;

  /** Each test's result as the files are. Where the suite's run has none, as the agent's own has not, `only` is run for them. */
  const resultsOf = Effect.fnUntraced(function* (only: Way["only"]) {
    if (suiteTests !== undefined || launches?.length === 0 || only?.length === 0) return suiteTests;
    if (learnt !== undefined && learnt.only === only) return learnt.tests;
    const plain = yield* runOne(runnable, NO_EDITS, only, false);
    launches ??= plain.launches;
    return plain.passed ? plain.tests : undefined;
  });

  return {
    validator,
    kind: yield* checkKind(root, runnable),
    /** Every test's result in the working tree, where that is known. */
    suiteTests,
    resultsOf,
    learnsInPassing,
    /** Its tests are compiled first, or may be, so their files are not the ones that people edit. */
    runsBuiltTests: suite?.tests?.some(({ path }) => path !== undefined && !snapshot.has(path)) ?? true,
    failsAnyway: (test: TestResult) => failsAnyway.has(testId(test)),
    hasKnownRunner: (only: Way["only"]) => Effect.map(launchesFor(only), (known) => known.length > 0),
    /** Whether a direct run differs from a whole one. */
    canGoDirect: Effect.suspend(() =>
      Effect.map(launchesFor(undefined), (known) => known.length + quietLinters.size > 0),
    ),
    run,
  };
});

export type Check = Effect.Success<ReturnType<typeof openCheck>>;
