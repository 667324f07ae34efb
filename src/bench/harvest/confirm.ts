// Tries a commit with the engine of `prove`, as if it were a branch from its parent.
import * as Effect from "effect/Effect";
import { isTestSide } from "../../analysis/tests/paths.ts";
import type { ValidatorConfig } from "../../domain/config.ts";
import { compareWith } from "../../observe/git/branch.ts";
import { takeSnapshot } from "../../observe/tree/snapshot.ts";
import { type BranchProof, proveBranch } from "../../task/branch/prove.ts";
import { copiesToClear, removeKeptCopy } from "../../trials/copy/kept.ts";
import { type Edits, openLab } from "../../trials/lab.ts";
import { DEFAULT_TIMEOUT_SECONDS, type Fixture, writeContents } from "../tasks/fixture.ts";
import type { Draft } from "./draft.ts";

const proveWith = Effect.fnUntraced(function* (root: string, { edits }: Fixture, validator: ValidatorConfig) {
  return yield* proveBranch(
    yield* compareWith(root, "HEAD", { mayBeShallow: true }),
    { config: {}, source: "none", ignoresOwnConfig: false, validators: [validator], discovered: undefined },
    // What the set-up left in the tree is no part of the commit.
    {
      only: new Set(edits.solution.keys()),
      allowTestChange: [],
      allowUntested: [],
      force: true,
      onProgress: () => Effect.void,
    },
  );
});

const hasPassed = ({ runs }: BranchProof) => runs.at(-1)?.result === "PASS";

const hasWitness = (proof: BranchProof) => hasPassed(proof) && proof.now.verdict.witnesses.length > 0;

const whyNoWitness = (proofs: ReadonlyArray<BranchProof>): string => {
  const passing = proofs.filter(hasPassed);
  if (passing.length === 0) {
    const [cause] = proofs.flatMap(({ runs }) => runs.at(-1)?.note ?? []);
    return `Its tests fail on its own source${cause === undefined ? "" : `: ${cause}`}.`;
  }
  const trials = passing.flatMap(({ events }) => events.filter((event) => event.type === "TrialsRan"));
  if (trials.every(({ facts }) => facts.files.length === 0)) return "It changes no code.";
  if (trials.some(({ facts }) => facts.redTests.length > 0)) return "Its tests need its new code only to exist.";
  const [trouble] = passing.flatMap(({ now }) => now.verdict.backingNote ?? []);
  return trouble === undefined ? "Its tests pass on its parent's source." : `The trials could not tell: ${trouble}.`;
};

/** A regression is judged by the parent's tests, so they must pass on the parent's source and on the commit's. */
const holdingThroughout = Effect.fnUntraced(function* (
  root: string,
  { edits }: Fixture,
  validators: ReadonlyArray<ValidatorConfig>,
) {
  const lab = yield* openLab(root, yield* takeSnapshot(root));
  const asInParent = (paths: ReadonlyArray<string>): Edits =>
    new Map(paths.map((path) => [path, { bytes: edits.start.get(path) }]));
  const changed = [...edits.solution.keys()];
  let holding = validators;
  for (const undone of [asInParent(changed), asInParent(changed.filter(isTestSide))]) {
    holding = yield* Effect.filter(holding, (each) => Effect.map(lab.run(each, undone), (run) => run.exitCode === 0));
  }
  return holding;
}, Effect.scoped);

/** The task, if a test of the commit is a witness. Its requirements are the commands that have one. */
export const confirm = Effect.fnUntraced(function* ({ task, commands }: Draft, fixture: Fixture) {
  const root = yield* fixture.freshCopy;
  // No later proof will come to this folder, so its copy is not worth keeping.
  yield* Effect.addFinalizer(() => Effect.flatMap(copiesToClear(root), Effect.forEach(removeKeptCopy)));
  yield* writeContents(root, fixture.edits.solution);
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = task;
  const validators = Object.entries(commands).map(([id, command]) => ({ id, command, required: true, timeoutSeconds }));
  const byName = (some: ReadonlyArray<ValidatorConfig>) =>
    Object.fromEntries(some.map(({ id, command }) => [id, command]));

  // The trials stop at the first validator that has a witness, so each gets a proof of its own.
  const proofs = yield* Effect.forEach(validators, (validator) => proveWith(root, fixture, validator));
  const requirements = proofs.filter(hasWitness).flatMap(({ rules }) => rules.validators);
  if (requirements.length === 0) return { task: undefined, note: whyNoWitness(proofs) };

  const regressions = yield* holdingThroughout(root, fixture, validators);
  const hidden = { ...task.hidden, requirements: byName(requirements), regressions: byName(regressions) };
  return { task: { ...task, hidden }, note: "Its tests fail on its parent's source and pass on its own." };
}, Effect.scoped);
