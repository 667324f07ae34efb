import type * as Effect from "effect/Effect";
import type { HostId } from "../domain/hook-settings.ts";
import type { CallResult, Hook, Reply } from "../domain/hook.ts";
import type { InvalidInput } from "../domain/problem.ts";
import type { Environment } from "../platform/environment.ts";
import type { Files } from "../platform/files.ts";

/** All that a hook needs from its host. */
export interface HostAdapter {
  readonly id: HostId;
  /** The host can put a question to the person. Where it cannot, an ask becomes a denial. */
  readonly canAsk: boolean;
  /** The host shows hooks the input that the agent types into a running process. */
  readonly hooksTypedInput: boolean;
  /** The variable in the agent's shell that holds the session's or the subagent's id. */
  readonly sessionVariable: string;
  /** The variable in the agent's shell that holds a subagent's id, where that is another one. */
  readonly actorVariable?: string;
  /** How an agent runs a command outside this host's sandbox, as a sentence. */
  readonly leaveSandbox?: string;
  /** The events whose failure must deny the call. */
  readonly beforeEvents: ReadonlyArray<string>;
  /** `payload` is parsed JSON. It may read the transcript, for what the payload leaves out. */
  readonly decode: (event: string, payload: unknown) => Effect.Effect<Hook, InvalidInput, Environment | Files>;
  /** The exact bytes for stdout. `payload` is `undefined` when it could not be parsed. */
  readonly encode: (event: string, reply: Reply, payload: unknown) => string;
  /** Whether this Stop's payload says that no hook has sent the agent back in its turn. */
  readonly isFirstStop?: (payload: unknown) => boolean;
  /**
   * How an earlier call ended, from the transcript, on hosts that write it there only after the after-hook.
   * Asked only when a call with an unknown outcome is about to be repeated. `payload` is the repeat's.
   */
  readonly lateResult?: (
    id: string,
    payload: unknown,
  ) => Effect.Effect<CallResult | undefined, never, Environment | Files>;
}
