import { mayWrite } from "../domain/commands.ts";
import type { Event, EventOf } from "../domain/event.ts";
import * as Consent from "./consent.ts";
import type { State } from "./state.ts";

/**
 * Whether a line counts although its writer could not move the anchor. It does only while a `gravitas` call that
 * writes such lines is running, so a script that appends a well-chained pass earns nothing.
 */
export const admits = (state: State, event: Event): boolean => {
  if (event.type === "TornLineSetAside") return true;
  if (event.type === "TaskStarted" || event.type === "TaskAmended") {
    const acceptsTampering = event.type === "TaskAmended" && event.reloadsConfig && state.inForce.tampered;
    if ((event.waivers || acceptsTampering) && !Consent.grants(state.consent, event.consent)) return false;
  }
  // Such a line would excuse an edit to the config.
  if (event.type === "ConfigLoaded" && state.consent.argvs.length === 0) return false;
  return state.openCalls.some((call) => mayWrite(call, event.type));
};

/** The lines that do not count. Later adoptions are read first, since a rejected line may itself pose as one. */
export const rejectedLines = (adoptions: ReadonlyArray<EventOf<"LinesAdopted">>): ReadonlySet<number> => {
  const rejected = new Set<number>();
  for (const adoption of adoptions.toReversed()) {
    if (rejected.has(adoption.seq)) continue;
    for (const seq of adoption.rejected) if (seq < adoption.seq) rejected.add(seq);
  }
  return rejected;
};
