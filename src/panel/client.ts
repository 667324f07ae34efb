import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { isIPv4 } from "node:net";
import { InvalidInput, type Problem } from "../domain/problem.ts";
import { reputationOf, type Reputations } from "./protocol/board.ts";
import type { PanelOutcome } from "./protocol/events.ts";
import type { Attendance } from "./protocol/task.ts";

/** Spelt as Gravity AI's clients expect. */
export const PanelStatus = Schema.Array(
  Schema.Struct({
    id: Schema.String,
    raft_state: Schema.String,
    reputation: Schema.Int,
    llm_provider: Schema.String,
    llm_model: Schema.String,
  }),
);
export type PanelStatus = typeof PanelStatus.Type;

export const MemberProfile = Schema.Struct({
  id: Schema.String,
  provider: Schema.optional(Schema.String),
  model: Schema.optional(Schema.String),
});
export type MemberProfile = typeof MemberProfile.Type;

const roleOf = (id: string, { leader, present }: Attendance): string => {
  if (!present.includes(id)) return "Offline";
  return id === leader ? "Leader" : "Follower";
};

export const statusOf = (
  members: ReadonlyArray<MemberProfile>,
  attendance: Attendance,
  reputations: Reputations,
): PanelStatus =>
  members.map(({ id, provider = "", model = "" }) => ({
    id,
    raft_state: roleOf(id, attendance),
    reputation: reputationOf(reputations, id),
    llm_provider: provider,
    llm_model: model,
  }));

/** A panel as its callers see it, wherever it runs. */
export interface PanelClient<R = never> {
  readonly submit: (content: string) => Effect.Effect<PanelOutcome, Problem, R>;
  readonly status: Effect.Effect<PanelStatus, Problem, R>;
}

/** For a task, a diff or a reply. Each must fit a model's context, and one NATS message. */
export const MOST_TEXT_BYTES = 384 * 1024;

export const isTooLong = (text: string): boolean => Buffer.byteLength(JSON.stringify(text)) > MOST_TEXT_BYTES;

export const OVER_THE_LIMIT = `over the panel's limit of ${MOST_TEXT_BYTES / 1024} KiB`;

export const checkTask = (content: string): Effect.Effect<void, InvalidInput> => {
  if (content.trim() === "")
    return new InvalidInput({ message: "The task is empty.", next: "Say what the panel should do." });
  return isTooLong(content)
    ? new InvalidInput({ message: `The task is ${OVER_THE_LIMIT}.`, next: "Shorten it." })
    : Effect.void;
};

/** `hostname` is as a URL gives it, with an IPv6 address in brackets. */
export const isLoopback = (hostname: string): boolean =>
  hostname === "localhost" || hostname === "[::1]" || (isIPv4(hostname) && hostname.startsWith("127."));
