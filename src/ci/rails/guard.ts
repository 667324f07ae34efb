import * as Effect from "effect/Effect";
import { isWithin } from "../../analysis/ward/paths.ts";
import { matches as matchesAny } from "../../domain/globs.ts";
import { Refusal } from "../../domain/problem.ts";
import type { BranchComparison, GitChange } from "../../observe/git/branch.ts";
import { changesBetween, filesAt, INDEX, PLAIN_DIFF, textsOf } from "../../observe/git/branch.ts";
import { Git } from "../../platform/git.ts";
import { readStore, workingTree } from "../../project/ward/store.ts";
import { isReceipt } from "../../domain/receipt-paths.ts";
import { type Frozen, frozenBy, type GuardOptions, isInStore, storeAt } from "./frozen.ts";
import { PATCH_OPTIONS, storeViolations, suppressionsIn, type Violation } from "./violations.ts";
import { jsonIn } from "../../analysis/manifests.ts";
import { canonicalJson } from "../../domain/digest.ts";

/** One state of the change: what is committed, what is staged, or the files on disk. */
interface View extends BranchComparison {
  /** The arguments of `git diff` that compare it with the fork. */
  readonly sides: ReadonlyArray<string>;
  /** `undefined` for the files on disk. */
  readonly commit?: string;
}

/** An edit that is committed or staged, and then undone in the working tree, is still in the change. */
const viewsOf = Effect.fnUntraced(function* (comparison: BranchComparison) {
  const { root, fork, head } = comparison;
  const views: Array<View> = [{ ...comparison, sides: [fork, head], commit: head }];
  if ((yield* changesBetween(root, ["--cached", head])).length > 0) {
    views.push({ ...comparison, sides: ["--cached", fork], commit: INDEX });
  }
  if ((yield* changesBetween(root, [])).length > 0) views.push({ ...comparison, sides: [fork] });
  return views;
});

const contentsOf = Effect.fnUntraced(function* ({ root, commit }: View, changes: ReadonlyArray<GitChange>) {
  const texts = yield* textsOf(root, changes, { onDisk: commit === undefined });
  return texts.map(({ path, before = "", after = "" }) => ({ path, before, after }));
});

const VERSIONED = /(^|\/)(package|plugin|marketplace)\.json$/;
const VERSION_NUMBER = /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** `scripts.version` is a command, so only a version number is blanked. */
const withoutVersions = (value: unknown): string =>
  JSON.stringify(value, (key, each: unknown) =>
    key === "version" && typeof each === "string" && VERSION_NUMBER.test(each) ? "" : each,
  );

const versionBumps = Effect.fnUntraced(function* (view: View, changes: ReadonlyArray<GitChange>) {
  const candidates = changes.filter(({ path, before, after }) => VERSIONED.test(path) && before.mode === after.mode);
  const isBump = (before: unknown, after: unknown) =>
    before !== undefined && withoutVersions(before) === withoutVersions(after);
  const contents = yield* contentsOf(view, candidates);
  return contents.filter(({ before, after }) => isBump(jsonIn(before), jsonIn(after))).map(({ path }) => path);
});

/** A ticket's rail may be written for the first time. A file that the base has, or that was moved there, is not new. */
const firstAdditions = Effect.fnUntraced(function* (view: View, changes: ReadonlyArray<GitChange>) {
  const added = changes.filter(({ kind }) => kind === "added").map(({ path }) => path);
  if (added.length === 0) return [];
  const renames = [...PLAIN_DIFF, "-M", "--diff-filter=R", "--name-only", "-z", ...view.sides, "--"];
  const moved = new Set(yield* (yield* Git).records(view.root, renames));
  const atTip = yield* filesAt(view.root, view.tip);
  return added.filter((path) => !moved.has(path) && !atTip.has(path));
});

