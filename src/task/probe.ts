import * as Effect from "effect/Effect";
import type { ValidatorConfig } from "../domain/config.ts";
import { Refusal } from "../domain/problem.ts";
import { append } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { Files } from "../platform/files.ts";
import { judgeRun } from "../policy/runs.ts";
import { judge } from "../policy/verdict.ts";
import { isTestFile } from "../analysis/weakening/weakening.ts";
import { unmasked } from "../validators/run.ts";
import { earlierContents } from "../observe/tree/baseline.ts";
import { type TreeCopy, temporaryCopy } from "../trials/copy/copy.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import type { ChangeSince } from "../observe/tree/changes.ts";
import { survey } from "../observe/tree/survey.ts";
import { readTask } from "../sessions/find.ts";
import { holdsItsTests, piecesOf } from "../trials/hunks.ts";
import { changesUnderTest } from "../trials/without-change.ts";

export interface ProbeTrial {
  readonly change: string;
  /** The first validator that failed with the change undone. */
  readonly noticedBy: string | undefined;
}

interface ProbeOptions {
  /** Each trial runs the validators once. */
  readonly mostTrials: number;
  readonly onTrial: (trial: ProbeTrial) => Effect.Effect<void>;
}

interface Undoing {
  readonly label: string;
  /** Absent when undoing the change removes the file. */
  readonly undone: Buffer | undefined;
}

/** The ways to undo one file's change: all of it, then, if that is noticed, a hunk at a time. */
const undoingsOf = Effect.fnUntraced(function* (root: string, snapshot: Snapshot, change: ChangeSince) {
  const { path, before } = change;
  const earlier = (yield* earlierContents(root, [change])).get(path);
  if (before && earlier === undefined) return undefined;
  const hasHunks = [before, snapshot.get(path)].every((entry) => entry !== undefined && entry.mode !== "link");
  const now = hasHunks ? yield* (yield* Files).readBytes(`${root}/${path}`) : undefined;
  const hunks: Array<Undoing> = earlier && now ? piecesOf(path, earlier, now) : [];
  if (earlier && now && holdsItsTests(path, now)) return { whole: undefined, hunks };
  const whole: Undoing = { label: path, undone: earlier };
  return { whole, hunks: hunks.length > 1 ? hunks : [] };
});

const firstToFail = Effect.fnUntraced(function* (copy: TreeCopy, validators: ReadonlyArray<ValidatorConfig>) {
  for (const validator of validators) {
    if (!judgeRun(validator, yield* copy.run(validator)).passed) return validator.id;
  }
  return undefined;
});

const subjectOf = Effect.fnUntraced(function* (session: SessionRef) {
  const { state, task } = yield* readTask(session);
  const seen = yield* survey(session, state, task);
  const verdict = judge(state, seen.observed);
  const needed = task.contract.validators.filter(({ id }) =>
    verdict.validators.some((each) => each.id === id && each.needed),
  );
  const own = seen.changes.filter(({ path }) => verdict.changed.includes(path) && !isTestFile(path));
  if (own.length === 0) {
    return yield* new Refusal({
      message: "The task has changed nothing but tests, so there is nothing to undo.",
      next: "Probe after the fix.",
    });
  }
  if (needed.length === 0) {
    return yield* new Refusal({
      message: "No check applies to this change, so none could notice it.",
      next: 'Add one: gravitas task amend --reason "what it shows" --check "COMMAND"',
    });
  }
  const validators = yield* Effect.forEach(needed, (validator) => unmasked(session.root, validator));
  return { seen, validators, changes: changesUnderTest(own, needed) };
});

/** Asks whether the tests would notice: it undoes the change piece by piece in a temporary copy, keeping the new tests. */
export const probe = Effect.fnUntraced(function* (session: SessionRef, { mostTrials, onTrial }: ProbeOptions) {
  const { seen, validators, changes } = yield* subjectOf(session);
  const copy = yield* temporaryCopy(session.root, seen.snapshot);
  const red = yield* firstToFail(copy, validators);
  if (red !== undefined) {
    return yield* new Refusal({
      message: `${red} fails in a copy of the tree with nothing undone, so its failing would show nothing.`,
      next: "Run `gravitas prove`. If it passes there, it needs something that a copy lacks, such as .git.",
    });
  }

  const trials: Array<ProbeTrial> = [];
  const untried: Array<string> = [];
  const isNoticed = Effect.fnUntraced(function* ({ path, before }: ChangeSince, { label, undone }: Undoing) {
    if (trials.length >= mostTrials) {
      untried.push(label);
      return false;
    }
    yield* copy.put(path, undone, before?.mode);
    const trial = { change: label, noticedBy: yield* firstToFail(copy, validators) };
    yield* copy.reset(path);
    trials.push(trial);
    yield* onTrial(trial);
    return trial.noticedBy !== undefined;
  });

  // Whole files come first, so that one file of many hunks cannot use up the trials.
  const finer: Array<[ChangeSince, Array<Undoing>]> = [];
  for (const change of changes) {
    const undoings = yield* undoingsOf(session.root, seen.snapshot, change);
    if (undoings === undefined) untried.push(change.path);
    else if (undoings.whole === undefined || (yield* isNoticed(change, undoings.whole)))
      finer.push([change, undoings.hunks]);
  }
  for (const [change, hunks] of finer) for (const hunk of hunks) yield* isNoticed(change, hunk);

  const unnoticed = trials.filter(({ noticedBy }) => noticedBy === undefined).map(({ change }) => change);
  // A probe that stopped short must not read as a clean bill.
  const isConclusive = unnoticed.length > 0 || (untried.length === 0 && trials.length > 0);
  if (isConclusive)
    yield* append(session, [{ type: "ProbeRan", tree: seen.observed.tree, tried: trials.length, unnoticed }]);
  return { trials, unnoticed, untried, isConclusive };
}, Effect.scoped);
