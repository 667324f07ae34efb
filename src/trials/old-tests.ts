// The trial of the old tests: as the baseline has them, and under its runner configs, they run on the new source.
import * as Effect from "effect/Effect";
import { onlyAddsTests } from "../analysis/tests/additions.ts";
import { testsIn } from "../analysis/tests/suite.ts";
import { docTestsIn, losesAny } from "../analysis/tests/doc-tests.ts";
import { isRunnerSetup, sideOf } from "../analysis/sides.ts";
import type { TrialFacts } from "../domain/trials.ts";
import type { LineNote, Weakening } from "../domain/verdict.ts";
import { relatedTests } from "../related/tests.ts";
import { failingOldTests } from "./bent-tests.ts";
import { type ChangedFile, type TriedChange, withOldTests } from "./change.ts";
import { type Check, type Way, WHOLE } from "./checks.ts";
import { type Edits, NO_EDITS } from "./lab.ts";
import { testsLost } from "./lost-tests.ts";
import type { Reach } from "./reach.ts";
import type { Setting } from "./setting.ts";

const holdsTests = ({ path, before, after, crossed }: ChangedFile): boolean =>
  crossed !== undefined || sideOf(path) === "prose" || [before, after].some((tree) => tree && testsIn(tree).length > 0);

/** Whether the change to a file on the test side can alter what a test of the baseline does. */
const affectsOldTests = (file: ChangedFile): boolean => {
  const { kind, side, before, after } = file;
  if (kind === "added") return side === "test" && !holdsTests(file);
  if (before === undefined || after === undefined) return true;
  if (losesAny(docTestsIn(before), docTestsIn(after))) return true;
  if (side === "test") return !onlyAddsTests(before, after);
  const textsNow = new Set(testsIn(after).map(({ node }) => node.text));
  return testsIn(before).some(({ node }) => !textsNow.has(node.text));
};

/** The test files to run, or `undefined` for all. */
const affectedTests = Effect.fnUntraced(function* ({ root, snapshot }: Setting, affecting: ReadonlyArray<ChangedFile>) {
  const shared = affecting.filter((file) => !holdsTests(file)).map(({ path }) => path);
  const users = shared.length === 0 ? [] : yield* relatedTests(root, snapshot, shared);
  const own = affecting.filter(holdsTests).map(({ path }) => path);
  // A file that no test is seen to name may be found by a runner, or by a path that a test computes.
  return users === undefined || (users.length === 0 && shared.length > 0)
    ? undefined
    : [...new Set([...own, ...users])];
});

/** Runs as few tests as it can, and says in which way, so that other runs can be compared with this one. */
const runOldTests = Effect.fnUntraced(function* (check: Check, edits: Edits, only: Way["only"], needsBuild: boolean) {
  const narrow: Way = { isDirect: true, only };
  const first = only === undefined || needsBuild ? undefined : yield* check.run(edits, narrow);
  if (first && (first.tests?.length !== 0 || !check.runsBuiltTests)) return { way: narrow, result: first };

  const whole = yield* check.run(edits, WHOLE);
  const stoppedAtAnotherStep = !whole.passed && whole.tests === undefined && (yield* check.canGoDirect);
  const direct: Way = { isDirect: true };
  return stoppedAtAnotherStep
    ? { way: direct, result: yield* check.run(edits, direct) }
    : { way: WHOLE, result: whole };
});

export const untriedEdits = ({ tests }: TriedChange, untried: string): Array<LineNote> =>
  tests
    .filter((file) => file.kind !== "added" && affectsOldTests(file))
    .map(({ path }) => ({
      path,
      line: 1,
      message: `changes old tests, and the config keeps ${untried} from trying whether they were bent`,
    }));

type Found = Pick<TrialFacts, "oldTests" | "oldTestFiles" | "oldConfigs" | "lostTests">;

/** `weakenings` are what reading the files found. Some of them stand only until this trial clears them. */
export const tryOldTests = Effect.fnUntraced(function* (
  setting: Setting,
  reach: Reach,
  weakenings: ReadonlyArray<Weakening>,
) {
  const { change, checks } = setting;
  const waitingFor = (unless: Weakening["unless"]) =>
    weakenings.filter((each) => each.unless === unless).map(({ path }) => path);
  const [selecting, thinned] = [waitingFor("same-tests-run"), waitingFor("old-tests-pass")];
  const configs = change.files.filter(
    ({ path, side }) => side !== "test" && (selecting.includes(path) || isRunnerSetup(path)),
  );
  const affecting = [
    ...change.tests.filter((file) => affectsOldTests(file) || thinned.includes(file.path)),
    ...configs,
  ];
  const ofOthers = checks.filter(({ validator }) => validator.origin !== "agent");
  const standing = ofOthers.length > 0 ? ofOthers : checks;
  let found: Found = { oldTests: [], oldTestFiles: [], oldConfigs: [], lostTests: [] };
  if (affecting.length === 0 || standing.length === 0) return found;

  const edits = withOldTests([...change.tests, ...configs]);
  const only = configs.length > 0 || selecting.length > 0 ? undefined : yield* affectedTests(setting, affecting);
  const blamed = selecting[0] ?? (affecting.find((file) => !holdsTests(file)) ?? affecting[0])?.path ?? "";
  let [hasRun, areAllListed] = [false, true];
  const unloaded = new Set<string | undefined>();
  for (const check of standing) {
    yield* setting.announce(`the old tests of ${check.validator.id} on the new source`);
    // Where only the whole command reached the change, it may be what builds it.
    const needsBuild = reach.reachings.find((reaching) => reaching.check === check)?.way === WHOLE;
    const { way, result } = yield* runOldTests(check, edits, only, needsBuild);
    // An agent's check may name a test that the baseline lacks, so its exit code says nothing of the old ones.
    if (check.validator.origin === "agent" && !result.tests?.length) continue;
    hasRun = true;
    for (const { path, outcome } of result.tests ?? []) if (outcome === "unloaded") unloaded.add(path);
    const now = check.suiteTests ?? (result.tests && (yield* check.run(NO_EDITS, way)).tests);
    areAllListed &&= Boolean(result.tests?.length && now);
    const trial = { check, way, edits, result, now: now ?? [], blamed };
    const lost = now ? yield* testsLost(setting, trial) : [];
    found = {
      ...found,
      oldTests: [...found.oldTests, ...(result.passed ? [] : yield* failingOldTests(setting, trial))],
      lostTests: [...found.lostTests, ...lost],
    };
  }
  const wasUndone = (path: string) => hasRun && edits.has(path);
  return {
    ...found,
    // A file that no longer loads cannot show that the assertions which it lost would hold.
    oldTestFiles: thinned.filter((path) => wasUndone(path) && !unloaded.has(path)),
    oldConfigs: areAllListed ? selecting.filter(wasUndone) : [],
  };
});
