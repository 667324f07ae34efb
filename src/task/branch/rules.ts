// Which config a branch is judged by. A branch must not weaken its own checks.
import * as Effect from "effect/Effect";
import { asValidator, discoverChecks } from "../../discovery/discover.ts";
import { type Config, CONFIG_PATH, type ValidatorConfig } from "../../domain/config.ts";
import { baseConfig, type BranchComparison } from "../../observe/git/branch.ts";
import { decodeText, Files, orIfUnreadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { loadConfig } from "../../project/config.ts";

export interface BranchRules {
  readonly config: Config;
  /**
   * - `new`: the working tree's, since the base has none.
   * - `edited`: the base's, with an edit that is not committed.
   */
  readonly source: "base" | "new" | "edited" | "none";
  /** The branch adds, edits or removes the config, and that does not count. */
  readonly ignoresOwnConfig: boolean;
  readonly validators: ReadonlyArray<ValidatorConfig>;
  /** Where the config names no validators: by id, what in the project shows that it has each. */
  readonly discovered: ReadonlyMap<string, string> | undefined;
  /** Scripts that could be the checks, where none was found. */
  readonly offered?: ReadonlyArray<ValidatorConfig>;
}

const textOf = (bytes: Buffer | undefined) => bytes && decodeText(bytes).replaceAll("\r\n", "\n");

const chooseConfig = Effect.fnUntraced(function* (comparison: BranchComparison, trustsWorkingTree: boolean) {
  const { root, tip, fork, head } = comparison;
  const names = [tip, fork, head].map((commit) => `${commit}:${CONFIG_PATH}`);
  const [atTip, atFork, atHead] = (yield* (yield* Git).blobs(root, names)).map(textOf);
  const onDisk = textOf(yield* (yield* Files).readBytes(`${root}/${CONFIG_PATH}`).pipe(orIfUnreadable(undefined)));

  const isChanged = onDisk !== atFork && onDisk !== atTip;
  // An uncommitted edit must not carry in what the branch has committed.
  const isOnlyEdited = isChanged && (atHead === atFork || atHead === atTip);
  if (trustsWorkingTree && onDisk !== undefined && (atTip === undefined || isOnlyEdited)) {
    const source = atTip === undefined ? "new" : "edited";
    return { config: yield* loadConfig(root), source, ignoresOwnConfig: false } as const;
  }
  const source = atTip === undefined ? "none" : "base";
  return { config: yield* baseConfig(comparison), source, ignoresOwnConfig: isChanged } as const;
});

/** `trustsWorkingTree` lets a config that the base lacks, or an uncommitted edit of the base's, take effect. */
export const branchRules = Effect.fnUntraced(function* (comparison: BranchComparison, trustsWorkingTree: boolean) {
  const chosen = yield* chooseConfig(comparison, trustsWorkingTree);
  const { validators } = chosen.config;
  const found = validators ? [] : yield* discoverChecks(comparison.root);
  const checks = found.filter(({ adopted }) => adopted);
  const rules: BranchRules = {
    ...chosen,
    validators: validators ?? checks.map(asValidator),
    discovered: validators ? undefined : new Map(checks.map(({ id, provenance }) => [id, provenance])),
    offered: found.filter(({ isOffered }) => isOffered).map(asValidator),
  };
  return rules;
});
