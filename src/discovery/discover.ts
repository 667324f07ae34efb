import * as Effect from "effect/Effect";
import { CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import type { FileError } from "../domain/problem.ts";
import { commandLine } from "../domain/text.ts";
import type { Platform } from "../platform/node.ts";
import { type Check, isSuite } from "./check.ts";
import { type Folder, readFolder } from "./folder.ts";
import { javascriptChecks } from "./javascript.ts";
import { withMakeChecks } from "./make.ts";
import { monorepoChecks, readPackages } from "./monorepo.ts";
import { withInputs } from "./neighbours.ts";
import { pythonChecks } from "./python.ts";
import { toolchainChecks } from "./toolchains.ts";

const checksIn = (folder: Folder, javascript = javascriptChecks(folder)): Array<Check> =>
  withMakeChecks(folder, [...javascript, ...pythonChecks(folder), ...toolchainChecks(folder)]);

const NOT_A_PROJECT =
  /^(?:\..*|node_modules|vendor|third_party|examples?|samples?|docs?|tests?|spec|fixtures|venv|dist|build|target)$|[./]/;

/** For a repository that is only a home for projects such as `backend/` and `frontend/`. */
const subprojectChecks = Effect.fnUntraced(function* (root: string, top: Folder) {
  const names = top.entries.filter((name) => !NOT_A_PROJECT.test(name));
  const folders = yield* Effect.forEach(names, (name) => readFolder(root, name));
  const checks = folders.flatMap((folder) =>
    checksIn(folder).map((check) => ({
      ...check,
      id: `${isSuite(check) ? "test" : check.id}-${folder.path}`,
      cwd: folder.path,
      provenance: `${folder.path}/${check.provenance}`,
    })),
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
  const checks = yield* withInputs(root, packages, checksIn(top, monorepoChecks(top, packages)));
  return withFinalIds(checks.some(isSuite) ? checks : [...checks, ...(yield* subprojectChecks(root, top))]);
});

export const sameRun = (one: ValidatorConfig, other: ValidatorConfig): boolean =>
  commandLine(one.command) === commandLine(other.command) && one.cwd === other.cwd;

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

/** What `init` writes, and what a task pins where there is no config. */
export const discoverValidators = (root: string): Effect.Effect<ReadonlyArray<ValidatorConfig>, FileError, Platform> =>
  Effect.map(discoverChecks(root), (checks) => checks.filter(({ adopted }) => adopted).map(asValidator));
