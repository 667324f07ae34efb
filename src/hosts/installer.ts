import * as Effect from "effect/Effect";
import type { Profile } from "../domain/config.ts";
import type { Problem } from "../domain/problem.ts";
import type { Variables } from "../platform/environment.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import type { Style } from "../managed-files/style.ts";
import type { Files } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";

/** Where one host is being set up, and what its files need from the rest of Gravitas. */
export interface InstallSite {
  /** The user's own settings, and not the project's. */
  readonly global: boolean;
  readonly root: string;
  readonly home: string;
  readonly variables: Variables;
  readonly profile: Profile | undefined;
  /** What the project's linters and formatters ask. The user's own settings have none. */
  readonly style: Style | undefined;
  readonly events: ReadonlyArray<string>;
  /** The shell command that answers one event. */
  readonly hookCommand: (event: string) => string;
  readonly isHookCommand: (command: string) => boolean;
  /** The running bundle's texts, by file name. */
  readonly bundle: Effect.Effect<Readonly<Record<string, string>>, Problem, Files>;
}

/** Something wrong that only this host's installer can see. */
export interface Fault {
  readonly name: string;
  readonly severity: "warn" | "fail";
  readonly detail: string;
  readonly fix: string;
}

export interface InstalledHook {
  readonly command: string;
  readonly cwd: string;
  /** The system's own, unless given. */
  readonly shell?: string;
}

type FromSite<A> = (site: InstallSite) => Effect.Effect<ReadonlyArray<A>, Problem, Platform>;

/** How Gravitas gets into one host. It describes files and writes none. */
export interface HostInstaller {
  /** Paths whose presence shows that the host is in use here. */
  readonly signs: (site: InstallSite) => ReadonlyArray<string>;
  /** What enforces: hook entries, plugins and permissions. */
  readonly hooks: FromSite<ManagedFile>;
  /** What teaches: skills, agents and instructions. */
  readonly guidance: FromSite<ManagedFile>;
  /** What the host would run for an event, read from its settings as they are now. */
  readonly installedHooks: (
    site: InstallSite,
    event: string,
  ) => Effect.Effect<ReadonlyArray<InstalledHook>, Problem, Platform>;
  /** Reasons why the host would not run hooks that are in place. */
  readonly faults?: FromSite<Fault>;
  /** What the person has left to do after `init`, as a sentence. */
  readonly nextStep: string;
}

/** `id` is a registered host's. */
export const installerFor = (id: string) =>
  Effect.promise(async () => {
    const loaded: { installer: HostInstaller } = await import(`./${id}/install.ts`);
    return loaded.installer;
  });
