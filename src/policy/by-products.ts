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

/** The by-products that are gone, though the runs found them there and may have depended on them. */
export const missedByProducts = (byProducts: ByProducts, isThere: (path: string) => boolean): Array<string> =>
  Array.from(HashMap.values(byProducts))
    .filter(({ path, content, wasInput }) => wasInput === true && content !== undefined && !isThere(path))
    .map(({ path }) => path)
    .sort();

/** A file that was written or removed while a validator ran. Anyone may have done that. */
export interface Touched {
  readonly path: string;
  readonly before: File | undefined;
  readonly after: File | undefined;
  /** Git tracks it, the session wrote it by name, or, without git, the baseline has it. */
  readonly isKept: boolean;
  /** The validator names it as its report. */
  readonly isDeclared: boolean;
  readonly isInScope: boolean;
}

const isWork = ({ path, before, after, isKept, isDeclared, isInScope }: Touched, isKnown: boolean): boolean => {
  if (isDeclared || isReport(path)) return false;
  if (isKept) return true;
  if (after === undefined) return !isKnown && !isInconsequential(path);
  if (!isCode(path) && !guardsChecks(path)) return false;
  // A compiler's output is code too. What was there already and is the task's to change, the agent may have made.
  return !isInconsequential(path) || (before !== undefined && !isKnown && isInScope);
};

/** What a touched file is to be recorded as, or `undefined` when it is someone's work. */
export const asByProduct = (byProducts: ByProducts, touched: Touched): ByProduct | undefined => {
  const { path, before, after, isDeclared } = touched;
  const earlier = lookup(byProducts, path);
  if (isWork(touched, earlier !== undefined)) return undefined;
  const wasMadeByRun = before === undefined || (isByProduct(byProducts, path, before) && earlier?.wasInput !== true);
  const wasInput = !wasMadeByRun && !isDeclared && !isReport(path);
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
