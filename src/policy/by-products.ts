// A by-product is an untracked file that a validator's run wrote, and that is neither source nor test. It lies outside
// the digest and the scope only while it is exactly as the run left it.
import type { ByProduct } from "../domain/event.ts";
import type { ByProducts } from "../projections/evidence.ts";
import { lookup } from "../projections/string-map.ts";
import { guardsChecks } from "../analysis/weakening/weakening.ts";
import { isCode, isInconsequential, isLockFile, isReport } from "../analysis/file-names.ts";

interface File {
  readonly content: string;
  readonly tracked: boolean;
}

/** A report can change no result, so it stays a by-product even if `git add -A` has swept it up. */
export const isByProduct = (byProducts: ByProducts, path: string, file: File | undefined): boolean => {
  const left = lookup(byProducts, path);
  if (left === undefined) return false;
  return file === undefined || (file.content === left.content && (!file.tracked || isReport(path)));
};

/** One that was there before any run wrote it may be read by the tests too, so it stays in the digest. */
export const isOutsideDigest = (byProducts: ByProducts, path: string, file: File | undefined): boolean =>
  isByProduct(byProducts, path, file) && lookup(byProducts, path)?.wasInput !== true;

/** A file that was written or removed while a validator ran. Anyone may have done that. */
export interface Touched {
  readonly path: string;
  readonly before: File | undefined;
  readonly after: File | undefined;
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

const isWork = ({ path, after, isKept, isDeclared }: Touched, isKnown: boolean): boolean => {
  if (isDeclared || isReport(path)) return false;
  if (isKept) return true;
  // A compiler's output is code too, and a build may clear its folder first.
  if (isBuilt(path)) return false;
  return after === undefined ? !isKnown : isCode(path) || guardsChecks(path);
};

/** A file among the sources, or one that git tracks, may only be named like a report. */
const isSurelyReport = ({ path, isKept, isDeclared }: Touched): boolean =>
  isDeclared || (isReport(path) && !isKept && !IN_SOURCE_FOLDER.test(path));

/**
 * What a touched file is to be recorded as, or `undefined` when it is someone's work. `justWritten` are the files that
 * the same validator's run before this one wrote.
 */
export const asByProduct = (
  byProducts: ByProducts,
  touched: Touched,
  justWritten: ReadonlySet<string>,
): ByProduct | undefined => {
  const { path, before, after } = touched;
  const earlier = lookup(byProducts, path);
  if (isWork(touched, earlier !== undefined)) return undefined;
  const wasMadeByRun = before === undefined || isOutsideDigest(byProducts, path, before);
  const wasInput = after !== undefined && !wasMadeByRun && !isSurelyReport(touched);
  const recurs = earlier?.recurs === true || justWritten.has(path) || (earlier !== undefined && isBuilt(path));
  return { path, content: after?.content, wasInput: wasInput || undefined, recurs: recurs || undefined };
};

/**
 * Whether a by-product may just as well be someone's save, which the tests have not seen. Its run then counts only once
 * the validator has passed again with that file in place.
 */
export const needsAnotherRun = (byProduct: ByProduct, { before, after, isDeclared }: Touched): boolean =>
  after !== undefined && after.content !== before?.content && !isDeclared && !isSurelyOutput(byProduct);

/** It is known to be a run's doing. Any other by-product may be a file that someone saved while the tests ran. */
export const isSurelyOutput = ({ path, recurs }: ByProduct): boolean =>
  recurs === true || isReport(path) || isLockFile(path);
