// Python trusts its bytecode if the source has the same size and the same time in whole seconds. After two edits in one
// second it may run the earlier, and a test would then pass on code that is no longer there.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { Files, namesIn, orIfUnreadable } from "../platform/files.ts";

const dropInFolder = Effect.fnUntraced(function* (root: string, snapshot: Snapshot, folder: string) {
  const files = yield* Files;
  const cache = posix.join(folder, "__pycache__");
  for (const name of yield* namesIn(`${root}/${cache}`)) {
    const source = snapshot.get(posix.join(folder, name.replace(/\..*\.pyc$/, ".py")));
    const path = `${cache}/${name}`;
    if (source === undefined || !name.endsWith(".pyc") || snapshot.has(path)) continue;
    const compiled = yield* files.stat(`${root}/${path}`);
    if (compiled && compiled.mtimeMs <= source.changedAt) yield* files.remove(`${root}/${path}`);
  }
}, orIfUnreadable(undefined));

/** Removes the untracked bytecode that was compiled before its source last changed. */
export const dropStaleBytecode = (root: string, snapshot: Snapshot) => {
  const sources = Array.from(snapshot.keys()).filter((path) => path.endsWith(".py"));
  const folders = new Set(sources.map((path) => posix.dirname(path)));
  return Effect.forEach(folders, (folder) => dropInFolder(root, snapshot, folder), { discard: true });
};
