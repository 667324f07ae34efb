import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { programPath } from "../platform/programs.ts";
import type { Profile } from "../domain/config.ts";
import { type HostInstaller, installerFor, type InstallSite } from "../hosts/installer.ts";
import { allKits, type HostKit } from "../hosts/kit.ts";
import { forHost } from "../hosts/by-id.ts";
import { holdsOurs, type ManagedFile } from "../managed-files/managed-file.ts";
import { readStyle } from "../managed-files/style.ts";
import { Environment, type Variables } from "../platform/environment.ts";
import { exists, realHome } from "../platform/files.ts";
import { hookEntry } from "./entry.ts";

export interface InstallScope {
  /** The workspace. */
  readonly root: string;
  /** The user's own settings, and not the workspace's. */
  readonly global?: boolean;
  readonly profile?: Profile;
}

/** One host, in one project or for one user. */
export interface InstallTarget extends HostKit {
  readonly installer: HostInstaller;
  readonly site: InstallSite;
}

export const allTargets = Effect.fnUntraced(function* ({ root, global = false, profile }: InstallScope) {
  const style = global ? undefined : yield* readStyle(root);
  const shared = { global, root, profile, style, home: yield* realHome, variables: yield* Environment };
  const targets: Array<InstallTarget> = [];
  for (const kit of yield* allKits) {
    const hookCommand = (event: string) => hookEntry(kit.adapter, event);
    const site = { ...shared, events: kit.profile.events, hookCommand };
    targets.push({ ...kit, site, installer: yield* installerFor(kit.adapter.id) });
  }
  return targets;
});

export const targetNamed = (host: string, all: ReadonlyArray<InstallTarget>) =>
  forHost(host, all, ({ adapter }) => adapter.id);

export const targetFor = (host: string, scope: InstallScope) =>
  Effect.flatMap(allTargets(scope), (all) => targetNamed(host, all));

/** The files that these hosts need, or `only` one part of them. */
export const filesOf = Effect.fnUntraced(function* (targets: ReadonlyArray<InstallTarget>, only?: "hooks" | "skills") {
  const files: Array<ManagedFile> = [];
  for (const { installer, site } of targets) {
    if (only !== "hooks") files.push(...(yield* installer.guidance(site)));
    if (only !== "skills") files.push(...(yield* installer.hooks(site)));
  }
  return files;
});

/** A file of ours that no longer parses still counts, so that `init` and `doctor` go on to name its fault. */
export const isInstalled = ({ installer, site }: InstallTarget) =>
  Effect.flatMap(installer.hooks(site), (files) => Effect.findFirst(files, holdsOurs)).pipe(
    Effect.map(Option.isSome),
    Effect.catchTag(["FileError", "InvalidInput"], () => Effect.succeed(true)),
  );

export const hasProgram = ({ profile, site }: InstallTarget) =>
  Effect.map(findProgram(profile.binary, site.root, site.variables), (path) => path !== undefined);

/** The host is on PATH, or has left its settings in the project or the home folder. */
export const isInUse = Effect.fnUntraced(function* (target: InstallTarget) {
  const signs = yield* Effect.filter(target.installer.signs(target.site), exists);
  return signs.length > 0 || (yield* hasProgram(target));
});

/** Where a program that was started in `cwd` would be found. It runs nothing. */
export const findProgram = (name: string, cwd: string, variables: Variables) =>
  Effect.sync(() => programPath(name, cwd, variables));
