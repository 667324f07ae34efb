import { posix } from "node:path";
import { isRunnerConfig } from "../analysis/weakening/runner-config.ts";
import { isTestFile } from "../analysis/weakening/test-files.ts";
import type { Mention } from "../discovery/mentions.ts";
import { familyOf, importsIn, importsOn, moduleOf, refersTo } from "./imports.ts";

const WEIGHTS = {
  "covers-target": 3,
  "imports-target": 3,
  "imported-by-target": 2,
  "references-symbol": 2,
  "co-changed": 2,
  "configures-target": 1,
  "same-directory": 1,
  "second-hop": 1,
} as const;
type Reason = keyof typeof WEIGHTS;

export interface Related {
  readonly path: string;
  readonly score: number;
  readonly reasons: ReadonlyArray<Reason>;
}

export type Link = readonly [path: string, reason: Reason];

export interface SubjectFile {
  readonly path: string;
  readonly content: string;
}

const DEFINITION =
  /^(?:export (?:default )?(?:async )?(?:const|function\*?|class|interface|type|enum)|(?:async )?def|class|func|type|pub (?:async )?(?:fn|struct|enum|trait)|(?:public |final |abstract )+(?:class|interface|enum|record)) ([A-Za-z]\w*)/gm;
/** A name of one plain word, such as `total`, turns up in files that have nothing to do with it. */
const DISTINCTIVE = /[a-z][A-Z]|[a-z]_[a-z]/;
const MOST_SYMBOLS = 6;

const symbolsOf = ({ content }: SubjectFile): Array<string> =>
  Array.from(content.matchAll(DEFINITION), ([, name = ""]) => name)
    .filter((name) => DISTINCTIVE.test(name))
    .slice(0, MOST_SYMBOLS);

/** What a file that uses the target has to say somewhere. */
export const searchWords = (target: SubjectFile): Array<string> =>
  familyOf(target.path) < 0
    ? [posix.basename(target.path)]
    : [posix.basename(moduleOf(target.path)), ...symbolsOf(target)].filter((word) => word !== ".");

export const mentionLinks = (target: SubjectFile, mentions: ReadonlyArray<Mention>): Array<Link> => {
  const [module, family, symbols] = [moduleOf(target.path), familyOf(target.path), symbolsOf(target)];
  const name = posix.basename(module);
  return mentions.flatMap(({ path, line }): Array<Link> => {
    const isKin = family < 0 || familyOf(path) === family;
    const imports = isKin && line.includes(name) && importsOn(line, path).some((each) => refersTo(each, module));
    if (!imports && !(isKin && symbols.some((symbol) => line.includes(symbol)))) return [];
    const use: Link = [path, imports ? "imports-target" : "references-symbol"];
    return isTestFile(path) ? [[path, "covers-target"], use] : [use];
  });
};

export const stemOf = (path: string) => posix.basename(path).replace(/(?<=.)\..*/, "");
const subjectOf = (test: string) => stemOf(test).replace(/^test[_-]|[_-](?:test|spec)$|(?:Tests?|IT)$/, "");

const foldersOf = (path: string) => posix.dirname(path).split("/");

export const sharedFolders = (one: string, other: string) => {
  const folders = new Set(foldersOf(one));
  return foldersOf(other).filter((folder) => folders.has(folder)).length;
};

/** The tests named after the target. Of several, those whose folders are most like its own. */
export const namesakesOf = (path: string, files: ReadonlyArray<string>): Array<string> => {
  const stem = stemOf(path);
  const namesakes = files.filter(
    (file) => file.includes(stem) && isTestFile(file) && subjectOf(file) === stem && familyOf(file) === familyOf(path),
  );
  const closest = Math.max(...namesakes.map((file) => sharedFolders(path, file)));
  return namesakes.filter((file) => sharedFolders(path, file) === closest);
};

export const namesakeLinks = ({ path }: SubjectFile, files: ReadonlyArray<string>): Array<Link> =>
  namesakesOf(path, files).map((file) => [file, "covers-target"]);

/** In a larger folder, being a neighbour says nothing. */
const MOST_NEIGHBOURS = 15;

export const surroundingLinks = (target: SubjectFile, files: ReadonlyArray<string>): Array<Link> => {
  const imports = importsIn(target.content, target.path);
  const names = [...new Set(imports.map(({ module }) => posix.basename(module)))];
  const imported = files
    .filter((file) => names.some((name) => file.includes(name)) && familyOf(file) === familyOf(target.path))
    .filter((file) => !file.endsWith("_test.go") && imports.some((each) => refersTo(each, moduleOf(file))));

  const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
  const above = files.filter((file) => target.path.startsWith(folderOf(file)));
  const neighbours = above.filter((file) => folderOf(file) === folderOf(target.path) && familyOf(file) >= 0);
  return [
    ...imported.map((file): Link => [file, "imported-by-target"]),
    ...above.filter(isRunnerConfig).map((file): Link => [file, "configures-target"]),
    ...(neighbours.length > MOST_NEIGHBOURS ? [] : neighbours).map((file): Link => [file, "same-directory"]),
  ];
};

/** A larger commit is an import or a sweep, and relates nothing. */
const LARGEST_COMMIT = 30;

export const historyLinks = ({ path }: SubjectFile, commits: ReadonlyArray<ReadonlyArray<string>>): Array<Link> =>
  commits
    .filter((files) => files.length <= LARGEST_COMMIT && files.includes(path))
    .flatMap((files) => files.map((file): Link => [file, "co-changed"]));

/** Best first. A reason counts once for a file, however often it was found. */
export const rank = (links: ReadonlyArray<Link>): Array<Related> => {
  const found = new Map<string, Set<Reason>>();
  for (const [path, reason] of links) found.set(path, (found.get(path) ?? new Set<Reason>()).add(reason));
  return Array.from(found, ([path, reasons]) => ({
    path,
    score: [...reasons].reduce((score, reason) => score + WEIGHTS[reason], 0),
    reasons: [...reasons].sort((one, other) => WEIGHTS[other] - WEIGHTS[one] || one.localeCompare(other)),
  })).sort((one, other) => other.score - one.score || (one.path < other.path ? -1 : 1));
};
