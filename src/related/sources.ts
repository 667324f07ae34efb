import { posix } from "node:path";
import { isCollected } from "../analysis/weakening/collected.ts";
import { isHelper, isSetAside, isTestFile } from "../analysis/weakening/test-files.ts";

/** The workspace's files. A file that is absent, huge or unreadable has no text. */
export interface Sources {
  readonly paths: ReadonlyArray<string>;
  readonly has: (path: string) => boolean;
  readonly textOf: (path: string) => string;
}

/** With its closing slash, or empty at the top. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** The nearest folder above the path that holds a file of this name. */
export const folderWith = (name: string, path: string, sources: Sources): string | undefined => {
  const folder = folderOf(path);
  if (sources.has(folder + name)) return folder;
  return folder === "" ? undefined : folderWith(name, folder.slice(0, -1), sources);
};

export const isConftest = (path: string): boolean => posix.basename(path) === "conftest.py";

const RUST_TEST = /#\[(?:\w+::)*(?:test|rstest|test_case)\b/;
/** Cargo builds each of these as a test program. Its other test files are modules of one of them. */
const RUST_TEST_PROGRAM = /(?:^|\/)tests\/(?:[^/]+|[^/]+\/main)\.rs$/;
/** Mocha, AVA, tape and node:test take a file of any name from a test folder. */
const JAVASCRIPT_TEST = /\b(?:it|test|describe|suite|assert)\b[.(]/;

/** A file that a runner can be given, as against one that supports tests. Most are told by their name alone. */
export const holdsTests = (path: string, sources: Sources): boolean => {
  if (path.endsWith(".rs")) return RUST_TEST_PROGRAM.test(path) || RUST_TEST.test(sources.textOf(path));
  if (!isTestFile(path) || isSetAside(path) || isHelper(path)) return false;
  if (isCollected(path)) return true;
  return /\.[cm]?[jt]sx?$/.test(path) && JAVASCRIPT_TEST.test(sources.textOf(path));
};
