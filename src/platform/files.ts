import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { limits } from "../domain/limits.ts";
import { withSlashes } from "../domain/paths.ts";
import { FileError, messageOf } from "../domain/problem.ts";
import { Environment, userFolders } from "./environment.ts";
import { nameOf, onDisk } from "./names.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"]);

export const errorCode = (cause: unknown): string => (cause as NodeJS.ErrnoException | undefined)?.code ?? "";

/** The system will not let this user look. macOS says EPERM for a folder that its privacy settings guard. */
export const isForbidden = (cause: unknown): boolean => ["EACCES", "EPERM"].includes(errorCode(cause));

const orAbsent = <A>(read: () => A): A | undefined => {
  try {
    return read();
  } catch (cause) {
    if (ABSENT.has(errorCode(cause))) return undefined;
    throw cause;
  }
};

/** Runs blocking file work, and turns what it throws into an error that names the path. */
export const attempt = <A>(verb: string, path: string, work: () => A): Effect.Effect<A, FileError> =>
  Effect.try({
    try: work,
    catch: (cause) =>
      cause instanceof FileError
        ? cause
        : new FileError({
            message: `Could not ${verb} ${path}: ${messageOf(cause)}.`,
            next: "Check that the path is accessible and that the disk has room, then try again.",
          }),
  });

/** Honours a UTF-8 or UTF-16 byte order mark. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes, "utf-8");

export const statOf = (path: string): fs.Stats | undefined =>
  orAbsent(() => fs.statSync(onDisk(path), { throwIfNoEntry: false }));

export const linkStatOf = (path: string): fs.Stats | undefined =>
  orAbsent(() => fs.lstatSync(onDisk(path), { throwIfNoEntry: false }));

export const isReadable = (path: string): boolean => {
  try {
    fs.accessSync(onDisk(path), fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
};

/** Differs whenever the file may have changed. */
export const stampOf = (stats: Pick<fs.Stats, "size" | "mtimeMs" | "ctimeMs" | "ino"> | undefined): string =>
  stats === undefined ? "absent" : `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;

/** A file may change again within one tick of its file system's clock, and keep its stamp. */
export const stampIsSettled = ({ ctimeMs }: Pick<fs.Stats, "ctimeMs">, now: number): boolean =>
  now - ctimeMs > (ctimeMs % 1000 === 0 ? 2000 : 20);

const MOST_LINKS = 40;

export const realPathOf = (path: string, linksFollowed = 0): string => {
  const stats = linkStatOf(path);
  const real = stats && orAbsent(() => nameOf(fs.realpathSync.native(onDisk(path), "buffer")));
  if (real !== undefined) return real;
  const parent = dirname(path);
  if (parent === path) return path;
  // A write through a dangling link creates the link's target.
  if (stats?.isSymbolicLink() && linksFollowed < MOST_LINKS) {
    const target = nameOf(fs.readlinkSync(onDisk(path), "buffer"));
    return realPathOf(resolve(realPathOf(parent), target), linksFollowed + 1);
  }
  return join(realPathOf(parent, linksFollowed), basename(path));
};

const readBytes = (path: string, mostBytes: number): Buffer | undefined => {
  const stats = statOf(path);
  if (stats === undefined) return undefined;
  if (!stats.isFile()) throw new FileError({ message: `${path} is not a file.`, next: "Replace it with a file." });
  if (stats.size > mostBytes) {
    const message = `${path} is ${stats.size} bytes, over the limit of ${mostBytes / 1024 / 1024} MiB.`;
    throw new FileError({ message, next: "Make it smaller." });
  }
  return orAbsent(() => fs.readFileSync(onDisk(path)));
};

const readEnd = (path: string, end: "head" | "tail", mostBytes: number): string | undefined => {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  const bytes = Buffer.alloc(Math.min(stats.size, mostBytes));
  const position = end === "head" ? 0 : stats.size - bytes.length;
  const descriptor = fs.openSync(path, "r");
  try {
    return bytes.toString("utf8", 0, fs.readSync(descriptor, bytes, { position }));
  } finally {
    fs.closeSync(descriptor);
  }
};

/** Every reader gives `undefined` for a path that is not there. */
export const nodeFiles = {
  stat: (path: string) => attempt("inspect", path, () => statOf(path)),
  /** Resolves symbolic links. A path that does not exist yet hangs off its deepest existing ancestor. */
  realPath: (path: string) => attempt("resolve", path, () => realPathOf(path)),
  list: (folder: string) =>
    attempt("list", folder, () => orAbsent(() => fs.readdirSync(onDisk(folder), "buffer").map(nameOf))),
  readBytes: (path: string, mostBytes = Infinity) => attempt("read", path, () => readBytes(path, mostBytes)),
  readText: (path: string, mostBytes: number = limits.settingsBytes) =>
    attempt("read", path, () => {
      const bytes = readBytes(path, mostBytes);
      return bytes && decodeText(bytes);
    }),
  readEnd: (path: string, end: "head" | "tail", mostBytes: number) =>
    attempt("read", path, () => readEnd(path, end, mostBytes)),
  /** Atomic. It makes missing folders, and keeps an existing file's mode unless given one. */
  write: (path: string, content: string | Buffer, options: { mode?: number; fsync?: boolean } = {}) =>
    attempt("write", path, () => {
      fs.mkdirSync(dirname(path), { recursive: true, mode: options.mode === 0o600 ? 0o700 : 0o777 });
      writeFileAtomic.sync(path, content, { ...options });
    }),
  remove: (path: string) => attempt("remove", path, () => fs.rmSync(path, { recursive: true, force: true })),
};

/**
 * Blocking file access. A hook makes a few dozen small calls, and a trip through the thread pool for each would cost
 * more than the rest of its work. Commands that copy trees or stream use Effect's `FileSystem`.
 */
export class Files extends Context.Service<Files, typeof nodeFiles>()("gravitas/Files") {}

/** For a file that the work can do without. Any other kind of failure still is one. */
export const orIfUnreadable =
  <const B>(fallback: B) =>
  <A, E, R>(work: Effect.Effect<A, E | FileError, R>) =>
    Effect.catchTag(work, "FileError", () => Effect.succeed(fallback)) as Effect.Effect<
      A | B,
      Exclude<E, FileError>,
      R
    >;

export const exists = (path: string) => Files.use((files) => Effect.map(files.stat(path), Boolean));

/** A file that is not there is empty. */
export const textAt = (path: string, mostBytes?: number) =>
  Files.use((files) => Effect.map(files.readText(path, mostBytes), (text) => text ?? ""));

/** A folder that is not there is empty. */
export const namesIn = (folder: string) => Files.use((files) => Effect.map(files.list(folder), (names) => names ?? []));

/** `Files.realPath`, with forward slashes. */
export const realPath = (path: string) => Files.use((files) => Effect.map(files.realPath(path), withSlashes));

/** The user's home folder, as a real path. */
export const realHome = Environment.use((variables) => realPath(userFolders(variables).home));

/** For one hook, which asks after the same few paths many times and is over in a moment. */
export const withPathsResolvedOnce = <A, E, R>(work: Effect.Effect<A, E, R>) =>
  Effect.flatMap(Files, (files) => {
    const resolved = new Map<string, string>();
    const resolveOnce = (path: string) =>
      Effect.tap(files.realPath(path), (real) => Effect.succeed(resolved.set(path, real)));
    const realPath = (path: string) => {
      const real = resolved.get(path);
      return real === undefined ? resolveOnce(path) : Effect.succeed(real);
    };
    return Effect.provideService(work, Files, { ...files, realPath });
  });
