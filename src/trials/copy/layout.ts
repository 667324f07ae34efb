import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode } from "../../platform/files.ts";
import { nameOf, onDisk } from "../../platform/names.ts";
import { entriesOf } from "../../observe/tree/listing.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { CACHE_MARKER, ENVIRONMENT_MARKERS, isCache, isPackageFile } from "./kinds.ts";
import { isWithin, CopiedPlaces, reachable, realOrAsWritten } from "./places.ts";

/** A real file or folder, and where it goes. */
export interface CopyItem {
  readonly from: string;
  readonly to: string;
  /** Relative to the working tree. What lies outside it starts with `../`. */
  readonly path: string;
  readonly inEnvironment: boolean;
}

/** These are faults of the copy's disk or of the system. Any other concerns one entry, which has gone or is closed to us. */
const STOPS_THE_COPY = new Set(["", "ENOSPC", "EDQUOT", "EROFS", "EMFILE", "ENFILE", "ENOMEM"]);

export const passOver = (cause: unknown): void => {
  if (STOPS_THE_COPY.has(errorCode(cause))) throw cause;
};

const entriesByName = (folder: string) => new Map(entriesOf(folder).map((entry) => [nameOf(entry.name), entry]));

export const isEnvironment = (folder: string): boolean =>
  ENVIRONMENT_MARKERS.some((marker) => reachable(join(folder, marker)));

/** A link may lead to a whole disk. Past either limit, what it leads to is left out. */
const MOST_OUTSIDE_ENTRIES = 50_000;
export const MOST_DATA_BYTES = 1024 ** 3;

const isTooLarge = (top: string): boolean => {
  const folders = [top];
  let [entries, bytes] = [0, 0];
  for (const folder of folders) {
    for (const [name, entry] of entriesByName(folder)) {
      if (entry.isDirectory() && name !== ".git") folders.push(join(folder, name));
      if (entry.isFile()) bytes += reachable(join(folder, name))?.size ?? 0;
      entries += 1;
      if (entries > MOST_OUTSIDE_ENTRIES || bytes > MOST_DATA_BYTES) return true;
    }
  }
  return false;
};

const withTheirFolders = (paths: Iterable<string>): ReadonlySet<string> => {
  const all = new Set<string>();
  for (const path of paths) {
    for (let above = path; above !== "." && !all.has(above); above = dirname(above)) all.add(above);
  }
  return all;
};

/**
 * Makes the copy's folders and links, and lists the files that go in them. No link leads to a real folder or data
 * file: what a link reaches outside the tree is copied too. Blocking.
 */
export class CopyLayout {
  readonly places = new CopiedPlaces();
  private readonly files: Array<CopyItem> = [];
  private readonly holder: string;
  private readonly root: string;
  /** Copied even if they are named like a cache. */
  private readonly work: ReadonlySet<string>;

  constructor(root: string, folder: string, snapshot: Snapshot) {
    this.root = root;
    this.holder = dirname(folder);
    this.work = withTheirFolders(snapshot.keys());
    this.places.add(root, folder);
  }

  /** The files that were listed since it was last asked. */
  takeFiles(): ReadonlyArray<CopyItem> {
    return this.files.splice(0);
  }

  /** Sockets, FIFOs and devices have no content to copy, and opening one can wait for ever. */
  add(item: CopyItem, type: Pick<fs.Stats, "isFile" | "isDirectory" | "isSymbolicLink">): void {
    try {
      if (type.isFile()) this.files.push(item);
      else if (type.isDirectory()) this.addFolder(item);
      else if (type.isSymbolicLink()) this.addLink(item, nameOf(fs.readlinkSync(onDisk(item.from), "buffer")));
    } catch (cause) {
      passOver(cause);
    }
  }

  addLink({ from, to }: Pick<CopyItem, "from" | "to">, target: string): void {
    const named = resolve(dirname(from), target);
    // After a name, `..` leads to the parent of wherever that name leads, which the text does not show.
    const isPlain = !/[^.]\/\.\.(?:\/|$)/.test(target);
    const staysInCopy = isPlain && this.places.counterpartOf(named) === resolve(dirname(to), target);
    const followed = resolve(target) === named ? target : `${dirname(from)}/${target}`;
    const kind = reachable(named)?.isDirectory() ? "junction" : "file";
    fs.symlinkSync(onDisk(staysInCopy ? target : this.bring(realOrAsWritten(followed))), onDisk(to), kind);
  }

  /** Where a run in the copy finds a real path. One outside the tree is copied beside it. */
  bring(real: string): string {
    const known = this.places.counterpartOf(real);
    if (known !== undefined) return known;
    if (isWithin(real, this.root) || isWithin(real, this.holder)) return this.holder;
    const stats = reachable(real);
    // A program, such as a virtualenv's interpreter, finds its libraries from where it really is.
    const isProgram = stats?.isFile() && (stats.mode & 0o111) !== 0;
    if (isProgram || (stats && !stats.isFile() && !stats.isDirectory())) return real;

    // An installed package finds its dependencies among its neighbours.
    const packages = /^.*?[\\/]node_modules(?=[\\/]|$)/.exec(real)?.[0];
    const from = packages === undefined || isWithin(packages, this.root) ? real : packages;
    const beside = fs.mkdtempSync(join(this.holder, "outside-"));
    const to = join(beside, basename(from));
    if (from !== packages && stats?.isDirectory() && !isEnvironment(from) && isTooLarge(from)) return to;
    this.places.add(from, to);
    const type = reachable(from);
    if (type) this.add({ from, to, path: `../${basename(from)}`, inEnvironment: false }, type);
    return to + real.slice(from.length);
  }

  private addFolder(folder: CopyItem): void {
    const entries = entriesByName(folder.from);
    const inEnvironment = folder.inEnvironment || ENVIRONMENT_MARKERS.some((marker) => entries.has(marker));
    const isTop = folder.path === "" || dirname(folder.path) === "..";
    // uv marks its virtualenvs as caches too.
    const isNeeded = isTop || inEnvironment || this.work.has(folder.path) || isPackageFile(folder.path);
    const isLinkedWorktree = entries.get(".git")?.isFile();
    if (folder.from === this.holder || (!isNeeded && (entries.has(CACHE_MARKER) || isLinkedWorktree))) return;

    fs.mkdirSync(onDisk(folder.to));
    for (const [name, entry] of entries) {
      const path = folder.path === "" ? name : `${folder.path}/${name}`;
      if (name === ".git" || path === ".gravitas" || (isCache(path, name) && !this.work.has(path))) continue;
      this.add({ from: join(folder.from, name), to: join(folder.to, name), path, inEnvironment }, entry);
    }
  }
}
