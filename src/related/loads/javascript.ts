import * as Predicate from "effect/Predicate";
import { isBuiltin } from "node:module";
import { fieldAt, jsonIn } from "../../analysis/manifests.ts";
import { isTestFile } from "../../analysis/weakening/test-files.ts";
import { aliased, type Import, importsIn, specifiersIn } from "../imports.ts";
import { folderOf, folderWith, type Sources } from "../sources.ts";
import { type Loads, named } from "./loader.ts";

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

const COMPUTED_IMPORT =
  /(?<![\w.$])(?:import|require)\s*\(\s*(?![\s)/]|["'][^"'\n]*["']\s*[,)]|`[^`$]*`)|\bimport\.meta\.glob|\brequire\.context/;
/** A test that starts a program or a browser may run any of the project. */
const DRIVES_A_PROGRAM =
  /^(?:(?:node:)?child_process|execa|tinyexec|cross-spawn|zx|shelljs|@playwright\/.*|playwright.*|puppeteer.*|cypress)$/;

const packageNameIn = (specifier: string) => /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;

/** `exists` says whether an import leads to a file of the workspace. */
export const javascriptLoads = (sources: Sources, exists: (module: Import) => boolean) => {
  const ownPackages = new Map<string, Array<string>>();
  const installed = new Set<string>();
  for (const path of named("package.json", sources.paths)) {
    const manifest = jsonIn(sources.textOf(path));
    const name = fieldAt(manifest, "name");
    if (Predicate.isString(name)) ownPackages.set(name, [...(ownPackages.get(name) ?? []), folderOf(path)]);
    for (const list of DEPENDENCY_FIELDS.map((field) => fieldAt(manifest, field)).filter(Predicate.isObject)) {
      for (const [dependency, version] of Object.entries(list)) {
        if (!/^(?:workspace|file|link|portal):/.test(String(version))) installed.add(dependency);
      }
    }
  }

  /** A package's folder, or its build, stands for all of its source. */
  const packagesBehind = (each: Import): Array<string> => {
    const isPackage = sources.has(each.module === "." ? "package.json" : `${each.module}/package.json`);
    if (exists(each) && !isPackage) return [];
    return [folderWith("package.json", `${each.module}/`, sources) ?? ""];
  };

  return (path: string, text: string): Loads => {
    const relative = importsIn(text, path).filter(({ exact }) => exact);
    const bare = specifiersIn(text).filter((specifier) => /^[\w@~#$/][\w@~#$/.:-]*$/.test(specifier));
    const isKnown = (name: string) => ownPackages.has(name) || installed.has(name) || installed.has(`@types/${name}`);
    const aliases = bare.filter((each) => !isBuiltin(each) && !isKnown(packageNameIn(each))).map(aliased);
    return {
      modules: [...relative, ...aliases],
      folders: [
        ...relative.flatMap(packagesBehind),
        ...bare.flatMap((each) => ownPackages.get(packageNameIn(each)) ?? []),
      ],
      anything:
        !aliases.every(exists) ||
        COMPUTED_IMPORT.test(text) ||
        (isTestFile(path) && bare.some((specifier) => DRIVES_A_PROGRAM.test(specifier))),
    };
  };
};
