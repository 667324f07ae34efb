import type { Call, Outcome } from "./call.ts";

/** The actor that is the root conversation itself. */
export const MAIN_ACTOR = "main";

/** How long a host waits for a hook. A Stop may have to hash a large tree, or run the checks. */
export const HOOK_TIMEOUT_SECONDS = 120;

export interface CallResult {
  readonly id: string;
  readonly outcome: Outcome;
  /** The command's own code. It is 0 only where the host says that the command ran to its end in the foreground. */
  readonly exitCode?: number;
}

export interface After extends Omit<CallResult, "id"> {
  readonly type: "after";
  /** What really happened where the host says so, such as a read that was cut short. */
  readonly call: Call;
  /** What a command or a search showed to the model, where the host says. It is never recorded. */
  readonly output?: string;
}

export type Moment =
  /** A new, resumed or compacted conversation: the model may know nothing of its task. */
  | { readonly type: "start" }
  /** `unsure` may be a person or a background wake-up. `system` is a notification, or Gravitas's own send-back. */
  | { readonly type: "prompt"; readonly text: string; readonly from: "person" | "system" | "unsure" }
  | { readonly type: "before"; readonly call: Call }
  | After
  | {
      readonly type: "stop";
      /** False for a cancel, an error or a limit. */
      readonly finished: boolean;
      /** `subagent`: one is known to be working. `some`: the host reports background work of any kind. */
      readonly pending: "none" | "some" | "subagent";
      /** Nobody will read a notice, and the verdict is the run's exit code. So even prose has to be proven. */
      readonly isUnattended?: boolean;
    }
  | { readonly type: "subagent-start" }
  | { readonly type: "subagent-stop" }
  | { readonly type: "other" };

/** One hook delivery, in no host's words. */
export interface Hook {
  /** The root conversation's id, or the subagent's own while `parentUnknown`. */
  readonly session: string;
  /** `MAIN_ACTOR`, or the subagent's id. */
  readonly actor: string;
  /** It is a subagent, and the host did not say whose. */
  readonly parentUnknown?: boolean;
  /** The host's workspace folders. There may be none. */
  readonly roots: ReadonlyArray<string>;
  readonly cwd?: string;
  /** The host's artifact, plan and memory folders. `~` is expanded later. */
  readonly freeFolders: ReadonlyArray<string>;
  /** Paths of this conversation that the agent may not write, even inside a free folder. */
  readonly protectedPaths?: ReadonlyArray<string>;
  /** The person's latest prompt, on hosts that repeat it in every payload. */
  readonly latestPrompt?: string;
  /** This delivery's reply can carry a `context` to the model. */
  readonly takesContext: boolean;
  readonly moment: Moment;
}

export type Reply =
  /** No objection. Never a grant. */
  | { readonly type: "silent" }
  /** A `notice` lets a turn end, and is for the person. The model must not take it for a prompt. */
  | { readonly type: "context" | "ask" | "deny" | "send-back" | "notice"; readonly text: string };

/**
 * What an agent is told where a hook is registered and Gravitas cannot run. Hook entries hold this text, so a change
 * makes Codex review them again, and it has no character that `sh`, `cmd` or JSON would need escaped.
 */
export const UNAVAILABLE =
  "Gravitas guards this project but cannot run on this machine: its launcher or Node 20+ is missing. " +
  "Stop and ask the person to install Gravitas and run: gravitas init. " +
  "To work without it, they can run gravitas uninstall or delete the gravitas hooks from the settings of this host.";
