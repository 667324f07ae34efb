import * as Effect from "effect/Effect";
import type { Profile } from "../domain/config.ts";
import type { DoctorFinding } from "../domain/doctor-finding.ts";
import type { HostId } from "../domain/hook-settings.ts";
import type { FileError, InvalidInput, Refusal } from "../domain/problem.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import type { Style } from "../managed-files/style.ts";
import type { Variables } from "../platform/environment.ts";
import type { Files } from "../platform/files.ts";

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
}

export interface InstalledHook {
  readonly command: string;
  readonly cwd: string;
  /** The system's own, unless given. */
  readonly shell?: string;
}

type FromFiles<A> = Effect.Effect<ReadonlyArray<A>, FileError | InvalidInput | Refusal, Files>;

/** How Gravitas gets into one host. It describes files and writes none. */
export interface HostInstaller {
  /** Paths whose presence shows that the host is in use here. */
  readonly signs: (site: InstallSite) => ReadonlyArray<string>;
  /** What enforces: hook entries, plugins and permissions. */
  readonly hooks: (site: InstallSite) => FromFiles<ManagedFile>;
  /** What teaches: skills, agents and instructions. */
  readonly guidance: (site: InstallSite) => FromFiles<ManagedFile>;
  /** What the host would run for an event, read from its settings as they are now. */
  readonly installedHooks: (site: InstallSite, event: string) => FromFiles<InstalledHook>;
  /** Reasons why the host would not run hooks that are in place. */
  readonly faults?: (site: InstallSite) => FromFiles<DoctorFinding>;
  /** What the person has left to do after `init`, as a sentence. */
  readonly nextStep: string;
}

export const installerFor = (id: HostId) =>
  Effect.promise(async (): Promise<HostInstaller> => (await import(`./${id}/install.ts`)).installer);
