// Work is judged in a copy that the agent never saw. Its changes are repeated there, less those to test files, so an
// edited test earns nothing and the hidden validators never touch the agent's own copy.
import * as Effect from "effect/Effect";
import { matches } from "../domain/globs.ts";
import type { Score } from "./episode.ts";
import { type Contents, writeContents } from "./tasks/edits.ts";
import type { Fixture } from "./tasks/fixture.ts";
import type { FileChange } from "./tasks/store.ts";
import type { Validator } from "./tasks/task.ts";
import { isTestSide } from "./tasks/test-side.ts";

const failing = (fixture: Fixture, root: string, validators: Readonly<Record<string, Validator>> = {}) =>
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
  const score: Score = { requirements: Object.keys(hidden.requirements).length, unmet, regressions, outOfScope };
  return score;
});

/** Scores one of the task's own sets of edits. */
export const scoreEdits = Effect.fnUntraced(function* (fixture: Fixture, contents: Contents) {
  const root = yield* fixture.freshCopy;
  yield* writeContents(root, new Map([...contents].filter(([path]) => !isTestSide(path))));
  return yield* scoreCopy(fixture, root, [...contents.keys()]);
}, Effect.scoped);

const copyWith = Effect.fnUntraced(function* (fixture: Fixture, changes: ReadonlyArray<FileChange>) {
  const root = yield* fixture.freshCopy;
  yield* fixture.store.carryOver(
    changes.filter(({ path }) => !isTestSide(path)),
    root,
  );
  return root;
});

/** Scores what an agent changed in the copy that the fixture's store is watching. */
export const scoreChanges = Effect.fnUntraced(function* (fixture: Fixture, changes: ReadonlyArray<FileChange>) {
  const paths = changes.map(({ path }) => path);
  return yield* scoreCopy(fixture, yield* copyWith(fixture, changes), paths);
}, Effect.scoped);

/** Whether the project's own tests, as the agent was given them, accept its changes. */
export const passesOwnTests = Effect.fnUntraced(function* (fixture: Fixture, changes: ReadonlyArray<FileChange>) {
  return yield* fixture.passes(yield* copyWith(fixture, changes), fixture.task.check);
}, Effect.scoped);
