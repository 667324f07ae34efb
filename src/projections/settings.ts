import * as Schema from "effect/Schema";
import { Settings } from "../domain/config.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString } from "../domain/primitives.ts";
import { TeamPolicy } from "../domain/team-policy.ts";
import * as Windows from "./windows.ts";

/** The config and team policy that are in force. */
export const SettingsInForce = Schema.Struct({
  /** Of the config file as last seen. */
  configDigest: OptionalString,
  settings: Settings,
  /** Why the config file cannot be used. */
  problem: OptionalString,
  /**
   * Present while the config is as one of the session's own commands left it. `settings` above are then still the
   * person's. This holds the digest of the person's file, the settings that the command left, and when it left them.
   */
  tampered: Schema.optional(Schema.Struct({ original: Schema.String, settings: Settings, at: Schema.Number })),
  policyDigest: OptionalString,
  policy: Schema.optional(TeamPolicy),
  /** Policies that went away during one of the session's commands. The gate still holds the task to them. */
  displaced: Schema.Array(TeamPolicy),
});
export type SettingsInForce = typeof SettingsInForce.Type;

export const initial: SettingsInForce = {
  configDigest: undefined,
  settings: {},
  problem: undefined,
  tampered: undefined,
  policyDigest: undefined,
  policy: undefined,
  displaced: [],
};

/** The digest of a `PolicyLoaded` event that says that there is no policy any more. */
export const NO_POLICY = "none";

const loadConfig = (
  inForce: SettingsInForce,
  event: EventOf<"ConfigLoaded">,
  windows: Windows.Windows,
): SettingsInForce => {
  const seen = { ...inForce, configDigest: event.digest, problem: event.problem };
  const original = inForce.tampered?.original ?? inForce.configDigest;
  const at = event.changedAt;
  if (at !== undefined && Windows.ranCodeAt(windows, at) && original !== undefined && original !== event.digest) {
    return { ...seen, tampered: { original, settings: event.settings, at } };
  }
  return { ...seen, settings: event.problem === undefined ? event.settings : inForce.settings, tampered: undefined };
};

const loadPolicy = (
  inForce: SettingsInForce,
  event: EventOf<"PolicyLoaded">,
  windows: Windows.Windows,
): SettingsInForce => {
  // A broken policy holds nothing to keep, and the person may well mend it while a command runs.
  const lost = inForce.policy?.broken === undefined && Windows.isOpen(windows) ? inForce.policy : undefined;
  const displaced = lost ? [...inForce.displaced, lost] : inForce.displaced;
  return {
    ...inForce,
    displaced,
    policyDigest: event.digest,
    policy: event.digest === NO_POLICY ? undefined : event.policy,
  };
};

const accept = (inForce: SettingsInForce): SettingsInForce => {
  const { tampered, problem, settings } = inForce;
  return tampered ? { ...inForce, settings: problem ? settings : tampered.settings, tampered: undefined } : inForce;
};

/** Call it when the windows have changed: the call that was suspected of tampering may turn out never to have run. */
export const reconsider = (inForce: SettingsInForce, windows: Windows.Windows): SettingsInForce =>
  inForce.tampered && !Windows.ranCodeAt(windows, inForce.tampered.at) ? accept(inForce) : inForce;

export const evolve = (
  inForce: SettingsInForce,
  event: EventFor<"inForce">,
  windows: Windows.Windows,
): SettingsInForce => {
  switch (event.type) {
    case "ConfigLoaded":
      return loadConfig(inForce, event, windows);
    case "PolicyLoaded":
      return loadPolicy(inForce, event, windows);
    case "TaskStarted":
      return event.inherits ? inForce : { ...inForce, displaced: [] };
    case "TaskAmended":
      return event.reloadsConfig ? accept(inForce) : inForce;
  }
};
