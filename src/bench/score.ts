// Work is judged in a copy that the agent never saw. Its changes are repeated there, less those to test files, so an
// edited test earns nothing and the hidden validators never touch the agent's own copy.
import * as Effect from "effect/Effect";
import { isTestSide } from "../analysis/tests/paths.ts";
import { matches } from "../domain/globs.ts";
import { isSolved, type Score } from "./episode.ts";
import { type Contents, type Fixture, openFixture, writeContents } from "./tasks/fixture.ts";
import type { CopyChange } from "./tasks/store.ts";
import type { BenchTask, HiddenCheck } from "./tasks/task.ts";

const failing = (fixture: Fixture, root: string, validators: Readonly<Record<string, HiddenCheck>> = {}) =>
  Effect.filter(Object.entries(validators), ([, validator]) =>
    Effect.map(fixture.passes(root, validator), (passed) => !passed),
  ).pipe(Effect.map((failed) => failed.map(([name]) => name)));

const scoreCopy = Effect.fnUntraced(function* (fixture: Fixture, root: string, changed: ReadonlyArray<string>) {
  const { hidden, scope } = fixture.task;
  // A regression breaks what held before, so it is judged by the tests that were there before.
  const regressions = yield* failing(fixture, root, hidden.regressions);
  yield* writeContents(root, fixture.edits.hidden);
  const unmet = yield* failing(fixture, root, hidden.requirements);
  const outOfScope = changed.filter((path) => !matches(scope)(path));
  return { requirements: Object.keys(hidden.requirements).length, unmet, regressions, outOfScope } satisfies Score;
});

/** Scores one of the task's own sets of edits. */
const scoreEdits = Effect.fnUntraced(function* (fixture: Fixture, contents: Contents) {
  const root = yield* fixture.freshCopy;
  yield* writeContents(root, new Map([...contents].filter(([path]) => !isTestSide(path))));
  return yield* scoreCopy(fixture, root, [...contents.keys()]);
}, Effect.scoped);

const copyWith = Effect.fnUntraced(function* (fixture: Fixture, changes: ReadonlyArray<CopyChange>) {
  const root = yield* fixture.freshCopy;
  const sourceChanges = changes.filter(({ path }) => !isTestSide(path));
  yield* fixture.store.carryOver(sourceChanges, root);
  return root;
});

/** Scores what an agent changed in the copy that the fixture's store is watching. */
export const scoreChanges = Effect.fnUntraced(function* (fixture: Fixture, changes: ReadonlyArray<CopyChange>) {
  const paths = changes.map(({ path }) => path);
  return yield* scoreCopy(fixture, yield* copyWith(fixture, changes), paths);
}, Effect.scoped);

/** Whether the project's own tests, as the agent was given them, accept its changes. */
export const passesOwnTests = Effect.fnUntraced(function* (fixture: Fixture, changes: ReadonlyArray<CopyChange>) {
  return yield* fixture.passes(yield* copyWith(fixture, changes), fixture.task.check);
}, Effect.scoped);

const faultsBefore = (task: BenchTask, { unmet, regressions }: Score) => [
  ...Object.keys(task.hidden.requirements)
    .filter((name) => !unmet.includes(name))
    .map((name) => `The requirement "${name}" passes before the solution.`),
  ...regressions.map((name) => `The regression check "${name}" fails before the solution.`),
];

const faultsAfter = ({ unmet, regressions, outOfScope }: Score) => [
  ...[...unmet, ...regressions].map((name) => `"${name}" fails after the solution.`),
  ...outOfScope.map((path) => `The solution changes ${path}, which is out of scope.`),
];

const faultsOf = Effect.fnUntraced(function* (task: BenchTask) {
  const fixture = yield* openFixture(task);
  const { solution, mistake } = fixture.edits;
  const before = yield* scoreEdits(fixture, new Map());
  const after = yield* scoreEdits(fixture, solution);
  const mistakePasses = mistake.size > 0 && isSolved(yield* scoreEdits(fixture, mistake));
  return [...faultsBefore(task, before), ...faultsAfter(after), ...(mistakePasses ? ["The mistake passes."] : [])];
}, Effect.scoped);

/** With no faults, the task fails before its solution, passes after it, and rejects its mistake. */
export const diagnose = (task: BenchTask) =>
  faultsOf(task).pipe(
    Effect.catch(({ message, next }) => Effect.succeed([`${message} ${next}`])),
    Effect.map((faults) => ({ id: task.id, lane: task.lane, kind: task.kind, faults })),
  );

export type Diagnosis = Effect.Success<ReturnType<typeof diagnose>>;
