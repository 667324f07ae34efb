// The reach trial: the new tests run on the new source, with a marker before each changed statement.
import * as Effect from "effect/Effect";
import { compareCode } from "../analysis/code/compare.ts";
import type { Probe } from "../analysis/code/probes.ts";
import type { TestResult } from "../domain/run.ts";
import type { SourceFile } from "./change.ts";
import { type Check, type Way, WHOLE } from "./checks.ts";
import { type CheckResult, isRed } from "./results.ts";
import { together } from "./lab.ts";
import { placeMarkers } from "./markers.ts";
import type { Setting } from "./setting.ts";

/** A run that reached changed code which no earlier run of its check had. */
export interface Reaching {
  readonly check: Check;
  readonly way: Way;
  readonly result: CheckResult;
}

export interface Reach {
  readonly reached: ReadonlySet<Probe>;
  /** The changed files of which any code ran, changed or not. */
  readonly filesRun: ReadonlySet<string>;
  readonly reachings: ReadonlyArray<Reaching>;
  /** Why a miss may be the copy's fault. */
  readonly trouble: string | undefined;
}

export const probesOf = ({ code }: SourceFile): ReadonlyArray<Probe> => code?.probes ?? [];

/** Places that tell whether a file runs at all. In a compiled language only its functions can. */
const sentinelsOf = (file: SourceFile): Array<Probe> => {
  const all = probesOf(file).length > 0 && file.kind !== "added" ? compareCode(undefined, file.after).probes : [];
  const onLoad = all.find(({ kind }) => kind === "load");
  return onLoad ? [onLoad] : all.filter(({ kind }) => kind === "function");
};

/** Whether a run got to the end of its tests, whatever failed after them, such as a linter or a coverage threshold. */
const listsAllTests = (check: Check, { tests = [] }: CheckResult) =>
  tests.length === 0
    ? Effect.succeed(false)
    : Effect.map(check.resultsOf(undefined), (all = []) => tests.length >= all.length);

/** Whether a run failed in a way that may have kept tests from reaching the change. */
const wasCutShort = Effect.fnUntraced(function* ({ near }: Setting, check: Check, result: CheckResult) {
  if (result.passed) return false;
  const red = result.tests?.filter((test) => isRed(test) && !check.failsAnyway(test)) ?? [];
  const mayMatter = ({ path, outcome }: TestResult) =>
    outcome === "unloaded" || path === undefined || near.includes(path);
  return red.some(mayMatter) || !(yield* listsAllTests(check, result));
});

export const tryReach = Effect.fnUntraced(function* (setting: Setting) {
  const { lab, change, checks, near, idleTests, announce } = setting;
  const probes = change.source.flatMap(probesOf);
  const reached = new Set<Probe>();
  const reachings: Array<Reaching> = [];
  let trouble: string | undefined;
  if (probes.length === 0 || checks.length === 0) return { reached, filesRun: new Set(), reachings, trouble } as Reach;

  const marked = change.source.flatMap((file) =>
    file.after ? { tree: file.after, probes: [...probesOf(file), ...sentinelsOf(file)] } : [],
  );
  const markers = yield* placeMarkers(lab, marked);
  const edits = together(idleTests, markers.edits);
  const isAllReached = () => probes.every((probe) => reached.has(probe));

  const run = Effect.fnUntraced(function* (check: Check, way: Way) {
    const result = yield* check.run(edits, way);
    const hits = yield* markers.take;
    const isFirst = !reachings.some((reaching) => reaching.check === check);
    if (probes.some((probe) => hits.has(probe) && (isFirst || !reached.has(probe))))
      reachings.push({ check, way, result });
    for (const probe of hits) reached.add(probe);
    return result;
  });

  for (const check of near.length > 0 ? checks : []) {
    if (isAllReached() || !(check.learnsInPassing() || (yield* check.hasKnownRunner(near)))) continue;
    yield* announce(`which changed lines the related tests of ${check.validator.id} run`);
    yield* run(check, { isDirect: true, only: near });
  }
  // A miss counts only once the whole suite has missed it too. The whole command also makes any build that it needs.
  for (const check of checks) {
    if (isAllReached()) break;
    yield* announce(`which changed lines the whole of ${check.validator.id} runs`);
    const whole = yield* run(check, WHOLE);
    const stoppedAtAnotherStep = !whole.passed && !(yield* listsAllTests(check, whole)) && (yield* check.canGoDirect);
    const result = stoppedAtAnotherStep ? yield* run(check, { isDirect: true }) : whole;
    if (yield* wasCutShort(setting, check, result))
      trouble ??= `${check.validator.id} does not pass in a copy of the tree with markers in it`;
  }

  const filesRun = marked
    .filter((file) => file.probes.some((probe) => reached.has(probe)))
    .map(({ tree }) => tree.path);
  return { reached, filesRun: new Set(filesRun), reachings, trouble } as Reach;
});
