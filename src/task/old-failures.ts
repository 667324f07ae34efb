// Finds which of a run's failing tests fail on the baseline too, by running their files with the whole change undone.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { sideOf } from "../analysis/sides.ts";
import { failingAlike, showsOtherTrouble } from "../analysis/test-output/failure-signs.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import { isOutside } from "../domain/globs.ts";
import type { Failures, TestResult } from "../domain/run.ts";
import { someOf } from "../domain/text.ts";
import type { Survey } from "../observe/tree/survey.ts";
import { alsoFailingIn, sortedFailures, unknownFailures } from "../policy/failures.ts";
import { NO_EDITS, together, type TrialRun } from "../trials/lab.ts";
import { upgradedLock, withoutBuilds } from "../trials/beyond-undoing.ts";
import { undoing } from "../trials/undo.ts";
import { leftUnrun, toolsOf } from "../validators/steps.ts";
import type { Proving } from "./proving.ts";

interface FailedRun {
  /** With its secrets. */
  readonly validator: ValidatorConfig & Pick<Validator, "origin">;
  readonly run: TrialRun;
  /** The files that the run was held to. */
  readonly only: ReadonlyArray<string> | undefined;
  readonly seen: Survey;
  /** The functions that changed. */
  readonly names: ReadonlyArray<string>;
}

interface OnBaseline {
  readonly old: ReadonlyArray<TestResult>;
  readonly note?: string;
}

const cannotTell = (note: string): OnBaseline => ({ old: [], note });

/** The change may have mended an endless loop. */
const SLOWER_AT_MOST = 5;
const LEAST_TIMEOUT_SECONDS = 30;

/** How to run it in the copy: its runner alone where no other step can bear on the tests, and not for ever. */
const forTheCopy = Effect.fnUntraced(function* (
  root: string,
  validator: ValidatorConfig,
  { launches, durationMs }: TrialRun,
) {
  const limit = Math.max(LEAST_TIMEOUT_SECONDS, Math.ceil((SLOWER_AT_MOST * durationMs) / 1000));
  const tools = (yield* toolsOf(root, validator)).filter(({ role }) => role !== "lint" && role !== "format");
  const isDirect = launches.length === 1 && tools.length === 1 && tools[0]?.role === "tests";
  const config: ValidatorConfig = {
    ...validator,
    ...(isDirect && { ...launches[0], report: undefined }),
    timeoutSeconds: Math.min(limit, validator.timeoutSeconds ?? limit),
  };
  return config;
});

const tryOnBaseline = Effect.fnUntraced(function* (
  { subject, lab, onProgress }: Proving,
  { validator, run, only, seen, names }: FailedRun,
  failing: ReadonlyArray<TestResult>,
) {
  const { changes, observed } = seen;
  const ignoredWrites = observed.ignoredWrites.filter((path) => !isOutside(path) && sideOf(path) !== "prose");
  if (changes.length + ignoredWrites.length === 0) return { old: failing };
  const added = new Set(changes.filter(({ before }) => before === undefined).map(({ path }) => path));
  const candidates = failing.filter(({ path = "" }) => !added.has(path));
  if (candidates.length === 0) return { old: [] };
  if (validator.trials === false) return cannotTell("its config keeps it out of the trials");

  const undone = yield* undoing(subject.root, changes);
  const lost = changes.map(({ path }) => path).filter((path) => !undone.has(path) && sideOf(path) !== "prose");
  const lasting = [...lost, ...ignoredWrites];
  if (lasting.length > 0) return cannotTell(`the earlier content of ${someOf(lasting, 3)} is not to be had`);

  const paths = candidates.flatMap(({ path }) => path ?? []);
  const files = paths.length === candidates.length ? Arr.dedupe(paths) : only;
  yield* onProgress({ type: "trial", what: "the failing tests without the change" });
  const config = yield* forTheCopy(subject.root, validator, run);
  const baseline = yield* lab.run(config, undone, { only: files });
  if (!baseline.tests?.length) return cannotTell("no test gave a result without the change");
  const suspects = alsoFailingIn(candidates, baseline.tests);
  if (suspects.length === 0) return { old: [] };

  const lock = yield* upgradedLock(subject.root, undone);
  if (lock !== undefined) return cannotTell(`the packages of the earlier ${lock} are not installed`);
  const builds = yield* withoutBuilds(subject.root, seen, names);
  const unbuilt = yield* lab.run(config, together(builds, undone), { only: files });
  if (alsoFailingIn(suspects, unbuilt.tests).length < suspects.length) {
    return cannotTell(`the tests load a build that their command does not make: ${someOf([...builds.keys()], 3)}`);
  }

  // The copy itself may be why they fail there. It is not, if they fail there just as they do here.
  if (failingAlike(suspects, run, baseline).length === suspects.length) return { old: suspects };
  const old = failingAlike(suspects, run, yield* lab.run(config, NO_EDITS, { only: files }));
  return old.length === suspects.length ? { old } : { old, note: "a copy of the tree makes it fail in another way" };
});

/** `undefined` when no test is known to have failed, other than the known failures. */
export const failuresOf = Effect.fnUntraced(function* (proving: Proving, failed: FailedRun) {
  const { validator, run } = failed;
  const failing = unknownFailures(validator, run.tests);
  if (failing.length === 0 || run.exitCode === null) return undefined;

  // A task's own check is meant to fail without the change.
  const { old, note }: OnBaseline =
    validator.origin === "project"
      ? yield* Effect.catchTag(tryOnBaseline(proving, failed, failing), "FileError", ({ message }) =>
          Effect.succeed(cannotTell(`the tree could not be copied (${message})`)),
        )
      : { old: [] };
  const hasOtherTrouble = showsOtherTrouble(run.tail) || run.leftEarly !== undefined;
  const unrun = leftUnrun(yield* toolsOf(proving.subject.root, validator), run.launches);
  const failures: Failures = {
    ...sortedFailures(validator, run.tests ?? [], old),
    note,
    mayHideMore: unrun ?? (hasOtherTrouble ? "checks" : undefined),
  };
  return failures;
});
