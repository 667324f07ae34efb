import * as Effect from "effect/Effect";
import { posix } from "node:path";
import picomatch from "picomatch/posix.js";
import type { Zone } from "../../domain/call.ts";
import { HOOK_SETTINGS } from "../../domain/hook-settings.ts";
import type { Hook } from "../../domain/hook.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import { Files, realHome, realPath } from "../../platform/files.ts";
import { absolutePath, isInside, type Places, recordedPath, relativeInside, withSlashes } from "../../domain/paths.ts";

/** Where a call takes place: what a path has to be compared with to find its zone. */
export interface Site extends Places {
  readonly cwd: string;
  readonly hook: Pick<Hook, "freeFolders" | "protectedPaths">;
}

export interface Located {
  /** The real, absolute path. */
  readonly real: string;
  readonly path: string;
  readonly zone: Zone;
  readonly alias: string | undefined;
}

export const siteOf = Effect.fnUntraced(function* (root: string, cwd: string | undefined, hook: Site["hook"]) {
  const home = yield* realHome;
  const site: Site = { root, home, hook, cwd: cwd ? yield* realPath(absolutePath(cwd, root, home)) : root };
  return site;
});

const PROTECTED = [".gravitas", ".git/info/exclude", ...HOOK_SETTINGS];

const protectedPaths = Effect.fnUntraced(function* ({ root, home, hook }: Site) {
  const { data, state } = userFolders(yield* Environment);
  const own = yield* Effect.forEach([data, state, ...(hook.protectedPaths ?? [])], (path) =>
    realPath(absolutePath(path, root, home)),
  );
  return [...own, ...PROTECTED.map((path) => (path.startsWith("~/") ? home + path.slice(1) : `${root}/${path}`))];
});

/** Letter case is ignored, since on most desktop file systems `.Gravitas` is the same folder. */
const isProtected = Effect.fnUntraced(function* (site: Site, paths: ReadonlyArray<string>, removes: boolean) {
  const candidates = paths.map((path) => path.toLowerCase());
  if (paths.some((path) => /(?:^|\/)\.gravitas(?:\/|$)/i.test(relativeInside(site.root, path) ?? path))) return true;
  const files = yield* Files;
  for (const guarded of yield* protectedPaths(site)) {
    const lowered = guarded.toLowerCase();
    if (candidates.some((path) => isInside(lowered, path))) return true;
    if (removes && candidates.some((path) => isInside(path, lowered)) && (yield* files.stat(guarded))) return true;
  }
  return false;
});

const SHARED_TEMP_FOLDERS = ["/tmp", "/private/tmp", "/var/tmp", "/private/var/tmp", "/dev/shm"];

const isFree = Effect.fnUntraced(function* ({ root, home, hook }: Site, path: string) {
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

interface Intent {
  /** The call changes what is there. Reading a protected file is anyone's right. */
  readonly writes?: boolean;
  /** It takes the path away: a link itself and not its target, and a folder with all that it holds. */
  readonly removes?: boolean;
}

export const locate = Effect.fnUntraced(function* (
  site: Site,
  sent: string,
  { writes = false, removes = false }: Intent = {},
) {
  const written = absolutePath(sent, site.cwd, site.home);
  const real = removes
    ? posix.join(yield* realPath(posix.dirname(written)), posix.basename(written))
    : yield* realPath(written);
  const path = recordedPath(real, site);
  const alias = written !== real && isInside(site.root, written) ? recordedPath(written, site) : undefined;
  const located = (zone: Zone): Located => ({ real, path, zone, alias });

  if (writes && (yield* isProtected(site, [real, written], removes))) return located("protected");
  if (isInside(site.root, real)) return located("workspace");
  return located((yield* isFree(site, real)) ? "free" : "outside");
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
      const listed = isMatch && (yield* Effect.orElseSucceed(files.list(`${folder}/`), () => undefined));
      const names = isMatch ? (listed ?? []).filter((name) => name === segment || isMatch(name)) : [segment];
      for (const name of names) next.push(`${folder}/${name}`);
    }
    found = next.slice(0, MOST_MATCHES);
  }
  return yield* Effect.filter(found, (path) => Effect.map(files.stat(path), Boolean));
});

/** Each item once for every path that it names. */
export const expanded = <Item extends { readonly path: string; readonly glob?: boolean | undefined }>(
  items: ReadonlyArray<Item>,
) =>
  Effect.map(
    Effect.forEach(items, (item) =>
      item.glob
        ? Effect.map(expandGlob(item.path), (paths) => paths.map((path) => ({ ...item, path })))
        : Effect.succeed([item]),
    ),
    (groups) => groups.flat(),
  );
