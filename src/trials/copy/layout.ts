import * as fs from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { sha256 } from "../../domain/digest.ts";
import { linkStatOf } from "../../platform/files.ts";
import { nameOf, onDisk } from "../../platform/names.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { isCargoBuild, productsOf } from "./cargo.ts";
import { type CopyItem, entriesByName, holdsMoreThan, isEnvironment, MOST_DATA_BYTES, passOver } from "./items.ts";
import { CACHE_MARKERS, ENVIRONMENT_MARKERS, isCache, isPackageFile, SELF_CHECKING_CACHES } from "./kinds.ts";
import { isWithin, CopiedPlaces, reachable, realOrAsWritten } from "./places.ts";
import { reopen, type Upkeep } from "./upkeep.ts";

type EntryType = Pick<fs.Stats, "isFile" | "isDirectory" | "isSymbolicLink">;

export interface CopySite {
  readonly root: string;
  readonly folder: string;
  /** Holds the copy, and what is copied beside it. */
  readonly holder: string;
  readonly upkeep: Upkeep;
}

/** A link may lead to a whole disk. Past either limit, what it leads to is left out. */
const MOST_OUTSIDE = { entries: 50_000, bytes: MOST_DATA_BYTES };

const isSameKind = (one: EntryType, other: EntryType) =>
  one.isFile() === other.isFile() &&
  one.isDirectory() === other.isDirectory() &&
  one.isSymbolicLink() === other.isSymbolicLink();

const linkTarget = (path: string) => nameOf(fs.readlinkSync(onDisk(path), "buffer"));

/** The copy's disk may refuse a name that the tree's took. */
const madeFolder = (path: string): boolean => {
  try {
    fs.mkdirSync(onDisk(path));
    return true;
  } catch (cause) {
    passOver(cause);
    return false;
  }
};

const withTheirFolders = (paths: Iterable<string>): ReadonlySet<string> => {
  const all = new Set<string>();
  for (const path of paths) {
    for (let above = path; above !== "." && !all.has(above); above = dirname(above)) all.add(above);
  }
  return all;
};

/**
 * One pass over the tree. It makes the copy's folders and links, removes what the tree lacks, and lists the files that
 * belong there. No link leads to a real folder or data file: what a link reaches outside the tree is copied too. Blocking.
 */
export class CopyLayout {
  readonly places = new CopiedPlaces();
  /** Still to be given to `layFolder`. */
  readonly folders: Array<CopyItem> = [];
  /** Still to be compared and copied. */
  readonly files: Array<CopyItem> = [];
  /** Cargo's build folders in the tree, which the copy does not follow. */
  readonly cargoBuilds: Array<CopyItem> = [];
  readonly site: CopySite;
  private readonly snapshot: Snapshot;
  private work: ReadonlySet<string> | undefined;
  private readonly broughtNames = new Set<string>();

  constructor(site: CopySite, snapshot: Snapshot) {
    this.site = site;
    this.snapshot = snapshot;
    if (isWithin(site.root, site.holder)) this.places.add(site.holder, site.holder);
    this.places.add(site.root, site.folder);
  }

  /** Sockets, FIFOs and devices have no content to copy, and opening one can wait for ever. */
  add(real: CopyItem, type: EntryType, present: EntryType | undefined): void {
    const isThere = present !== undefined && isSameKind(type, present);
    if (present && !(isThere && (type.isFile() || type.isDirectory() || type.isSymbolicLink()))) this.remove(real.to);
    const item = { from: real.from, to: real.to, path: real.path, inEnvironment: real.inEnvironment, isThere };
    try {
      if (type.isFile()) this.files.push(item);
      else if (type.isDirectory()) this.folders.push(item);
      else if (type.isSymbolicLink()) this.addLink(item, linkTarget(item.from));
    } catch (cause) {
      passOver(cause);
      this.remove(item.to);
    }
  }

  addLink({ from, to, isThere }: CopyItem, target: string): void {
    const named = resolve(dirname(from), target);
    // After a name, `..` leads to the parent of wherever that name leads, which the text does not show.
    const isPlain = !/[^.]\/\.\.(?:\/|$)/.test(target);
    const staysInCopy = isPlain && this.places.counterpartOf(named) === resolve(dirname(to), target);
    const followed = resolve(target) === named ? target : `${dirname(from)}/${target}`;
    const inCopy = staysInCopy ? target : this.bring(realOrAsWritten(followed));
    if (isThere && linkTarget(to) === inCopy) return;
    if (isThere) this.remove(to);
    fs.symlinkSync(onDisk(inCopy), onDisk(to), reachable(named)?.isDirectory() ? "junction" : "file");
  }

