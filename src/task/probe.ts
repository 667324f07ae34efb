import * as Effect from "effect/Effect";
import { isUtf8 } from "node:buffer";
import { compareCode } from "../analysis/code/compare.ts";
import { Refusal } from "../domain/problem.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { Files } from "../platform/files.ts";
import { parserFor } from "../platform/parser.ts";
import { readChange, type SourceFile } from "../trials/change.ts";
import { type Check, openCheck, WHOLE } from "../trials/checks.ts";
import { piecesOf } from "../trials/hunks.ts";
import { type Edits, NO_EDITS, openLab, type Version, written } from "../trials/lab.ts";
import { assess, sessionSubject } from "./subject.ts";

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
  readonly path: string;
  readonly undone: Version;
}

/** The hunks of a file's change that are more than comments, layout and types. One alone is the whole change. */
const hunksOf = Effect.fnUntraced(function* (
  root: string,
  { path, kind, after }: SourceFile,
  { bytes, mode }: Version,
) {
  const now = kind === "modified" && mode !== "link" ? yield* (yield* Files).readBytes(`${root}/${path}`) : undefined;
  if (bytes === undefined || now === undefined || !isUtf8(bytes) || !isUtf8(now)) return [];
  const parse = yield* parserFor([path]);
  const pieces = piecesOf(path, bytes.toString(), after?.text ?? now.toString()).filter(
    ({ undone }) => after === undefined || compareCode(parse(path, undone), after).changesCode,
  );
  return pieces.length > 1
    ? pieces.map(({ label, undone }): Undoing => ({ label, path, undone: written(undone) }))
    : [];
});

const firstToFail = Effect.fnUntraced(function* (checks: ReadonlyArray<Check>, edits: Edits) {
  for (const check of checks) {
    if (!(yield* check.run(edits, WHOLE)).passed) return check.validator.id;
  }
  return undefined;
});

/** Asks whether the tests would notice: it undoes the change piece by piece in the lab, keeping the new tests. */
export const probe = Effect.fnUntraced(function* (session: SessionRef, { mostTrials, onTrial }: ProbeOptions) {
  const { root } = session;
  const subject = sessionSubject(session);
  const { seen, work } = yield* assess(subject);
  const { source, oldSource } = yield* readChange(root, seen, work);
  if (source.length === 0) {
    return yield* new Refusal({
      message: "The task has changed no code but tests, so there is nothing to undo.",
      next: "Probe after the fix.",
    });
  }
  if (work.needed.length === 0) {
    return yield* new Refusal({
      message: "No check applies to this change, so none could notice it.",
      next: 'Add one: gravitas task amend --reason "what it shows" --check "COMMAND"',
    });
  }
  const { snapshot } = seen;
  const lab = yield* openLab(root, snapshot);
  const checks = yield* Effect.forEach(work.needed, (validator) =>
    openCheck({ root, lab, snapshot }, validator, undefined),
  );
  const red = yield* firstToFail(checks, NO_EDITS);
  if (red !== undefined) {
    return yield* new Refusal({
      message: `${red} fails in a copy of the tree with nothing undone, so its failing would show nothing.`,
      next: "Run `gravitas prove`. If it passes there, it needs something that a copy lacks.",
    });
  }

  const trials: Array<ProbeTrial> = [];
  const untried: Array<string> = [];
  const isNoticed = Effect.fnUntraced(function* ({ label, path, undone }: Undoing) {
    if (trials.length >= mostTrials) {
      untried.push(label);
      return false;
    }
    const trial = { change: label, noticedBy: yield* firstToFail(checks, new Map([[path, undone]])) };
    trials.push(trial);
    yield* onTrial(trial);
    return trial.noticedBy !== undefined;
  });

  // Whole files come first, so that one file of many hunks cannot use up the trials.
  const finer: Array<Undoing> = [];
  for (const file of source) {
    const { path } = file;
    const undone = oldSource.get(path);
    if (undone === undefined) untried.push(path);
    else if (yield* isNoticed({ label: path, path, undone })) finer.push(...(yield* hunksOf(root, file, undone)));
  }
  for (const hunk of finer) yield* isNoticed(hunk);

  const unnoticed = trials.filter(({ noticedBy }) => noticedBy === undefined).map(({ change }) => change);
  // A probe that stopped short must not read as a clean bill.
  const isConclusive = unnoticed.length > 0 || (untried.length === 0 && trials.length > 0);
  if (isConclusive)
    yield* subject.record([{ type: "ProbeRan", tree: seen.observed.tree, tried: trials.length, unnoticed }]);
  return { trials, unnoticed, untried, isConclusive };
}, Effect.scoped);
