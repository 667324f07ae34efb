import * as Effect from "effect/Effect";
import type { Stats } from "node:fs";
import { hasTimesOfGenerated } from "../../policy/ownership.ts";
import type { State } from "../../projections/state.ts";
import { loadManifest } from "../tree/manifest.ts";

/**
 * Whether a file of the workspace seems to be what one of the session's commands generated. Rewriting a file by way of
 * a temporary one gives it a new birth time, so the baseline has to lack it too.
 */
export const seemsGenerated = Effect.fnUntraced(
  function* (root: string, state: State, path: string, stats: Stats | undefined) {
    if (state.task === undefined || !stats?.isFile()) return false;
    if (!hasTimesOfGenerated(state, path, stats.birthtimeMs, stats.ctimeMs)) return false;
    return !(yield* loadManifest(root, state.task.baseline.tree)).has(path);
  },
  Effect.catchTag("LedgerError", () => Effect.succeed(false)),
);
