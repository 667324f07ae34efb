// Earlier releases wrote some events with fewer fields. They get today's shape here, as they are read, so that no fold
// or rule has to know of them. The lines themselves never change.
import type { Event } from "../domain/event.ts";

/** Before `reloadsConfig`, only this waiver recorded `--reload-config`. It is spelled out, since old ledgers keep it. */
const CONFIG_WAIVER = "take the settings and validators from .gravitas/config.json as it is now";

/** The event as today's release would have written it. One that lacks nothing comes back as it is. */
export const upgraded = (event: Event): Event => {
  switch (event.type) {
    case "TaskAmended":
      return event.waivers?.includes(CONFIG_WAIVER) ? { ...event, reloadsConfig: true } : event;
    default:
      return event;
  }
};
