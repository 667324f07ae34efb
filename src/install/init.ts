import * as Effect from "effect/Effect";
import { type Check, sameRun } from "../discovery/check.ts";
import { discoverChecks, validatorsAmong } from "../discovery/discover.ts";
import { missingSuites, offeredChecks, withMissingSuites } from "../discovery/missing.ts";
import { type Config, CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import { InvalidInput, type Problem, Refusal } from "../domain/problem.ts";
import { isSandboxCliCurrent, placeSandboxCli } from "../hook/sandbox-cli.ts";
import { pluginFiles } from "../hosts/antigravity/plugin.ts";
import { ensureGravitasFolder } from "../ledger/layout.ts";
import { inStyle } from "../managed-files/in-style.ts";
import { rewriteJson } from "../managed-files/json-file.ts";
import type { JsonLayout } from "../managed-files/json-layout.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import { hasFormatter, readStyle } from "../managed-files/style.ts";
import { copyPersonalRules } from "../observe/git/personal-ignores.ts";
import { exists, realHome } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import type { Processes } from "../platform/processes.ts";
import { loadConfig, parseConfig } from "../project/config.ts";
import { readUserSettings, setProveAtStop, userSettingsPath } from "../project/user-settings.ts";
import { ciFiles, exemptedWorkflow } from "./ci-github.ts";
import { applyChanges, isPending, planFiles, type PlannedChange } from "./plan.ts";
import { inspectRuntime, installRuntime } from "./runtime.ts";
import type { InstallScope, InstallTarget } from "./targets.ts";
import { allTargets, filesOf, isInstalled, isInUse, targetFor, targetNamed } from "./targets.ts";

export interface InitOptions extends InstallScope {
  /** With none, the hosts that are already set up, else those in use. */
  readonly hosts: ReadonlyArray<string>;
  /** Install only what enforces, or only what teaches. */
  readonly only?: "hooks" | "skills";
  readonly ci?: "github";
  /** Give a config that exists the project's own test commands that it lacks. */
  readonly addChecks?: boolean;
  /** Absent, it stays as it is. */
  readonly proveAtStop?: boolean;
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
  /** Scripts that could be its checks, where it will have no tests. */
  readonly offered: ReadonlyArray<Check>;
  /** The project's own test entries that this machine has no program to start. */
  readonly passedOver: ReadonlyArray<Check>;
  readonly installsRuntime: boolean;
  readonly placesSandboxCli: boolean;
  /** The file of the user's own settings, if `proveAtStop` changes it. */
  readonly userSettings: string | undefined;
}

const DEFAULT_HOST = "antigravity";

/** Hosts that are already set up are always included, since they share one runtime and upgrade together. */
const chooseTargets = Effect.fnUntraced(function* (hosts: ReadonlyArray<string>, all: ReadonlyArray<InstallTarget>) {
  const named = yield* Effect.forEach(hosts, (host) => targetNamed(host, all));
  const chosen = yield* Effect.filter(all, (target) =>
    named.includes(target) ? Effect.succeed(true) : isInstalled(target),
  );
  return chosen.length > 0 ? chosen : yield* Effect.filter(all, isInUse);
});

/** The config is the person's once it exists: only the `edits` that they ask for change it, and `uninstall` leaves it. */
const configFile = (path: string, edits: Pick<Config, "profile" | "validators">, layout?: JsonLayout): ManagedFile => {
  const edit = rewriteJson(path, (config) => Effect.succeed({ ...config, ...edits }), layout);
  return {
    path,
    part: "config",
    withOurs: Object.keys(edits).length > 0 ? edit : Effect.succeed,
    withoutOurs: Effect.succeed,
  };
};

/** With no list of validators, checks that the project gains later are discovered when a task starts. */
const newConfig = (validators: ReadonlyArray<ValidatorConfig>) => ({
  profile: "balanced" as const,
  ...(validators.length > 0 && { validators }),
});

const changedUserSettings = Effect.fnUntraced(function* (options: InitOptions) {
  const isAsAsked = [undefined, (yield* readUserSettings(options)).proveAtStop].includes(options.proveAtStop);
  return isAsAsked ? undefined : yield* userSettingsPath(options);
});

/** In the home folder, a project's settings are the user's own. */
export const checkPlace = Effect.fnUntraced(function* ({ root, global }: InstallScope) {
  if (global || root !== (yield* realHome)) return;
  return yield* new Refusal({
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
  if (options.proveAtStop && only === "skills") {
    const message = "--prove-at-stop needs the hooks.";
    return yield* new InvalidInput({ message, next: "Run it again without --only skills." });
  }
  const saved: Config = enforcesHere ? yield* loadConfig(root) : {};
  const all = yield* allTargets({ root, global, profile: profile ?? saved.profile });
  const found = yield* chooseTargets(options.hosts, all);
  const targets = found.length > 0 ? found : [yield* targetNamed(DEFAULT_HOST, all)];

  const discovered = enforcesHere ? yield* discoverChecks(root) : [];
  const current = saved.validators ?? validatorsAmong(discovered);
  const missing = saved.validators ? missingSuites(discovered, current) : [];
  const offered = offeredChecks(discovered, current);
  const validators = addChecks && missing.length + offered.length > 0 && withMissingSuites(discovered, current);
  const configPath = `${root}/${CONFIG_PATH}`;
  const isNew = enforcesHere && !(yield* exists(configPath));
  const edits = {
    ...(isNew && newConfig(current)),
    ...(profile && { profile }),
    ...(validators && { validators }),
  };

  const style = all[0]?.site.style;
  const files = [
    ...(enforcesHere ? [configFile(configPath, edits, style)] : []),
    ...(yield* filesOf(targets, only)),
    ...(ci ? yield* ciFiles(root) : []),
    ...(style && hasFormatter(style) ? [exemptedWorkflow(root)] : []),
  ];
  const changes = yield* planFiles(style ? files.map((file) => inStyle(file, style)) : files, "withOurs");
  const written = changes.find(({ part }) => part === "config")?.after;
  return {
    options,
    targets,
    isGuess: found.length === 0,
    changes,
    config: written ? yield* parseConfig(written.toString()) : saved,
    missing: addChecks ? [] : missing,
    offered: addChecks ? [] : offered,
    passedOver: discovered.filter((check) => check.lacksLauncher && !current.some((each) => sameRun(check, each))),
    installsRuntime: only !== "skills" && (yield* inspectRuntime).needsInstalling,
    placesSandboxCli: enforcesHere && !(yield* isSandboxCliCurrent(root)),
    userSettings: yield* changedUserSettings(options),
  };
});

export const isCurrent = (plan: InitPlan): boolean =>
  !plan.installsRuntime && !plan.placesSandboxCli && plan.userSettings === undefined && !plan.changes.some(isPending);

/** The runtime comes first, because an entry without it denies every call. */
export const applyInit = Effect.fnUntraced(function* ({ options, changes, ...plan }: InitPlan) {
  if (plan.installsRuntime) yield* installRuntime;
  if (changes.some(({ part }) => part === "config")) yield* ensureGravitasFolder(options.root);
  if (plan.placesSandboxCli) yield* placeSandboxCli(options.root);
  if (!options.global && options.only !== "skills") yield* copyPersonalRules(options.root, "person");
  yield* applyChanges(changes, [options.root, yield* realHome]);
  if (options.proveAtStop !== undefined) yield* setProveAtStop(options, options.proveAtStop);
});

/** Has the validators with these ids run only the tests that are related to a change. */
export const selectRelated = Effect.fnUntraced(function* (
  root: string,
  all: ReadonlyArray<ValidatorConfig>,
  ids: ReadonlyArray<string>,
) {
  const validators = all.map((each) => (ids.includes(each.id) ? { ...each, select: "related" as const } : each));
  const style = yield* readStyle(root);
  const file = configFile(`${root}/${CONFIG_PATH}`, { validators }, style);
  yield* applyChanges(yield* planFiles([inStyle(file, style)], "withOurs"), [root]);
});

export const init = (options: InitOptions) => Effect.tap(planInit(options), applyInit);

/** The changes that put the Antigravity plugin in a folder, for `agy plugin install`. */
export const planPlugin = Effect.fnUntraced(function* (folder: string) {
  const { site } = yield* targetFor("antigravity", { root: folder, global: true });
  return yield* planFiles(yield* pluginFiles(folder, site), "withOurs");
});
