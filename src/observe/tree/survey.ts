import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import type { Contract } from "../../domain/contract.ts";
import { sha256 } from "../../domain/digest.ts";
import type { ChangeFacts, Observation } from "../../domain/verdict.ts";
import type { SessionRef } from "../../ledger/layout.ts";
import { decodeText, Files, orIfUnreadable } from "../../platform/files.ts";
import { parserFor } from "../../platform/parser.ts";
import { namedWork, policyBreaches } from "../../policy/attribution.ts";
import { isOutsideDigest } from "../../policy/by-products.ts";
import { isInputOf } from "../../policy/evidence.ts";
import { isOutside, type Matcher } from "../../domain/globs.ts";
import { findWeakening, guardsChecks, namedByValidator, pathsToParse } from "../../analysis/weakening/weakening.ts";
import { mayHoldDoctests } from "../../analysis/tests/doc-tests.ts";
import { isTestSide } from "../../analysis/tests/paths.ts";
import { isUnwatched } from "../../analysis/file-names.ts";
import type { ByProducts } from "../../projections/evidence.ts";
import type { State } from "../../projections/state.ts";
import type { Task } from "../../projections/task.ts";
import { earlierContents, MOST_KEPT_BYTES } from "./baseline.ts";
import { ignoredAmong } from "../git/ignored.ts";
import { manifestDigest } from "./manifest.ts";
import { privateRuleFiles, privateRulesDigest } from "../git/personal-ignores.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { withTheirScripts } from "../../project/validator-scripts.ts";
import { type ChangeSince, changesSince } from "./changes.ts";
import { withUnseen } from "./unseen.ts";

/** Tells the files whose change can weaken a contract's checks. */
export const bearsOnChecks = Effect.fnUntraced(function* (root: string, { validators }: Contract) {
  // The agent may rework a check of its own: it counts only for having been seen to fail.
  const pinned = yield* withTheirScripts(
    root,
    validators.filter(({ origin }) => origin !== "agent"),
  );
  return { pinned, has: (path: string) => guardsChecks(path) || namedByValidator(path, pinned) };
});

const weakeningOf = Effect.fnUntraced(function* (
  root: string,
  task: Task,
  changes: ReadonlyArray<ChangeSince>,
  snapshot: Snapshot,
) {
  if (changes.length === 0) return { weakenings: [], changedExpectations: [] };
  const { pinned, has } = yield* bearsOnChecks(root, task.contract);
  const isText = ({ path }: ChangeSince) => (snapshot.get(path)?.size ?? 0) <= MOST_KEPT_BYTES;
  const relevant = changes.filter((change) => (has(change.path) || mayHoldDoctests(change.path)) && isText(change));
  const earlier = yield* earlierContents(root, relevant);
  const files = yield* Files;
  const texts = yield* Effect.forEach(relevant, ({ path, content }) => {
    const bytes = earlier.get(path);
    const after = content === undefined ? Effect.undefined : files.readText(`${root}/${path}`, Infinity);
    return after.pipe(
      orIfUnreadable(undefined),
      Effect.map((text) => ({ path, before: bytes && decodeText(bytes), after: text })),
    );
  });
  const found = findWeakening(texts, pinned, yield* parserFor(pathsToParse(texts, pinned)));
  const lost = relevant.filter(({ path, before }) => before && !earlier.has(path) && has(path));
  const unknown = lost.map(({ path }) => ({
    path,
    reason: "it changed, and its earlier content is no longer there to compare",
  }));
  return { ...found, weakenings: [...found.weakenings, ...unknown] };
});

/** The named targets that no snapshot shows, because git ignores them or they lie outside the workspace. */
const ignoredWritesOf = Effect.fnUntraced(function* (
  root: string,
  state: State,
  snapshot: Snapshot,
  changes: ReadonlyArray<ChangeSince>,
) {
  const changed = new Set(changes.map(({ path }) => path));
  const unseen = namedWork(state)
    .filter((path) => !snapshot.has(path) && !changed.has(path))
    .sort();
  const isHidden = (path: string) => isOutside(path) || isUnwatched(path);
  const ignored = yield* ignoredAmong(
    root,
    unseen.filter((path) => !isHidden(path)),
  );
  return unseen.filter((path) => isHidden(path) || ignored.has(path));
});

