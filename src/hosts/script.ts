import * as Effect from "effect/Effect";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Reply } from "../domain/hook.ts";
import { attempt } from "../platform/files.ts";

export interface Conversation {
  readonly session: string;
  /** The workspace. */
  readonly root: string;
  /** A scratch folder that stands for the host's own, where transcripts go. */
  readonly hostFolder: string;
  /** The person's latest prompt. */
  readonly prompt: string;
  /** Set when a subagent of `session` is acting. */
  readonly subagent?: string;
}

/** Paths are relative to the workspace, or absolute. */
export type AgentAction =
  | { readonly type: "read"; readonly path: string }
  | { readonly type: "edit"; readonly path: string; readonly old: string; readonly new: string }
  | { readonly type: "write"; readonly path: string; readonly content: string }
  | { readonly type: "shell"; readonly command: string };

/** A call's `before` and `after` share a number, which no other call of the session has. */
export type ScriptStep =
  /** In a subagent, these two are its own start and stop. */
  | { readonly type: "start" | "stop" }
  | { readonly type: "prompt" }
  | { readonly type: "before"; readonly call: number; readonly action: AgentAction }
  /** `exitCode` is a shell command's, and 0 unless given. */
  | {
      readonly type: "after";
      readonly call: number;
      readonly action: AgentAction;
      readonly exitCode?: number;
    };

export interface HookFiring {
  readonly event: string;
  readonly payload: unknown;
  /** What the host would have added to its transcript by now. */
  readonly transcript?: { readonly path: string; readonly row: object } | undefined;
}

/** Plays a host's part, for everything that drives the hooks with no host: `doctor`, `demo`, benchmarks and tests. */
export interface HostScript {
  readonly delivery: (conversation: Conversation, step: ScriptStep) => HookFiring;
  /** What the host would make of a hook's stdout. It throws on output that the host would reject. */
  readonly replyIn: (event: string, stdout: string) => Reply;
}

/** Writes a delivery's transcript row. Call it before the payload is handed over. */
export const stage = ({ transcript }: HookFiring) =>
  transcript === undefined
    ? Effect.void
    : attempt("write", transcript.path, () => {
        mkdirSync(dirname(transcript.path), { recursive: true });
        appendFileSync(transcript.path, `${JSON.stringify(transcript.row)}\n`);
      });
