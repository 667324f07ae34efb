import { subjectToken } from "../../mirror/jetstream.ts";

export const DEFAULT_PANEL = "default";

/** The subjects of one panel. Several can share a server. */
export const subjectsOf = (panel: string) => {
  const name = subjectToken(panel);
  return {
    log: `gravitas.panel.log.${name}.>`,
    task: (id: string) => `gravitas.panel.log.${name}.task.${subjectToken(id)}`,
    roster: `gravitas.panel.log.${name}.roster`,
    lease: `gravitas.panel.lease.${name}`,
    heartbeat: `gravitas.panel.heartbeat.${name}`,
    /** Requests that any one agent answers. */
    admit: `gravitas.panel.ask.${name}.admit`,
    status: `gravitas.panel.ask.${name}.status`,
    /** Answered by the agent that runs as this member. */
    member: (id: string) => `gravitas.panel.ask.${name}.member.${subjectToken(id)}`,
  };
};
export type Subjects = ReturnType<typeof subjectsOf>;

export const LOG_STREAM = { name: "GRAVITAS_PANEL", subjects: "gravitas.panel.log.>" };
export const LEASE_STREAM = { name: "GRAVITAS_PANEL_LEASES", subjects: "gravitas.panel.lease.>", newestOnly: true };