  /** Where a run in the copy finds a real path. One outside the tree is copied beside it. */
  bring(real: string): string {
    const { root, folder, holder } = this.site;
    const known = this.places.counterpartOf(real);
    if (known !== undefined) return known;
    if (isWithin(real, root) || isWithin(real, holder)) return dirname(folder);
    const stats = reachable(real);
    // A program, such as a virtualenv's interpreter, finds its libraries from where it really is.
    const isProgram = stats?.isFile() && (stats.mode & 0o111) !== 0;
    if (isProgram || (stats && !stats.isFile() && !stats.isDirectory())) return real;

    // An installed package finds its dependencies among its neighbours.
    const packages = /^.*?[\\/]node_modules(?=[\\/]|$)/.exec(real)?.[0];
    const from = packages === undefined || isWithin(packages, root) ? real : packages;
    const name = sha256(from).slice(0, 12);
    const to = join(holder, "outside", name, basename(from));
    const isData = from !== packages && stats?.isDirectory() && !isEnvironment(from);
    const isLeftOut = isData && holdsMoreThan(from, MOST_OUTSIDE);
    this.broughtNames.add(name);
    this.keepOnly(dirname(to), isLeftOut ? [] : [basename(to)]);
    if (isLeftOut) return to;
    this.addOutside(from, to);
    return to + real.slice(from.length);
  }

  /** Copies something from outside the tree to a place whose folder exists. */
  addOutside(from: string, to: string): void {
    const real = realOrAsWritten(from);
    this.places.add(real, to);
    const [type, path] = [reachable(real), `../${basename(from)}`];
    if (type) this.add({ from: real, to, path, inEnvironment: false }, type, linkStatOf(to));
    else this.remove(to);
  }

  /** Makes a folder that has no real counterpart, and clears it of all but these names. */
  keepOnly(folder: string, names: ReadonlyArray<string>): void {
    const stats = linkStatOf(folder);
    if (stats?.isDirectory()) reopen(folder, stats);
    else this.remove(folder);
    fs.mkdirSync(onDisk(folder), { recursive: true });
    for (const name of entriesByName(folder).keys()) if (!names.includes(name)) this.remove(join(folder, name));
  }

  /** Removes what an earlier pass brought from outside, and this one did not. */
  dropUnbrought(): void {
    this.keepOnly(join(this.site.holder, "outside"), [...this.broughtNames]);
  }

  layFolder(folder: CopyItem): void {
    const entries = entriesByName(folder.from);
    const inEnvironment = folder.inEnvironment || ENVIRONMENT_MARKERS.some((marker) => entries.has(marker));
    const isApart = CACHE_MARKERS.some((marker) => entries.has(marker)) || entries.get(".git")?.isFile();
    // uv marks its virtualenvs as caches too.
    if (folder.from === this.site.holder || (isApart && !inEnvironment && !this.isNeeded(folder.path))) {
      if (isCargoBuild(folder.from)) this.cargoBuilds.push(folder);
      return this.dropStranger(folder.to);
    }

    const pathOf = (name: string) => (folder.path === "" ? name : `${folder.path}/${name}`);
    for (const name of entries.keys()) {
      const path = pathOf(name);
      if (name === ".git" || path === ".gravitas" || (isCache(path, name) && !this.isWork(path))) entries.delete(name);
    }
    if (folder.isThere) reopen(folder.to, fs.lstatSync(onDisk(folder.to)));
    else if (!madeFolder(folder.to)) return;
    const present = folder.isThere ? entriesByName(folder.to) : undefined;
    for (const name of present?.keys() ?? []) if (!entries.has(name)) this.dropStranger(folder.to + sep + name);
    for (const [name, entry] of entries) {
      const item = { from: folder.from + sep + name, to: folder.to + sep + name, path: pathOf(name), inEnvironment };
      this.add(item, entry, present?.get(name));
    }
  }

  /** Of what the tree lacks, only those caches stay that notice every change to their sources. */
  private dropStranger(path: string): void {
    const isFolder = linkStatOf(path)?.isDirectory();
    if (isFolder && SELF_CHECKING_CACHES.includes(basename(path))) return;
    for (const each of isFolder && isCargoBuild(path) ? productsOf(path) : [path]) this.remove(each);
  }

  private remove(path: string): void {
    this.site.upkeep.remove(path);
  }

  private isNeeded(path: string): boolean {
    return path === "" || dirname(path) === ".." || isPackageFile(path) || this.isWork(path);
  }

  /** What git sees is copied even if it is named like a cache. */
  private isWork(path: string): boolean {
    this.work ??= withTheirFolders(this.snapshot.keys());
    return this.work.has(path);
  }
}
