import type * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Problem } from "../domain/problem.ts";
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
