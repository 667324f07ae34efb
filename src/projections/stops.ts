import * as Schema from "effect/Schema";
import { type CallFacts, mayChangeWork } from "../domain/call.ts";
import { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString, Strings } from "../domain/primitives.ts";
import { proves } from "./open-calls.ts";

/** What the Stop gate has to remember from one Stop to the next. */
export const Stops = Schema.Struct({
  /** The session opened a task, or may have changed files, since the last Stop that let it go. */
  engaged: Schema.Boolean,
  /** How often the agent was sent back to work since the person's last prompt. */
  sendBacks: Schema.Number,
  /** The kinds of gap in the last Stop's verdict. */
  gapKinds: Strings,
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
  sendBacks: 0,
  gapKinds: [],
  remindedOf: [],
  promptDigest: undefined,
  resting: false,
  proving: false,
  last: undefined,
};

const engage = (stops: Stops): Stops =>
  stops.engaged && !stops.resting ? stops : { ...stops, engaged: true, resting: false };

const beginCall = (before: Stops, facts: CallFacts): Stops => {
  const stops = proves(facts) ? { ...before, proving: true } : before;
  if (mayChangeWork(facts)) return engage(stops);
  return stops.resting ? { ...stops, resting: false } : stops;
};

const answer = (stops: Stops, last: EventOf<"StopAnswered">): Stops => {
  switch (last.answer) {
    case "sent-back": {
      const remindedOf = [...new Set([...stops.remindedOf, ...stops.gapKinds])];
      return { ...stops, last, sendBacks: stops.sendBacks + 1, remindedOf, resting: false };
    }
    case "released":
      return { ...stops, last, engaged: false, resting: last.busy !== true };
    case "interrupted":
      return { ...stops, last, resting: true };
    case "deferred":
      return { ...stops, last };
  }
};

export const evolve = (stops: Stops, event: EventFor<"stops">): Stops => {
  switch (event.type) {
    case "TaskStarted":
      return engage(stops);
    case "CallAllowed":
    case "CallAsked":
      return beginCall(stops, event.call);
    case "VerdictReached":
      if (event.by === "stop") return { ...stops, gapKinds: event.verdict.gaps.map(({ kind }) => kind) };
      return event.by === "prove" ? { ...stops, proving: false } : stops;
    case "PromptReceived":
      return event.fromPerson
        ? { ...stops, sendBacks: 0, remindedOf: [], promptDigest: event.prompt.sha256, resting: false }
        : stops;
    case "StopAnswered":
      return answer(stops, event);
  }
};
