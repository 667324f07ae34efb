import * as Schema from "effect/Schema";
import { OptionalString, Strings } from "../../domain/primitives.ts";

const member = Schema.String;
/** When the step that an event opens runs out, in milliseconds since 1970. */
const deadline = Schema.Finite;

/** Fixed when a task is admitted, so that every member decides alike. */
export const Rules = Schema.Struct({
  members: Strings,
  quorum: Schema.Int,
  target: Schema.Int,
  maxRounds: Schema.Int,
  timeoutMs: Schema.Finite,
});
export type Rules = typeof Rules.Type;

export const Ballot = Schema.Struct({ accept: Schema.Boolean, reason: Schema.String, rebuttal: Schema.String });
export type Ballot = typeof Ballot.Type;

export const Vote = Schema.Struct({ member, ...Ballot.fields });
export type Vote = typeof Vote.Type;

/** A member whose provider failed or stayed silent. It is not a vote. */
export const Abstention = Schema.Struct({ member, reason: Schema.String });
export type Abstention = typeof Abstention.Type;

export const Scores = Schema.Array(Schema.Struct({ member, change: Schema.Int }));
export type Scores = typeof Scores.Type;

export const PanelOutcome = Schema.Struct({
  status: Schema.Literals(["done", "failed"]),
  /** The accepted proposal, or why there is none. */
  result: Schema.String,
  confidence: Schema.Finite,
  /** The round whose votes decided it, which after a fallback may not be the last. */
  round: Schema.Int,
  rounds: Schema.Int,
  votes: Schema.Array(Vote),
  abstentions: Schema.Array(Abstention),
  /** What it does to reputations. */
  scores: Scores,
});
export type PanelOutcome = typeof PanelOutcome.Type;

const event = <const Type extends string, const Fields extends Schema.Struct.Fields>(type: Type, fields: Fields) =>
  Schema.Struct({ type: Schema.Literal(type), ...fields });

export const TaskEvent = Schema.Union([
  event("TaskAdmitted", { content: Schema.String, rules: Rules, deadline }),
  event("Answered", { member, text: Schema.String }),
  event("Abstained", Abstention.fields),
  event("DraftRequested", { deadline }),
  event("DraftFailed", { ...Abstention.fields, deadline }),
  /** A proposal that came with the task has no author. */
  event("Proposed", { author: OptionalString, text: Schema.String, deadline }),
  event("Voted", Vote.fields),
  event("TaskEnded", { outcome: PanelOutcome }),
]);
export type TaskEvent = typeof TaskEvent.Type;
export type TaskEvents = ReadonlyArray<TaskEvent>;

/** One atomic append to the panel's log. */
export const LogEntry = Schema.Union([
  Schema.Struct({ task: Schema.String, events: Schema.Array(TaskEvent) }),
  /** The members that count towards a quorum, running or not. */
  Schema.Struct({ roster: Strings }),
]);
export type LogEntry = typeof LogEntry.Type;
