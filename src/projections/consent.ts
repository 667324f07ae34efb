import * as Schema from "effect/Schema";
import type { EventFor } from "../domain/event-kinds.ts";
import { Strings } from "../domain/primitives.ts";

/** The `gravitas` commands that the person was asked about, by argv digest, while that call is the newest command. */
export const Consent = Schema.optional(Schema.Struct({ call: Schema.String, argvs: Strings }));
export type Consent = typeof Consent.Type;

export const grants = (consent: Consent, argv: string | undefined): boolean =>
  argv !== undefined && consent?.argvs.includes(argv) === true;

export const evolve = (consent: Consent, event: EventFor<"consent">): Consent => {
  switch (event.type) {
    case "CallAsked": {
      const argvs = (event.call.gravitas ?? []).filter((use) => use.consent !== undefined).map((use) => use.argv);
      return { call: event.call.id, argvs };
    }
    case "CallAllowed":
    case "CallDenied":
      return event.call.kind === "shell" || event.call.opaque ? undefined : consent;
    case "CallFinished":
      return event.id === consent?.call ? undefined : consent;
    case "TaskStarted":
    case "TaskAmended":
      return consent && { ...consent, argvs: consent.argvs.filter((argv) => argv !== event.consent) };
    case "PromptReceived":
    case "StopAnswered":
      return undefined;
  }
};
