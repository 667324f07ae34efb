// Source that ends the process can end a test script before its assertions, and with success.
import * as Effect from "effect/Effect";
import { probesAtLines } from "../analysis/code/probes.ts";
import { assertionsIn } from "../analysis/tests/suite.ts";
import type { LineNote } from "../domain/verdict.ts";
import { together } from "./lab.ts";
import { placeMarkers } from "./markers.ts";
import { probesOf, type Reach } from "./reach.ts";
import type { Setting } from "./setting.ts";

/** Marks the related tests' assertions, and looks for one that runs without the change and not with it. */
export const tryEarlyExits = Effect.fnUntraced(function* (setting: Setting, reach: Reach) {
  const { lab, change, nearFiles } = setting;
  const [exit] = change.source.flatMap((file) =>
    probesOf(file)
      .filter((probe) => probe.exits && reach.reached.has(probe))
      .map(({ line }) => ({ path: file.path, line })),
  );
  if (exit === undefined) return [];

  const marked = nearFiles
    .filter(({ tree }) => !change.oldSource.has(tree.path))
    .map(({ tree }) => ({
      tree,
      probes: probesAtLines(
        tree,
        assertionsIn(tree).map(({ line }) => line),
      ),
    }));
  const markers = yield* placeMarkers(lab, marked);
  for (const { check, way } of reach.reachings) {
    yield* setting.announce(`whether ${check.validator.id} still gets to its assertions`);
    yield* check.run(together(change.oldSource, markers.edits), way);
    const before = yield* markers.take;
    const { passed } = yield* check.run(markers.edits, way);
    const now = yield* markers.take;
    const cutShort = marked.find(({ probes }) => probes.some((probe) => before.has(probe) && !now.has(probe)));
    const endsAtOnce = marked.find(({ probes }) => probes.length > 0 && now.size === 0);
    const file = passed ? (cutShort ?? endsAtOnce) : undefined;
    if (file)
      return [{ ...exit, message: `ends the process before the assertions of ${file.tree.path}` } satisfies LineNote];
  }
  return [];
});
