import { type CallFacts, mayChangeWork } from "../domain/call.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { proves } from "./open-calls.ts";

export interface Stops {
  /** The session opened a task or mutated since the last Stop that let it go. */
  readonly engaged: boolean;
  /** For the person's current prompt. */
  readonly sendBacks: number;
  readonly promptDigest: string | undefined;
  /** The turn is over and nothing was left running, so only a person can start another. */
  readonly resting: boolean;
  /** A `prove` was started, and has not recorded its verdict. */
  readonly proving: boolean;
  readonly last: EventOf<"StopAnswered"> | undefined;
}

export const initial: Stops = {
  engaged: false,
  sendBacks: 0,
  promptDigest: undefined,
  resting: false,
  proving: false,
  last: undefined,
};

const engage = (stops: Stops): Stops =>
  stops.engaged && !stops.resting ? stops : { ...stops, engaged: true, resting: false };

const call = (before: Stops, facts: CallFacts): Stops => {
  const stops = proves(facts) ? { ...before, proving: true } : before;
  if (mayChangeWork(facts)) return engage(stops);
  return stops.resting ? { ...stops, resting: false } : stops;
};

const answer = (stops: Stops, last: EventOf<"StopAnswered">): Stops => {
  switch (last.answer) {
    case "sent-back":
      return { ...stops, last, sendBacks: stops.sendBacks + 1, resting: false };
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
      return call(stops, event.call);
    case "VerdictReached":
      return event.by === "prove" ? { ...stops, proving: false } : stops;
    case "PromptReceived":
      return event.fromPerson ? { ...stops, sendBacks: 0, promptDigest: event.prompt.sha256, resting: false } : stops;
    case "StopAnswered":
      return answer(stops, event);
  }
};
