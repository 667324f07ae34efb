// What a task holds fast when it begins: the project's validators, and the files as they are.
import * as Effect from "effect/Effect";
import { isCode } from "../analysis/file-names.ts";
import { isSecretFile } from "../analysis/shell/paths.ts";
import { discoverValidators } from "../discovery/discover.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import type { Contract } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import type { Baseline } from "../domain/event.ts";
import { matches } from "../domain/globs.ts";
import { putObject } from "../ledger/objects.ts";
import { historyMark } from "../observe/git/history.ts";
import { excludeReports } from "../observe/git/personal-ignores.ts";
import { keepContents } from "../observe/tree/baseline.ts";
import { storeManifest } from "../observe/tree/manifest.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { bearsOnChecks } from "../observe/tree/survey.ts";
import { declaredReports } from "../policy/by-products.ts";
import { launchOf, pin, type Project, withProject } from "../policy/contract.ts";
import { loadConfig } from "../project/config.ts";
import type { State } from "../projections/state.ts";
import { openTask } from "../projections/task.ts";

export const loadProject = Effect.fnUntraced(function* (root: string) {
  const config = yield* loadConfig(root);
  const project: Project = {
    validators: config.validators ?? (yield* discoverValidators(root)),
    reviewRequired: config.panel?.required,
  };
  return project;
});

/** Whether the config has changed since the open task pinned its validators, and would now give it others. */
export const hasNewerValidators = Effect.fnUntraced(
  function* (root: string, state: State) {
    const task = openTask(state);
    if (task === undefined || task.configDigest === state.inForce.configDigest || state.inForce.tampered) return false;
    const pinned = ({ validators }: Contract) =>
      JSON.stringify(
        validators.map(({ id, definition, required, timeoutSeconds, trials }) => [
          id,
          definition,
          required,
          timeoutSeconds,
          trials,
        ]),
      );
    return pinned(withProject(task.contract, yield* loadProject(root))) !== pinned(task.contract);
  },
  // The verdict has a gap for a config that cannot be read.
  Effect.orElseSucceed(() => false),
);

/** An open scope takes in every data set and download that lies about, so of those only the small ones are kept. */
const MOST_DATA_BYTES = 256 * 1024;

/** Puts in `.gravitas/objects` what the ledger must not hold: unmasked validators, and content to compare with later. */
export const keepPrivately = Effect.fnUntraced(function* (
  root: string,
  contract: Contract,
  snapshot: Snapshot,
  configs: ReadonlyArray<ValidatorConfig>,
) {
  for (const launch of configs.filter((config) => pin(config, "project").secrets).map(launchOf)) {
    yield* putObject(root, sha256(launch), launch);
  }
  const [isInScope, { has }] = [matches(contract.scope), yield* bearsOnChecks(root, contract)];
  const isBulk = (path: string) =>
    contract.openScope === true && !isCode(path) && (snapshot.get(path)?.size ?? 0) > MOST_DATA_BYTES;
  yield* keepContents(root, snapshot, (path) => (isInScope(path) && !isSecretFile(path) && !isBulk(path)) || has(path));
});

export const newBaseline = Effect.fnUntraced(function* (root: string, snapshot: Snapshot, project: Project) {
  yield* excludeReports(root, declaredReports(project.validators), { areGlobs: true });
  const baseline: typeof Baseline.Type = { tree: yield* storeManifest(root, snapshot), ...(yield* historyMark(root)) };
  return baseline;
});
