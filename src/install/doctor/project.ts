import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { resolve } from "node:path";
import { isUnwatched } from "../../analysis/file-names.ts";
import { discoverChecks, discoverValidators } from "../../discovery/discover.ts";
import { ADD_CHECKS, describeMissing, missingSuites, offeredChecks } from "../../discovery/missing.ts";
import { type Config, CONFIG_PATH, requiresTask, type ValidatorConfig } from "../../domain/config.ts";
import { type DoctorFinding, fail, ok, orFinding, warn } from "../../domain/doctor-finding.ts";
import { someOf } from "../../domain/text.ts";
import { readObject } from "../../managed-files/json-file.ts";
import { ignoredAmong } from "../../observe/git/ignored.ts";
import { foldersIn, listFiles } from "../../observe/tree/listing.ts";
import { Environment } from "../../platform/environment.ts";
import { attempt, Files, isReadable, linkStatOf } from "../../platform/files.ts";
import { settingsOf } from "../../project/config.ts";
import { provesAtStop } from "../../project/user-settings.ts";
import { loadTeamPolicy } from "../../project/ward/load.ts";
import { describeOffered, shownCheck } from "../describe.ts";
import type { runFirst } from "../first-run.ts";
import { findProgram } from "../targets.ts";

const holdsWork = (folder: string) => !isUnwatched(folder) && !/(?:^|\/)\.(?:git|gravitas)$/.test(folder);

/** The folders that may not be listed or entered. It goes a level at a time, so as to pass over the ignored ones. */
const shutFolders = Effect.fnUntraced(function* (root: string) {
  const shut: Array<string> = [];
  for (let level = [""]; level.length > 0;) {
    const all = yield* attempt("list", root, () => level.flatMap((folder) => foldersIn(root, folder)));
    const inner = all.filter(holdsWork).map((path) => `${path}/`);
    const ignored = yield* ignoredAmong(root, inner);
    const watched = inner.filter((folder) => !ignored.has(folder));
    level = watched.filter((folder) => isReadable(`${root}/${folder}.`));
    shut.push(...watched.filter((folder) => !isReadable(`${root}/${folder}.`)));
  }
  return shut;
});

const checkReadable = Effect.fnUntraced(function* (root: string) {
  const folders = yield* shutFolders(root);
  const isShut = (path: string) => !isReadable(`${root}/${path}`) && linkStatOf(`${root}/${path}`)?.isFile();
  const files = (yield* listFiles(root))
    .map(({ path }) => path)
    .filter((path) => !folders.some((folder) => path.startsWith(folder)) && isShut(path));
  if (folders.length + files.length === 0) return [];
  const detail = `This user may not read ${someOf([...folders, ...files])}, so no verdict covers what is in there.`;
  return [warn("files", detail, "Make that readable, or add it to .gitignore.")];
});

/** Warns when the config proves less than the project's own test command. */
const checkCoverage = Effect.fnUntraced(function* (root: string, { validators }: Config) {
  const discovered = yield* discoverChecks(root);
  const missing = validators ? missingSuites(discovered, validators) : [];
  const offered = offeredChecks(discovered, validators ?? []);
  return [
    ...(missing.length > 0 ? [warn("own tests", describeMissing(missing), ADD_CHECKS)] : []),
    ...(offered.length > 0 ? [warn("own tests", describeOffered(offered), ADD_CHECKS)] : []),
  ];
});

/** The script that `npm test`, or `run NAME` of any package manager, asks for. */
const scriptOf = ([program, verb, name]: ValidatorConfig["command"]) => {
  if (!["npm", "pnpm", "yarn", "bun"].includes(program)) return undefined;
  if (verb === "run") return name?.startsWith("-") ? undefined : name;
  return verb === "test" && program !== "bun" && name === undefined ? verb : undefined;
};

const lacksScript = (folder: string, script: string) =>
  Effect.map(readObject(`${folder}/package.json`), ({ scripts }) => !Predicate.hasProperty(scripts, script));

export type RunCheck = typeof runFirst;

const NOT_RUN = "found, not run";

/** The finding is of a check that could start, and was not asked to. */
export const isUntried = ({ detail }: DoctorFinding): boolean => detail.endsWith(NOT_RUN);

/** Whether a validator could start. It is run only on request, since it may take minutes and is the project's code. */
const checkValidator = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig, run?: RunCheck) {
  const { id, command, cwd = ".", env } = validator;
  const name = `check ${id}`;
  const folder = resolve(root, cwd);
  const [program] = command;
  const script = scriptOf(command);
  const inConfig = `correct "${id}" in ${CONFIG_PATH}`;
  if (!(yield* (yield* Files).stat(folder))?.isDirectory()) {
    return [fail(name, `It cannot start: there is no folder ${cwd}.`, `Make that folder, or ${inConfig}.`)];
  }
  if ((yield* findProgram(program, folder, { ...(yield* Environment), ...env })) === undefined) {
    const fix = /\s/.test(program) ? "Give the command as a list of single words." : `Install it, or ${inConfig}.`;
    return [fail(name, `It cannot start: \`${program}\` is missing or not executable.`, fix)];
  }
  if (script !== undefined && (yield* lacksScript(folder, script))) {
    return [fail(name, `It cannot start: package.json has no "${script}" script.`, `Add one, or ${inConfig}.`)];
  }
  return [run ? (yield* run(root, validator)).finding : ok(name, `${shownCheck(validator)}: ${NOT_RUN}`)];
});

const checkTasks = (config: Config) => {
  if (!requiresTask(config))
    return ok("tasks", `They open by themselves. "requireTask": true would have each declared.`);
  const cause = config.requireTask ? `"requireTask" is true` : `the ${config.profile} profile implies "requireTask"`;
  return ok("tasks", `Nothing may change until one is declared with \`gravitas task start\`, since ${cause}.`);
};

const checkProving = Effect.fnUntraced(function* (root: string) {
  const detail = (yield* provesAtStop(root))
    ? "On, for you: the Stop hook runs this project's code, outside the host's sandbox. `gravitas init --no-prove-at-stop` ends that."
    : "Off: hooks run none of this project's code, and the agent finishes with `gravitas prove`.";
  return ok("prove at stop", detail);
});

export const checkProject = Effect.fnUntraced(function* (root: string, config: Config, run?: RunCheck) {
  const validators = config.validators ?? (yield* discoverValidators(root));
  const checks = yield* Effect.forEach(validators, (each) =>
    orFinding(`check ${each.id}`, checkValidator(root, each, run)),
  );
  const broken = (yield* loadTeamPolicy(root, settingsOf(config)))?.policy.broken;
  const none = warn("checks", "There are none, so no change can be verified.", `Add "validators" to ${CONFIG_PATH}.`);
  return [
    config.enabled === false
      ? warn("config", "It turns Gravitas off for this project.", `Remove "enabled": false from ${CONFIG_PATH}.`)
      : ok("config", `Profile ${config.profile ?? "balanced"}.`),
    checkTasks(config),
    yield* checkProving(root),
    ...(broken ? [fail("team policy", broken, "Fix that file. Until then, every change is denied.")] : []),
    ...(yield* orFinding("files", checkReadable(root))),
    ...(validators.length > 0 ? checks.flat() : [none]),
    ...(yield* orFinding("own tests", checkCoverage(root, config))),
  ];
});
