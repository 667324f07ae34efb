import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Settings } from "../../domain/config.ts";
import { sha256 } from "../../domain/digest.ts";
import type { Problem } from "../../domain/problem.ts";
import type { TeamPolicy } from "../../domain/team-policy.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import { Files, stampIsSettled, stampOf } from "../../platform/files.ts";
import type { Platform } from "../../platform/node.ts";
import { type Entry, joinStamps, recall, remember } from "./cache.ts";
import { enforcesRails, wardPlaces } from "./places.ts";
import { teamVariables } from "./variables.ts";

const withDigest = (policy: TeamPolicy | undefined) => policy && { digest: sha256(JSON.stringify(policy)), policy };

/** Reads the policy, and notes every path that this looks at. */
const readWatching = Effect.fnUntraced(function* (root: string, settings: Settings, now: number) {
  const files = yield* Files;
  const stamps = new Map<string, string>();
  // A path is stamped before it is read, so a write in between shows on the next hook.
  const stat = (path: string) =>
    Effect.map(files.stat(path), (stats) => {
      if (!stamps.has(path)) stamps.set(path, !stats || stampIsSettled(stats, now) ? stampOf(stats) : "just written");
      return stats;
    });
  const { readTeamPolicy } = yield* Effect.promise(() => import("./read.ts"));
  const { policy, idle } = yield* readTeamPolicy(root, settings).pipe(Effect.provideService(Files, { ...files, stat }));
  const idlePaths = new Set(idle);
  return {
    loaded: withDigest(policy),
    decisive: joinStamps([...stamps].filter(([path]) => !idlePaths.has(path))),
    idle: joinStamps([...stamps].filter(([path]) => idlePaths.has(path))),
  };
});

const load = Effect.fnUntraced(function* (root: string, settings: Settings) {
  const [variables, files] = [yield* Environment, yield* Files];
  if (!settings.requireWard && !enforcesRails(variables)) {
    const wards = yield* Effect.forEach(wardPlaces(root, variables), files.stat);
    if (!wards.some(Boolean)) return undefined;
  }

  const now = yield* Clock.currentTimeMillis;
  const key = JSON.stringify([
    settings.requireWard,
    userFolders(variables).home,
    teamVariables.map((name) => variables[name]),
  ]);
  const known = yield* recall(root, key, now);
  if (known) return known.loaded;
  const entry = { key, ...(yield* readWatching(root, settings, now)) };
  // A fault may be a passing one, which no stamp would show to have passed.
  if (entry.loaded?.policy.broken === undefined) yield* remember(root, entry, now);
  return entry.loaded;
});

/** The policy that applies in a workspace, or `undefined` when there is none. A fault is `policy.broken`. */
export const loadTeamPolicy = (root: string, settings: Settings): Effect.Effect<Entry["loaded"], never, Platform> =>
  Effect.catch(load(root, settings), ({ message }: Problem) => Effect.succeed(withDigest({ broken: message })));