const fileViolations = Effect.fnUntraced(function* (view: View, frozen: Frozen, changes: Array<GitChange>) {
  const railed = changes.filter(({ path }) => frozen.railsOver(path).length > 0);
  const exempt = new Set([...(yield* versionBumps(view, railed)), ...(yield* firstAdditions(view, railed))]);
  const isProtected = matchesAny(frozen.protectedGlobs);
  return changes.flatMap(({ path: file, kind }): Array<Violation> => {
    const rails = exempt.has(file) ? [] : frozen.railsOver(file);
    if (rails.length > 0) {
      const message = `It was ${kind}, and is frozen by the rail ${rails[0]?.glob} of ticket ${rails[0]?.ticket}.`;
      return [{ type: "rail-edit", file, globs: rails.map(({ glob }) => glob), message }];
    }
    if (isProtected(file)) {
      const globs = frozen.protectedGlobs.filter((glob) => matchesAny([glob])(file));
      const message = `It was ${kind}, and the base's config protects ${globs[0]}.`;
      return [{ type: "rail-edit", file, globs, message }];
    }
    const message = `It was ${kind}, and it is a trust root: it decides what this gate enforces.`;
    return frozen.isTrustRoot(file) ? [{ type: "trust-root", file, message }] : [];
  });
});

const manifestViolations = Effect.fnUntraced(function* (view: View, frozen: Frozen, changes: Array<GitChange>) {
  const manifests = changes.filter(({ path }) => /^\.adlc\/manifest\.(jsonl$|d\/)/.test(path));
  const contents = yield* contentsOf(view, manifests);
  const readyMade = frozen.usesAdlc ? undefined : contents.find(({ before, after }) => !before && after.trim());
  if (readyMade) {
    const message = `${readyMade.path} brings evidence into a base that does not use ADLC yet.`;
    return yield* new Refusal({ message, next: "Merge the ticket store first, with an empty manifest." });
  }
  return contents
    .filter(({ before, after }) => !after.startsWith(before))
    .map(({ path }): Violation => ({ type: "manifest", file: path, message: "A gate manifest may only grow." }));
});

const isInAdlcFolder = (path: string) => isWithin(path, ".adlc");

const checkView = Effect.fnUntraced(function* (view: View, frozen: Frozen) {
  const { root, fork } = view;
  const all = yield* changesBetween(root, view.sides);
  const changes = all.filter(({ path }) => !isInStore(path) && !isReceipt(path));
  const violations = [
    ...(yield* fileViolations(view, frozen, changes)),
    ...(yield* manifestViolations(view, frozen, changes)),
  ];
  if (all.some(({ path }) => isInAdlcFolder(path))) {
    const changed = yield* view.commit === undefined
      ? Effect.flatMap(workingTree(root), (source) => readStore(source))
      : storeAt(root, view.commit, "this change");
    const stores = { tip: frozen.store, fork: yield* storeAt(root, fork, "the merge base"), changed };
    const changesMore = changes.some(({ path }) => !isInAdlcFolder(path) && path !== ".gitignore");
    violations.push(...storeViolations(stores, changesMore));
  }
  const patch = frozen.freezesAnything
    ? yield* (yield* Git).output(root, [...PLAIN_DIFF, ...PATCH_OPTIONS, ...view.sides, "--"])
    : "";
  const suppressions = suppressionsIn(patch.toString(), frozen.permittedMarkers);
  return { paths: all.map(({ path }) => path), violations: [...violations, ...suppressions] };
});

/** The diff gate: what a change does to the files that its base has frozen. */
export const guardRails = Effect.fnUntraced(function* (comparison: BranchComparison, options: GuardOptions) {
  const frozen = yield* frozenBy(comparison, options);
  const checked = yield* Effect.forEach(yield* viewsOf(comparison), (view) => checkView(view, frozen));
  const distinct = new Map(checked.flatMap(({ violations }) => violations).map((each) => [canonicalJson(each), each]));
  return {
    base: comparison.tip,
    mergeBase: comparison.fork,
    rails: frozen.railCount,
    changedFiles: new Set(checked.flatMap(({ paths }) => paths)).size,
    violations: [...distinct.values()],
  };
});
