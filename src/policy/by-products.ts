// A by-product is an untracked file that a validator's run wrote, and that is neither source nor test. It lies outside
// the digest and the scope only while it is exactly as the run left it.
import * as HashMap from "effect/HashMap";
import { posix } from "node:path";
import { isCode, isInconsequential, isLockFile, isReport, leavesEvidenceFresh } from "../analysis/file-names.ts";
import { guardsChecks } from "../analysis/weakening/weakening.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import type { ByProduct } from "../domain/event.ts";
import { matches } from "../domain/globs.ts";
import { relativeInside } from "../domain/paths.ts";
import type { FileVersion, RunFacts, TouchedFile } from "../domain/run.ts";
import type { ByProducts } from "../projections/evidence.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import { lookup } from "../projections/string-map.ts";
import type { Task } from "../projections/task.ts";
import { claimedBy } from "./scope.ts";

/** A report can change no result, so it stays a by-product even if `git add -A` has swept it up. */
export const isByProduct = (byProducts: ByProducts, path: string, file: FileVersion | undefined): boolean => {
  const left = lookup(byProducts, path);
  if (left === undefined) return false;
  return file === undefined || (file.content === left.content && (!file.tracked || isReport(path)));
};

/** One that was there before any run wrote it may be read by the tests too, so it stays in the digest. */
export const isOutsideDigest = (byProducts: ByProducts, path: string, file: FileVersion | undefined): boolean =>
  isByProduct(byProducts, path, file) && lookup(byProducts, path)?.wasInput !== true;

/** Tells the differences from the baseline that are by-products. One in scope that a validator only reformats is work. */
export const leftByRuns = ({ evidence, footprint }: State, task: Task) => {
  const isClaimed = claimedBy(task, footprint);
  return (path: string, file: FileVersion | undefined): boolean =>
    (isClaimed(path) ? isOutsideDigest : isByProduct)(evidence.byProducts, path, file);
};

/** It would take in `pom.xml` or a fixture too. */
const isTooWide = (glob: string): boolean => /^[*/]+(?:\.xml)?$|^(?:src|lib|app|tests?|specs?)\/[*/]+\.xml$/.test(glob);

/** Globs for the places in the workspace where validators say that they write their JUnit reports. */
export const declaredReports = (validators: ReadonlyArray<ValidatorConfig>): Array<string> => {
  const places = validators.flatMap(({ report, cwd = "." }) =>
    report === undefined ? [] : [posix.resolve("/root", cwd, report), posix.resolve("/root", report)],
  );
  const inWorkspace = places.flatMap((place) => relativeInside("/root", place) ?? []);
  const globs = inWorkspace.map((place) => {
    if (/\.xml$/i.test(place)) return place;
    return place.endsWith("/*") ? `${place}.xml` : posix.join(place.replace(/(?:^|\/)\*\*$/, ""), "**/*.xml");
  });
  return [...new Set(globs)].filter((glob) => !isTooWide(glob));
};

export const isDeclaredReport = (validators: ReadonlyArray<ValidatorConfig>): ((path: string) => boolean) =>
  matches(declaredReports(validators));

interface Candidate extends TouchedFile {
  /** Git tracks it, the session wrote it by name, or, without git, the baseline has it. */
  readonly isKept: boolean;
  /** The validator names it as its report. */
  readonly isDeclared: boolean;
}

const IN_SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app|tests?|specs?|__tests__)\//;

/** In a build folder. Inside `src` or `test`, a folder called `build` is more likely a part of those. */
const isBuilt = (path: string): boolean => {
  const sourceFrom = path.search(IN_SOURCE_FOLDER);
  return isInconsequential(sourceFrom === -1 ? path : path.slice(0, sourceFrom));
};

const isWork = ({ path, after, isKept, isDeclared }: Candidate, isKnown: boolean): boolean => {
  if (isDeclared || isReport(path)) return false;
  if (isKept) return true;
  // A compiler's output is code too, and a build may clear its folder first.
  if (isBuilt(path)) return false;
  return after === undefined ? !isKnown : isCode(path) || guardsChecks(path);
};

/** A file among the sources, or one that git tracks, may only be named like a report. */
const isSurelyReport = ({ path, isKept, isDeclared }: Candidate): boolean =>
  isDeclared || (isReport(path) && !isKept && !IN_SOURCE_FOLDER.test(path));

/** What a touched file is to be recorded as, or `undefined` when it is someone's work. */
const asByProduct = (byProducts: ByProducts, touched: Candidate): ByProduct | undefined => {
  const { path, before, after, leftByLastRun } = touched;
  const earlier = lookup(byProducts, path);
  if (isWork(touched, earlier !== undefined)) return undefined;
  const wasMadeByRun = before === undefined || isOutsideDigest(byProducts, path, before);
  const wasInput = after !== undefined && !wasMadeByRun && !isSurelyReport(touched);
  const recurs = earlier?.recurs || leftByLastRun || (earlier !== undefined && isBuilt(path));
  return { path, content: after?.content, wasInput: wasInput || undefined, recurs: recurs || undefined };
};

/**
 * Whether a by-product may just as well be someone's save, which the tests have not seen. Its run then counts only once
 * the validator has passed again with that file in place.
 */
const needsAnotherRun = (byProduct: ByProduct, { before, after, isDeclared }: Candidate): boolean =>
  after !== undefined && after.content !== before?.content && !isDeclared && !isSurelyOutput(byProduct);

/** It is known to be a run's doing. Any other by-product may be a file that someone saved while the tests ran. */
export const isSurelyOutput = ({ path, recurs }: ByProduct): boolean =>
  recurs === true || isReport(path) || isLockFile(path);

const hasChanged = ({ before, after }: TouchedFile): boolean =>
  before?.content !== after?.content || before?.mode !== after?.mode;

/**
 * Sorts the files that were touched during a run. `left` are its by-products, of which the `unconfirmed` need another
 * run, and `disturbed` are changes to the work.
 */
export const sortTouched = (state: State, validator: ValidatorConfig, facts: RunFacts) => {
  const { touched = [], namedMeanwhile = [] } = facts;
  const known = state.evidence.byProducts;
  const isDeclared = isDeclaredReport([validator]);
  const candidateOf = (file: TouchedFile): Candidate => {
    const { path, before, after, inBaseline } = file;
    const isTracked = (after ?? before)?.tracked || (inBaseline && !HashMap.has(known, path));
    const isKept = isTracked || namedAs(state.footprint, path)?.last !== undefined;
    return { ...file, isKept, isDeclared: isDeclared(path) };
  };

  const left: Array<ByProduct> = [];
  const unconfirmed: Array<string> = [];
  // The run may have seen even an edit that the agent undid again.
  const disturbed = new Set(namedMeanwhile.filter((path) => !leavesEvidenceFresh(path)));
  for (const file of touched) {
    const candidate = candidateOf(file);
    const byProduct = disturbed.has(file.path) ? undefined : asByProduct(known, candidate);
    if (byProduct) left.push(byProduct);
    else if (hasChanged(file)) disturbed.add(file.path);
    if (byProduct && needsAnotherRun(byProduct, candidate)) unconfirmed.push(file.path);
  }
  return { left, unconfirmed, disturbed: [...disturbed] };
};
