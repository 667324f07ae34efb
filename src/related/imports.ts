import { posix } from "node:path";

/** A module as an import names it, with slashes and no extension. An `exact` one starts at the workspace's root. */
interface Import {
  readonly module: string;
  readonly exact: boolean;
}

const FOLDER_ENTRY = /\/(?:index|__init__|mod)$/;
const EXTENSION = /(?:\.d)?\.(?:[cm]?[jt]sx?|vue|svelte|json|s?css|py|rb|php|rs|java|kt|[ch](?:pp)?)$/;

/** The name that imports know a file by. Go imports a folder. */
export const moduleOf = (path: string): string =>
  path.endsWith(".go") ? posix.dirname(path) : path.replace(EXTENSION, "").replace(FOLDER_ENTRY, "");

const beside = (importer: string, specifier: string): Import => ({
  module: moduleOf(posix.join(posix.dirname(importer), specifier)).replace(/\/$/, ""),
  exact: true,
});
const anywhere = (module: string): Import => ({ module: moduleOf(module), exact: false });

const groups = (line: string, pattern: RegExp) => Array.from(line.matchAll(pattern), ([, group = ""]) => group);

const javascript = (line: string, importer: string) =>
  groups(line, /\b(?:from|import|require|mock)\s?\(?["']([^"']+)["']/g).flatMap((specifier) => {
    if (specifier.startsWith(".")) return beside(importer, specifier);
    // A bare name is a package. A path is most often an alias of the project's own.
    return specifier.includes("/") ? anywhere(specifier.replace(/^[@~#$][\w-]*\//, "")) : [];
  });

const python = (line: string, importer: string) => {
  const [, dots = "", from, names] = /^\s*(?:from (\.*)([\w.]*) )?import ([\w., ()]+)/.exec(line) ?? [];
  const imported = groups(names ?? "", /([\w.]+)(?: as \w+)?/g);
  const modules = from === undefined ? imported : [from, ...imported.map((name) => `${from}.${name}`)];
  return modules
    .map((module) => module.replaceAll(".", "/"))
    .map((path) => (dots === "" ? anywhere(path) : beside(importer, `${"../".repeat(dots.length - 1)}./${path}`)));
};

const rust = (line: string, importer: string) => [
  ...groups(line, /\bmod (\w+);/g).flatMap((name) => [
    beside(importer, name),
    anywhere(`${moduleOf(importer)}/${name}`),
  ]),
  // Any step of `use crate::cart::Total` may be the file.
  ...groups(line, /\buse \w+::([^;]+)/g).flatMap((path) => groups(path, /(\w+)/g).map(anywhere)),
];

const qualified = (line: string) =>
  groups(line, /^\s*(?:import|use) (?:static )?([\w.\\]+)/g).map((name) =>
    // The first part is a vendor or an application prefix, which PHP maps to a folder of another name.
    anywhere(name.split(/[.\\]/).slice(1).join("/")),
  );

const quoted = (line: string, importer: string) =>
  groups(line, /\b(?:require|include)\w*[^"']{1,16}["']([^"']+)["']/g).flatMap((path) => [
    beside(importer, path),
    anywhere(path),
  ]);

const go = (line: string) =>
  groups(line, /^(?:import |\t)(?:[\w.]+ )?"([^" ]+\/[^" ]+)"\s*$/g).flatMap((path) =>
    // Where the module's name ends and the folder begins is not written here.
    path.split("/").map((_part, index, parts): Import => ({ module: parts.slice(index).join("/"), exact: true })),
  );

const READERS: ReadonlyArray<readonly [RegExp, (line: string, importer: string) => Array<Import>]> = [
  [/\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/, javascript],
  [/\.pyi?$/, python],
  [/\.rs$/, rust],
  [/\.go$/, go],
  [/\.(?:java|kt|scala)$/, qualified],
  [/\.php$/, (line, importer) => [...qualified(line), ...quoted(line, importer)]],
  [/\.(?:rb|[ch](?:pp)?|cc)$/, quoted],
];

/** Files of one language family have the same number. It is -1 for a file that is not code. */
export const familyOf = (path: string): number => READERS.findIndex(([extension]) => extension.test(path));

/** Longer lines are generated or minified. */
const LONGEST_LINE = 500;

export const importsOn = (line: string, importer: string): Array<Import> =>
  line.length > LONGEST_LINE ? [] : (READERS[familyOf(importer)]?.[1](line, importer) ?? []);

export const refersTo = ({ module, exact }: Import, targetModule: string): boolean =>
  targetModule === module || (!exact && targetModule.endsWith(`/${module}`));
