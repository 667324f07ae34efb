// Every test that may load a changed file. A miss would be a wrong verdict, so any doubt gives no answer.
import { posix } from "node:path";
import { isLockFile } from "../analysis/file-names.ts";
import { fieldAt, jsonIn } from "../analysis/manifests.ts";
import { isRunnerConfig } from "../analysis/weakening/runner-config.ts";
import { isRecordedOutput, isTestFile } from "../analysis/weakening/test-files.ts";
import { familyOf, groups, moduleOf } from "./imports.ts";
import { isConfig, isTraceable, loadGraph } from "./loads/graph.ts";
import { ownersOf } from "./near.ts";
import { folderOf, holdsTests, isConftest, type Sources } from "./sources.ts";

const PROSE = /\.(?:md|rst|adoc)$|(?:^|\/)(?:LICEN[CS]E|NOTICE|AUTHORS)[^/]*$/;
/** Tools load these by their name, with no import. */
const LOADED_BY_NAME =
  /(?:^|\/)(?:[^/]*\.(?:config|conf|workspace)\.\w+|\.[^/]*|(?:setup|sitecustomize)\.py|build\.rs|setupTests\.\w+|__mocks__\/.*)$/;

const isSetting = (path: string) =>
  !isConftest(path) && (isRunnerConfig(path) || isLockFile(path) || LOADED_BY_NAME.test(path));

/** Lists that choose among files, as for coverage, and load none. */
const FILTERS =
  /\b(?:exclude|include|ignore|collectCoverageFrom|\w+IgnorePatterns)["']?:\s*\[(?:[^[\]]|\[[^[\]]*\])*\]/g;

/** The part of a config that may have a runner load a file before every test. */
const setUpIn = (path: string, text: string): string => {
  const name = posix.basename(path);
  if (name === "package.json") {
    const manifest = jsonIn(text);
    const scripts = Object.entries(fieldAt(manifest, "scripts") ?? {}).filter(([script]) => /test|unit/.test(script));
    return JSON.stringify([scripts, ...["jest", "mocha", "ava", "tap"].map((key) => fieldAt(manifest, key))]);
  }
  if (/jest|vite|mocha|ava\.|karma|jasmine|bunfig/.test(name)) return text.replace(FILTERS, "");
  const plugins = groups(text, /(?:\s|["'])-p[\s"',]*([\w.]+)/g);
  const entryPoints = groups(text, /pytest11\W+[\w-]+\W+([\w.]+)/g);
  return [...plugins, ...entryPoints].map((module) => `${module.replaceAll(".", "/")}.py`).join(" ");
};

/** Tells the files that a runner's config names, such as `setupFiles` or `--require`. */
const namedBySettings = (sources: Sources) => {
  const named = sources.paths.filter(isRunnerConfig).flatMap((config) =>
    groups(setUpIn(config, sources.textOf(config)), /([\w.-]*[./][\w./-]+)/g).map((path) => ({
      folder: folderOf(config),
      module: moduleOf(path.replace(/^[./]+/, "")),
      // A bare word, such as the folder of the tests, is not that folder's index file.
      isFile: path.includes(".") && /\w$/.test(path),
    })),
  );
  const modules = new Set(
    named
      .filter(({ isFile }) => isFile)
      .flatMap(({ folder, module }) => [module, folder + module, `${folder}src/${module}`]),
  );
  return (path: string) => modules.has(moduleOf(path));
};

export const reachingTestsIn = (sources: Sources, changed: ReadonlyArray<string>): Array<string> | undefined => {
  if (changed.some((path) => isSetting(path) || (familyOf(path) >= 0 && !isTraceable(path)))) return undefined;
  const isRust = (path: string) => path.endsWith(".rs");
  const hasDocTests = (path: string) => isRust(path) && /^\s*\/\/[/!] *```/m.test(sources.textOf(path));
  const suite = sources.paths.filter((path) => holdsTests(path, sources) || hasDocTests(path));
  if (!suite.every(isTraceable)) return undefined;

  const graph = loadGraph(
    sources,
    changed.filter((path) => !sources.has(path)),
  );
  const isSetUp = namedBySettings(sources);
  const isTest = new Set(suite);
  const starts: Array<string> = [];
  for (const path of changed) {
    const owners = isRecordedOutput(path) ? ownersOf(path, suite, sources) : [];
    const wasTest = !sources.has(path) && isTestFile(path);
    const isFound = () => wasTest || owners.length > 0 || [...graph.withUsers([path])].some((user) => isTest.has(user));
    // A file that no test seems to load may be found by a framework, or by listing its folder.
    if (!PROSE.test(path) && !isFound()) return undefined;
    starts.push(path, ...owners);
  }

  const surely = graph.withUsers(starts);
  const reachesEveryTest = (path: string) =>
    !isTest.has(path) && (isSetUp(path) || isConfig(path) || path.includes("__mocks__/"));
  if ([...surely].some(reachesEveryTest)) return undefined;
  const changesMoreThanTests = changed.some((path) => !PROSE.test(path) && (isRust(path) || !isTest.has(path)));
  const perhaps = graph.withUsers(changesMoreThanTests ? graph.loadingAnything : []);
  return suite.filter((test) => surely.has(test) || perhaps.has(test));
};
