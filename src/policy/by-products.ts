// A by-product is an untracked file that a validator's run wrote, and that is neither source nor test. It lies outside
// the digest and the scope only while it is exactly as the run left it.
import * as HashMap from "effect/HashMap";
import type { ByProduct } from "../domain/event.ts";
import type { ByProducts } from "../projections/freshness.ts";
import { lookup } from "../projections/lookup.ts";
import { guardsChecks } from "./weakening/weakening.ts";
import { isCode, isInconsequential, isLockFile, isReport } from "./well-known.ts";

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

const isWork = ({ path, after, isKept, isDeclared }: Touched, isKnown: boolean): boolean => {
  if (isDeclared || isReport(path)) return false;
  if (isKept) return true;
  // A compiler's output is code too, and a build may clear its folder first.
  if (isInconsequential(path)) return false;
  return after === undefined ? !isKnown : isCode(path) || guardsChecks(path);
};

/** What a touched file is to be recorded as, or `undefined` when it is someone's work. */
export const asByProduct = (byProducts: ByProducts, touched: Touched): ByProduct | undefined => {
  const { path, before, after, isDeclared } = touched;
  if (isWork(touched, HashMap.has(byProducts, path))) return undefined;
  const wasMadeByRun = before === undefined || isOutsideDigest(byProducts, path, before);
  const wasInput = after !== undefined && !wasMadeByRun && !isDeclared && !isReport(path);
  return { path, content: after?.content, wasInput: wasInput || undefined };
};

/**
 * Whether a file that turned up during a run may just as well be someone's save, which the tests have not seen. Its
 * run then counts only once the validator has passed again with that file in place.
 */
export const needsSecondRun = (byProducts: ByProducts, { path, before, after, isDeclared }: Touched): boolean =>
  after !== undefined &&
  after.content !== before?.content &&
  !HashMap.has(byProducts, path) &&
  !(isDeclared || isReport(path) || isLockFile(path));
