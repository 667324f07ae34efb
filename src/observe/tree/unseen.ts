import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { plainText } from "../../analysis/manifests.ts";
import { isFixture, isManifest } from "../../analysis/projects/projects.ts";
import { needsCheck, unseenBy, type Watcher } from "../../analysis/projects/unseen.ts";
import { toolOf } from "../../analysis/scripts/tools.ts";
import type { Validator } from "../../domain/contract.ts";
import type { Change } from "../../domain/verdict.ts";
import { orIfUnreadable, textAt } from "../../platform/files.ts";
import { isInputOf } from "../../policy/evidence.ts";
import { stepsRunBy } from "../../project/validator-scripts.ts";
import type { Snapshot } from "./snapshot.ts";

/** Only these say where a runner stops. Of the others, it is enough to know that they are there. */
const TELLING_MANIFEST = /(?:go\.(?:mod|work)|Cargo\.toml)$/;

const readManifests = Effect.fnUntraced(function* (root: string, snapshot: Snapshot) {
  const manifests = new Map<string, string>();
  for (const path of snapshot.keys()) {
    if (!isManifest(path) || isFixture(path)) continue;
    const text = TELLING_MANIFEST.test(path) ? yield* textAt(`${root}/${path}`).pipe(orIfUnreadable("")) : "";
    manifests.set(path, plainText(text));
  }
  return manifests;
});

const watcherOf = Effect.fnUntraced(function* (root: string, validator: Validator) {
  const steps = (yield* stepsRunBy(root, validator))
    .filter(({ isCall }) => !isCall)
    .map((step) => ({ ...step, folder: posix.join(validator.cwd ?? ".", step.folder ?? ".") }));
  return { id: validator.id, isInput: isInputOf(validator), steps } satisfies Watcher;
});

const runsCode = ({ steps }: Watcher) => steps.map(toolOf).some(({ role }) => role === "tests" || role === "script");

/** Marks the changes that lie where none of the validators looks. */
export const withUnseen = Effect.fnUntraced(function* (
  root: string,
  validators: ReadonlyArray<Validator>,
  snapshot: Snapshot,
  changes: ReadonlyArray<Change>,
) {
  const isJudged = ({ path, kind }: Change) => kind !== "deleted" && needsCheck(path);
  if (!changes.some(isJudged)) return changes;
  const watchers = yield* Effect.forEach(validators, (validator) => watcherOf(root, validator));
  // Where no check runs any code, the trials say so for the change as a whole.
  if (!watchers.some(runsCode)) return changes;

  const manifests = yield* readManifests(root, snapshot);
  return changes.map((change): Change => {
    const unseen = isJudged(change) ? unseenBy(watchers, change.path, manifests) : undefined;
    return unseen ? { ...change, unseen } : change;
  });
});
