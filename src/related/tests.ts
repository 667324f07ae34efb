import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { readFileSync } from "node:fs";
import { SMALL_FILE_BYTES } from "../domain/limits.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { decodeText } from "../platform/files.ts";
import { onDisk } from "../platform/names.ts";
import { nearTestsIn } from "./near.ts";
import { reachingTestsIn } from "./reaching.ts";
import { holdsTests, type Sources } from "./sources.ts";

/** Reads a file when it is first asked for. Blocking, since thousands of trips through the thread pool cost far more. */
const sourcesAt = (root: string, snapshot: Snapshot): Sources => {
  const texts = new Map<string, string>();
  const read = (path: string) => {
    const file = snapshot.get(path);
    if (file === undefined || file.mode === "link" || file.size > SMALL_FILE_BYTES) return "";
    return Result.getOrElse(
      Result.try(() => decodeText(readFileSync(onDisk(`${root}/${path}`)))),
      () => "",
    );
  };
  const textOf = (path: string) => {
    const text = texts.get(path) ?? read(path);
    texts.set(path, text);
    return text;
  };
  return { paths: [...snapshot.keys()], has: (path) => snapshot.has(path), textOf };
};

/** A few test files that the change most likely concerns, best guess first. `names` are the functions that changed. */
export const nearTests = (
  root: string,
  snapshot: Snapshot,
  changed: ReadonlyArray<string>,
  names: ReadonlyArray<string>,
) => Effect.sync(() => nearTestsIn(sourcesAt(root, snapshot), changed, names));

/** Every test file that can load a changed file, or `undefined` where that cannot be told. */
export const relatedTests = (root: string, snapshot: Snapshot, changed: ReadonlyArray<string>) =>
  Effect.sync(() => reachingTestsIn(sourcesAt(root, snapshot), changed));

/** The test files among those that `includes` picks. */
export const allTests = (root: string, snapshot: Snapshot, includes: (path: string) => boolean) =>
  Effect.sync(() => {
    const sources = sourcesAt(root, snapshot);
    return sources.paths.filter((path) => includes(path) && holdsTests(path, sources));
  });

/** Gives a function that finds, among the files that `includes` picks, those that hold a text. */
export const filesNaming = (root: string, snapshot: Snapshot, includes: (path: string) => boolean) =>
  Effect.sync(() => {
    const { paths, textOf } = sourcesAt(root, snapshot);
    const picked = paths.filter(includes);
    return (text: string) => picked.filter((path) => textOf(path).includes(text));
  });
