import * as Schema from "effect/Schema";
import { mayChangeWork } from "../domain/call.ts";
import { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString, Strings } from "../domain/primitives.ts";
import { WorkDigests } from "../domain/verdict.ts";
import { proves } from "./open-calls.ts";

/** What the Stop gate has to remember from one Stop to the next. */
export const Stops = Schema.Struct({
  /** The session opened a task, ran `prove` or may have changed files, since the last Stop that let it go. */
  engaged: Schema.Boolean,
  /** The event with which it first did, and that event's time in milliseconds. */
  engagedAt: Schema.Struct({ seq: Schema.Number, time: Schema.Number }),
  /** The task's work and the messages of its gaps, at the last Stop that judged it and let the session go. */
  released: Schema.optional(Schema.Struct({ work: WorkDigests, gaps: Strings })),
  /** What the person was last told of this task. */
  notice: OptionalString,
  /** How often the agent was sent back to work since the person's last prompt. */
  sendBacks: Schema.Number,
  /** The gaps in the last Stop's verdict. */
  gaps: Schema.Array(Schema.Struct({ kind: Schema.String, message: Schema.String })),
  /** The kinds of gap that the agent was sent back with since that prompt. */
  remindedOf: Strings,
  promptDigest: OptionalString,
  /** The turn is over and nothing was left running, so only a person can start another. */
  resting: Schema.Boolean,
  /** A `prove` was started, and has not recorded its verdict. */
  proving: Schema.Boolean,
  last: Schema.optional(EventOf("StopAnswered")),
});
export type Stops = typeof Stops.Type;

export const initial: Stops = {
  engaged: false,
  engagedAt: { seq: 0, time: 0 },
  released: undefined,
  notice: undefined,
  sendBacks: 0,
  gaps: [],
  remindedOf: [],
  promptDigest: undefined,
  resting: false,
  proving: false,
  last: undefined,
};

const awake = (stops: Stops): Stops => (stops.resting ? { ...stops, resting: false } : stops);

const engage = (stops: Stops, { seq, at }: EventFor<"stops">): Stops =>
  awake(stops.engaged ? stops : { ...stops, engaged: true, engagedAt: { seq, time: Date.parse(at) } });

const beginCall = (stops: Stops, event: EventOf<"CallAllowed" | "CallAsked">): Stops => {
  if (proves(event.call)) return engage({ ...stops, proving: true }, event);
  return mayChangeWork(event.call) ? engage(stops, event) : awake(stops);
};

const answer = (before: Stops, last: EventOf<"StopAnswered">): Stops => {
  const stops = { ...before, notice: last.notice ?? before.notice };
  switch (last.answer) {
    case "sent-back": {
      const remindedOf = [...new Set([...stops.remindedOf, ...stops.gaps.map(({ kind }) => kind)])];
      return { ...stops, last, sendBacks: stops.sendBacks + 1, remindedOf, resting: false };
    }
    case "released": {
      const released = last.work ? { work: last.work, gaps: stops.gaps.map(({ message }) => message) } : stops.released;
      return { ...stops, last, released, engaged: false, resting: last.busy !== true };
    }
    case "interrupted":
      return { ...stops, last, resting: true };
    case "deferred":
      return { ...stops, last };
  }
};

export const evolve = (stops: Stops, event: EventFor<"stops">): Stops => {
  switch (event.type) {
    case "TaskStarted":
      return engage(event.inherits ? stops : { ...stops, released: undefined, notice: undefined }, event);
    case "CallAllowed":
    case "CallAsked":
      return beginCall(stops, event);
    case "VerdictReached":
      if (event.by === "stop")
        return { ...stops, gaps: event.verdict.gaps.map(({ kind, message }) => ({ kind, message })) };
      return event.by === "prove" ? { ...stops, proving: false } : stops;
    case "PromptReceived":
      return event.fromPerson
        ? { ...stops, sendBacks: 0, remindedOf: [], promptDigest: event.prompt.sha256, resting: false }
        : stops;
    case "StopAnswered":
      return answer(stops, event);
  }
};
