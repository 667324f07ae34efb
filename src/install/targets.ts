import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { resolve } from "node:path";
import which from "which";
import type { Profile } from "../domain/config.ts";
import { type HostInstaller, installerFor, type InstallSite } from "../hosts/installer.ts";
import { type HostKit, kitFor } from "../hosts/kit.ts";
import { adapters } from "../hosts/registry.ts";
import { holdsOurs } from "../managed-files/managed-file.ts";
import { readStyle } from "../managed-files/style.ts";
import { Environment, type Variables } from "../platform/environment.ts";
import { Files, realHome } from "../platform/files.ts";
import { bundleFilesIn } from "../platform/own-build.ts";
import { hookEntry, isHookEntry } from "./entry.ts";

export interface InstallScope {
  /** The workspace. */
  readonly root: string;
  /** The user's own settings, and not the workspace's. */
  readonly global?: boolean | undefined;
  readonly profile?: Profile | undefined;
}

/** One host, in one project or for one user. */
export interface InstallTarget extends HostKit {
  readonly installer: HostInstaller;
  readonly site: InstallSite;
}

const bundle = Effect.map(bundleFilesIn(""), (copies) =>
  Object.fromEntries(copies.map(({ path, content }) => [path, content.toString()])),
);

export const targetFor = Effect.fnUntraced(function* (host: string, { root, global = false, profile }: InstallScope) {
  const kit = yield* kitFor(host);
  const site: InstallSite = {
    global,
    root,
    home: yield* realHome,
    variables: yield* Environment,
    profile,
    style: global ? undefined : yield* readStyle(root),
    events: kit.profile.events,
    hookCommand: (event) => hookEntry(kit.adapter, event),
    isHookCommand: isHookEntry,
    bundle,
  };
  return { ...kit, installer: yield* installerFor(kit.adapter.id), site } satisfies InstallTarget;
});

export const allTargets = (place: InstallScope) => Effect.forEach(adapters, ({ id }) => targetFor(id, place));

/** A file of ours that no longer parses still counts, so that `init` and `doctor` go on to name its fault. */
export const isInstalled = ({ installer, site }: InstallTarget) =>
  Effect.flatMap(installer.hooks(site), (files) => Effect.findFirst(files, holdsOurs)).pipe(
    Effect.map(Option.isSome),
    Effect.orElseSucceed(() => true),
  );

export const hasProgram = ({ profile, site }: InstallTarget) =>
  Effect.map(findProgram(profile.binary, site.root, site.variables), (path) => path !== undefined);

/** The host is on PATH, or has left its settings in the project or the home folder. */
export const isInUse = Effect.fnUntraced(function* (target: InstallTarget) {
  const files = yield* Files;
  const signs = yield* Effect.forEach(target.installer.signs(target.site), files.stat);
  return signs.some((stats) => stats !== undefined) || (yield* hasProgram(target));
});

/** Where a program that was started in `cwd` would be found. It runs nothing. */
export const findProgram = (name: string, cwd: string, variables: Variables) => {
  const program = /[\\/]/.test(name) ? resolve(cwd, name) : name;
  const path = variables.PATH ?? variables.Path ?? "";
  return Effect.promise(async () => (await which(program, { path, nothrow: true })) ?? undefined);
};
