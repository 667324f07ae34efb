import * as Effect from "effect/Effect";
import { isProblem } from "../domain/problem.ts";
import { isSolved, type Score } from "./episode.ts";
import { scoreEdits } from "./score.ts";
import { openFixture } from "./tasks/fixture.ts";
import type { Task } from "./tasks/task.ts";

const faultsBefore = (task: Task, { unmet, regressions }: Score) => [
  ...Object.keys(task.hidden.requirements)
    .filter((name) => !unmet.includes(name))
    .map((name) => `The requirement "${name}" passes before the solution.`),
  ...regressions.map((name) => `The regression check "${name}" fails before the solution.`),
];

const faultsAfter = ({ unmet, regressions, outOfScope }: Score) => [
  ...[...unmet, ...regressions].map((name) => `"${name}" fails after the solution.`),
  ...outOfScope.map((path) => `The solution changes ${path}, which is out of scope.`),
];

const faultsOf = Effect.fnUntraced(function* (task: Task) {
  const fixture = yield* openFixture(task);
  const { solution, mistake } = fixture.edits;
  const before = yield* scoreEdits(fixture, new Map());
  const after = yield* scoreEdits(fixture, solution);
  const mistakePasses = mistake.size > 0 && isSolved(yield* scoreEdits(fixture, mistake));
  return [...faultsBefore(task, before), ...faultsAfter(after), ...(mistakePasses ? ["The mistake passes."] : [])];
}, Effect.scoped);

export interface Diagnosis {
  readonly id: string;
  readonly lane: string;
  readonly kind: string;
  /** With none, the task fails before its solution, passes after it, and rejects its mistake. */
  readonly faults: ReadonlyArray<string>;
}

export const diagnose = (task: Task) =>
  faultsOf(task).pipe(
    Effect.catchIf(isProblem, ({ message, next }) => Effect.succeed([`${message} ${next}`])),
    Effect.map((faults): Diagnosis => ({ id: task.id, lane: task.lane, kind: task.kind, faults })),
  );
