import * as Effect from "effect/Effect";
import { earlierContents } from "../observe/tree/baseline.ts";
import type { ChangeSince } from "../observe/tree/changes.ts";
import type { Edits, Version } from "./lab.ts";

/** The edits that undo these changes. A file whose earlier content is no longer to be had is left out. */
export const undoing = Effect.fnUntraced(function* (root: string, changes: ReadonlyArray<ChangeSince>) {
  const earlier = yield* earlierContents(root, changes);
  const undoable = changes.filter(({ path, before }) => before === undefined || earlier.has(path));
  const edits: Edits = new Map<string, Version>(
    undoable.map(({ path, before }) => [path, { bytes: earlier.get(path), mode: before?.mode }]),
  );
  return edits;
});
