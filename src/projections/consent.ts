import * as Schema from "effect/Schema";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString, Strings } from "../domain/primitives.ts";

/** The `gravitas` commands that the person was asked about, by argv digest, while that call is the newest command. */
export const Consent = Schema.Struct({ call: OptionalString, argvs: Strings });
export type Consent = typeof Consent.Type;

export const NONE: Consent = { argvs: [] };

export const grants = (consent: Consent, argv: string | undefined): boolean =>
  argv !== undefined && consent.argvs.includes(argv);

export const evolve = (consent: Consent, event: EventFor<"consent">): Consent => {
  switch (event.type) {
    case "CallAsked": {
      const argvs = (event.call.gravitas ?? []).filter((use) => use.consent !== undefined).map((use) => use.argv);
      return { call: event.call.id, argvs };
    }
    case "CallAllowed":
    case "CallDenied":
      return event.call.kind === "shell" || event.call.opaque ? NONE : consent;
    case "CallFinished":
      return event.id === consent.call ? NONE : consent;
    case "TaskStarted":
    case "TaskAmended":
      return { ...consent, argvs: consent.argvs.filter((argv) => argv !== event.consent) };
    case "PromptReceived":
    case "StopAnswered":
      return NONE;
  }
};
