import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { join, posix } from "node:path";
import picomatch from "picomatch";
import { parse } from "yaml";
import { shaped, Strings } from "../domain/primitives.ts";
import type { FileError } from "../domain/problem.ts";
import { Files, namesIn } from "../platform/files.ts";
import { type Check, inFolder, isSuite, testCheck } from "./check.ts";
import { type Folder, readFolder } from "./folder.ts";
import { javascriptChecks, managerOf, packageIn, runProgram } from "./javascript.ts";
import { stepsOf } from "./script-text.ts";

const PnpmWorkspace = Schema.Struct({ packages: Strings });

const workspaceGlobs = (top: Folder): ReadonlyArray<string> => {
  const pnpm = shaped(
    PnpmWorkspace,
    Result.getOrUndefined(Result.try(() => parse(top.text("pnpm-workspace.yaml"), { logLevel: "error" }))),
  );
  if (pnpm) return pnpm.packages;
  const { workspaces = [] } = packageIn(top);
  return "length" in workspaces ? workspaces : (workspaces.packages ?? []);
};

const DEEPEST_PACKAGE = 4;

/** The folders at most `depth` below `path` that hold a `package.json`. It does not look inside one. */
const packagesBelow = Effect.fnUntraced(function* (
  root: string,
  path: string,
  depth: number,
): Effect.fn.Return<Array<string>, FileError, Files> {
  const names = yield* namesIn(join(root, path));
  if (path !== "" && names.includes("package.json")) return [path];
  if (depth === 0) return [];
  const folders = names.filter((name) => name !== "node_modules" && !name.startsWith("."));
  return (yield* Effect.forEach(folders, (name) => packagesBelow(root, posix.join(path, name), depth - 1))).flat();
});

export const readPackages = Effect.fnUntraced(function* (root: string, top: Folder) {
  const globs = workspaceGlobs(top).map((glob) => glob.replace(/^(!?)\.\//, "$1").replace(/\/$/, ""));
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const paths = new Set<string>();
  for (const glob of globs.filter((each) => /^[^!.]/.test(each))) {
    const { base, glob: rest } = picomatch.scan(glob);
    const depth = rest.includes("**") ? DEEPEST_PACKAGE : rest.split("/").length;
    const matches = picomatch(glob, { ignore });
    for (const path of yield* packagesBelow(root, base, depth)) if (matches(path)) paths.add(path);
  }
  return yield* Effect.forEach([...paths].sort(), (path) => readFolder(root, path));
});

/** Task runners, which first build what a package's tests need. The package's own script does not. */
const ORCHESTRATORS = [
  { file: "turbo.json", words: ["turbo", "run", "test"] },
  { file: "turbo.jsonc", words: ["turbo", "run", "test"] },
  { file: "nx.json", words: ["nx", "run-many", "--target=test"] },
  { file: "lerna.json", words: ["lerna", "run", "test"] },
] as const;

const orchestratedTests = (top: Folder): Array<Check> => {
  const { uses } = packageIn(top);
  const found = ORCHESTRATORS.find(({ file, words: [program] }) => {
    const hasTask = program !== "turbo" || top.text(file).includes('"test"');
    return top.find(file) && uses.includes(program) && hasTask;
  });
  if (found === undefined) return [];
  const { file, words } = found;
  return [{ ...testCheck("test", runProgram(managerOf(top), ...words), file), script: words.join(" ") }];
};

const FANS_OUT = /\b(?:turbo|lerna|nx|workspaces|wsrun)\b|\s(?:-r|--recursive|--?ws)\b/;
const PICKS_PACKAGES = /\s(?:-[wFCp]|--(?:workspace|filter|scope|projects?|prefix|dir|cwd|include))[ =]|\bworkspace /;
const LEAVES_SOME_OUT = /\baffected\b|--(?:since|ignore|exclude)\b|[ ="']!/;

/** Whether a step of the root's script starts this script of this package. */
const startsScript = (step: string, folder: Folder, name: string): boolean => {
  const words = step.split(/[\s="',]+/).filter(Boolean);
  if (!words.includes(name) || LEAVES_SOME_OUT.test(step)) return false;
  if (!PICKS_PACKAGES.test(step) && !step.startsWith("cd ")) return FANS_OUT.test(step);
  const names = [folder.path, packageIn(folder).name ?? folder.path];
  const picked = words.map((word) => word.replace(/^\.\/(?=.)|(?<=.)\/$/g, ""));
  return picked.includes("*") || names.some((each) => picomatch.isMatch(each, picked));
};

/** A runner that, given no paths, collects the tests of every folder below it. */
const COLLECTS_ALL = /^(node --test|bun test|vitest|jest)(?: run)?(?: --(?!config|project|dir|root)[\w=-]+)*$/;
const NARROWS_COLLECTION = /\b(?:include|exclude|projects|roots|rootDir|testMatch|testRegex|testPathIgnorePatterns)\b/;

/** Whether a step of the root's script is the runner that is all of this package's script, and reaches its folder. */
const collectsTests = (step: string, folder: Folder, script: string, top: Folder): boolean => {
  const runner = COLLECTS_ALL.exec(step)?.[1];
  if (runner === undefined || runner !== COLLECTS_ALL.exec(script)?.[1]) return false;
  const configs = top.entries.filter((name) => /^(?:jest|vite|vitest)\.config\./.test(name)).map(top.text);
  const settings = [...configs, /"jest": *\{[^]*/.exec(top.text("package.json"))?.[0]].join("\n");
  const reaching = [folder.path, `${posix.dirname(folder.path)}/*`];
  return !NARROWS_COLLECTION.test(settings) || reaching.some((glob) => settings.includes(glob));
};

/**
 * The root's own test command, which applies to every change, and then the tests of each package that it is not seen
 * to run.
 */
export const monorepoChecks = (top: Folder, packages: ReadonlyArray<Folder>): Array<Check> => {
  const manager = managerOf(top);
  const found = javascriptChecks(top, manager);
  const isDeclared = (check: Check) => check.script !== undefined;
  const atRoot = found.some(isDeclared) ? found : [...orchestratedTests(top), ...found];
  const rootSteps = atRoot.flatMap(({ script }) => stepsOf(script ?? ""));

  const perPackage = packages.flatMap((folder) =>
    javascriptChecks(folder, manager)
      .filter(isSuite)
      .map((check) => {
        const name = check.command.findLast((word) => !word.startsWith("-")) ?? "";
        const isCovered = rootSteps.some(
          (step) => startsScript(step, folder, name) || collectsTests(step, folder, check.script ?? "", top),
        );
        const id = `test-${posix.basename(folder.path)}`;
        return { ...inFolder(check, folder.path, id), adopted: !isCovered, isCovered };
      }),
  );
  if (perPackage.length === 0) return atRoot;

  // A runner's config in the root may be only a base for those of the packages.
  const hasTestsOfItsOwn = perPackage.length < packages.length || top.find("test", "tests") !== undefined;
  // A root linter covers every package, so adopting it would make each small change pay for the whole repository.
  const isAdopted = (check: Check) => isDeclared(check) || (isSuite(check) && hasTestsOfItsOwn);
  return [...atRoot.map((check) => ({ ...check, adopted: isAdopted(check) })), ...perPackage];
};
