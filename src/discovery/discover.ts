import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import { type Check, inFolder, isSuite, sameRun } from "./check.ts";
import { withCi } from "./ci.ts";
import { withEntries } from "./entries.ts";
import { type Folder, readFolder } from "./folder.ts";
import { javascriptChecks, packageIn } from "./javascript.ts";
import { loneScripts } from "./lone-scripts.ts";
import { findMentions } from "./mentions.ts";
import { monorepoChecks, readPackages } from "./monorepo.ts";
import { nestedChecks } from "./nested.ts";
import { pythonChecks } from "./python.ts";
import { toolchainChecks } from "./toolchains.ts";
import { type CiCommand, readCiCommands } from "./workflows.ts";

/** The texts by which a manifest, an import or a path would name a folder from outside it. */
const namesOf = (folder: Folder): Array<string> => {
  const { name = posix.basename(folder.path) } = packageIn(folder);
  const quoted = ['"', "'"].flatMap((quote) => [`${quote}${name}${quote}`, `${quote}${name}/`]);
  const fromRoot = folder.path.includes("/") ? folder.path : `./${folder.path}`;
  return [...quoted, `../${posix.basename(folder.path)}`, fromRoot];
};

/** Files that name every package without making one depend on another. */
const LISTS = ["*.md", "*.lock", "*-lock.*", "package.json", "pnpm-workspace.yaml", ".gravitas", ".github"];

/** Each folder that a file names, with the folder that holds the file. `undefined` where git cannot search. */
const readMentions = Effect.fnUntraced(function* (root: string, folders: ReadonlyArray<Folder>) {
  const named = folders.flatMap((folder) => namesOf(folder).map((name) => ({ name, folder })));
  const names = named.map(({ name }) => name);
  const options = ["--untracked", "-o", "--", ".", ...LISTS.map((glob) => `:!${glob}`)];
  const mentions = yield* Effect.catchTag(findMentions(root, names, options), "GitError", () => Effect.undefined);
  return mentions?.flatMap(({ path, line }) => {
    const from = folders.find((folder) => path.startsWith(`${folder.path}/`));
    return named.filter(({ name }) => line.includes(name)).map(({ folder }) => ({ from, to: folder }));
  });
});

/**
 * Gives each check that runs in one of the `folders` its `inputs`: every file, less the other folders that it cannot
 * depend on. It depends on those that its own files or the shared ones name, and on those that these name in turn.
 */
const withInputs = Effect.fnUntraced(function* (
  root: string,
  folders: ReadonlyArray<Folder>,
  checks: ReadonlyArray<Check>,
) {
  const isNeeded = folders.length > 1 && checks.some(({ cwd, adopted }) => cwd !== undefined && adopted);
  const mentions = isNeeded ? yield* readMentions(root, folders) : undefined;
  return checks.map((check): Check => {
    const own = folders.find(({ path }) => path === check.cwd);
    if (own === undefined || mentions === undefined) return check;
    const reached = new Set([own, undefined]);
    for (const each of reached) {
      for (const { from, to } of mentions) if (from === each) reached.add(to);
    }
    const unrelated = folders.filter((folder) => !reached.has(folder)).map(({ path }) => `!${path}`);
    return unrelated.length > 0 ? { ...check, inputs: [...(check.inputs ?? ["**"]), ...unrelated] } : check;
  });
});

/** What the root holds for every folder's checks. */
interface Repository {
  readonly top: Folder;
  readonly ci: ReadonlyArray<CiCommand>;
}

const checksIn = (folder: Folder, { top, ci }: Repository, javascript = javascriptChecks(folder)): Array<Check> =>
  withCi(folder, ci, withEntries(folder, [...javascript, ...pythonChecks(folder, top), ...toolchainChecks(folder)]));

const NOT_A_PROJECT =
  /^(?:\..*|node_modules|vendor|third_party|examples?|samples?|docs?|tests?|spec|fixtures|venv|dist|build|target)$|[./]/;

/** For a repository that is only a home for projects such as `backend/` and `frontend/`. */
const subprojectChecks = Effect.fnUntraced(function* (root: string, repository: Repository) {
  const names = repository.top.entries.filter((name) => !NOT_A_PROJECT.test(name));
  const folders = yield* Effect.forEach(names, (name) => readFolder(root, name));
  const checks = folders.flatMap((folder) =>
    checksIn(folder, repository).map((check) =>
      inFolder(check, folder.path, `${isSuite(check) ? "test" : check.id}-${folder.path}`),
    ),
  );
  const projects = folders.filter(({ path }) => checks.some(({ cwd }) => cwd === path));
  return yield* withInputs(root, projects, checks);
});

/** The root's first suite is called `test`, and no two checks share an id. */
const withFinalIds = (checks: ReadonlyArray<Check>): Array<Check> => {
  const main = checks.find((check) => isSuite(check) && check.cwd === undefined);
  const uses = new Map<string, number>();
  return checks.map((check) => {
    const id = check === main ? "test" : check.id.replace(/[^\w.-]+/g, "-");
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    return { ...check, id: use === 1 ? id : `${id}-${use}` };
  });
};

/** Every check that the project's files show it to have. It runs none of the project's code. */
export const discoverChecks = Effect.fnUntraced(function* (root: string) {
  const top = yield* readFolder(root, "");
  const packages = yield* readPackages(root, top);
  const repository = { top, ci: yield* readCiCommands(root) };
  const atRoot = yield* withInputs(root, packages, checksIn(top, repository, monorepoChecks(top, packages)));
  const known = atRoot.some(isSuite) ? atRoot : [...atRoot, ...(yield* subprojectChecks(root, repository))];
  const nested = yield* nestedChecks(root, top, known, (folder) => checksIn(folder, repository));
  return withFinalIds([...known, ...nested, ...(known.some(isSuite) ? [] : loneScripts(top))]);
});

/** The config's validators, with what discovery knows of them, and then the checks that the config leaves out. */
export const withConfigured = (
  discovered: ReadonlyArray<Check>,
  configured: ReadonlyArray<ValidatorConfig>,
): Array<Check> => {
  const own = configured.map((validator): Check => ({
    kind: "test",
    ...discovered.find((check) => sameRun(check, validator)),
    inputs: undefined,
    ...validator,
    provenance: CONFIG_PATH,
    adopted: true,
  }));
  const others = discovered.filter((check) => !configured.some((validator) => sameRun(check, validator)));
  return [...own, ...others.map((check) => ({ ...check, adopted: false }))];
};

export const asValidator = ({ id, command, kind, cwd, env, inputs }: Check): ValidatorConfig => ({
  id,
  command,
  ...(kind === "test" && { required: true }),
  ...(cwd && { cwd }),
  ...(env && { env }),
  ...(inputs && { inputs }),
});

export const validatorsAmong = (checks: ReadonlyArray<Check>): Array<ValidatorConfig> =>
  checks.filter(({ adopted }) => adopted).map(asValidator);

/** What `init` writes, and what a task pins where there is no config. */
export const discoverValidators = (root: string) => Effect.map(discoverChecks(root), validatorsAmong);
