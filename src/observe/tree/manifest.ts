import * as Effect from "effect/Effect";
import { sha256 } from "../../domain/digest.ts";
import { LedgerError } from "../../domain/problem.ts";
import { getObject, putObject } from "../../ledger/objects.ts";
import { cacheOf } from "../../platform/caches.ts";
import { bytesOfName, nameOf } from "../../platform/names.ts";

export interface ManifestEntry {
  readonly mode: "file" | "executable" | "link";
  /** The git blob id of the raw bytes. */
  readonly content: string;
}

/** A tree's files by path, in path order. */
export type Manifest = ReadonlyMap<string, ManifestEntry>;

export const sameEntry = (one: ManifestEntry | undefined, other: ManifestEntry | undefined): boolean =>
  one?.content === other?.content && one?.mode === other?.mode;

// As text, each file is its mode's letter, its 40-digit content id, a space, its path and a NUL.
const MODE_LETTERS = { file: "f", executable: "x", link: "l" } as const;
const MODES: Readonly<Record<string, ManifestEntry["mode"]>> = { f: "file", x: "executable", l: "link" };
const PATH_START = 42;

const entryAt = (text: string, offset: number): ManifestEntry => ({
  mode: MODES[text.charAt(offset)] ?? "file",
  content: text.slice(offset + 1, offset + PATH_START - 1),
});

const RECORDS_PER_PIECE = 500;

/** In pieces, because one long string of small parts keeps every part alive until it is used. */
function* encode(manifest: Manifest, includes: (path: string) => boolean): Generator<Buffer> {
  let [text, records] = ["", 0];
  for (const [path, { mode, content }] of manifest) {
    if (!includes(path)) continue;
    text += `${MODE_LETTERS[mode]}${content} ${path}\0`;
    records += 1;
    if (records % RECORDS_PER_PIECE !== 0) continue;
    yield bytesOfName(text);
    text = "";
  }
  yield bytesOfName(text);
}

export const manifestBytes = (manifest: Manifest, includes: (path: string) => boolean = () => true): Buffer =>
  Buffer.concat([...encode(manifest, includes)]);

/** The digest of the path, mode and content of the files that `includes` picks. */
export const manifestDigest = (manifest: Manifest, includes: (path: string) => boolean): string =>
  sha256(manifestBytes(manifest, includes));

/**
 * Reads a manifest's text in step with paths that are asked for in order. Decoding a large one into a map would cost
 * more than the comparison that it is wanted for. `onPassed` gets the files that nobody asked for.
 */
export const readInStep = (text: string, onPassed?: (path: string, entry: ManifestEntry) => void) => {
  let [offset, index] = [0, 0];
  /** With no path, it passes all that is left. */
  return (path?: string): { readonly entry: ManifestEntry; readonly index: number } | undefined => {
    for (let end = text.indexOf("\0", offset); end !== -1; end = text.indexOf("\0", offset)) {
      const next = text.slice(offset + PATH_START, end);
      const isIt = next === path;
      if (!isIt && path !== undefined && next > path) return undefined;
      const found = { entry: entryAt(text, offset), index };
      offset = end + 1;
      index += 1;
      if (isIt) return found;
      onPassed?.(next, found.entry);
    }
    return undefined;
  };
};

const inPathOrder = (files: ReadonlyMap<string, ManifestEntry>): Manifest => {
  const paths = [...files.keys()];
  const isInOrder = paths.every((path, index) => index === 0 || (paths[index - 1] ?? "") < path);
  return isInOrder ? files : new Map([...files].sort(([one], [other]) => (one < other ? -1 : 1)));
};

export const storeManifest = Effect.fnUntraced(function* (root: string, files: ReadonlyMap<string, ManifestEntry>) {
  const bytes = manifestBytes(inPathOrder(files));
  const digest = sha256(bytes);
  yield* putObject(root, digest, bytes);
  return digest;
});

const loadManifestBytes = Effect.fnUntraced(function* (root: string, digest: string) {
  const bytes = yield* getObject(root, digest, sha256);
  if (bytes) return bytes;
  return yield* new LedgerError({
    message: `The task's baseline, .gravitas/objects/${digest}, is missing or damaged.`,
    next: "With the person's consent, run `gravitas repair`.",
  });
});

export const loadManifestText = (root: string, digest: string) => Effect.map(loadManifestBytes(root, digest), nameOf);

export const parseManifest = (bytes: Buffer): Manifest => {
  const manifest = new Map<string, ManifestEntry>();
  readInStep(nameOf(bytes), (path, entry) => manifest.set(path, entry))();
  return manifest;
};

const decodedManifests = cacheOf<Manifest>(1);

export const loadManifest = Effect.fnUntraced(function* (root: string, digest: string) {
  const decoded = yield* decodedManifests;
  const known = decoded.get(digest);
  if (known) return known;
  const manifest = parseManifest(yield* loadManifestBytes(root, digest));
  decoded.set(digest, manifest);
  return manifest;
});
