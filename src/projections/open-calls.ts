import * as Schema from "effect/Schema";
import { CallFacts } from "../domain/call.ts";
import { runsCommandThat } from "../domain/commands.ts";
import type { EventFor } from "../domain/event-kinds.ts";

/** Calls that were let through and have had no after-hook yet, oldest first. */
export const OpenCalls = Schema.Array(CallFacts);
export type OpenCalls = typeof OpenCalls.Type;

type CallId = { readonly actor: string; readonly id: string };

/** Older calls than this are taken never to get their after-hook. If one does, the hook looks at it afresh. */
const MOST_OPEN = 64;

export const initial: OpenCalls = [];

export const callKey = ({ actor, id }: CallId): string => `${actor} ${id}`;

export const find = (open: OpenCalls, { actor, id }: CallId): CallFacts | undefined =>
  open.find((call) => call.id === id && call.actor === actor);

export const proves = (call: CallFacts): boolean => runsCommandThat("proves", call);

const begin = (open: OpenCalls, begun: CallFacts): OpenCalls => {
  // A running `gravitas` call vouches for the lines that it writes, so it is never the one to go.
  const displaced = find(open, begun) ?? (open.length < MOST_OPEN ? undefined : open.find((call) => !call.gravitas));
  return [...open.filter((call) => call !== displaced), begun];
};

/** A killed `prove` gets no after-hook, and must not hold off the gate for good: the actor's next one ends it. */
const finish = (open: OpenCalls, id: CallId): OpenCalls => {
  const finished = find(open, id);
  if (finished === undefined) return open;
  return open.filter((call) => call !== finished && !(proves(finished) && proves(call) && call.actor === id.actor));
};

export const evolve = (open: OpenCalls, event: EventFor<"openCalls">): OpenCalls => {
  switch (event.type) {
    case "CallAllowed":
    case "CallAsked":
      return begin(open, event.call);
    case "CallFinished":
      return event.outcome === "running" ? open : finish(open, event);
    case "PromptReceived":
      return event.fromPerson ? open.filter((call) => !call.gravitas) : open;
    case "StopAnswered":
      // A refused or killed call never gets its after-hook, and nothing is still running at a Stop that is judged.
      return event.answer === "deferred" ? open : initial;
  }
};

/** The subcommands of the `gravitas` calls that may be running now. */
export const gravitasSubcommands = (open: OpenCalls): Array<string> =>
  open.flatMap((call) => call.gravitas?.map((use) => use.subcommand) ?? []);
