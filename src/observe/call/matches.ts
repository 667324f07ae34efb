// Finds the files whose lines a finished search showed.
import * as Effect from "effect/Effect";
import { readSearchOutput, type SearchOutput } from "../../analysis/search-output.ts";
import type { Call } from "../../domain/call.ts";
import type { Search } from "../../domain/classification.ts";
import type { Settings } from "../../domain/config.ts";
import { absolutePath, isInside } from "../../domain/paths.ts";
import { Files, orIfUnreadable } from "../../platform/files.ts";
import { classifyCall } from "./call.ts";
import { type CallSite, expanded, locate } from "./site.ts";

/** Each file that counts is read, and gets a line in the ledger. */
const MOST_FILES = 200;
const MOST_TEXTS_TRIED = 50;

const searchesOf = Effect.fnUntraced(function* (site: CallSite, call: Call, settings: Settings) {
  if (call.command !== undefined) return (yield* classifyCall(call.id, call.command, site, settings)).searches;
  const paths = [...(call.reads ?? []).map(({ path }) => path), ...(call.lists ?? [])];
  return paths.map((path): Search => ({ path: absolutePath(path, site.cwd, site.home), cwd: site.cwd }));
});

const isFile = Effect.fnUntraced(function* (path: string) {
  return (yield* (yield* Files).stat(path).pipe(orIfUnreadable(undefined)))?.isFile() === true;
});

/** A compiler's `a.go:3: undefined: x` has the form of a match, but is no text of that file. */
const holdsAny = Effect.fnUntraced(function* (path: string, texts: ReadonlyArray<string>) {
  if (!(yield* isFile(path))) return false;
  const content = yield* (yield* Files).readText(path).pipe(orIfUnreadable(undefined));
  return content !== undefined && texts.some((text) => content.includes(text));
});

const shownByName = Effect.fnUntraced(function* (home: string, searches: ReadonlyArray<Search>, output: SearchOutput) {
  const folders = [...new Set(searches.map(({ cwd }) => cwd))];
  const shown: Array<string> = [];
  for (const [name, texts] of output.byName) {
    for (const path of folders.map((cwd) => absolutePath(name, cwd, home))) {
      const wasSearched = searches.some((search) => isInside(search.path, path));
      if (wasSearched && (yield* holdsAny(path, texts.slice(0, MOST_TEXTS_TRIED)))) shown.push(path);
    }
    if (shown.length >= MOST_FILES) break;
  }
  return shown;
});

const shownIn = Effect.fnUntraced(function* (home: string, named: ReadonlyArray<Search>, text: string) {
  const output = readSearchOutput(text);
  const searches = yield* expanded(named);
  const byName = yield* shownByName(home, searches, output);
  const others = searches.map(({ path }) => path).filter((path) => !byName.includes(path));
  const unnamed = yield* Effect.filter(others.slice(0, MOST_FILES), (path) => holdsAny(path, output.unnamed));
  return [...byName, ...unnamed];
});

/** Without the output, a file that the search named outright counts, and one among the many of a folder or a glob does not. */
export const filesMatched = Effect.fnUntraced(function* (
  site: CallSite,
  call: Call,
  output: string | undefined,
  settings: Settings,
) {
  const searches = yield* searchesOf(site, call, settings);
  // A tool lists a file, and does not read it, when it is asked only for names or counts.
  const namedOutright = searches.filter(({ glob }) => !glob && call.lists === undefined).map(({ path }) => path);
  const paths =
    output === undefined ? yield* Effect.filter(namedOutright, isFile) : yield* shownIn(site.home, searches, output);
  return yield* Effect.forEach(new Set(paths), (path) => locate(site, path));
});
