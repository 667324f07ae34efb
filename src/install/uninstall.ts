import * as Effect from "effect/Effect";
import { type Problem, Refusal } from "../domain/problem.ts";
import { removeSandboxCli, SANDBOX_CLI } from "../hook/sandbox-cli.ts";
import { personalRulesPath } from "../observe/git/personal-ignores.ts";
import { exists, Files, realHome } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import type { Processes } from "../platform/processes.ts";
import { userSettingsPath } from "../project/user-settings.ts";
import { copiesToClear, type KeptCopy, keptCopies, removeKeptCopy } from "../trials/copy/kept.ts";
import { ciFiles } from "./ci-github.ts";
import { checkPlace } from "./init.ts";
import { applyChanges, planFiles, type PlannedChange } from "./plan.ts";
import { inspectRuntime, removeRuntime } from "./runtime.ts";
import { allTargets, filesOf, type InstallScope, type InstallTarget, isInstalled, targetNamed } from "./targets.ts";

interface UninstallOptions extends InstallScope {
  /** With none, every host. */
  readonly hosts: ReadonlyArray<string>;
  /** Also remove the runtime, which every project of this user shares. */
  readonly runtime: boolean;
}

export interface UninstallPlan {
  readonly options: UninstallOptions;
  readonly changes: ReadonlyArray<PlannedChange>;
  readonly removesSandboxCli: boolean;
  readonly removesRuntime: boolean;
  /** The file of the user's own settings for this project, or the global one, if it goes. */
  readonly userSettings: string | undefined;
  readonly copies: ReadonlyArray<KeptCopy>;
  /** Hosts whose hooks will still run in this project: those left, and those set up at the other level. */
  readonly remaining: ReadonlyArray<InstallTarget>;
}

/** All that `uninstall` would do. The config, ledgers and receipts are never part of it. */
export const planUninstall = Effect.fnUntraced(function* (
  options: UninstallOptions,
): Effect.fn.Return<UninstallPlan, Problem, Platform | Processes> {
  const { root, global, hosts } = options;
  const files = yield* Files;
  yield* checkPlace(options);
  const all = yield* allTargets(options);
  const leaving = hosts.length === 0 ? all : yield* Effect.forEach(hosts, (host) => targetNamed(host, all));
  const others = all.filter((target) => !leaving.includes(target));
  const staying = yield* Effect.filter(others, isInstalled);
  const otherLevel = root === (yield* realHome) ? [] : yield* allTargets({ root, global: !global });
  const remaining = [...staying, ...(yield* Effect.filter(otherLevel, isInstalled))];
  if (options.runtime && remaining.length > 0) {
    const commands = new Set(remaining.map(({ site }) => `\`gravitas uninstall${site.global ? " --global" : ""}\``));
    const message = "Some hooks would be left without the runtime, and would deny every call.";
    return yield* new Refusal({ message, next: `Run ${[...commands].join(" and ")} first.` });
  }

  // Hosts share skills and AGENTS.md.
  const stillUsed = yield* Effect.forEach(yield* filesOf(staying), ({ path }) => files.realPath(path));
  const leavesProject = !global && staying.length === 0;
  const unwanted = yield* Effect.filter(
    [...(yield* filesOf(leaving)).reverse(), ...(leavesProject && hosts.length === 0 ? yield* ciFiles(root) : [])],
    ({ path }) => Effect.map(files.realPath(path), (real) => !stillUsed.includes(real)),
  );
  const copiesOfProject = leavesProject ? yield* copiesToClear(root) : [];
  const userSettings = yield* userSettingsPath(options);
  return {
    options,
    changes: yield* planFiles(unwanted, "withoutOurs"),
    removesSandboxCli: leavesProject && (yield* exists(`${root}/${SANDBOX_CLI}`)),
    removesRuntime: options.runtime && (yield* inspectRuntime).state !== "missing",
    userSettings: staying.length === 0 && (yield* exists(userSettings)) ? userSettings : undefined,
    copies: options.runtime || (global && staying.length === 0) ? yield* keptCopies : copiesOfProject,
    remaining,
  };
});

export const applyUninstall = Effect.fnUntraced(function* ({ options, ...plan }: UninstallPlan) {
  yield* applyChanges(plan.changes, [options.root, yield* realHome]);
  if (plan.removesSandboxCli) {
    yield* removeSandboxCli(options.root);
    yield* (yield* Files).remove(personalRulesPath(options.root));
  }
  if (plan.userSettings) yield* (yield* Files).remove(plan.userSettings);
  yield* Effect.forEach(plan.copies, removeKeptCopy);
  if (plan.removesRuntime) yield* removeRuntime;
});
