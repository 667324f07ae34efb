import * as Effect from "effect/Effect";
import type { Config } from "../domain/config.ts";
import { InvalidInput, type Problem } from "../domain/problem.ts";
import { pluginFiles } from "../hosts/antigravity/plugin.ts";
import { hasFormatter, readStyle } from "../managed-files/style.ts";
import { ensureGravitasFolder } from "../ledger/layout.ts";
import { realHome } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { loadConfig, parseConfig } from "../project/config.ts";
import type { Check } from "../discovery/check.ts";
import { discoverChecks } from "../discovery/discover.ts";
import { missingSuites, withMissingSuites } from "../discovery/missing.ts";
import { copyPersonalRules } from "../observe/git/personal-ignores.ts";
import { inStyle } from "../managed-files/in-style.ts";
import { applyChanges, isPending, planFiles, type PlannedChange } from "./plan.ts";
import { ciFiles, configFile, exemptedWorkflow } from "./project-files.ts";
import { inspectRuntime, installRuntime } from "./runtime.ts";
import { isSandboxCliCurrent, placeSandboxCli } from "../hook/sandbox-cli.ts";
import { allTargets, type InstallScope, type InstallTarget, isInstalled, isInUse, targetFor } from "./targets.ts";
import type { Processes } from "../platform/processes.ts";

export interface InitOptions extends InstallScope {
  /** With none, the hosts that are already set up, else those in use. */
  readonly hosts: ReadonlyArray<string>;
  /** Install only what enforces, or only what teaches. */
  readonly only?: "hooks" | "skills" | undefined;
  readonly ci?: "github" | undefined;
  /** Give a config that exists the project's own test commands that it lacks. */
  readonly addChecks?: boolean | undefined;
}

export interface InitPlan {
  readonly options: InitOptions;
  readonly targets: ReadonlyArray<InstallTarget>;
  /** No host was named or found, so the default one is set up. */
  readonly isGuess: boolean;
  readonly changes: ReadonlyArray<PlannedChange>;
  /** The project's config as it will be. */
  readonly config: Config;
  /** The project's own test commands that this config will lack. */
  readonly missing: ReadonlyArray<Check>;
  readonly installsRuntime: boolean;
  readonly placesSandboxCli: boolean;
}

const DEFAULT_HOST = "antigravity";

/** Hosts that are already set up are always included, since they share one runtime and upgrade together. */
const chooseTargets = Effect.fnUntraced(function* (hosts: ReadonlyArray<string>, place: InstallScope) {
  const all = yield* allTargets(place);
  const named = yield* Effect.forEach(hosts, (host) => targetFor(host, place));
  const isNamed = ({ adapter }: InstallTarget) => named.some((target) => target.adapter === adapter);
  const chosen = yield* Effect.filter(all, (target) => (isNamed(target) ? Effect.succeed(true) : isInstalled(target)));
  return chosen.length > 0 ? chosen : yield* Effect.filter(all, isInUse);
});

export const filesOf = Effect.fnUntraced(function* ({ installer, site }: InstallTarget, only?: InitOptions["only"]) {
  const hooks = only === "skills" ? [] : yield* installer.hooks(site);
  const guidance = only === "hooks" ? [] : yield* installer.guidance(site);
  return [...guidance, ...hooks];
});

/** In the home folder, a project's settings are the user's own. */
export const checkPlace = Effect.fnUntraced(function* ({ root, global }: InstallScope) {
  if (global || root !== (yield* realHome)) return;
  return yield* new InvalidInput({
    message: `${root} is your home folder, not a project.`,
    next: "Run this in a project, or add --global for all of your projects.",
  });
});

/** All that `init` would do. It writes nothing. */
export const planInit = Effect.fnUntraced(function* (
  options: InitOptions,
): Effect.fn.Return<InitPlan, Problem, Platform | Processes> {
  const { root, global, only, ci, profile, addChecks } = options;
  yield* checkPlace(options);
  if (global && ci) {
    return yield* new InvalidInput({ message: "--ci belongs to a project.", next: "Run it again without --global." });
  }
  const enforcesHere = !global && only !== "skills";
  if (addChecks && !enforcesHere) {
    const message = "--add-checks changes a project's config.";
    return yield* new InvalidInput({ message, next: "Run it again without --global or --only skills." });
  }
  const saved: Config = enforcesHere ? yield* loadConfig(root) : {};
  const place = { root, global, profile: profile ?? saved.profile };
  const found = yield* chooseTargets(options.hosts, place);
  const targets = found.length > 0 ? found : [yield* targetFor(DEFAULT_HOST, place)];

  const discovered = saved.validators ? yield* discoverChecks(root) : [];
  const missing = missingSuites(discovered, saved.validators ?? []);
  const validators = addChecks && missing.length > 0 && withMissingSuites(discovered, saved.validators ?? []);
  const edits = { ...(profile && { profile }), ...(validators && { validators }) };

  const style = global ? undefined : yield* readStyle(root);
  const files = [
    ...(enforcesHere ? [configFile(root, edits, style)] : []),
    ...(yield* Effect.forEach(targets, (target) => filesOf(target, only))).flat(),
    ...(ci ? yield* ciFiles(root) : []),
    ...(style && hasFormatter(style) ? [exemptedWorkflow(root)] : []),
  ];
  const changes = yield* planFiles(style ? files.map((file) => inStyle(file, style)) : files, "withOurs");
  const newConfig = changes.find(({ part }) => part === "config")?.after;
  return {
    options,
    targets,
    isGuess: found.length === 0,
    changes,
    config: newConfig ? yield* parseConfig(newConfig.toString()) : saved,
    missing: addChecks ? [] : missing,
    installsRuntime: only !== "skills" && (yield* inspectRuntime).needsInstalling,
    placesSandboxCli: enforcesHere && !(yield* isSandboxCliCurrent(root)),
  };
});

export const isCurrent = (plan: InitPlan): boolean =>
  !plan.installsRuntime && !plan.placesSandboxCli && !plan.changes.some(isPending);

/** The runtime comes first, because an entry without it denies every call. */
export const applyInit = Effect.fnUntraced(function* ({ options, changes, ...plan }: InitPlan) {
  if (plan.installsRuntime) yield* installRuntime;
  if (changes.some(({ part }) => part === "config")) yield* ensureGravitasFolder(options.root);
  if (plan.placesSandboxCli) yield* placeSandboxCli(options.root);
  if (!options.global && options.only !== "skills") yield* copyPersonalRules(options.root, "person");
  yield* applyChanges(changes, [options.root, yield* realHome]);
});

export const init = (options: InitOptions) => Effect.tap(planInit(options), applyInit);

/** The changes that put the Antigravity plugin in a folder, for `agy plugin install`. */
export const planPlugin = Effect.fnUntraced(function* (folder: string) {
  const { site } = yield* targetFor("antigravity", { root: folder, global: true });
  return yield* planFiles(yield* pluginFiles(folder, site), "withOurs");
});
