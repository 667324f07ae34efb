import { posix } from "node:path";

/** A module as an import names it, with slashes and no extension. An `exact` one starts at the workspace's root. */
export interface Import {
  readonly module: string;
  readonly exact: boolean;
}

const FOLDER_ENTRY = /(?:^|\/)(?:index|__init__|mod)$/;
const EXTENSION = /(?:\.d)?\.(?:[cm]?[jt]sx?|vue|svelte|astro|json|s?css|pyi?|rb|php|rs|java|kt|[ch](?:pp)?)$/;

/** The name that imports know a file by. Go imports a folder. */
export const moduleOf = (path: string): string =>
  path.endsWith(".go") ? posix.dirname(path) : path.replace(EXTENSION, "").replace(FOLDER_ENTRY, "") || ".";

const beside = (importer: string, specifier: string): Import => ({
  module: moduleOf(posix.join(posix.dirname(importer), specifier)).replace(/\/$/, ""),
  exact: true,
});
const anywhere = (module: string): Import => ({ module: moduleOf(module), exact: false });

export const groups = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, group = ""]) => group);

const SPECIFIER =
  /\b(?:(?:from|import)\s*|(?:import|require(?:\.resolve)?|(?:import|require)Actual|mock)\s*\(\s*(?:\/\*.*?\*\/\s*)?)["'`]([^"'`\n?]+)["'`?]/g;

/** What JavaScript text imports, as it is written. */
export const specifiersIn = (text: string): Array<string> => groups(text, SPECIFIER);

/** Where an alias such as `@/shop/cart` or `#cart` most often leads. */
export const aliased = (specifier: string): Import => anywhere(specifier.replace(/^[@~#$](?:[\w-]*\/)?/, ""));

const javascript = (text: string, importer: string) =>
  specifiersIn(text).flatMap((specifier) => {
    if (specifier.startsWith(".")) return beside(importer, specifier);
    // A bare name is a package. A path is most often an alias of the project's own.
    return /^#|\//.test(specifier) ? aliased(specifier) : [];
  });

const PYTHON_IMPORT = /(?:^|[:;])[ \t]*(?:from (\.*)([\w.]*) +)?import *(\([^)]*|(?:[\w.,* ]|\\\r?\n)+)/gm;

const python = (text: string, importer: string) =>
  Array.from(text.matchAll(PYTHON_IMPORT)).flatMap(([, dots = "", from, names = ""]) => {
    const imported = groups(names.replace(/#.*/g, ""), /([\w.]+)(?: as \w+)?/g);
    const modules = from === undefined ? imported : [from, ...imported.map((name) => `${from}.${name}`)];
    return modules
      .map((module) => module.replaceAll(".", "/"))
      .map((path) => (dots === "" ? anywhere(path) : beside(importer, `${"../".repeat(dots.length - 1)}./${path}`)));
  });

const rust = (text: string, importer: string) => [
  ...groups(text, /\bmod (\w+);/g).flatMap((name) => [
    beside(importer, name),
    anywhere(`${moduleOf(importer)}/${name}`),
  ]),
  // Any step of `use crate::cart::Total` may be the file.
  ...groups(text, /\buse \w+::([^;]+)/g).flatMap((path) => groups(path, /(\w+)/g).map(anywhere)),
];

const qualified = (text: string) =>
  groups(text, /^[ \t]*(?:import|use) (?:static )?([\w.\\]+)/gm).map((name) =>
    // The first part is a vendor or an application prefix, which PHP maps to a folder of another name.
    anywhere(name.split(/[.\\]/).slice(1).join("/")),
  );

const quoted = (text: string, importer: string) =>
  groups(text, /\b(?:require|include)\w*[^"'\n]{1,16}["']([^"'\n]+)["']/g).flatMap((path) => [
    beside(importer, path),
    anywhere(path),
  ]);

/** The packages that Go text imports. */
export const goImportsIn = (text: string): Array<string> =>
  groups(text, /^(?:import \(?|[ \t]+)(?:[\w.]+ )?"([^" \n]+)"\)?[ \t\r]*(?:\/[/*].*)?$/gm);

const go = (text: string) =>
  goImportsIn(text)
    .filter((path) => path.includes("/"))
    .flatMap((path) =>
      // Where the module's name ends and the folder begins is not written here.
      path.split("/").map((_part, index, parts): Import => ({ module: parts.slice(index).join("/"), exact: true })),
    );

const READERS: ReadonlyArray<readonly [RegExp, (text: string, importer: string) => Array<Import>]> = [
  [/\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/, javascript],
  [/\.pyi?$/, python],
  [/\.rs$/, rust],
  [/\.go$/, go],
  [/\.(?:java|kt|scala)$/, qualified],
  [/\.php$/, (text, importer) => [...qualified(text), ...quoted(text, importer)]],
  [/\.(?:rb|[ch](?:pp)?|cc)$/, quoted],
];

/** Files of one language family have the same number. It is -1 for a file that is not code. */
export const familyOf = (path: string): number => READERS.findIndex(([extension]) => extension.test(path));

export const importsIn = (text: string, importer: string): Array<Import> =>
  READERS[familyOf(importer)]?.[1](text, importer) ?? [];

/** Longer lines are generated or minified. */
const LONGEST_LINE = 500;

export const importsOn = (line: string, importer: string): Array<Import> =>
  line.length > LONGEST_LINE ? [] : importsIn(line, importer);

export const refersTo = ({ module, exact }: Import, targetModule: string): boolean =>
  targetModule === module || (!exact && targetModule.endsWith(`/${module}`));
