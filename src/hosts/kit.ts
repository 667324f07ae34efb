import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import type { Variables } from "../platform/environment.ts";
import type { HostAdapter } from "./adapter.ts";
import { adapterFor } from "./by-id.ts";
import { adapters } from "./registry.ts";
import type { HostScript } from "./script.ts";

/** What an adapter can claim. `gravitas adapter bench` checks every one. */
export const capabilities = {
  deny: "A call can be refused before it runs",
  ask: "A call can be put to the person",
  stopGate: "An unproven stop can be sent back",
  context: "The model can be told of its task",
  notice: "The person can be shown the verdict as a turn ends",
  readTracking: "A file's reads and writes are seen",
  exitCodes: "A command's exit code is seen",
  subagents: "A subagent's calls join its parent's session",
  modelSelection: "A headless run takes a model",
  effortSelection: "A headless run takes an effort",
  readOnly: "A headless run can be kept from writing",
  skipHooks: "A headless run can do without hooks",
  finalResult: "A headless run gives its last answer",
  sessionId: "A headless run names its session",
  usage: "A headless run counts its tokens",
  cost: "A headless run gives its cost",
} as const;
export type Capability = keyof typeof capabilities;

type Claim = { readonly support: "supported" } | { readonly support: "partial" | "unsupported"; readonly note: string };

export const partial = (note: string): Claim => ({ support: "partial", note });
export const unsupported = (note: string): Claim => ({ support: "unsupported", note });

/** Claims every capability but those named. */
export const allBut = (exceptions: Partial<Record<Capability, Claim>>) =>
  Record.map(capabilities, (_, name): Claim => exceptions[name] ?? { support: "supported" });

export interface HostProfile {
  readonly displayName: string;
  readonly binary: string;
  readonly installHint: string;
  readonly loginHint: string;
  /** The hook events to register. A plugin that subscribes by itself has none. */
  readonly events: ReadonlyArray<string>;
  /** The version that the adapter was checked against, and how. */
  readonly verified: { readonly version: string; readonly on: "the real program" | "published payloads" };
  readonly capabilities: Readonly<Record<Capability, Claim>>;
}

export interface HostRequest {
  readonly prompt: string;
  readonly cwd: string;
  readonly timeoutSeconds: number;
  readonly model?: string;
  readonly effort?: string;
  /** `workspace` lets the agent edit and run commands without asking. By default the host's own settings decide. */
  readonly access?: "read-only" | "workspace";
  /** Turns off every hook and plugin, on the hosts that claim `skipHooks`. */
  readonly skipHooks?: boolean;
  /** The workspace's hooks and settings load with no review, on the hosts that would want one. */
  readonly trustWorkspace?: boolean;
  /** Passed to the host as they are. */
  readonly hostArgs?: ReadonlyArray<string>;
}

interface HostLaunch {
  readonly args: ReadonlyArray<string>;
  /** The prompt goes here where it can: an argument has a size limit, and may be taken for a flag. */
  readonly stdin: string;
  readonly env?: Variables;
}

/** The main conversation's tokens. No host's output counts its subagents' with them. */
export interface TokenUsage {
  /** Cached tokens included. */
  readonly inputTokens: number;
  /** Reasoning included. */
  readonly outputTokens: number;
  readonly costUsd?: number;
}

export interface HostAnswer {
  readonly text: string;
  readonly sessionId?: string;
  readonly usage?: TokenUsage;
  /** The host's own report that the run failed. */
  readonly error?: string;
  /** The host's own time limit ended the run. */
  readonly timedOut?: boolean;
}

/** How to run a host with nobody watching. Both functions are pure. */
export interface Headless {
  /** The efforts that the host accepts. `any` means that they depend on the model. */
  readonly efforts: ReadonlyArray<string> | "any";
  /** What the host sets in its agent's shell, and must not inherit when it is started from one. */
  readonly nestingVariables: ReadonlyArray<string>;
  readonly plan: (request: HostRequest) => HostLaunch;
  readonly normalise: (stdout: string) => HostAnswer;
  /** The output of a run that answered "Done.", for `adapter bench`. */
  readonly sampleOutput: ReadonlyArray<object>;
}

export const option = (flag: string, value: string | undefined) => (value === undefined ? [] : [flag, value]);

export const total = (...counts: ReadonlyArray<number | null | undefined>) =>
  counts.reduce<number>((sum, count) => sum + (count ?? 0), 0);

/** A host's adapter, with the parts of its folder that no hook needs. */
export interface HostKit {
  readonly adapter: HostAdapter;
  readonly profile: HostProfile;
  readonly script: HostScript;
  readonly headless: Headless;
}

const load = (adapter: HostAdapter) =>
  Effect.promise(async (): Promise<HostKit> => {
    const { profile, script, headless } = await import(`./${adapter.id}/kit.ts`);
    return { adapter, profile, script, headless };
  });

export const kitFor = (id: string) => Effect.flatMap(adapterFor(id), load);

export const allKits = Effect.forEach(adapters, load);
