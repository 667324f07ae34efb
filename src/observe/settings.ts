import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../domain/config.ts";
import type { Draft } from "../domain/event.ts";
import { NO_POLICY } from "../projections/settings.ts";
import { anticipate, type State } from "../projections/state.ts";
import { ranCodeAt } from "../projections/windows.ts";
import { type ConfigFacts, configFacts } from "../project/config.ts";
import { loadTeamPolicy } from "../project/ward/load.ts";

/** The events that bring a state up to date with the config and the team policy on disk. */
export type SettingsSync = (state: State) => Array<Draft>;

/** A config that a pull or a checkout brought is no doing of the command that ran then, so its time is left out. */
const unlessPulled = Effect.fnUntraced(function* (root: string, state: State, config: ConfigFacts) {
  const { changedAt, digest } = config;
  const { task, inForce, windows } = state;
  if (!task || digest === inForce.configDigest || changedAt === undefined || !ranCodeAt(windows, changedAt))
    return config;
  const { wasCheckedOut } = yield* Effect.promise(() => import("./tree/brought.ts"));
  const isPulled = yield* wasCheckedOut(root, state, task, CONFIG_PATH, changedAt).pipe(
    Effect.catchTag(["FileError", "GitError"], () => Effect.succeed(false)),
  );
  return isPulled ? { ...config, changedAt: undefined } : config;
});

/** In a hooked session only hooks load the team policy, because a sandbox sees other variables and another HOME. */
export const readSettings = Effect.fnUntraced(function* (root: string, state: State, by: "hook" | "cli") {
  const config = yield* unlessPulled(root, state, yield* configFacts(root));
  const configDrafts: SettingsSync = ({ inForce }) =>
    config.digest === inForce.configDigest ? [] : [{ type: "ConfigLoaded", ...config }];
  if (by === "cli" && state.activity.hooked) return configDrafts;

  const { settings } = anticipate(state, configDrafts(state), new Date().toISOString()).inForce;
  const { digest, policy } = (yield* loadTeamPolicy(root, settings)) ?? { digest: NO_POLICY, policy: {} };
  const sync: SettingsSync = (newest) =>
    digest === (newest.inForce.policyDigest ?? NO_POLICY)
      ? configDrafts(newest)
      : [...configDrafts(newest), { type: "PolicyLoaded", digest, policy }];
  return sync;
});

export const synced = (state: State, sync: SettingsSync): State =>
  anticipate(state, sync(state), new Date().toISOString());
