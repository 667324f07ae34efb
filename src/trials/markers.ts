import * as Effect from "effect/Effect";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { withMarkers } from "../analysis/code/markers.ts";
import type { Probe } from "../analysis/code/probes.ts";
import type { SyntaxTree } from "../analysis/syntax/tree.ts";
import { Files, textAt } from "../platform/files.ts";
import { type Edits, type Lab, written } from "./lab.ts";

export interface MarkedFile {
  readonly tree: SyntaxTree;
  readonly probes: ReadonlyArray<Probe>;
}

/** Puts a marker at each probe. `take` gives the probes that were reached since it was last asked. */
export const placeMarkers = Effect.fnUntraced(function* (lab: Lab, files: ReadonlyArray<MarkedFile>) {
  // A new name makes new source, for which no runner or build has a cached result.
  const sink = join((yield* lab.copy).scratch, `reached-${randomUUID()}`);
  const probes: Array<Probe> = [];
  const marked = files.flatMap(({ tree, probes: own }) => {
    const marks = own.map((probe) => ({ probe, id: probes.push(probe) - 1 }));
    return marks.length === 0 ? [] : withMarkers(tree, marks, sink);
  });
  const edits: Edits = new Map(marked.map(({ path, text }) => [path, written(text)]));

  const take = Effect.gen(function* () {
    const ids = (yield* textAt(sink, Infinity)).split("\n").filter((id) => id !== "");
    yield* (yield* Files).remove(sink);
    return new Set(ids.flatMap((id) => probes[Number(id)] ?? []));
  });
  return { edits, take };
});
