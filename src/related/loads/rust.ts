import { fieldAt, tomlIn } from "../../analysis/manifests.ts";
import { groups, importsIn } from "../imports.ts";
import { folderOf, folderWith, type Sources } from "../sources.ts";
import { type Loads, named } from "./loader.ts";

/** A crate is compiled whole, so each of its files loads all of it, and the crates that its manifest names. */
export const rustLoads = (sources: Sources) => {
  const manifests = named("Cargo.toml", sources.paths);
  const crates = manifests.map((path) => ({
    folder: folderOf(path),
    name: fieldAt(tomlIn(sources.textOf(path)), "package", "name"),
  }));
  const foldersOfCrate = new Map(
    manifests.map((path) => {
      const words = new Set<unknown>(groups(sources.textOf(path), /([\w-]+)/g));
      return [folderOf(path), crates.filter(({ name }) => words.has(name)).map(({ folder }) => folder)];
    }),
  );

  return (path: string, text: string): Loads => {
    const crate = folderWith("Cargo.toml", path, sources);
    return {
      modules: importsIn(text, path),
      folders: foldersOfCrate.get(crate ?? ""),
      anything: crate === undefined || /#\[path\s*=\s*"\.\./.test(text),
    };
  };
};