const changedIgnoreLists = Effect.fnUntraced(function* (root: string, { baseline }: Task) {
  const isSame = baseline.excludes === undefined || (yield* privateRulesDigest(root)) === baseline.excludes;
  return isSame ? undefined : yield* privateRuleFiles(root);
});

/** The digest of the whole tree, and of each validator's inputs by its definition. By-products are in neither. */
export const digestsOf = (
  snapshot: Snapshot,
  validators: Contract["validators"],
  byProducts: ByProducts,
  isAlsoLeftOut: Matcher = () => false,
) => {
  const isLeftOut = (path: string) => isOutsideDigest(byProducts, path, snapshot.get(path));
  const leftOut = new Set([...HashMap.keys(byProducts)].filter(isLeftOut));
  const digestOf = (isInput: Matcher) =>
    manifestDigest(snapshot, (path) => isInput(path) && !leftOut.has(path) && !isAlsoLeftOut(path));
  const tree = digestOf(() => true);
  const inputs = validators.map((validator): [string, string] => [
    validator.definition,
    validator.inputs ? digestOf(isInputOf(validator)) : tree,
  ]);
  return { tree, inputs: Object.fromEntries(inputs) };
};

/** A test, or a new script that a validator runs, as opposed to the work that they check. */
export const isPartOfCheck = ({ path, kind }: ChangeSince, validators: Contract["validators"]): boolean =>
  isTestSide(path) || (kind === "added" && namedByValidator(path, validators));

const checkFilesOf = ({ validators }: Contract, changes: ReadonlyArray<ChangeSince>): Observation["checkFiles"] => {
  const digests = validators
    .filter(({ origin }) => origin === "agent")
    .map((check) => {
      const files = changes.filter((change) => isPartOfCheck(change, [check]));
      return [check.definition, sha256(files.map(({ path, content }) => `${content} ${path}`).join("\0"))];
    });
  return digests.length === 0 ? undefined : Object.fromEntries(digests);
};

/** All that follows from these changes. Without `facts`, none of them is a session's doing. */
export const surveyChanges = Effect.fnUntraced(function* (
  root: string,
  state: State,
  task: Task,
  snapshot: Snapshot,
  changes: ReadonlyArray<ChangeSince>,
  facts?: ChangeFacts,
) {
  const recorded = changes.map(({ before: _before, ...change }) => change);
  const observed: Observation = {
    ...digestsOf(snapshot, task.contract.validators, state.evidence.byProducts),
    checkFiles: checkFilesOf(task.contract, changes),
    changes: yield* withUnseen(root, task.contract.validators, snapshot, recorded),
    ignoredWrites: yield* ignoredWritesOf(root, state, snapshot, changes),
    ...(yield* weakeningOf(root, task, changes, snapshot)),
    policyBreaches: facts ? policyBreaches(state, changes, facts) : [],
    facts,
    requiresTrials: true,
  };
  return { observed, snapshot, changes };
});

/** Compares the files with the task's baseline. It takes one snapshot unless it is given one, and runs no project code. */
export const survey = Effect.fnUntraced(function* (session: SessionRef, state: State, task: Task, taken?: Snapshot) {
  const snapshot = taken ?? (yield* takeSnapshot(session.root));
  const { changes, facts } = yield* changesSince(session, state, task, snapshot);
  const ignoreLists = yield* changedIgnoreLists(session.root, task);
  return yield* surveyChanges(session.root, state, task, snapshot, changes, { ...facts, ignoreLists });
});

/** The changes alone, for a hook that must not wait for their tests to be parsed. */
export const changesNow = Effect.fnUntraced(function* (session: SessionRef, state: State, task: Task) {
  const { changes } = yield* changesSince(session, state, task, yield* takeSnapshot(session.root));
  return changes.map(({ before: _before, ...change }) => change);
});

/** What the gate saw, with the detail that is not recorded. */
export type Survey = Effect.Success<ReturnType<typeof survey>>;
