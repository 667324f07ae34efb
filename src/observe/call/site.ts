import * as Effect from "effect/Effect";
import type { Stats } from "node:fs";
import { posix } from "node:path";
import picomatch from "picomatch/posix.js";
import type { Zone } from "../../domain/call.ts";
import type { Hook } from "../../domain/hook.ts";
import { unlessEmpty } from "../../domain/primitives.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import { attempt, exists, Files, linkStatOf, orIfUnreadable, realHome, realPath } from "../../platform/files.ts";
import { absolutePath, isInside, type Places, recordedPath, relativeInside, withSlashes } from "../../domain/paths.ts";
import { OWN_PATHS } from "../../policy/rules/protected.ts";
import { walk } from "../tree/listing.ts";

/** Where a call takes place: what a path has to be compared with to find its zone. */
export interface CallSite extends Places {
  readonly cwd: string;
  readonly hook: Pick<Hook, "freeFolders" | "protectedPaths">;
}

interface LocatedPath {
  /** Absolute, as the call spells it and with links resolved. */
  readonly written: string;
  readonly real: string;
  /** In the recorded form. */
  readonly path: string;
  readonly zone: Zone;
  readonly alias: string | undefined;
}

export const siteOf = Effect.fnUntraced(function* (root: string, cwd: string | undefined, hook: CallSite["hook"]) {
  const home = yield* realHome;
  const site: CallSite = { root, home, hook, cwd: cwd ? yield* realPath(absolutePath(cwd, root, home)) : root };
  return site;
});

/** Where the folders and settings of Gravitas and the hosts are, for this user and this conversation. */
const ownPathsAt = Effect.fnUntraced(function* ({ root, home, hook }: CallSite) {
  const { data, state } = userFolders(yield* Environment);
  const named = OWN_PATHS.map((path) => (path.startsWith("~/") ? home + path.slice(1) : `${root}/${path}`));
  const folders = [data, state, ...(hook.protectedPaths ?? [])];
  return [...named, ...(yield* Effect.forEach(folders, (path) => realPath(absolutePath(path, root, home))))];
});

/** The one of those that a path lies in, and those that lie in it. Most desktop file systems ignore letter case. */
export const ownPathsAround = Effect.fnUntraced(function* (site: CallSite, { real, written }: LocatedPath) {
  const spellings = [real.toLowerCase(), written.toLowerCase()];
  const ownPaths = yield* ownPathsAt(site);
  const above = ownPaths.find((own) => spellings.some((path) => isInside(own.toLowerCase(), path)));
  if (above !== undefined) return { partOf: recordedPath(above, site) };

  const below = ownPaths.filter((own) => spellings.some((path) => isInside(path, own.toLowerCase())));
  const held = yield* Effect.filter(below, exists);
  return { holds: unlessEmpty(held.map((own) => recordedPath(own, site))) };
});

const SHARED_TEMP_FOLDERS = ["/tmp", "/private/tmp", "/var/tmp", "/private/var/tmp", "/dev/shm"];

const isFree = Effect.fnUntraced(function* ({ root, home, hook }: CallSite, path: string) {
  const real = (folder: string) => realPath(absolutePath(folder, root, home));
  for (const folder of hook.freeFolders) if (isInside(yield* real(folder), path)) return true;

  const temp = yield* real(withSlashes(userFolders(yield* Environment).temp));
  // A home folder, or a project's own folder, is not throwaway for lying in a temp folder.
  if (isInside(temp, path)) return path !== temp && (isInside(home, temp) || !isInside(home, path));
  return SHARED_TEMP_FOLDERS.some((folder) => {
    const [top] = relativeInside(folder, path)?.split("/") ?? [];
    return top !== undefined && top !== "." && ![root, home].some((kept) => isInside(`${folder}/${top}`, kept));
  });
});

/** With `removes`, the call takes the path away, and so means a link itself and not its target. */
export const locate = Effect.fnUntraced(function* (site: CallSite, sent: string, { removes = false } = {}) {
  const written = absolutePath(sent, site.cwd, site.home);
  const real = removes
    ? posix.join(yield* realPath(posix.dirname(written)), posix.basename(written))
    : yield* realPath(written);
  const alias = written !== real && isInside(site.root, written) ? recordedPath(written, site) : undefined;
  const inZone = (zone: Zone): LocatedPath => ({ written, real, path: recordedPath(real, site), zone, alias });
  if (isInside(site.root, real)) return inZone("workspace");
  return inZone((yield* isFree(site, real)) ? "free" : "outside");
});

const MOST_FILES = 5000;

/** The files at or under a path, or `undefined` when there are too many to vouch for. */
export const filesUnder = (root: string, path: string, skip: (path: string, isFolder: boolean) => boolean) =>
  attempt("list", path, () => {
    const stats = linkStatOf(`${root}/${path}`);
    if (!stats?.isDirectory()) return stats ? [{ path, stats }] : [];
    const files: Array<{ readonly path: string; readonly stats: Stats }> = [];
    for (const file of walk(root, path === "." ? "" : `${path}/`, skip)) {
      const fileStats = linkStatOf(`${root}/${file}`);
      if (fileStats) files.push({ path: file, stats: fileStats });
      if (files.length > MOST_FILES) return undefined;
    }
    return files;
  });

export const MOST_MATCHES = 1000;

/** The existing paths that the shell would expand an absolute pattern to, up to a limit. */
const expandGlob = Effect.fnUntraced(function* (pattern: string) {
  const files = yield* Files;
  const [top = "", ...segments] = pattern.split("/");
  let found = [top];
  for (const segment of segments) {
    const isMatch = /[*?[]/.test(segment) ? picomatch(segment, { noglobstar: true, nonegate: true }) : undefined;
    const next: Array<string> = [];
    for (const folder of found) {
      const listed = isMatch && (yield* files.list(`${folder}/`).pipe(orIfUnreadable(undefined)));
      const names = isMatch ? (listed ?? []).filter((name) => name === segment || isMatch(name)) : [segment];
      for (const name of names) next.push(`${folder}/${name}`);
    }
    found = next.slice(0, MOST_MATCHES);
  }
  return yield* Effect.filter(found, exists);
});

/** Each item once for every path that it names. */
export const expanded = <Item extends { readonly path: string; readonly glob?: boolean }>(items: ReadonlyArray<Item>) =>
  Effect.map(
    Effect.forEach(items, (item) =>
      item.glob
        ? Effect.map(expandGlob(item.path), (paths) => paths.map((path) => ({ ...item, path })))
        : Effect.succeed([item]),
    ),
    (groups) => groups.flat(),
  );
