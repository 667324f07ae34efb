// Cargo's build folder. The copy has its own, which starts from the dependencies that the real one has compiled.
import * as fs from "node:fs";
import { join } from "node:path";
import { fieldAt, tomlIn } from "../../analysis/manifests.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { userFolders, type Variables } from "../../platform/environment.ts";
import { decodeText } from "../../platform/files.ts";
import { foldersAbove } from "./above.ts";
import { entriesByName } from "./items.ts";
import { CARGO_MARKER } from "./kinds.ts";
import { reachable } from "./places.ts";

export const isCargoBuild = (folder: string): boolean => reachable(join(folder, CARGO_MARKER)) !== undefined;

/** Where the copy builds when the tree's build folder lies outside it. */
export const cargoOutputIn = (holder: string): string => join(holder, "cargo-output");

export const cargoManifestsIn = (snapshot: Snapshot): Array<string> =>
  [...snapshot.keys()].filter((path) => path === "Cargo.toml" || path.endsWith("/Cargo.toml"));

const tomlAt = (path: string): unknown =>
  reachable(path)?.isFile() ? tomlIn(decodeText(fs.readFileSync(path))) : undefined;

/** Whether Cargo's settings send the tree's builds to a folder outside it. Blocking. */
export const sharesCargoBuilds = (root: string, variables: Variables): boolean => {
  const foldersSetIn = (settings: string) =>
    ["config.toml", "config"]
      .map((name) => tomlAt(join(settings, name)))
      .flatMap((config) => ["target-dir", "build-dir"].flatMap((key) => fieldAt(config, "build", key) ?? []));
  const cargoHome = variables.CARGO_HOME ?? join(userFolders(variables).home, ".cargo");
  const above = [cargoHome, ...foldersAbove(root).map((folder) => join(folder, ".cargo"))];
  const leavesTheTree = (folder: unknown) => /^(?:[/\\{]|\.\.|\w:)/.test(String(folder));
  return above.flatMap(foldersSetIn).length > 0 || foldersSetIn(join(root, ".cargo")).some(leavesTheTree);
};

const FINGERPRINTS = ".fingerprint";
/** Fingerprints come first, since Cargo writes one only when its output is whole. */
const COMPILED = [FINGERPRINTS, "build", "deps"];

/**
 * What a run could use from a build folder without asking Cargo whether it is stale: finished programs, and whatever
 * else was left there. Cargo links its programs into place again at no cost. Blocking.
 */
export const productsOf = (folder: string, depth = 0): Array<string> =>
  [...entriesByName(folder)].flatMap(([name, entry]) => {
    const path = join(folder, name);
    if (!entry.isDirectory()) return name === CARGO_MARKER || name === "CACHEDIR.TAG" ? [] : [path];
    if (depth > 0 && [...COMPILED, "incremental"].includes(name)) return [];
    // A profile's folder lies at the top, or in that of a target platform.
    return depth < 2 && name !== "tmp" && name !== "doc" ? productsOf(path, depth + 1) : [path];
  });

const UNIT = /^(.+)-([0-9a-f]{16})(?:\.|$)/;

/**
 * The compiled dependencies in a real build folder, in the order in which to copy them. The tree's own crates are left
 * out: Cargo would take them for fresh, and they hold the real tree's path. Blocking.
 */
export const dependenciesIn = (build: string, root: string, snapshot: Snapshot): Array<Array<string>> => {
  const own = new Set(cargoManifestsIn(snapshot).map((path) => fieldAt(tomlAt(join(root, path)), "package", "name")));
  const namesIn = (part: string) => [...entriesByName(join(build, "debug", part)).keys()];
  const units = namesIn(FINGERPRINTS).map((name) => UNIT.exec(name) ?? []);
  const wanted = new Set(units.filter(([, crate]) => crate !== undefined && !own.has(crate)).map(([, , hash]) => hash));
  return COMPILED.map((part) =>
    namesIn(part)
      .filter((name) => wanted.has(UNIT.exec(name)?.[2]) && !name.endsWith(".d"))
      .map((name) => `debug/${part}/${name}`),
  );
};
