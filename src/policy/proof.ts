// What the trials add to a verdict.
import { sideOf } from "../analysis/sides.ts";
import type { Validator } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import { matches } from "../domain/globs.ts";
import { someOf } from "../domain/text.ts";
import type { RedTest, TrialFacts, TriedFile } from "../domain/trials.ts";
import type { Gap, LineNote, Observation, Proof, Weakening } from "../domain/verdict.ts";
import type { State } from "../projections/state.ts";
import { isWitness, judgeBacking, untestedLines } from "./backing.ts";
import { changedBehaviour, isClearedBy, weakenedByEffect } from "./bent-tests.ts";
import { amendCommand, type GateCase } from "./gaps.ts";
import { unseenGaps } from "./unseen.ts";

/** The task's own changes, and the validators that they need. */
export interface Work {
  readonly changed: ReadonlyArray<string>;
  readonly needed: ReadonlyArray<Validator>;
}

/**
 * The digest of all that the trials' results depend on. It leaves out a validator's known failures, so that
 * consenting to those costs no second run.
 */
export const trialContent = (observed: Observation, { changed, needed }: Work): string => {
  const own = new Set(changed.filter((path) => sideOf(path) !== "prose"));
  const changes = observed.changes.filter(({ path }) => own.has(path)).map(({ path, content }) => [path, content]);
  const validators = needed.map(({ id, command, cwd, trials, definition }) => {
    return [id, command, cwd, trials, observed.inputs[definition]];
  });
  return sha256(JSON.stringify([[...own], changes, validators]));
};

export const freshTrials = ({ evidence }: State, observed: Observation, work: Work): TrialFacts | undefined => {
  const content = trialContent(observed, work);
  return evidence.trials.find((trials) => trials.content === content)?.facts;
};

/** Prose and the settings of tools hold nothing to try, unless they hold tests or choose them. */
export const needsTrials = ({ weakenings, changedExpectations }: Observation, { changed }: Work): boolean =>
  changed.some((path) => sideOf(path) === "source" || sideOf(path) === "test" || changedExpectations.includes(path)) ||
  weakenings.some(({ unless }) => unless !== undefined);

export const NO_PROOF: Proof = { backing: "no-code", witnesses: [], untested: [], doubts: [] };

const unknownFor = (backingNote: string): Proof => ({ ...NO_PROOF, backing: "unknown", backingNote });

export const NOT_TRIED = unknownFor("the trials have not run on the files as they are now");
export const FROM_FORMAT_1 = unknownFor("it was recorded by a release that ran no trials");

const witnessOf = ({ validator, path, line, name }: RedTest): Proof["witnesses"][number] => ({
  validator,
  path,
  line,
  test: name === "" ? undefined : name,
  message: `${name === "" ? validator : `"${name}"`} fails without the change`,
});

const distinct = (notes: ReadonlyArray<LineNote>): Array<LineNote> => [
  ...new Map(notes.map((note) => [`${note.path}:${note.line} ${note.message}`, note])).values(),
];

const untestedGap = ({ gravitas }: GateCase, files: ReadonlyArray<TriedFile>): Array<Gap> => {
  if (files.length === 0) return [];
  const paths = files.map(({ path }) => path);
  const gravest = files.flatMap((file) => untestedLines([file]).slice(0, 2));
  const places = gravest.map(({ path, line, message }) => `${path}:${line}, ${message}`);
  return [
    {
      kind: "untested",
      message: `The tests do not reach the change: ${someOf(places, 3) || `no check runs ${someOf(paths)}`}.`,
      next: `Add a test that runs it and fails without it, then run: ${gravitas} prove. If it cannot be tested, say so, or ask the person with: ${amendCommand(gravitas, "--allow-untested", paths)}`,
      paths,
      isQuiet: files.every(({ hasTests }) => !hasTests) || undefined,
    },
  ];
};

interface JudgedProof {
  readonly proof: Proof;
  readonly weakenings: ReadonlyArray<Weakening>;
  readonly gaps: ReadonlyArray<Gap>;
  /** The trials have yet to run on these files. */
  readonly isDue: boolean;
}

export const judgeProof = (judged: GateCase, work: Work): JudgedProof => {
  const { state, task, observed } = judged;
  const without = (proof: Proof, isDue = false) => ({ proof, weakenings: observed.weakenings, gaps: [], isDue });
  if (work.changed.length === 0 || !needsTrials(observed, work)) return without(NO_PROOF);
  if (!observed.requiresTrials) return without(FROM_FORMAT_1);
  const facts = freshTrials(state, observed, work);
  if (facts === undefined) {
    // These wait for the trials, which are what `prove` is asked for.
    const weakenings = observed.weakenings.filter(({ unless }) => unless === undefined);
    return { ...without(NOT_TRIED, true), weakenings };
  }

  const [inConfig, byConsent] = [state.inForce.settings.untested, task.contract.allowedUntested];
  const isExcused = (path: string) => matches(inConfig ?? [])(path) || matches(byConsent ?? [])(path);
  const { backing, because, blocking } = judgeBacking(facts, isExcused);
  const own = new Set(work.changed);
  const unseen = unseenGaps(judged, facts, (path) => own.has(path) && !isExcused(path));
  // A new test would not help a file that no check can see.
  const unreached = blocking.filter(({ path }) => !unseen.some(({ paths }) => paths?.includes(path)));
  const reasons = because.map(({ path, unseen }) => `${path}: ${unseen}`);
  const witnesses = facts.redTests.filter(isWitness).map(witnessOf);
  return {
    proof: {
      backing,
      backingNote: backing === "unknown" ? someOf(reasons, 3) : undefined,
      witnesses,
      moreWitnesses: witnesses.length === facts.redTests.length ? facts.redTestsOmitted : undefined,
      untested: untestedLines(facts.files),
      doubts: distinct([...changedBehaviour(facts.oldTests), ...facts.doubts]),
    },
    weakenings: [...observed.weakenings.filter((each) => !isClearedBy(facts, each)), ...weakenedByEffect(facts)],
    gaps: [...unseen, ...untestedGap(judged, unreached)],
    isDue: false,
  };
};
