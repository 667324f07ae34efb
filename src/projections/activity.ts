import type { EventFor } from "../domain/event-kinds.ts";
import { hostOf } from "../analysis/ward/urls.ts";

/** Who is at work in the session, and how much they have done. */
export interface Activity {
  readonly session: string | undefined;
  readonly host: string | undefined;
  /** The version of Gravitas that began the ledger. The first releases did not record it. */
  readonly release: string | undefined;
  /** A hook has written to this ledger. */
  readonly hooked: boolean;
  readonly subagents: ReadonlyArray<{ readonly actor: string; readonly working: boolean }>;
  /** When it last called for a subagent. */
  readonly spawnedAt: number;
  readonly toolCalls: number;
  readonly firstCallAt: number | undefined;
  /** The hosts of the URLs that calls went to. */
  readonly hosts: ReadonlyArray<string>;
  /** By actor, the digest of the last text given through the host's context channel. */
  readonly context: Readonly<Record<string, string>>;
}

export const initial: Activity = {
  session: undefined,
  host: undefined,
  release: undefined,
  hooked: false,
  subagents: [],
  spawnedAt: 0,
  toolCalls: 0,
  firstCallAt: undefined,
  hosts: [],
  context: {},
};

const withSubagent = (activity: Activity, actor: string, working: boolean): Activity => ({
  ...activity,
  subagents: [...activity.subagents.filter((subagent) => subagent.actor !== actor), { actor, working }],
});

const count = (activity: Activity, event: EventFor<"activity">): Activity => {
  switch (event.type) {
    case "SessionStarted":
      return { ...activity, session: event.session, host: event.host, release: event.release };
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
      return { ...activity, context: { ...activity.context, [event.actor]: event.text.sha256 } };
    case "CallAllowed":
    case "CallAsked": {
      const reached = event.call.requests?.map(({ url }) => hostOf(url));
      return {
        ...activity,
        spawnedAt: event.call.kind === "subagent" ? Date.parse(event.at) : activity.spawnedAt,
        toolCalls: activity.toolCalls + 1,
        firstCallAt: activity.firstCallAt ?? Date.parse(event.at),
        hosts: reached ? [...new Set([...activity.hosts, ...reached])] : activity.hosts,
      };
    }
    case "HookReceived":
    case "CallDenied":
    case "CallFinished":
    case "StopAnswered":
      return activity;
  }
};

export const evolve = (activity: Activity, event: EventFor<"activity">): Activity =>
  count(!activity.hooked && "payload" in event ? { ...activity, hooked: true } : activity, event);
