import * as Schema from "effect/Schema";
import { hostOf } from "../analysis/ward/urls.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalNumber, OptionalString, Strings } from "../domain/primitives.ts";

/** Who is at work in the session, and how much they have done. */
export const Activity = Schema.Struct({
  session: OptionalString,
  host: OptionalString,
  /** A hook has written to this ledger. */
  hooked: Schema.Boolean,
  subagents: Schema.Array(Schema.Struct({ actor: Schema.String, working: Schema.Boolean })),
  /** When it last called for a subagent. */
  spawnedAt: Schema.Number,
  toolCalls: Schema.Number,
  firstCallAt: OptionalNumber,
  /** The hosts of the URLs that calls went to. */
  hosts: Strings,
  /** By actor, the digest of the last briefing. */
  context: Schema.Record(Schema.String, Schema.String),
  /** The actors that have been told that a run of their own did not count. */
  toldHowToFinish: Strings,
});
export type Activity = typeof Activity.Type;

export const initial: Activity = {
  session: undefined,
  host: undefined,
  hooked: false,
  subagents: [],
  spawnedAt: 0,
  toolCalls: 0,
  firstCallAt: undefined,
  hosts: [],
  context: {},
  toldHowToFinish: [],
};

const withSubagent = (activity: Activity, actor: string, working: boolean): Activity => ({
  ...activity,
  subagents: [...activity.subagents.filter((subagent) => subagent.actor !== actor), { actor, working }],
});

const record = (activity: Activity, event: EventFor<"activity">): Activity => {
  switch (event.type) {
    case "SessionStarted":
      return { ...activity, session: event.session, host: event.host };
    case "SubagentStarted":
      return withSubagent(activity, event.actor, true);
    case "SubagentStopped":
      return withSubagent(activity, event.actor, false);
    case "PromptReceived":
      // A subagent that was cancelled sends no Stop. One that is still at work shows that with its next call.
      return event.fromPerson
        ? { ...activity, subagents: activity.subagents.map(({ actor }) => ({ actor, working: false })) }
        : activity;
    case "ContextGiven":
      if (event.topic) return { ...activity, toldHowToFinish: [...activity.toldHowToFinish, event.actor] };
      return { ...activity, context: { ...activity.context, [event.actor]: event.text.sha256 } };
    case "CallAllowed":
    case "CallAsked": {
      const reached = event.call.requests?.map(({ url }) => hostOf(url));
      // This runs for every call, and V8 is slow to spread an object that a spread made.
      return Object.assign({}, activity, {
        spawnedAt: event.call.kind === "subagent" ? Date.parse(event.at) : activity.spawnedAt,
        toolCalls: activity.toolCalls + 1,
        firstCallAt: activity.firstCallAt ?? Date.parse(event.at),
        hosts: reached ? [...new Set([...activity.hosts, ...reached])] : activity.hosts,
      });
    }
    case "HookReceived":
    case "CallDenied":
    case "CallFinished":
    case "StopAnswered":
      return activity;
  }
};

export const evolve = (activity: Activity, event: EventFor<"activity">): Activity =>
  record(!activity.hooked && "payload" in event ? { ...activity, hooked: true } : activity, event);
