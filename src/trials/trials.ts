// Runs the trials of one change, and reports what they saw.
import * as Effect from "effect/Effect";
import { isCode } from "../analysis/file-names.ts";
import type { Validator } from "../domain/contract.ts";
import { someOf } from "../domain/text.ts";
import type { TrialFacts, TriedFile } from "../domain/trials.ts";
import type { Survey } from "../observe/tree/survey.ts";
import { isWitness, judgeBacking } from "../policy/backing.ts";
import type { Work } from "../policy/proof.ts";
import { recordedTrials } from "../policy/trial-record.ts";
import { nearTests } from "../related/tests.ts";
import { readChange, type TriedChange } from "./change.ts";
import { type Check, openCheck } from "./checks.ts";
import { doubtsOf } from "./doubts.ts";
import { tryEarlyExits } from "./early-exits.ts";
import { keyOfEdits, type Lab, type TrialRun } from "./lab.ts";
import { tryOldTests, untriedEdits } from "./old-tests.ts";
import { tryReach } from "./reach.ts";
import { goesUnchecked, tryWithoutChange } from "./without-change.ts";
import { tryOtherSteps } from "./red-validators.ts";
import type { Setting } from "./setting.ts";
import { trySuppressions } from "./suppressions.ts";
import { emptyingIdleTests, testFileReader } from "./test-files.ts";
import { triedFiles } from "./tried-files.ts";

interface TrialRequest {
  readonly root: string;
  readonly lab: Lab;
  readonly seen: Survey;
  readonly work: Work;
  /** By validator id, the runs that this command made in the working tree. */
  readonly suites: ReadonlyMap<string, TrialRun>;
  /** Whether the ledger has seen the validator fail during the task. */
  readonly hasFailed: (validator: Validator) => boolean;
  readonly announce: Setting["announce"];
}

/** Each is parsed, to find the tests that assert nothing. */
const MOST_NEAR_FILES_READ = 50;

/** Runs the reach trial, and gives the setting for the others. */
const firstTrial = Effect.fnUntraced(function* (
  request: TrialRequest,
  change: TriedChange,
  checks: ReadonlyArray<Check>,
) {
  const { root, lab, seen, announce } = request;
  const { snapshot } = seen;
  const changed = [...change.source, ...change.tests].map(({ path }) => path);
  const near = changed.length === 0 ? [] : yield* nearTests(root, snapshot, changed, change.changedNames);
  const testFiles = testFileReader(
    root,
    change.files.flatMap(({ after }) => after ?? []),
  );
  const needsResults = change.source.length > 0 || change.tests.some(({ kind }) => kind === "added");
  const read = change.source.length === 0 ? [] : near.slice(0, MOST_NEAR_FILES_READ);
  const nearFiles = (yield* Effect.forEach(read, testFiles.fileAt)).filter((file) => file !== undefined);

  const settingWithout = Effect.fnUntraced(function* (unheard: ReadonlyArray<Check>) {
    const results = yield* Effect.forEach(checks, (check) =>
      check.resultsOf(needsResults && !unheard.includes(check) ? near : []),
    );
    const known = results.flatMap((tests) => tests ?? []);
    const idleTests = yield* emptyingIdleTests(testFiles, read, known);
    const parts = { change, checks, near, nearFiles, results, testFiles, idleTests };
    return { root, snapshot, lab, announce, ...parts } satisfies Setting;
  });

  // The agent's own run left no results. The trial gives them, and stands unless they show another test to back no code.
  const unheard = checks.filter((check) => check.learnsInPassing());
  const assumed = yield* settingWithout(unheard);
  const reach = yield* tryReach(assumed);
  const setting = unheard.length === 0 ? assumed : yield* settingWithout([]);
  const stands = keyOfEdits(setting.idleTests) === keyOfEdits(assumed.idleTests);
  return { setting, reach: stands ? reach : yield* tryReach(setting) };
});

const ignoredFile = (path: string): TriedFile => ({
  path,
  ran: 0,
  ranOnLoad: 0,
  missed: [],
  unseen: "git ignores it, so its earlier content is not known",
});

export const runTrials = Effect.fnUntraced(function* (request: TrialRequest) {
  const { root, lab, seen, work, suites, hasFailed } = request;
  const change = yield* readChange(root, seen, work);
  const opened = yield* Effect.forEach(work.needed, (validator) =>
    openCheck({ root, lab, snapshot: seen.snapshot }, validator, suites.get(validator.id)),
  );
  const allowed = opened.filter(({ validator, kind }) => validator.trials !== false && kind !== "text");
  const keptOut = opened.filter(({ validator, kind }) => validator.trials === false && kind === "tests");
  const untried = keptOut.length === 0 ? undefined : someOf(keptOut.map(({ validator }) => validator.id));
  const { setting, reach } = yield* firstTrial(
    request,
    change,
    allowed.filter(({ kind }) => kind === "tests"),
  );
  const redTests = change.source.length === 0 ? [] : yield* tryWithoutChange(setting, reach);
  const old = yield* tryOldTests(setting, reach, seen.observed.weakenings);
  const files = yield* triedFiles(setting, reach, { untried, isUnchecked: yield* goesUnchecked(setting, reach) });
  const facts: TrialFacts = {
    files: [...files, ...seen.observed.ignoredWrites.filter(isCode).map(ignoredFile)],
    hasTests: setting.checks.length > 0,
    redTests,
    ...old,
    // What a validator that was not tried would have run is not known.
    oldConfigs: untried === undefined ? old.oldConfigs : [],
    earlyExits: yield* tryEarlyExits(setting, reach),
    silenced: yield* trySuppressions(setting, allowed),
    doubts: [...doubtsOf(setting, files), ...(untried === undefined ? [] : untriedEdits(change, untried))],
  };
  if (change.source.length === 0 || redTests.some(isWitness)) return recordedTrials(facts);

  // Trying a linter takes as long as running it, so that is done only where it is likely to matter.
  const isUntested = judgeBacking(facts, () => false).backing === "untested";
  const likely = allowed.filter(({ validator }) => isUntested || hasFailed(validator));
  return recordedTrials({ ...facts, redTests: [...redTests, ...(yield* tryOtherSteps(setting, likely))] });
});
