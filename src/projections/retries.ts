import * as HashMap from "effect/HashMap";
import * as Schema from "effect/Schema";
import { actsWhileRunning, CallFacts } from "../domain/call.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalNumber } from "../domain/primitives.ts";
import { find, type OpenCalls } from "./open-calls.ts";
import { lookup, StringMap } from "./string-map.ts";

const UnsuccessfulCall = Schema.Struct({
  call: CallFacts,
  /** Only `failed` bans a retry. An `unknown` one is kept because the transcript may tell later. */
  outcome: Schema.Literals(["failed", "unknown"]),
  exitCode: OptionalNumber,
});
type UnsuccessfulCall = typeof UnsuccessfulCall.Type;

export const Retries = Schema.Struct({
  /** By fingerprint, the calls that did not succeed and after which nothing has changed. */
  attempts: StringMap(UnsuccessfulCall),
  /** How often each fingerprint has failed in this task since it last succeeded, whatever changed in between. */
  streaks: StringMap(Schema.Number),
});
export type Retries = typeof Retries.Type;

export const initial: Retries = { attempts: HashMap.empty(), streaks: HashMap.empty() };

export const attempt = (retries: Retries, fingerprint: string): UnsuccessfulCall | undefined =>
  lookup(retries.attempts, fingerprint);

export const banned = (retries: Retries): Array<UnsuccessfulCall> =>
  Array.from(HashMap.values(retries.attempts)).filter(({ outcome }) => outcome === "failed");

export const longestStreak = (retries: Retries): number =>
  HashMap.reduce(retries.streaks, 0, (longest, streak) => Math.max(longest, streak));

/** A call that may have changed something makes every other call worth trying again. */
const liftOthers = (retries: Retries, fingerprint: string): Retries => {
  if (HashMap.isEmpty(retries.attempts)) return retries;
  return { ...retries, attempts: HashMap.filter(retries.attempts, (_, other) => other === fingerprint) };
};

const finish = (before: Retries, call: CallFacts, { outcome, exitCode }: EventOf<"CallFinished">): Retries => {
  const { fingerprint } = call;
  const wrote = call.targets.length > 0 && outcome !== "failed" && outcome !== "cancelled";
  const retries = wrote || actsWhileRunning(call) ? liftOthers(before, fingerprint) : before;
  if (call.gravitas !== undefined) return retries;

  const answered = exitCode === 1 && call.exitOneIsAnswer === true;
  if (outcome === "failed" && !answered) {
    const streak = (lookup(retries.streaks, fingerprint) ?? 0) + 1;
    return {
      attempts: HashMap.set(retries.attempts, fingerprint, { call, outcome, exitCode }),
      streaks: HashMap.set(retries.streaks, fingerprint, streak),
    };
  }
  if (outcome === "unknown") {
    return { ...retries, attempts: HashMap.set(retries.attempts, fingerprint, { call, outcome, exitCode }) };
  }
  return {
    attempts: HashMap.remove(retries.attempts, fingerprint),
    streaks: HashMap.remove(retries.streaks, fingerprint),
  };
};

/** `open` holds the calls that were open before the event. */
export const evolve = (retries: Retries, event: EventFor<"retries">, open: OpenCalls): Retries => {
  switch (event.type) {
    case "CallAllowed":
      return actsWhileRunning(event.call) ? liftOthers(retries, event.call.fingerprint) : retries;
    case "CallFinished": {
      const call = event.call ?? find(open, event);
      return call ? finish(retries, call, event) : retries;
    }
    case "PromptReceived":
      return event.fromPerson ? { ...retries, attempts: initial.attempts } : retries;
    case "FailureResolved":
      return { ...retries, attempts: HashMap.removeMany(retries.attempts, event.fingerprints) };
    case "TaskStarted":
      return { ...retries, streaks: initial.streaks };
  }
};
