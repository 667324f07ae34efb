// Who may load whom, read from the text of every file.
import { posix } from "node:path";
import { familyOf, groups, type Import, moduleOf, refersTo } from "../imports.ts";
import { holdsTests, type Sources } from "../sources.ts";
import { isTestFile } from "../../analysis/weakening/test-files.ts";
import { goLoads } from "./go.ts";
import { javascriptLoads } from "./javascript.ts";
import type { Loads } from "./loader.ts";
import { pythonLoads } from "./python.ts";
import { rustLoads } from "./rust.ts";

type Reader = (sources: Sources, exists: (module: Import) => boolean) => (path: string, text: string) => Loads;

/** The languages in which a file has to name what it uses. Java, Ruby and PHP find classes by themselves. */
const READERS = new Map<number, Reader>([
  [familyOf(".js"), javascriptLoads],
  [familyOf(".py"), pythonLoads],
  [familyOf(".go"), goLoads],
  [familyOf(".rs"), rustLoads],
]);

export const isTraceable = (path: string): boolean => READERS.has(familyOf(path));

/** The end of a string that may name a file, as for a worker, a script or a fixture. */
const FILE_NAME = /["'`/]([^"'`/\\\n]{1,100}\.\w{1,10})(?=["'`?])/g;

/** It names files for many reasons, such as to bundle them or to leave them out of a report. */
export const isConfig = (path: string): boolean => /\.config\.\w+$/.test(path);

const multimap = <Value>() => {
  const lists = new Map<string, Array<Value>>();
  return {
    add: (key: string, value: Value) => void (lists.get(key)?.push(value) ?? lists.set(key, [value])),
    at: (key: string): ReadonlyArray<Value> => lists.get(key) ?? [],
  };
};

/** Each folder above the path, from the top. */
const foldersAbove = (path: string) => [
  "",
  ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1)),
];

/** `gone` are files that were deleted, which others may still import. */
export const loadGraph = (sources: Sources, gone: ReadonlyArray<string>) => {
  const modules = multimap<string>();
  for (const module of [...sources.paths, ...gone].map(moduleOf)) modules.add(posix.basename(module), module);
  const exists = (each: Import) => modules.at(posix.basename(each.module)).some((module) => refersTo(each, module));
  const readers = new Map(Array.from(READERS, ([family, reader]) => [family, reader(sources, exists)]));

  const importers = multimap<{ readonly path: string; readonly imported: Import }>();
  const [folderUsers, namers] = [multimap<string>(), multimap<string>()];
  const loadingAnything: Array<string> = [];
  for (const path of sources.paths) {
    const read = readers.get(familyOf(path));
    if (read === undefined) continue;
    const text = sources.textOf(path);
    const { modules: imports = [], folders = [], anything } = read(path, text);
    for (const imported of imports) importers.add(posix.basename(imported.module), { path, imported });
    for (const folder of new Set(folders)) folderUsers.add(folder, path);
    // An import's own text is not taken for the name of every file that is called the same.
    const importedNames = new Set(imports.map(({ module }) => posix.basename(module)));
    for (const name of new Set(isConfig(path) ? [] : groups(text, FILE_NAME))) {
      if (!importedNames.has(moduleOf(name)) && moduleOf(name) !== ".") namers.add(name, path);
    }
    if (anything) loadingAnything.push(path);
  }

  const importersOf = (path: string) => {
    const module = moduleOf(path);
    // Go's test files belong to their package, yet only its other tests can see them.
    const canSee = (user: string) =>
      !path.endsWith("_test.go") || (user.endsWith("_test.go") && moduleOf(user) === module);
    return importers
      .at(posix.basename(module))
      .filter(({ path: user, imported }) => refersTo(imported, module) && canSee(user))
      .map(({ path: user }) => user);
  };

  /** The files, with all that may load one of them through any number of others. */
  const withUsers = (paths: ReadonlyArray<string>): ReadonlySet<string> => {
    const reached = new Set(paths);
    const seenFolders = new Set<string>();
    for (const path of reached) {
      const isInNoPackage = isTestFile(path) && holdsTests(path, sources);
      const folders = isInNoPackage ? [] : foldersAbove(path).filter((folder) => !seenFolders.has(folder));
      for (const folder of folders) seenFolders.add(folder);
      const users = [importersOf(path), namers.at(posix.basename(path)), ...folders.map(folderUsers.at)];
      for (const user of users.flat()) reached.add(user);
    }
    return reached;
  };

  return { withUsers, loadingAnything };
};
