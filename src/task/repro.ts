import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { Contract, Reproducer } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import type { DraftOf } from "../domain/event.ts";
import { InvalidInput } from "../domain/problem.ts";
import { append } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { pin } from "../policy/contract.ts";
import { reproFinding } from "../policy/evidence.ts";
import { judgeRepro } from "../policy/runs.ts";
import { isScratchInOpenScope, mayStand } from "../policy/scope.ts";
import { wordsOf } from "../analysis/weakening/validator-commands.ts";
import { isTestFile, namedByValidator } from "../analysis/weakening/weakening.ts";
import { type Snapshot, takeSnapshot } from "../observe/tree/snapshot.ts";
import { type ChangeSince, changesSince } from "../observe/tree/changes.ts";
import { digestsOf } from "../observe/tree/survey.ts";
import { readTask } from "../sessions/find.ts";
import { anticipate } from "../projections/state.ts";
import { openLab } from "../trials/lab.ts";
import { contentWithoutChange, failureWithoutChange } from "../trials/own-checks.ts";
import { checkIds } from "./ids.ts";
import { sessionSubject } from "./subject.ts";
import { watchedRun } from "./watched-run.ts";

interface ReproRequest extends Reproducer {
  readonly cwd?: string;
}

interface TypedRepro extends Pick<ReproRequest, "criteria" | "cwd"> {
  readonly id: string | undefined;
  readonly command: Reproducer["command"] | undefined;
}

/** The command that was typed, else the contract's reproducers. */
export const chooseReproducers = Effect.fnUntraced(function* (contract: Contract, typed: TypedRepro) {
  const { id, command, criteria, cwd } = typed;
  yield* checkIds(criteria, contract.criteria, "no criterion");
  if (command !== undefined) return [{ id: id ?? "repro", command, criteria, cwd }];

  const declared = contract.reproducers.filter(
    (each) =>
      (id ?? each.id) === each.id && (criteria.length === 0 || criteria.some((one) => each.criteria.includes(one))),
  );
  if (declared.length > 0) return declared;
  const next = "Give its command: gravitas repro -- COMMAND";
  return yield* new InvalidInput({ message: "The task declares no such reproducer.", next });
});

const scriptsOf = (reproducer: ReproRequest): Array<string> =>
  wordsOf(reproducer.command)
    .map((word) => posix.join(reproducer.cwd ?? ".", word.replace(/::.*/, "")))
    .filter((path) => isTestFile(path) || namedByValidator(path, [pin(reproducer, "agent")]));

/** A reproducer is its command and the script or test that it names: rewriting that until it passes is no fix. */
const definitionOf = (reproducer: ReproRequest, snapshot: Snapshot): string => {
  const contents = scriptsOf(reproducer).map((path) => snapshot.get(path)?.content);
  return sha256(JSON.stringify([pin(reproducer, "agent").definition, contents])).slice(0, 32);
};

/** The reproducer's failure in the lab with the change undone, if it fails there. */
const withoutChange = Effect.fnUntraced(function* (
  root: string,
  snapshot: Snapshot,
  changes: ReadonlyArray<ChangeSince>,
  reproducer: ReproRequest,
  passing: DraftOf<"ReproRan">,
) {
  const lab = yield* openLab(root, snapshot);
  const { failure } = yield* failureWithoutChange({ root, lab, changes }, pin(reproducer, "agent"), reproducer);
  if (failure === undefined) return [];
  const { exitCode, durationMs, output } = failure;
  const tree = contentWithoutChange(passing.tree);
  return [{ ...passing, exitCode, durationMs, output, tree, passed: false, byProducts: undefined }];
}, Effect.scoped);

/** Runs a reproducer on the files as they are, records the run, and says what it shows beside the earlier ones. */
export const reproduce = Effect.fnUntraced(function* (session: SessionRef, reproducer: ReproRequest) {
  const { state, task } = yield* readTask(session);
  const before = yield* takeSnapshot(session.root);
  const { changes } = yield* changesSince(session, state, task, before);
  const watched = yield* watchedRun(sessionSubject(session), reproducer, before);
  const { recorded, note } = judgeRepro(watched.state, reproducer, watched.run);
  const { durationMs, output, tail } = watched.run;

  // A scratch script has to be gone by the gate, and removing it must not void what it showed.
  const isInScope = mayStand(task, state.footprint);
  const mustGo = (path: string) => !isInScope(path) || isScratchInOpenScope(state, task, path);
  const scratch = changes.filter(({ path, kind, by }) => kind === "added" && by === "session" && mustGo(path));
  const leftOut = new Set([...scratch.map(({ path }) => path), ...(recorded.byProducts ?? [])]);
  const run: DraftOf<"ReproRan"> = {
    type: "ReproRan",
    reproducer: reproducer.id,
    definition: definitionOf(reproducer, before),
    criteria: reproducer.criteria,
    command: pin(reproducer, "agent").command,
    durationMs,
    output,
    tree: digestsOf(before, [], state.evidence.byProducts, (path) => leftOut.has(path)).tree,
    ...recorded,
  };
  // One that was written after the fix has had no chance to fail.
  const isUntried = reproFinding(state, run) === "not-reproduced";
  const scripts = scriptsOf(reproducer);
  const own = changes.filter(({ path }) => !leftOut.has(path) && !scripts.includes(path));
  const red =
    isUntried && own.length > 0 ? yield* withoutChange(session.root, watched.after, own, reproducer, run) : [];
  yield* append(session, [...red, run]);
  return { run, finding: reproFinding(anticipate(state, red, new Date().toISOString()), run), note, tail };
});
