import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import type { Profile } from "../domain/config.ts";
import { type HostInstaller, installerFor, type Site } from "../hosts/installer.ts";
import { type HostKit, kitFor } from "../hosts/kit.ts";
import { adapters } from "../hosts/registry.ts";
import { holdsOurs } from "../managed-files/managed-file.ts";
import { readStyle } from "../managed-files/style.ts";
import { Environment } from "../platform/environment.ts";
import { Files, realHome } from "../platform/files.ts";
import { bundleFilesIn } from "../platform/own-build.ts";
import { hookEntry, isHookEntry } from "./entry.ts";
import { findProgram } from "./programs.ts";

export interface Place {
  /** The workspace. */
  readonly root: string;
  /** The user's own settings, and not the workspace's. */
  readonly global?: boolean | undefined;
  readonly profile?: Profile | undefined;
}

/** One host, in one project or for one user. */
export interface Target extends HostKit {
  readonly installer: HostInstaller;
  readonly site: Site;
}

const bundle = Effect.map(bundleFilesIn(""), (copies) =>
  Object.fromEntries(copies.map(({ path, content }) => [path, content.toString()])),
);

export const targetFor = Effect.fnUntraced(function* (host: string, { root, global = false, profile }: Place) {
  const kit = yield* kitFor(host);
  const site: Site = {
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
  return { ...kit, installer: yield* installerFor(kit.adapter.id), site } satisfies Target;
});

export const allTargets = (place: Place) => Effect.forEach(adapters, ({ id }) => targetFor(id, place));

/** A file of ours that no longer parses still counts, so that `init` and `doctor` go on to name its fault. */
export const isInstalled = ({ installer, site }: Target) =>
  Effect.flatMap(installer.hooks(site), (files) => Effect.findFirst(files, holdsOurs)).pipe(
    Effect.map(Option.isSome),
    Effect.orElseSucceed(() => true),
  );

export const hasProgram = ({ profile, site }: Target) =>
  Effect.map(findProgram(profile.binary, site.root, site.variables), (path) => path !== undefined);

/** The host is on PATH, or has left its settings in the project or the home folder. */
export const isInUse = Effect.fnUntraced(function* (target: Target) {
  const files = yield* Files;
  const signs = yield* Effect.forEach(target.installer.signs(target.site), files.stat);
  return signs.some((stats) => stats !== undefined) || (yield* hasProgram(target));
});
